import { Refusal } from "../../model/problem.ts";
import type { Report } from "../../model/results/report.ts";
import type { Settings } from "../../model/settings.ts";
import { counted } from "../../report/figures.ts";
import { type Block, list, paragraph } from "../../report/markup/document.ts";
import { displayPath } from "../../system/paths.ts";
import { type Answer, reportAnswer } from "../answer.ts";
import { measureCases } from "../run.ts";

/** A second tier would let a result stand for another model than the one that later runs use. */
export function withOneTier(settings: Settings): Settings {
  return settings.mode === "2tier" ? { ...settings, mode: "smoke" } : settings;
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
