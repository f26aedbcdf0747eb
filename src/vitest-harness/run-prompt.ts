import type { HarnessContext, HarnessRun } from "vitest-evals/harness";
import { fileDigests } from "../evidence/digest.ts";
import { createRedactor, secretsIn } from "../evidence/secrets/redaction.ts";
import { startTimer, unlessAborted } from "../system/process/timing.ts";
import { type FailureStage, OpenCodeHarnessError } from "./evidence.ts";
import { assembleRun, type HarnessFindings, openDiagnostic, withEarlierRuns } from "./harness-run.ts";
import type { ResolvedOptions } from "./options.ts";
import { createProjectDriver, type ProjectDriver, WRITTEN_AT_START } from "./project-driver.ts";
import { changedFiles, createRepository, isContent, requirePath } from "./repository.ts";

const RAISE_TIMEOUT = "Raise `readinessTimeoutMs` if it needs longer.";

/** Takes every step whatever became of those before it, so that nothing is left behind and each failure is known. */
export async function runPrompt(
  prompt: string,
  context: HarnessContext,
  options: ResolvedOptions,
): Promise<HarnessRun<string>> {
  const startedAt = performance.now();
  const signal = context.signal ?? new AbortController().signal;
  const host = { cwd: process.cwd(), env: { ...process.env, ...options.environment }, signal, notify() {} };
  const { readinessTimeoutMs: timeoutMs } = options;
  const secrets = [...Object.values(options.environment), ...secretsIn(process.env)];
  const findings: HarnessFindings = { parts: [], calls: [], observed: "unavailable", answered: false };
  const timings: Record<string, number> = {};
  const failures: { stage: FailureStage; error: unknown }[] = [];
  let redactor = createRedactor(secrets);
  let driver: ProjectDriver | undefined;

  async function step<T>(timing: string, stage: FailureStage, work: () => Promise<T> | undefined) {
    const before = performance.now();
    const result = await work()?.catch((error): undefined => {
      if (!signal.aborted || error !== signal.reason) failures.push({ stage, error });
    });
    timings[timing] = Math.round(performance.now() - before);
    return result;
  }

  async function withinTime<T>(failure: string, work: (late: AbortSignal) => Promise<T>): Promise<T> {
    const late = new AbortController();
    const expire = () => late.abort(new Error(`${failure} within ${timeoutMs} ms. ${RAISE_TIMEOUT}`));
    return work(late.signal).finally(startTimer(timeoutMs, expire));
  }

  const project = await step("startMs", "execution", async () => {
    signal.throwIfAborted();
    if (typeof prompt !== "string" || prompt.trim() === "")
      throw new TypeError("The prompt must be one piece of text.");
    driver = createProjectDriver(host, options);
    const { work, start } = driver;
    findings.priceOf = driver.priceOf;
    redactor = createRedactor([...secrets, ...driver.secrets]);
    await createRepository(driver, options, host);
    const before = fileDigests(work, isContent);
    requirePath(options, "plugin", "file");
    findings.opencodeVersion = (await driver.tools()).version;
    const open = () => openDiagnostic(redactor, options.diagnosticsLimit);
    const diagnostics = { stdout: open(), stderr: open() };
    findings.diagnostics = diagnostics;
    const server = await withinTime("The server was not ready", (late) =>
      start(AbortSignal.any([signal, late]), (stream, text) => diagnostics[stream].write(text)),
    );
    return { ...server, work, before: { ...before, ...fileDigests(work, (path) => WRITTEN_AT_START.test(path)) } };
  });
  await step("executionMs", "execution", async () => {
    if (!project) return;
    findings.observed = "partial";
    const { outcome, soFar } = await project.ask({
      prompt,
      timeoutMs,
      onPart: (part, parentID) => findings.parts.push({ part, parentID, role: "assistant" }),
    });
    findings.rootID = soFar.sessionID;
    if ("fault" in outcome) {
      const { kind, message } = outcome.fault;
      if (kind === "cancelled") signal.throwIfAborted();
      throw new Error(kind === "timeout" ? `${message} ${RAISE_TIMEOUT}` : message);
    }
    if (outcome.ending !== "complete") throw new Error("The model's reply was cut short.");
    findings.answered = true;
  });
  await step("observationMs", "observation", async () => {
    if (!project) return;
    const read = await withinTime("The session was not read back", (late) => unlessAborted(project.readBack(), late));
    if (findings.answered && !read.parts.some(({ part }) => part.sessionID === findings.rootID)) {
      throw new Error("The session is no longer on the server.");
    }
    Object.assign(findings, read, { observed: "available" });
  });
  await step("shutdownMs", "shutdown", () => driver?.stop());
  findings.files = await step("evidenceMs", "evidence", () => project && changedFiles(project.work, project.before));
  await step("cleanupMs", "cleanup", () => driver?.close());
  if (signal.aborted) {
    failures.unshift({ stage: "cancellation", error: new Error("The run was cancelled.", { cause: signal.reason }) });
  }

  const run = assembleRun(findings, options, redactor);
  run.usage = withEarlierRuns(run.usage, signal);
  run.timings = { totalMs: Math.round(performance.now() - startedAt), metadata: timings };
  if (Object.keys(context.artifacts).length > 0) run.artifacts = context.artifacts;
  if (failures.length === 0 && run.output === "" && run.usage.toolCalls === 0) {
    failures.push({ stage: "evidence", error: new Error("The model sent no text and called no tool.") });
  }
  if (failures.length === 0) return run;

  const redacted = failures.map(({ stage, error }) => ({ stage, error: redactor.error(error) }));
  run.errors = redacted.map(({ stage, error }) => ({ type: "OpenCodeHarnessError", stage, message: error.message }));
  throw new OpenCodeHarnessError(redacted, run);
}
