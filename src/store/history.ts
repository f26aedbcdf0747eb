import { join } from "node:path";
import * as z from "zod";
import { timestamp } from "../model/text.ts";
import { appendRecord, readRecords } from "./event-log.ts";
import { parseRunId } from "./runs.ts";

const text = z.string().optional();

/** A line of `history.ndjson`. Each kind of event adds fields of its own. */
export const HistoryEvent = z.looseObject({ event: z.string(), timestamp: text });
export type HistoryEvent = z.infer<typeof HistoryEvent>;

export const RunEvent = z.object({
  event: z.literal("run"),
  timestamp: text,
  run_id: z.string(),
  /** Set when the run had one skill. */
  skill: text,
  /** Set when it had several. */
  skills: z.record(z.string(), z.object({ verdict: z.string(), pass: z.number(), total: z.number() })).optional(),
  trigger: text,
  verdict: z.string(),
  state: text,
  summary: z
    .looseObject({ pass: z.number().optional(), total: z.number().optional(), total_cost_usd: z.number().nullish() })
    .optional(),
});
export type RunEvent = z.infer<typeof RunEvent>;

export function historyPath(stateDir: string): string {
  return join(stateDir, "history.ndjson");
}

/** Records a run or an audit event, with the time. Safe from several processes at once. */
export function appendEvent(stateDir: string, { event, ...fields }: HistoryEvent): void {
  appendRecord(historyPath(stateDir), { event, timestamp: timestamp(), ...fields });
}

export type HistoryEntry = { at: Date | undefined } & (
  | { kind: "run"; run: RunEvent }
  | { kind: "bypass" | "audit" | "unreadable" }
);

/** Oldest first. */
export function readHistory(stateDir: string): HistoryEntry[] {
  const { records, tail } = readRecords(historyPath(stateDir));
  return records.concat(tail).map(toEntry);
}

function toEntry(record: unknown): HistoryEntry {
  const run = RunEvent.safeParse(record).data;
  if (run) return { kind: "run", run, at: dateOf(run.timestamp) ?? parseRunId(run.run_id)?.startedAt };
  const event = HistoryEvent.safeParse(record).data;
  const at = dateOf(event?.timestamp);
  if (event === undefined || event.event === "run") return { kind: "unreadable", at };
  return { kind: event.event === "bypass" ? "bypass" : "audit", at };
}

function dateOf(text: string | undefined): Date | undefined {
  const date = new Date(text ?? "");
  return Number.isNaN(date.getTime()) ? undefined : date;
}
