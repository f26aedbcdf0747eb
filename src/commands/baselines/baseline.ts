import type { Job } from "../../engine/evaluator.ts";
import { createEnvironmentReader } from "../../evidence/inputs/environment.ts";
import { caseName, isMalformed, type SuiteEntry } from "../../model/case.ts";
import { stillHolds } from "../../model/evidence.ts";
import type { Host } from "../../model/host.ts";
import { Refusal } from "../../model/problem.ts";
import { type CaseResult, isKnownFailure } from "../../model/results/case-result.ts";
import type { Report } from "../../model/results/report.ts";
import type { Settings } from "../../model/settings.ts";
import { STRICT_EXIT_CODES, USAGE_EXIT_CODE } from "../../model/status.ts";
import { counted } from "../../report/figures.ts";
import { list, paragraph } from "../../report/markup/document.ts";
import { type BaselineWrite, finishBaselineWrites, updateBaselines } from "../../store/baseline-writes.ts";
import { baselinePath, toBaseline, trustedBaseline } from "../../store/baselines.ts";
import { loadSuite } from "../../suite/suite.ts";
import { displayPath, statOf } from "../../system/files.ts";
import { type Answer, reportAnswer } from "../answer.ts";
import { type CaseFlags, findRecordedCase } from "../named-case.ts";
import { type MeasuredRun, measureCases, type RunRequest, withOneTier } from "../run.ts";

const DECLINED_EXIT_CODE = 1;

export interface BaselineRequest extends RunRequest {
  force?: boolean;
  portable?: boolean;
}

/** Runs the cases and, only if the whole run passes, records them. */
export async function recordBaselines(settings: Settings, host: Host, request: BaselineRequest): Promise<Answer> {
  const overlookDamage = (job: Job): Job =>
    request.force && job.baseline?.status === "invalid" ? { ...job, baseline: { status: "absent" } } : job;
  const run = await runForBaselines(settings, host, request, (jobs) => jobs.map(overlookDamage));
  return answerAfterWriting(settings, run.report, () => writePasses(settings, run, request));
}

async function writePasses(settings: Settings, { report, results }: MeasuredRun, request: BaselineRequest) {
  if (report.verdict !== "PASS") {
    const message = `The run's verdict is ${report.verdict}, and only a passing run is recorded.`;
    throw new Refusal({ message, fix: "Fix the cases above, or record the others with --case." }, report.exit_code);
  }
  const options = { runId: report.run_id, trigger: "baseline", portable: request.portable };
  const records = results
    .filter(({ result }) => result.passed)
    .map(({ entry, result }) => ({
      name: caseName(entry),
      file: baselinePath(entry.skill, entry.id),
      baseline: toBaseline(result, options),
    }));

  return updateBaselines(settings.stateDir, () => {
    const existing = new Set(records.filter(({ file }) => statOf(file)));
    if (!request.force) return { writes: records.filter((record) => !existing.has(record)), kept: [...existing] };
    const replaced = [...existing].map(({ name }) => name);
    const audit = replaced.length > 0 ? { event: "baseline", run_id: report.run_id, replaced } : undefined;
    return { writes: records, kept: [], audit };
  });
}

/** A strict run whose results may become baselines. */
export const runForBaselines: typeof measureCases = (settings, host, request, prepare) => {
  const gate = { strict: true, blocking: true, max_regressions: null };
  return measureCases(withOneTier(settings), host, { ...request, evaluator: { gate, ...request.evaluator } }, prepare);
};

const FILES_SHOWN = 20;

/** Tells what `write` did with a run's results, or why it refused. What it `kept` exists, and was not to be replaced. */
export async function answerAfterWriting(
  settings: Settings,
  report: Report,
  write: () => Promise<{ writes: BaselineWrite[]; kept?: BaselineWrite[] }>,
): Promise<Answer> {
  const { preface } = reportAnswer(report);
  const run = { schema_version: 1, run_id: report.run_id, verdict: report.verdict };
  const shown = (writes: BaselineWrite[] = []) => writes.map(({ file }) => displayPath(settings.root, file));
  const section = (items: string[], sentence: string) =>
    items.length > 0 && [paragraph(sentence), items.length <= FILES_SHOWN && list(items)];
  try {
    const outcome = await write();
    const [written, kept] = [shown(outcome.writes), shown(outcome.kept)];
    const skipped = report.cases.filter(isKnownFailure).map(caseName);
    const blocks = [
      section(written, `Wrote ${counted(written.length, "baseline")}, ready to commit.`),
      section(kept, `Kept ${counted(kept.length, "existing baseline")}; --force replaces.`),
      section(skipped, `Left out ${counted(skipped.length, "known failure")}.`),
    ];
    return { preface, document: { ...run, written, kept, skipped, refusal: null }, blocks };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const document = { ...run, written: [], kept: [], skipped: [], refusal: error.message };
    const blocks = paragraph(`No baseline was written. ${error.message}`);
    return { preface, document, blocks, exitCode: error.exitCode };
  }
}

export interface AcceptOptions extends CaseFlags {
  run?: string;
  blessEnv?: boolean;
  /** Asked before the environment is adopted. */
  confirm(question: string): Promise<boolean>;
}

/** Makes a recorded pass the case's baseline. It runs nothing. */
export async function accept(settings: Settings, host: Host, options: AcceptOptions): Promise<Answer> {
  const { blessEnv = false } = options;
  const entry = selectEntry(settings, options);
  const name = caseName(entry);
  finishBaselineWrites(settings.stateDir);
  trustedBaseline(entry.skill, entry.id);
  const { runId, result } = findRecordedCase(settings, host, name, options.run);
  if (!result.passed) {
    const message = `${name} is ${result.status} in run ${runId}, and only a PASS can be accepted.`;
    throw new Refusal({ message, fix: "Make it pass, or choose another run with --run." }, STRICT_EXIT_CODES.FAIL);
  }
  if (hasChangedSince(settings, entry, result)) {
    host.notify({ type: "warning", message: `The inputs or checks of ${name} have changed since run ${runId}.` });
  }
  const model = result.env_manifest.model_id ?? "unknown";
  const question = `Adopt the environment of run ${runId} (model ${model}) as the baseline's for ${name}?`;
  if (blessEnv && !(await options.confirm(question))) {
    const fix = "To bless without being asked, add --yes.";
    throw new Refusal({ message: "Nothing was changed.", fix }, DECLINED_EXIT_CODE);
  }

  const file = baselinePath(entry.skill, entry.id);
  const { keptEnvironment } = await updateBaselines(settings.stateDir, () => {
    const kept = blessEnv ? undefined : trustedBaseline(entry.skill, entry.id)?.env_manifest;
    const fresh = toBaseline(result, { runId, trigger: blessEnv ? "accept-bless-env" : "accept" });
    const baseline = { ...fresh, env_manifest: kept ?? fresh.env_manifest };
    const audit = { event: "accept", skill: result.skill, case_id: entry.id, run_id: runId, bless_env: blessEnv };
    return { writes: [{ file, baseline }], audit, keptEnvironment: kept !== undefined };
  });
  const shown = displayPath(settings.root, file);
  const environment = keptEnvironment
    ? "It keeps its earlier environment; --bless-env adopts the run's."
    : "It has that run's environment.";
  return {
    document: { schema_version: 1, run_id: runId, written: [shown], kept_environment: keptEnvironment },
    blocks: [paragraph(`Accepted ${name} from run ${runId} into ${shown}. ${environment}`)],
  };
}

function selectEntry(settings: Settings, options: AcceptOptions): SuiteEntry {
  try {
    return loadSuite(settings, { skills: [options.skill], cases: [options.case] }).entries[0] as SuiteEntry;
  } catch (error) {
    throw error instanceof Refusal ? new Refusal(error.problem, USAGE_EXIT_CODE) : error;
  }
}

function hasChangedSince(settings: Settings, entry: SuiteEntry, { env_manifest: then }: CaseResult): boolean {
  if (isMalformed(entry) || then.inputs_sha === undefined) return false;
  const now = createEnvironmentReader(settings)(entry, { model: then.model_id ?? "" });
  return !stillHolds(then, now);
}
