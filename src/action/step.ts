import { mkdirSync, mkdtempSync, realpathSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import * as core from "@actions/core";
import { secretsOf } from "../agent/setup.ts";
import { dispatchCommand } from "../bot/commands/dispatch.ts";
import { type JobContext, type JobOutcome, readCurrentRun } from "../bot/job/context.ts";
import { readInputs } from "../bot/job/inputs.ts";
import { stackOfFault, verdictOfRefusal } from "../bot/job/outcome.ts";
import { createRedactor, type Redactor } from "../evidence/secrets/redaction.ts";
import { connectGitHub } from "../github/client.ts";
import { collectNotices, type Environment, type Host, type ProgressEvent } from "../model/host.ts";
import { messageOf } from "../model/problem.ts";
import { progressLine } from "../report/formats/progress-line.ts";
import { markdownText, oneLine, terminalText } from "../report/markup/escape.ts";
import { explainedFileError } from "../system/write-errors.ts";

const STOP_SIGNALS = ["SIGINT", "SIGTERM"] as const;
/** GitHub shows ten of each level for a step, and the verdict needs one. */
const MOST_ANNOTATIONS = 9;
const ANNOTATORS = { error: core.error, warning: core.warning, notice: core.notice };

/** Runs the step and gives its exit code. */
export async function runAction(runnerEnv: Environment): Promise<number> {
  const env = environmentOf(runnerEnv);
  const redactor = createRedactor(secretsOf(undefined, env));
  const stop = new AbortController();
  for (const signal of STOP_SIGNALS) process.on(signal, () => stop.abort());
  let outcome: JobOutcome;
  try {
    outcome = await dispatchCommand(openContext(env, stop.signal, redactor));
  } catch (error) {
    outcome = failureOf(error, redactor);
  }
  await showOutcome(outcome);
  return outcome.exitCode;
}

/** Of the inputs only the secrets stay, so that they are redacted. `comment-key` would pass for one by its name. */
function environmentOf(runnerEnv: Environment): Environment {
  const [token, key] = [core.getInput("token"), core.getInput("anthropic-api-key")];
  for (const secret of [token, key]) if (secret) core.setSecret(secret);
  const inherited = Object.entries(runnerEnv).filter(([name]) => !name.startsWith("INPUT_"));
  return { ...Object.fromEntries(inherited), INPUT_TOKEN: token, ...(key && { ANTHROPIC_API_KEY: key }) };
}

function openContext(env: Environment, signal: AbortSignal, redactor: Redactor): JobContext {
  const inputs = readInputs(core.getInput);
  const run = readCurrentRun(env);
  const token = env.INPUT_TOKEN ?? "";
  const github = connectGitHub({ token, env });
  const temp = env.RUNNER_TEMP || tmpdir();
  mkdirSync(temp, { recursive: true });
  const tempDir = realpathSync(mkdtempSync(join(temp, "eval-harness-")));
  const host: Host = { cwd: process.cwd(), env, signal, notify: (event) => logProgress(event, redactor) };
  const { note, notices } = collectNotices(host);
  return {
    host,
    credentials: { token, serverUrl: github.serverUrl },
    stateDir: join(tempDir, "state"),
    note: (level, message) => note(level, redactor.text(message)),
    notices,
    inputs,
    run,
    github,
    tempDir,
    redactor,
  };
}

function failureOf(thrown: unknown, redactor: Redactor): JobOutcome {
  const error = explainedFileError(thrown);
  const message = redactor.text(messageOf(error));
  const stack = stackOfFault(error);
  if (stack) logProgress({ type: "info", message: stack }, redactor);
  const { verdict, exitCode } = verdictOfRefusal(error);
  return {
    exitCode,
    headline: `${verdict}: ${message}`,
    summary: `### ${verdict}\n\n${markdownText(message)}\n`,
    outputs: { verdict },
  };
}

/** The runner obeys commands in the log, so every text is made inert first. */
const inert = (text: string) => terminalText(oneLine(text));

function logProgress(event: ProgressEvent, redactor: Redactor): void {
  if (event.type === "warning") {
    core.warning(inert(redactor.text(event.message)));
    return;
  }
  const line = progressLine(event);
  if (line !== undefined) core.info(redactor.text(line));
}

async function showOutcome(outcome: JobOutcome): Promise<void> {
  const { exitCode, headline, summary, annotations = [], outputs } = outcome;
  // The number itself reaches only the runner's debug log.
  if (exitCode === 0) core.info(inert(`[eval-harness] ${headline}`));
  else core.error(inert(`${headline} Exit code ${exitCode}.`), { title: "eval-harness" });

  for (const level of ["error", "warning", "notice"] as const) {
    const ofLevel = annotations.filter((each) => each.level === level);
    for (const [index, { message, title, file, startLine, endLine }] of ofLevel.entries()) {
      if (index < MOST_ANNOTATIONS) ANNOTATORS[level](message, { title, file, startLine, endLine });
      else core.info(inert(`[eval-harness] ${title}: ${message}`));
    }
  }
  for (const [name, value] of Object.entries({ ...outputs, "exit-code": exitCode })) core.setOutput(name, value ?? "");
  if (summary === undefined) return;
  await core.summary
    .addRaw(summary, true)
    .write()
    .catch((cause) => core.warning(inert(`The job summary could not be written: ${messageOf(cause)}`)));
}
