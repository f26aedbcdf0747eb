import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { basename, join } from "node:path";
import * as z from "zod";
import { timestamp } from "../model/text.ts";
import { hasCode, readText } from "../system/files.ts";
import { statOf } from "../system/paths.ts";
import { explainWrite } from "../system/write-errors.ts";

// A call's cost is known only when it ends. Until then a file stands for it, and outlives a process that is killed.

const CallInFlight = z.object({
  schema_version: z.literal(1),
  ts: z.iso.datetime(),
  run_id: z.string(),
  model: z.string(),
  host: z.string(),
  pid: z.int().positive(),
  reserved_usd: z.number().nonnegative().optional(),
});
type CallInFlight = z.infer<typeof CallInFlight>;

const FOLDER = "in-flight";
/** A process of another machine cannot be asked, and one of ours may have been given a dead one's id. */
const LONGEST_CALL_MS = 60 * 60 * 1000;

/** Gives the function that takes the note back. */
export function noteCall(stateDir: string, runId: string, model: string, reservedUsd?: number): () => void {
  const dir = join(stateDir, FOLDER);
  const file = join(dir, `${runId}-${randomUUID()}.json`);
  const call: CallInFlight = {
    schema_version: 1,
    ts: timestamp(),
    run_id: runId,
    model,
    host: hostname(),
    pid: process.pid,
    reserved_usd: reservedUsd,
  };
  const withdraw = () => rmSync(file, { force: true });
  explainWrite(dir, () => {
    mkdirSync(dir, { recursive: true });
    try {
      writeFileSync(file, JSON.stringify(call));
    } catch (error) {
      withdraw();
      throw error;
    }
  });
  return withdraw;
}

/** Hands over each call whose process ended without recording it, then deletes its note. */
export function collectAbandonedCalls(stateDir: string, record: (call: CallInFlight) => void): void {
  for (const file of notesIn(stateDir)) {
    const call = readCall(file);
    // A process may have taken its note back and ended since the note was read.
    if (!call || isUnderWay(call) || !existsSync(file)) continue;
    record(call);
    rmSync(file, { force: true });
  }
}

/** What the calls in flight of other runs are expected to cost. */
export function reservedByOthers(stateDir: string, ownRun: string): number {
  return notesIn(stateDir)
    .flatMap((file) => (basename(file).startsWith(`${ownRun}-`) ? [] : (readCall(file) ?? [])))
    .reduce((sum, call) => sum + (isUnderWay(call) ? (call.reserved_usd ?? 0) : 0), 0);
}

function notesIn(stateDir: string): string[] {
  const dir = join(stateDir, FOLDER);
  return statOf(dir)?.isDirectory() ? readdirSync(dir).map((name) => join(dir, name)) : [];
}

/** A note that is not whole is of a call that has not begun. */
function readCall(file: string): CallInFlight | undefined {
  try {
    return CallInFlight.parse(JSON.parse(readText(file)));
  } catch {
    return undefined;
  }
}

function isUnderWay({ ts, host, pid }: CallInFlight): boolean {
  if (Date.now() - Date.parse(ts) > LONGEST_CALL_MS) return false;
  try {
    return host !== hostname() || process.kill(pid, 0);
  } catch (error) {
    return !hasCode(error, "ESRCH");
  }
}
