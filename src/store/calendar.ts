export const DAY_MS = 24 * 60 * 60 * 1000;

/** Gives the function that names a moment's day, `YYYY-MM-DD`, in a time zone. */
export function calendarOf(timeZone: string): (moment: Date) => string {
  // Loading the time zone data takes longer than a short command does.
  if (timeZone === "UTC") return (moment) => moment.toISOString().slice(0, 10);
  const format = new Intl.DateTimeFormat("en", { timeZone, year: "numeric", month: "2-digit", day: "2-digit" });
  return (moment) => {
    const { year, month, day } = Object.fromEntries(format.formatToParts(moment).map((p) => [p.type, p.value]));
    return `${year}-${month}-${day}`;
  };
}

export function daysBefore(day: string, days: number): string {
  return new Date(Date.parse(day) - days * DAY_MS).toISOString().slice(0, 10);
}
