import { join, posix } from "node:path";
import { timeoutFault } from "../agent/fault.ts";
import { caseServerDigest } from "../agent/server-code.ts";
import { canonicalDigest } from "../evidence/digest.ts";
import { SEALED } from "../evidence/manifest/format.ts";
import { openManifestTask } from "../evidence/manifest/open.ts";
import { type Sealing, sealTask } from "../evidence/manifest/seal.ts";
import { REDACTED } from "../evidence/secrets/redaction.ts";
import { isTriggerQuery } from "../grading/checks.ts";
import { errorGrade, unavailableGrade } from "../grading/grade.ts";
import { canRegrade, gradeAttempt } from "../grading/grader.ts";
import { type AgentRequest, type Fault, isPermanent } from "../model/agent.ts";
import { type Case, caseName } from "../model/case.ts";
import type { EnvironmentManifest } from "../model/environment.ts";
import { type Review, stillHolds } from "../model/evidence.ts";
import { messageOf, Refusal } from "../model/problem.ts";
import type { AttemptResult } from "../model/results/case-result.ts";
import type { SamplingPolicy } from "../model/sampling.ts";
import { NO_USAGE, sumUsage, type Usage } from "../model/usage.ts";
import type { Likeness, StoredEvidence } from "../store/reusable-evidence.ts";
import { removeFolder } from "../system/remove-folder.ts";
import { runInWorker } from "../system/workers/pool.ts";
import { explainedWriteError } from "../system/write-errors.ts";
import { defaultJudge, findUserObstacle, judgesOf, scheduledJudge, userModelOf } from "./judging.ts";
import { lacksKeyByDesign, type RunContext } from "./run-context.ts";

/** One configuration of one case. Its attempts differ only by their sample number. */
export interface Series {
  testCase: Case;
  model: string;
  environment: EnvironmentManifest;
  policy: SamplingPolicy;
  review?: Review;
  role: "sample" | "stability" | "side";
  /** It only serves a comparison, as on the base commit, whose model may have been retired since. */
  aside?: boolean;
  /** It is the full tier of a case that failed the smoke tier. */
  escalated?: boolean;
  /** Attempts are reused only within a series of the same name, so that a rerun cannot be served the first run. */
  name: string;
  /** The folder of a sample, relative to the run's. */
  folderOf(sample: number): string;
}

/** What an agent left, now or in an earlier run. */
type Material = Pick<Sealing, "evidence" | "record" | "fault"> & { usage: Usage; durationMs: number | null };
type Stored = Material & StoredEvidence;

/** An agent picks its skills at the start, perhaps after a look around. */
const STEPS_OF_NEGATIVE_QUERY = 4;
const EDITED_MEANWHILE =
  "A skill or fixture was edited during this run, so its attempts may have seen different versions. They will not be reused.";

/** The samples of a head or a base. The base is named like a first generation, so each can be served the other's attempts. */
export function seriesOf(facts: Omit<Series, "name" | "folderOf">, folder: () => string, generation = 0): Series {
  const { review, environment, policy, escalated } = facts;
  return {
    ...facts,
    review: review && stillHolds(review, environment) ? review : undefined,
    name: `${escalated ? "full" : "first"} ${generation}`,
    folderOf: (sample) => posix.join(folder(), policy.mode === "single" ? "" : `stochastic/sample-${sample}`),
  };
}

/** Gets one attempt's evidence, from an earlier run or from the agent, then grades and seals it. Never rejects. */
export async function runAttempt(runContext: RunContext, series: Series, sample: number): Promise<AttemptResult> {
  const { settings, evidenceIndex } = runContext;
  try {
    const { key, likeness } = reuseKeys(runContext, series, sample);
    const found = settings.reuse ? evidenceIndex.find(key, likeness) : undefined;
    const stored = found && (await reusable(runContext, series, found));
    const result = stored
      ? await regrade(runContext, series, sample, stored)
      : await attemptAnew(runContext, series, sample);
    const counts = stored || result.status !== "ERROR" || isFailureByTimeout(series, result.fault);
    if (!stored && (await runContext.inputWatch.wereEdited(series.testCase)))
      runContext.note("warning", EDITED_MEANWHILE);
    else if (result.grading_manifest && counts) {
      const manifest = join(runContext.run.dir, result.grading_manifest.path);
      await runContext.save(() => evidenceIndex.add(key, manifest, { ...likeness, opened: result.opened }, stored));
    }
    return result;
  } catch (error) {
    return notMade(runContext, series, sample, { kind: "infrastructure", message: messageOf(error) });
  }
}

function stepLimitOf(testCase: Case): number | undefined {
  return isTriggerQuery(testCase) && !testCase.trigger?.shouldTrigger ? STEPS_OF_NEGATIVE_QUERY : undefined;
}

function reuseKeys(runContext: RunContext, { testCase, model, environment, name }: Series, sample: number) {
  const { agent, settings, host } = runContext;
  const code = caseServerDigest(testCase, { ...settings, configRoot: settings.root }, host.env);
  const userModel = userModelOf(runContext, testCase, model);
  const shared = {
    case: caseName(testCase),
    opencode: environment.opencode_version,
    setup: agent.setupDigest(model),
    // As text, because a later permission rule wins, and a variable can name an earlier one.
    written: JSON.stringify([testCase.opencode, testCase.env]),
    ...(code && { code }),
    ...(userModel && { userModel }),
    stopOnSkill: testCase.trigger?.skill ?? null,
    stopAfterSteps: stepLimitOf(testCase),
    picksBy: testCase.sight?.picksBy,
  };
  const { digest, files } = runContext.noticedSkills(testCase);
  const outline = canonicalDigest({ ...shared, inputs: environment.outline_sha });
  const likeness: Likeness = { outline, noticed: digest, slot: `${name} ${sample}`, files };
  return { key: canonicalDigest({ ...shared, inputs: environment.inputs_sha, series: name, sample }), likeness };
}

function isFailureByTimeout({ policy }: Series, fault: Fault | undefined): boolean {
  return policy.mode !== "single" && fault?.kind === "timeout";
}

async function reusable(runContext: RunContext, series: Series, stored: StoredEvidence): Promise<Stored | undefined> {
  const { testCase } = series;
  try {
    const { manifest, evidence, record, usage, durationMs } = await runInWorker(openManifestTask, stored.manifest);
    const [fault, limitMs] = [manifest.attempt?.fault, timeoutOf(runContext, testCase)];
    const holds = fault
      ? isFailureByTimeout(series, fault) && fault.message === timeoutFault(limitMs).message
      : (durationMs ?? 0) <= limitMs && canRegrade(testCase, record);
    return holds ? { ...stored, evidence, record, fault, usage, durationMs } : undefined;
  } catch (error) {
    runContext.note("warning", `Stored evidence of ${caseName(testCase)} was not reused: ${messageOf(error)}`);
    return undefined;
  }
}

/** Sealed votes need no judge, so only a judge that then gave no verdict is looked into. */
async function regrade(runContext: RunContext, series: Series, sample: number, stored: Stored): Promise<AttemptResult> {
  const result = await gradeAndSeal(runContext, series, sample, stored);
  const fault =
    result.checks.some(({ status }) => status === "ABSTAIN") && (await findJudgesObstacle(runContext, series));
  return {
    ...(fault ? { ...result, ...faultGrade(series.testCase, runContext.redactor().json(fault)) } : result),
    reused: true,
    made_at: stored.madeAt,
    unnoticed: stored.unnoticed,
  };
}

function timeoutOf({ settings }: RunContext, testCase: Case): number {
  return (testCase.maxSeconds ?? settings.maxSeconds) * 1000;
}

async function attemptAnew(runContext: RunContext, series: Series, sample: number): Promise<AttemptResult> {
  const { testCase, model } = series;
  const userModel = userModelOf(runContext, testCase, model);
  const obstacle =
    (await runContext.obstacleTo(testCase.runner, model)) ??
    (await findUserObstacle(runContext, userModel)) ??
    (await findJudgesObstacle(runContext, series));
  if (obstacle && isPermanent(obstacle) && !series.aside && !lacksKeyByDesign(runContext, obstacle)) {
    runContext.note("error", runContext.redactor().text(obstacle.message));
  }
  if (obstacle) return notMade(runContext, series, sample, obstacle);

  const { runner, prompt, temperature, fixtures, scripts, checkFiles, sight, opencode, env, mcp } = testCase;
  const asWritten = { runner, prompt, temperature, fixtures, scripts, checkFiles, sight, opencode, env, mcp };
  const request: AgentRequest = {
    ...asWritten,
    model,
    skills: testCase.skillsLoaded,
    user: testCase.user && { ...testCase.user, model: userModel ?? model },
    timeoutMs: timeoutOf(runContext, testCase),
    stopOnSkill: testCase.trigger?.skill,
    stopAfterSteps: stepLimitOf(testCase),
    network: testCase.network ?? runContext.settings.network,
  };
  const scheduled = await runContext.scheduler.call(
    model,
    (pacing) => runContext.agent.attempt({ ...request, pacing }, runContext.host.signal),
    { dispensable: series.aside },
  );
  if ("refused" in scheduled) return notMade(runContext, series, sample, scheduled.refused);
  try {
    // Some providers are only found to lack a key when they are called.
    if (scheduled.made.status === "broken" && lacksKeyByDesign(runContext, scheduled.made.fault)) {
      return notMade(runContext, series, sample, scheduled.made.fault);
    }
    return await gradeAndSeal(runContext, series, sample, { ...scheduled.made, usage: scheduled.usage });
  } finally {
    await scheduled.made.release();
  }
}

async function findJudgesObstacle(runContext: RunContext, { testCase, model }: Series): Promise<Fault | undefined> {
  const ofJudges = await Promise.all(judgesOf(runContext, testCase, model).map(runContext.obstacleToJudge));
  // Where there can be no key, the case's other checks still say something.
  return ofJudges.find((fault) => fault && !lacksKeyByDesign(runContext, fault));
}

function notMade(runContext: RunContext, { testCase }: Series, sample: number, cause: Fault): AttemptResult {
  const fault = runContext.redactor().json(cause);
  const grade = lacksKeyByDesign(runContext, fault)
    ? unavailableGrade(testCase, fault.message)
    : faultGrade(testCase, fault);
  return { ...grade, sample, fault, reused: false, usage: NO_USAGE, duration_ms: null, grading_manifest: null };
}

async function gradeAndSeal(runContext: RunContext, series: Series, sample: number, made: Material) {
  const { testCase, environment, policy, role, escalated } = series;
  const { evidence, fault, durationMs } = made;
  // A worker gets a copy, and a trigger case lists every skill.
  const { skill, skillsLoaded: _, fixtures: __, checkFiles: ___, ...definition } = testCase;
  const graded =
    evidence && !fault
      ? await gradeAttempt(definition, evidence, gradingServices(runContext, series, made))
      : { grade: faultGrade(testCase, fault), usage: NO_USAGE, record: undefined, skills: undefined };
  const own = testCase.skillsLoaded.find(({ name }) => name === skill.name);
  const usage = sumUsage([made.usage, graded.usage]);
  const folder = series.folderOf(sample);
  const dir = join(runContext.run.dir, folder);
  const redactor = runContext.redactor();
  for (const failure of evidence?.observation?.setup_failures ?? []) {
    const message = `\`${caseName(testCase)}\`: ${failure}, so its workdir may be incomplete.`;
    runContext.note("warning", redactor.text(message));
  }
  const { opencode_version: version, model_id, schema_version: manifest_schema } = environment;
  const provenance = { runner: { name: testCase.runner.name, version }, model_id, manifest_schema };
  const ofSeries = { runId: runContext.run.id, skill: skill.name, definition, environment, policy, role, escalated };
  const ofAttempt = { sample, evidence, fault, durationMs, usage, grade: graded.grade, record: graded.record };
  try {
    const secrets = runContext.agent.secrets();
    const { sha256 } = await runInWorker(sealTask, { dir, provenance, secrets, ...ofSeries, ...ofAttempt });
    const opened = redactor.json(evidence?.observation?.opened);
    return {
      ...redactor.json({ ...graded.grade, fault }),
      // A redacted name matches no file, so the list would say that this file was left alone.
      opened: opened?.some((name) => name.includes(REDACTED)) ? undefined : opened,
      skill_loaded: own && graded.skills?.some((name) => name === own.name || name === own.loadName),
      sample,
      usage,
      reused: false,
      duration_ms: durationMs,
      grading_manifest: { path: posix.join(folder, SEALED.manifest), sha256 },
    };
  } catch (error) {
    await removeFolder(dir);
    if (error instanceof Refusal && evidence) {
      const tooLarge: Fault = fault ?? { kind: "limit", message: error.message };
      return gradeAndSeal(runContext, series, sample, { usage, durationMs, fault: tooLarge });
    }
    const cause = explainedWriteError(runContext.run.dir, error);
    if (cause !== error) runContext.scheduler.halt(cause);
    const message = `It was graded ${graded.grade.status}, but its evidence could not be saved. ${messageOf(cause)}`;
    const unsaved = notMade(runContext, series, sample, { kind: "infrastructure", message });
    return { ...unsaved, usage, duration_ms: durationMs };
  }
}

function gradingServices(runContext: RunContext, series: Series, made: Material): Parameters<typeof gradeAttempt>[2] {
  const { settings, agent, host } = runContext;
  const call = scheduledJudge(runContext, { dispensable: series.aside });
  const judgeModel = defaultJudge(runContext, series.testCase, series.model);
  return {
    signal: host.signal,
    run: runInWorker,
    judge: settings.judge.live
      ? { call, model: judgeModel, secrets: agent.secrets(), takesImages: agent.takesImages }
      : undefined,
    shell: (command, workdir, signal) => agent.shell(command, workdir, signal, series.testCase.network),
    allowUnsafeShell: settings.allowUnsafeShell,
    fixProposals: settings.fixProposals,
    review: series.review,
    earlier: made.record,
    keepsVerdicts: true,
  };
}

function faultGrade({ id }: Case, fault: Fault = { kind: "infrastructure", message: "The attempt left no evidence." }) {
  return errorGrade(id, fault.kind, fault.message);
}
