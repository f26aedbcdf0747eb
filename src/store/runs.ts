import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Refusal } from "../model/problem.ts";
import type { Report } from "../model/report.ts";
import { formatJson, readText, writeAtomically } from "../system/files.ts";
import { explainWrite } from "../system/write-errors.ts";
import { parseResults } from "./results-format.ts";
import { isOrdinaryRun, newRunId, parseRunId } from "./run-id.ts";

export interface Run {
  id: string;
  dir: string;
}

/** Only a run with this file may be pruned, so that no run of 0.5, and no folder put there by hand, is ever lost. */
const PRUNABLE = ".prunable";
/** The longest text that Node can hold. */
const RESULTS_BYTES = 511 * 2 ** 20;
const MOST_CASES_INDENTED = 1000;

export function runsDir(stateDir: string): string {
  return join(stateDir, "runs");
}

export function resultsPath(runDir: string): string {
  return join(runDir, "results.json");
}

export function createRun(stateDir: string, prefix?: string): Run {
  return explainWrite(stateDir, () => {
    for (;;) {
      const id = newRunId(prefix);
      const dir = join(runsDir(stateDir), id);
      // It gives nothing if the folder was there already: another process has that id.
      if (mkdirSync(dir, { recursive: true }) === undefined) continue;
      writeFileSync(join(dir, PRUNABLE), "");
      return { id, dir };
    }
  });
}

/** Exempts a run from pruning, because a baseline or a review refers to it. */
export function keepRun(stateDir: string, id: string): void {
  if (parseRunId(id)) rmSync(join(runsDir(stateDir), id, PRUNABLE), { force: true });
}

export function isPrunable(run: Run): boolean {
  return existsSync(join(run.dir, PRUNABLE));
}

export function writeResults(dir: string, report: Report): void {
  // Indented, the results of the largest suite allowed would not fit in one text.
  writeAtomically(
    resultsPath(dir),
    report.cases.length > MOST_CASES_INDENTED ? `${JSON.stringify(report)}\n` : formatJson(report),
  );
}

export function hasResults(run: Run): boolean {
  return existsSync(resultsPath(run.dir));
}

export function readResults(dir: string): Report {
  const file = resultsPath(dir);
  if (!existsSync(file)) {
    throw new Refusal({ file: dir, message: "This run has no results.json.", fix: "Choose a run that has finished." });
  }
  return parseResults(readText(file, RESULTS_BYTES), file);
}

/** Newest first. */
export function listRuns(stateDir: string): (Run & { startedAt: Date })[] {
  const parent = runsDir(stateDir);
  return (existsSync(parent) ? readdirSync(parent) : [])
    .flatMap((id) => {
      const parts = parseRunId(id);
      return parts ? [{ id, ...parts }] : [];
    })
    .sort((a, b) => b.startedAt.getTime() - a.startedAt.getTime() || b.sequence - a.sequence)
    .map(({ id, startedAt }) => ({ id, dir: join(parent, id), startedAt }));
}

/** The run with exactly this id, or else the newest ordinary one that has results. */
export function findRun(stateDir: string, id?: string): Run {
  const isWanted = (run: Run) => (id === undefined ? isOrdinaryRun(run.id) && hasResults(run) : run.id === id);
  const run = listRuns(stateDir).find(isWanted);
  if (run) return run;
  throw new Refusal({
    file: runsDir(stateDir),
    message: id === undefined ? "There is no run yet." : `There is no run "${id}".`,
    fix: id === undefined ? "Make one with `eval-harness run`." : "`eval-harness status` lists the newest runs.",
  });
}
