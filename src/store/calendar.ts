import { memoize } from "../system/memo.ts";

export const DAY_MS = 24 * 60 * 60 * 1000;

const DATE_PARTS = { year: "numeric", month: "2-digit", day: "2-digit" } as const;
const formatIn = memoize((timeZone: string) => new Intl.DateTimeFormat("en", { timeZone, ...DATE_PARTS }));

/** A moment's day, `YYYY-MM-DD`. */
export function dayIn(timeZone: string, moment = new Date()): string {
  // Loading the time zone data takes longer than a short command does.
  if (timeZone === "UTC") return moment.toISOString().slice(0, 10);
  const parts = formatIn(timeZone).formatToParts(moment);
  const { year, month, day } = Object.fromEntries(parts.map(({ type, value }) => [type, value]));
  return `${year}-${month}-${day}`;
}

export function daysBefore(day: string, days: number): string {
  return new Date(Date.parse(day) - days * DAY_MS).toISOString().slice(0, 10);
}
