import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { basename, join } from "node:path";
import * as z from "zod";
import { unlessThrown } from "../model/problem.ts";
import type { Settings } from "../model/settings.ts";
import { timestamp } from "../model/text.ts";
import { type Cost, covers, knownUsd } from "../model/usage.ts";
import { hasCode, readText, statOf } from "../system/files.ts";
import { explainWrite } from "../system/write-errors.ts";
import { dayIn } from "./calendar.ts";
import { appendRecord, readRecords } from "./event-log.ts";

type LedgerSettings = Pick<Settings, "stateDir" | "budget">;
type CallLabel = Pick<CallInFlight, "ts" | "run_id" | "model">;

const usd = z.number().nonnegative();

/** A line that cannot be read stands for spend that nobody knows. */
const LedgerEntry = z
  .object({
    run_id: z.string().catch("unknown"),
    model: z.string().catch("unknown"),
    cost_usd: usd.nullable().catch(null),
    measured_subtotal_usd: usd.catch(0),
    /** On a reconciliation: how many of the earlier entries of unknown cost it settles. */
    settles: z.number().int().nonnegative().catch(0),
  })
  .catch({ run_id: "an unreadable line", model: "unknown", cost_usd: null, measured_subtotal_usd: 0, settles: 0 });
type LedgerEntry = z.infer<typeof LedgerEntry>;

export interface DaySpend {
  day: string;
  file: string;
  measuredUsd: number;
  usdByModel: Map<string, number>;
  /** Entries of unknown cost that are not yet reconciled, oldest first. */
  unknown: LedgerEntry[];
}

const ABANDONED: Cost = { status: "unavailable", usd: null, reason: "the run ended before it had recorded this call" };

export function openLedger(settings: LedgerSettings, runId: string) {
  const begun = new Map<string, (() => void)[]>();
  let follower: ReturnType<typeof followDay> | undefined;
  const { dailyUsd, timeZone } = settings.budget;
  function today(): DaySpend {
    const day = dayIn(timeZone);
    if (follower?.day !== day || follower.wasEdited()) follower = followDay(settings, day, runId);
    return follower.read();
  }
  const elsewhere = () => reservedByOthers(settings.stateDir, runId);
  return {
    /** Of today's budget, less what other runs have set aside for their calls in flight. */
    leftUsd: () => (dailyUsd === undefined ? Number.POSITIVE_INFINITY : dailyUsd - elsewhere() - today().measuredUsd),
    /** Why this much more, or anything at all, may not be spent today. */
    refusal: (neededUsd = 0) =>
      dailyUsd === undefined ? undefined : whyBlocked(today(), dailyUsd, neededUsd + elsewhere()),
    begin(model: string, reservedUsd?: number): void {
      begun.set(model, [...(begun.get(model) ?? []), noteCall(settings.stateDir, runId, model, reservedUsd)]);
    },
    record(cost: Cost, model: string): void {
      enter(settings, { ts: timestamp(), run_id: runId, model }, cost);
      begun.get(model)?.shift()?.();
    },
  };
}

function enter({ stateDir, budget }: LedgerSettings, { ts, run_id, model }: CallLabel, cost: Cost): void {
  appendRecord(ledgerPath(stateDir, dayIn(budget.timeZone, new Date(ts))), {
    ts,
    run_id,
    cost_usd: cost.usd,
    cost_status: cost.status === "measured" ? "measured" : "unavailable",
    model,
    ...(cost.status !== "measured" && { measured_subtotal_usd: knownUsd(cost), reason: cost.reason }),
  });
}

export function readDaySpend(settings: LedgerSettings, day = dayIn(settings.budget.timeZone)): DaySpend {
  return followDay(settings, day).read();
}

/** Settles the unknown entries that were read, and none that was written since. */
export function settleDay(spend: DaySpend, amountUsd: number): void {
  appendRecord(spend.file, {
    ts: timestamp(),
    run_id: "reconcile",
    cost_usd: amountUsd,
    cost_status: "measured",
    model: "reconciled",
    settles: spend.unknown.length,
  });
}

export function whyBlocked(spend: DaySpend, dailyUsd: number, neededUsd = 0): string | undefined {
  const [unknown] = spend.unknown;
  if (unknown) {
    return (
      `Some of today's spend is unknown (${unknown.run_id}, model ${unknown.model}), so the daily budget cannot be kept. ` +
      "Settle it with `eval-harness budget reconcile --usd=AMOUNT`; for a model without a price, set one under `prices` in the config."
    );
  }
  if (covers(dailyUsd - spend.measuredUsd, neededUsd)) return undefined;
  return `The daily budget of $${dailyUsd} is used up, or too little is left for a verdict: $${spend.measuredUsd} was spent on ${spend.day}. Raise EVAL_BUDGET_USD or wait for the next day.`;
}

function ledgerPath(stateDir: string, day: string): string {
  return join(stateDir, `budget-${day}.ndjson`);
}

/** Each read takes in only what was appended since the last. Unknown spend blocks later runs, not `ownRun`. */
function followDay(settings: LedgerSettings, day: string, ownRun?: string) {
  enterAbandonedCalls(settings);
  const file = ledgerPath(settings.stateDir, day);
  const spend: DaySpend = { day, file, measuredUsd: 0, usdByModel: new Map(), unknown: [] };
  let offset = 0;
  return {
    day,
    wasEdited: () => (statOf(file)?.size ?? 0) < offset,
    read(): DaySpend {
      const { records, end, tail } = readRecords(file, offset);
      // Past the first read, a line without its end is one that another process is writing.
      const unfinished = offset === 0 ? tail : [];
      offset = end;
      addEntries(spend, records, ownRun);
      return unfinished.length === 0 ? spend : addEntries(structuredClone(spend), unfinished, ownRun);
    },
  };
}

function addEntries(spend: DaySpend, records: unknown[], ownRun?: string): DaySpend {
  const add = (sum: number, amount: number) => Math.round((sum + amount) * 1e9) / 1e9;
  for (const entry of records.map((record) => LedgerEntry.parse(record))) {
    const amount = entry.cost_usd ?? entry.measured_subtotal_usd;
    spend.measuredUsd = add(spend.measuredUsd, amount);
    spend.usdByModel.set(entry.model, add(spend.usdByModel.get(entry.model) ?? 0, amount));
    spend.unknown.splice(0, entry.settles);
    if (entry.cost_usd === null && entry.run_id !== ownRun) spend.unknown.push(entry);
  }
  return spend;
}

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

const IN_FLIGHT = "in-flight";
/** A process of another machine cannot be asked, and one of ours may have been given a dead one's id. */
const LONGEST_CALL_MS = 60 * 60 * 1000;

/** Gives the function that takes the note back. */
function noteCall(stateDir: string, runId: string, model: string, reservedUsd?: number): () => void {
  const dir = join(stateDir, IN_FLIGHT);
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

/** Enters each call whose process ended without recording it, then deletes its note. */
function enterAbandonedCalls(settings: LedgerSettings): void {
  for (const file of notesIn(settings.stateDir)) {
    const call = readCall(file);
    // A process may have taken its note back and ended since the note was read.
    if (!call || isUnderWay(call) || !existsSync(file)) continue;
    enter(settings, call, ABANDONED);
    rmSync(file, { force: true });
  }
}

/** What the calls in flight of other runs are expected to cost. */
function reservedByOthers(stateDir: string, ownRun: string): number {
  return notesIn(stateDir)
    .flatMap((file) => (basename(file).startsWith(`${ownRun}-`) ? [] : (readCall(file) ?? [])))
    .reduce((sum, call) => sum + (isUnderWay(call) ? (call.reserved_usd ?? 0) : 0), 0);
}

function notesIn(stateDir: string): string[] {
  const dir = join(stateDir, IN_FLIGHT);
  return statOf(dir)?.isDirectory() ? readdirSync(dir).map((name) => join(dir, name)) : [];
}

/** A note that is not whole is of a call that has not begun. */
function readCall(file: string): CallInFlight | undefined {
  return unlessThrown(() => CallInFlight.parse(JSON.parse(readText(file))));
}

function isUnderWay({ ts, host, pid }: CallInFlight): boolean {
  if (Date.now() - Date.parse(ts) > LONGEST_CALL_MS) return false;
  try {
    return host !== hostname() || process.kill(pid, 0);
  } catch (error) {
    return !hasCode(error, "ESRCH");
  }
}
