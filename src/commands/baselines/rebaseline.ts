import { openSetup } from "../../agent/setup.ts";
import type { Job } from "../../engine/evaluator.ts";
import { modelOf } from "../../engine/model-choice.ts";
import { caseName, isMalformed } from "../../model/case.ts";
import type { Host } from "../../model/host.ts";
import { Refusal, usageRefusal } from "../../model/problem.ts";
import type { Baseline, BaselineLookup } from "../../model/results/baseline.ts";
import { type CaseResult, isKnownFailure } from "../../model/results/case-result.ts";
import type { Report } from "../../model/results/report.ts";
import type { Settings } from "../../model/settings.ts";
import { STRICT_EXIT_CODES } from "../../model/status.ts";
import { nameList } from "../../model/text.ts";
import { type BaselineWrite, updateBaselines } from "../../store/baseline-writes.ts";
import { baselinePath, toBaseline, trustedBaseline } from "../../store/baselines.ts";
import type { Answer } from "../answer.ts";
import type { MeasuredRun, RunRequest } from "../run.ts";
import { answerAfterWriting, runForBaselines } from "./baseline.ts";

export interface RebaselineRequest extends RunRequest {
  acceptModelChange?: boolean;
  /** The baseline of a case that has none committed, by `skill/id`. */
  recorded?(name: string): BaselineLookup;
}

/** Runs the cases for `planRebaseline`. What can be refused before the run is, so that nothing is spent on it. */
export function runRebaseline(settings: Settings, host: Host, request: RebaselineRequest): Promise<MeasuredRun> {
  return runForBaselines(settings, host, request, (committed) => {
    const jobs = committed.map((job) => {
      const baseline = job.baseline?.status === "absent" ? request.recorded?.(caseName(job.entry)) : job.baseline;
      if (baseline?.status === "invalid") throw new Refusal({ message: baseline.reason });
      return { ...job, baseline };
    });
    if (request.acceptModelChange && !changesModel(jobs, settings, host)) throw unchangedModel();
    return jobs;
  });
}

export async function rebaseline(settings: Settings, host: Host, request: RebaselineRequest): Promise<Answer> {
  const run = await runRebaseline(settings, host, request);
  const decide = () => {
    const { writes, audit } = planRebaseline(run, request);
    return { writes, audit: audit.override ? audit : undefined };
  };
  return answerAfterWriting(settings, run.report, () => updateBaselines(settings.stateDir, decide));
}

function changesModel(jobs: Job[], settings: Settings, host: Host): boolean {
  const setup = openSetup(settings, host.env);
  return jobs.some(({ entry, baseline }) => {
    // The run says what is wrong with such a case.
    if (isMalformed(entry)) return true;
    return baseline?.status === "found" && isOtherModel(baseline.baseline, modelOf(entry, settings, setup));
  });
}

interface RebaselineWrite extends BaselineWrite {
  name: string;
  before: Baseline | undefined;
}

export type RebaselinePlan = ReturnType<typeof planRebaseline>;

/** The records that replace a run's baselines. It writes nothing, and throws each refusal with its exit code. */
export function planRebaseline({ report, results }: MeasuredRun, request: RebaselineRequest) {
  const override = request.acceptModelChange === true;
  refuseGaps(report);
  const writes = results
    .filter(({ result }) => !isKnownFailure(result))
    .map(({ entry, result, baseline: compared }) => {
      const before =
        trustedBaseline(entry.skill, entry.id) ?? (compared?.status === "found" ? compared.baseline : undefined);
      const portable = before?.env_manifest.portable;
      const baseline = toBaseline(result, { runId: report.run_id, trigger: "rebaseline", portable });
      return { name: caseName(entry), file: baselinePath(entry.skill, entry.id), before, baseline };
    });
  const moved = writes.filter(({ before, baseline }) => isOtherModel(before, baseline.env_manifest.model_id));
  if (override) refuseSameModel(writes, new Set(moved));
  else refuseFailures(report);

  const models = (sides: (Baseline | undefined)[]) =>
    [...new Set(sides.map((side) => side?.env_manifest.model_id))].join(", ") || null;
  return {
    writes,
    audit: {
      event: "rebaseline",
      run_id: report.run_id,
      /** Of the cases whose model changed. Several are joined by commas. */
      old_model_id: models(moved.map(({ before }) => before)),
      new_model_id: models(moved.map(({ baseline }) => baseline)),
      cases_rewritten: writes.length,
      failing_cases: writes.filter(({ baseline }) => !baseline.passed).map(({ name }) => name),
      override,
    },
  };
}

function isOtherModel(baseline: Baseline | undefined, model: string | undefined): boolean {
  const recorded = baseline?.env_manifest.model_id;
  return recorded !== undefined && model !== undefined && recorded !== model;
}

function unchangedModel(): Refusal {
  const message = "--accept-model-change is for a change of model, and no baseline records another model than today's.";
  return usageRefusal(message, "Set the new model first, or leave the flag out.");
}

function refuseGaps(report: Report): void {
  const fix = "A baseline needs a PASS or a FAIL; nothing overrides that.";
  for (const status of ["ERROR", "NEEDS_REVIEW", "INDETERMINATE"] as const) {
    const cases = report.cases.filter((result) => result.status === status);
    if (cases.length > 0)
      throw new Refusal({ message: `${status}: ${namesOf(cases)}.`, fix }, STRICT_EXIT_CODES[status]);
    if (report.verdict === "ERROR") throw new Refusal({ message: "The run ended in ERROR.", fix });
  }
}

function refuseFailures(report: Report): void {
  if (report.verdict === "PASS") return;
  const failing = report.cases.filter((result) => !result.passed && !isKnownFailure(result));
  const fix = "Fix that first. If a new model is the reason and you accept it, add --accept-model-change.";
  throw new Refusal({ message: `${report.verdict}: ${namesOf(failing)}.`, fix }, STRICT_EXIT_CODES[report.verdict]);
}

/** One case's new model does not excuse another that broke on its old one. */
function refuseSameModel(writes: RebaselineWrite[], moved: Set<RebaselineWrite>): void {
  if (moved.size === 0) throw unchangedModel();
  const broken = writes.filter((write) => write.before?.passed && !write.baseline.passed && !moved.has(write));
  if (broken.length === 0) return;
  const message = `REGRESSION without a change of model: ${nameList(broken.map(({ name }) => name))}.`;
  throw new Refusal({ message, fix: "Fix that, or choose the other cases with --case." }, STRICT_EXIT_CODES.REGRESSION);
}

function namesOf(cases: CaseResult[]): string {
  return nameList(cases.map(caseName));
}
