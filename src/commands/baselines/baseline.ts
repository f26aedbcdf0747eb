import type { Job } from "../../engine/evaluator.ts";
import { caseName } from "../../model/case.ts";
import type { Host } from "../../model/host.ts";
import { Refusal } from "../../model/problem.ts";
import type { Report } from "../../model/results/report.ts";
import type { Settings } from "../../model/settings.ts";
import { counted } from "../../report/figures.ts";
import { type Block, list, paragraph } from "../../report/markup/document.ts";
import { updateBaselines } from "../../store/baseline-writes.ts";
import { baselinePath, toBaseline } from "../../store/baselines.ts";
import { displayPath, statOf } from "../../system/paths.ts";
import { type Answer, reportAnswer } from "../answer.ts";
import { type MeasuredRun, measureCases, type RunRequest, withOneTier } from "../run.ts";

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

/** A strict run whose results may become baselines. */
export const runForBaselines: typeof measureCases = (settings, host, request, prepare) => {
  const gate = { strict: true, blocking: true, max_regressions: null };
  return measureCases(withOneTier(settings), host, { ...request, evaluator: { gate, ...request.evaluator } }, prepare);
};

interface BaselineOutcome {
  /** Absolute files. */
  written: string[];
  /** They exist, and were not to be replaced. */
  kept: string[];
  /** Known failures, by name. */
  skipped: string[];
}

const FILES_SHOWN = 20;

/** Tells what `write` did with a run's results, or why it refused. */
export async function answerAfterWriting(
  settings: Settings,
  report: Report,
  write: () => Promise<BaselineOutcome>,
): Promise<Answer> {
  const { preface } = reportAnswer(report);
  const run = { schema_version: 1, run_id: report.run_id, verdict: report.verdict };
  const shown = (files: string[]) => files.map((file) => displayPath(settings.root, file));
  try {
    const outcome = await write();
    const files = { written: shown(outcome.written), kept: shown(outcome.kept), skipped: outcome.skipped };
    return { preface, document: { ...run, ...files, refusal: null }, blocks: describe(files) };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const document = { ...run, written: [], kept: [], skipped: [], refusal: error.message };
    const blocks = [paragraph(`No baseline was written. ${error.message}`)];
    return { preface, document, blocks, exitCode: error.exitCode };
  }
}

function describe({ written, kept, skipped }: BaselineOutcome): Block[] {
  const section = (items: string[], sentence: string) =>
    items.length === 0 ? [] : [paragraph(sentence), ...list(items.length > FILES_SHOWN ? [] : items)];
  return [
    ...section(written, `Wrote ${counted(written.length, "baseline")}, ready to commit.`),
    ...section(kept, `Kept ${counted(kept.length, "existing baseline")}; --force replaces.`),
    ...section(skipped, `Left out ${counted(skipped.length, "known failure")}.`),
  ];
}
