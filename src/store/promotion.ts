import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Settings } from "../model/settings.ts";
import { writeAtomically } from "../system/files.ts";
import { DAY_MS, dayIn, daysBefore } from "./calendar.ts";
import { appendEvent, type HistoryEntry, historyPath, type RunEvent, readHistory } from "./history.ts";
import { isOrdinaryRun } from "./runs.ts";

type PromotionSettings = Pick<Settings, "stateDir" | "promotion" | "budget">;

export interface DailyStats {
  day: string;
  runs: number;
  passed_runs: number;
  bypasses: number;
  unreadable_lines: number;
  /** At least one run, and every run was PASS. */
  green: boolean;
}

export type Readiness = ReturnType<typeof assessPromotion>;

export function promotionMarker(stateDir: string): string {
  return join(stateDir, "promoted");
}

export function isPromoted(stateDir: string): boolean {
  return existsSync(promotionMarker(stateDir));
}

export function markPromoted(stateDir: string, how: { forced: boolean; auto: boolean }): void {
  appendEvent(stateDir, { event: "promote", ...how });
  writeAtomically(promotionMarker(stateDir), "");
}

/** The one test for `promote` and for auto-promotion. `days` has the oldest first. */
export function assessPromotion(settings: PromotionSettings) {
  const recent = recentStats(settings);
  // A day that has only begun is not held against anyone, unless something has happened on it.
  const today = recent.at(-1);
  const idle = today && today.runs + today.bypasses + today.unreadable_lines === 0;
  const days = idle ? recent.slice(0, -1) : recent.slice(1);
  const on = (what: string, test: (stats: DailyStats) => boolean) => {
    const names = days.filter(test).map((stats) => stats.day);
    return names.length > 0 ? [`${what} on ${names.join(", ")}.`] : [];
  };
  const obstacles = [
    ...on("A run did not pass", (stats) => stats.runs > 0 && !stats.green),
    ...on("No run was recorded", (stats) => stats.runs === 0),
    ...on("The gate was bypassed", (stats) => stats.bypasses > 0),
    ...on(`${historyPath(settings.stateDir)} has an unreadable line`, (stats) => stats.unreadable_lines > 0),
  ];
  return { ready: obstacles.length === 0, obstacles, days };
}

/** Today and the configured number of days before it. */
function recentStats({ stateDir, promotion, budget }: PromotionSettings): DailyStats[] {
  let moment = new Date();
  const today = dayIn(budget.timeZone, moment);
  const days = Array.from({ length: promotion.days + 1 }, (_, index): DailyStats => {
    const day = daysBefore(today, promotion.days - index);
    return { day, runs: 0, passed_runs: 0, bypasses: 0, unreadable_lines: 0, green: false };
  });
  const byDay = new Map(days.map((stats) => [stats.day, stats]));
  const horizon = moment.getTime() - (promotion.days + 2) * DAY_MS;
  for (const entry of readHistory(stateDir).reverse()) {
    // An entry without a date may be as recent as the one after it.
    moment = entry.at ?? moment;
    const stats = moment.getTime() < horizon ? undefined : byDay.get(dayIn(budget.timeZone, moment));
    if (stats) count(stats, entry);
  }
  return days;
}

function count(stats: DailyStats, entry: HistoryEntry): void {
  if (entry.kind === "bypass") stats.bypasses++;
  if (entry.kind === "unreadable") stats.unreadable_lines++;
  if (entry.kind !== "run" || !isEvidence(entry.run)) return;
  stats.runs++;
  if (entry.run.verdict === "PASS" && entry.at) stats.passed_runs++;
  stats.green = stats.passed_runs === stats.runs;
}

/** A run that was interrupted, or passed because it had nothing to do, says nothing about a day. */
function isEvidence(run: RunEvent): boolean {
  const idle = run.verdict === "PASS" && run.summary?.total === 0;
  // 0.5 recorded each side of an A/B as an ordinary run.
  return isOrdinaryRun(run.run_id) && run.trigger !== "ab-compare" && run.state !== "interrupted" && !idle;
}
