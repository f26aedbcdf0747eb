import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import * as z from "zod";
import { Refusal } from "../model/problem.ts";
import type { Baseline } from "../model/results/baseline.ts";
import { formatJson, hasCode, statOf, unlessCode, writeAtomically } from "../system/files.ts";
import { explainedWriteError, explainWrite } from "../system/write-errors.ts";
import { formatBaseline } from "./baselines.ts";
import { appendEvent, type HistoryEvent } from "./history.ts";
import { keepRun } from "./runs.ts";

// A set of baselines is written in three steps: each is staged beside its file; a journal that lists them is renamed
// from `.open` to `.committed`; each is renamed into place. After a kill, an open journal is undone and a committed
// one is finished, so the set changes whole or not at all.

export interface BaselineWrite {
  /** Absolute. */
  file: string;
  baseline: Baseline;
}

export interface BaselineUpdate {
  writes: BaselineWrite[];
  /** Added to the history before any baseline changes. */
  audit?: HistoryEvent;
}

const Journal = z.object({
  schema_version: z.literal(1),
  moves: z.array(z.object({ staged: z.string(), file: z.string() })),
});
type Move = z.infer<typeof Journal>["moves"][number];

/** A missing file means that the killed process, or another one, has taken this step. */
const ALREADY_DONE = ["ENOENT"];
const STALE_LOCK_MS = 5000;

/** `decide` runs while no other process writes baselines, so what it reads still holds when its writes land. */
export async function updateBaselines<T extends BaselineUpdate>(stateDir: string, decide: () => T): Promise<T> {
  const release = await lockBaselines(stateDir);
  try {
    finishBaselineWrites(stateDir);
    undoOpenWrites(stateDir);
    const update = decide();
    if (update.writes.length > 0) commit(stateDir, update);
    return update;
  } finally {
    await release();
  }
}

/** Completes a write that was killed after its point of no return. Call it before reading baselines; it needs no lock. */
export function finishBaselineWrites(stateDir: string): void {
  settleJournals(stateDir, ".committed", ({ staged, file }) => explainWrite(file, () => renameSync(staged, file)));
}

function undoOpenWrites(stateDir: string): void {
  settleJournals(stateDir, ".open", ({ staged }) => rmSync(staged));
}

function commit(stateDir: string, { writes, audit }: BaselineUpdate): void {
  const id = randomUUID();
  const journal = join(journalDir(stateDir), id);
  const stagedAt = (file: string, index: number) => join(dirname(file), `.${id}-${index}.staged`);
  const moves = writes.map(({ file }, index) => ({ staged: stagedAt(file, index), file }));
  try {
    writeAtomically(`${journal}.open`, formatJson({ schema_version: 1, moves }));
    for (const [index, write] of writes.entries()) stage(write, stagedAt(write.file, index));
    for (const runId of new Set(writes.map(({ baseline }) => baseline.source_run_id))) {
      if (runId) keepRun(stateDir, runId);
    }
    if (audit) appendEvent(stateDir, audit);
    renameSync(`${journal}.open`, `${journal}.committed`);
  } catch (error) {
    undoOpenWrites(stateDir);
    throw error;
  }
  finishBaselineWrites(stateDir);
}

function stage({ file, baseline }: BaselineWrite, staged: string): void {
  if (statOf(file)?.isDirectory()) throw new Refusal({ file, message: "This is a folder.", fix: "Move it away." });
  explainWrite(file, () => {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(staged, formatBaseline(baseline), { flush: true });
  });
}

function journalDir(stateDir: string): string {
  return join(stateDir, "baseline-writes");
}

function settleJournals(stateDir: string, ending: string, settle: (move: Move) => void): void {
  const dir = journalDir(stateDir);
  for (const name of existsSync(dir) ? readdirSync(dir) : []) {
    if (!name.endsWith(ending)) continue;
    unlessCode(ALREADY_DONE, () => {
      const { moves } = Journal.parse(JSON.parse(readFileSync(join(dir, name), "utf8")));
      for (const move of moves) if (existsSync(move.staged)) unlessCode(ALREADY_DONE, () => settle(move));
      rmSync(join(dir, name));
    });
  }
}

async function lockBaselines(stateDir: string): Promise<() => Promise<void>> {
  const { default: lockfile } = await import("proper-lockfile");
  const dir = journalDir(stateDir);
  explainWrite(dir, () => mkdirSync(dir, { recursive: true }));
  try {
    const release = await lockfile.lock(dir, {
      stale: STALE_LOCK_MS,
      retries: { retries: 600, minTimeout: 10, maxTimeout: 100, randomize: true },
      // Losing the lock, as after a long suspend, cannot tear a file: every step is a rename.
      onCompromised: () => undefined,
    });
    return () => release().catch(() => undefined);
  } catch (error) {
    if (hasCode(error, "ELOCKED")) {
      const message = "Another process has been writing baselines for a minute.";
      throw new Refusal({ file: `${dir}.lock`, message, fix: "Try again when it has ended." });
    }
    throw explainedWriteError(dir, error);
  }
}
