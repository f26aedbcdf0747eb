import type { Job } from "../../engine/evaluator.ts";
import { caseName } from "../../model/case.ts";
import type { Host } from "../../model/host.ts";
import { Refusal } from "../../model/problem.ts";
import type { Settings } from "../../model/settings.ts";
import { updateBaselines } from "../../store/baseline-writes.ts";
import { baselinePath, toBaseline } from "../../store/baselines.ts";
import { statOf } from "../../system/paths.ts";
import type { Answer } from "../answer.ts";
import type { MeasuredRun, RunRequest } from "../run.ts";
import { answerAfterWriting, runForBaselines } from "./measure.ts";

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

  const { writes, kept } = await updateBaselines(settings.stateDir, () => {
    const existing = new Set(records.filter(({ file }) => statOf(file)));
    if (!request.force) return { writes: records.filter((record) => !existing.has(record)), kept: [...existing] };
    const replaced = [...existing].map(({ name }) => name);
    const audit = replaced.length > 0 ? { event: "baseline", run_id: report.run_id, replaced } : undefined;
    return { writes: records, kept: [], audit };
  });
  return {
    written: writes.map(({ file }) => file),
    kept: kept.map(({ file }) => file),
    skipped: results.filter(({ result }) => !result.passed).map(({ entry }) => caseName(entry)),
  };
}
