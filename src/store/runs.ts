import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Refusal } from "../model/problem.ts";
import type { Report } from "../model/results/report.ts";
import type { Settings } from "../model/settings.ts";
import { timestamp } from "../model/text.ts";
import { formatJson, readText, unlessCode, writeAtomically } from "../system/files.ts";
import { explainWrite } from "../system/write-errors.ts";
import { parseResults } from "./results-format.ts";
import { REUSE_MS } from "./reusable-evidence.ts";

const RUN_ID = /^(?:[\w-]+-)?(\d{4}-\d\d-\d\d)T(\d\d)-(\d\d)-(\d\d)Z-(\d+)$/;

export interface RunFolder {
  id: string;
  dir: string;
}

/** Only a run with this file may be pruned, so that no run of 0.5, and no folder put there by hand, is ever lost. */
const PRUNABLE = ".prunable";
const MOST_CASES_INDENTED = 1000;

export function runsDir(stateDir: string): string {
  return join(stateDir, "runs");
}

export function resultsPath(runDir: string): string {
  return join(runDir, "results.json");
}

export function createRun(stateDir: string, prefix?: string): RunFolder {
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

export function writeResults(dir: string, report: Report): void {
  // Indented, the results of the largest suite allowed would not fit in one text.
  const text = report.cases.length > MOST_CASES_INDENTED ? `${JSON.stringify(report)}\n` : formatJson(report);
  writeAtomically(resultsPath(dir), text);
}

/** Another process may be pruning too. What is left goes next time. */
const RACED = ["ENOENT", "ENOTEMPTY"];

/** The longest text that Node can hold. */
const RESULTS_BYTES = 511 * 2 ** 20;

export function hasResults(run: RunFolder): boolean {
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
export function listStoredRuns(stateDir: string): (RunFolder & { startedAt: Date })[] {
  const parent = runsDir(stateDir);
  return (existsSync(parent) ? readdirSync(parent) : [])
    .flatMap((id) => parseRunId(id) ?? [])
    .sort((a, b) => b.startedAt.getTime() - a.startedAt.getTime() || b.sequence - a.sequence)
    .map(({ id, startedAt }) => ({ id, dir: join(parent, id), startedAt }));
}

/** The run with exactly this id, or else the newest ordinary one that has results. */
export function findRun(stateDir: string, id?: string): RunFolder {
  const isWanted = (run: RunFolder) => (id === undefined ? isOrdinaryRun(run.id) && hasResults(run) : run.id === id);
  const run = listStoredRuns(stateDir).find(isWanted);
  if (run) return run;
  throw new Refusal({
    file: runsDir(stateDir),
    message: id === undefined ? "There is no run yet." : `There is no run "${id}".`,
    fix: id === undefined ? "Make one with `eval-harness run`." : "`eval-harness status` lists the newest runs.",
  });
}

/** Deletes each run that is not among the newest, nor young enough to be reused, nor referred to. Gives their ids. */
export function pruneRuns({ stateDir, keepRuns }: Pick<Settings, "stateDir" | "keepRuns">): string[] {
  const horizon = Date.now() - REUSE_MS;
  const old = listStoredRuns(stateDir)
    .slice(keepRuns)
    .filter((run) => run.startedAt.getTime() < horizon && existsSync(join(run.dir, PRUNABLE)));
  // A run is moved away first, so that a kill leaves no half-deleted run to be read.
  const bin = join(stateDir, "pruned");
  for (const run of old) {
    unlessCode(RACED, () => {
      mkdirSync(bin, { recursive: true });
      renameSync(run.dir, join(bin, run.id));
    });
  }
  unlessCode(RACED, () => rmSync(bin, { recursive: true, force: true }));
  return old.map((run) => run.id);
}

/** The number at the end grows with the milliseconds, so that runs of the same second keep their order. */
export function newRunId(prefix?: string): string {
  const now = new Date();
  const id = `${timestamp(now).replaceAll(":", "-")}-${now.getMilliseconds() * 32 + Math.floor(Math.random() * 32)}`;
  return prefix ? `${prefix}-${id}` : id;
}

export function parseRunId(id: string): { id: string; startedAt: Date; sequence: number } | undefined {
  const [, day, hour, minute, second, sequence] = RUN_ID.exec(id) ?? [];
  const startedAt = new Date(`${day}T${hour}:${minute}:${second}Z`);
  return Number.isNaN(startedAt.getTime()) ? undefined : { id, startedAt, sequence: Number(sequence) };
}

/** A/B runs, drafts and experiments make cases fail on purpose, and 0.5's 2tier folders only sum up other runs. */
export function isOrdinaryRun(id: string): boolean {
  return !/^(ab|draft|explain|2tier)-/.test(id);
}
