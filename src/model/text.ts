import { quote } from "shlex";
import { caseName } from "./case.ts";

/** The start of a text, without half a character at its end. */
export function startOf(text: string, length: number): string {
  return text.slice(0, length).replace(/[\ud800-\udbff]$/, "");
}

/** At most that long. By the mark right at the cut, redaction knows a secret of which only the start is left. */
export function clip(text: string, length: number): string {
  return text.length <= length ? text : `${startOf(text, length - 1)}…`;
}

export const MOST_NAMES = 5;

/** A few names in backticks, and how many more there are. */
export function nameList(all: readonly string[]): string {
  const shown = all.slice(0, MOST_NAMES).map((name) => `\`${name}\``);
  return all.length > MOST_NAMES ? `${shown.join(", ")} and ${all.length - MOST_NAMES} more` : shown.join(", ");
}

type NamedCase = Parameters<typeof caseName>[0];

/** For what scripts parse: a case goes by its id, or by `skill/id` where another skill among `all` has that id too. */
export function shortNamesAmong(all: readonly NamedCase[]): (subject: NamedCase) => string {
  const idOf = (subject: NamedCase) => ("case_id" in subject ? subject.case_id : subject.id);
  const oneName = new Map(all.map((subject) => [idOf(subject), caseName(subject)]));
  const shared = new Set(all.filter((subject) => oneName.get(idOf(subject)) !== caseName(subject)).map(idOf));
  return (subject) => (shared.has(idOf(subject)) ? caseName(subject) : idOf(subject));
}

/** The flags that select one case. */
export function caseFlags({ skill, case_id }: { skill: string; case_id: string }): string {
  return `--skill=${quote(skill)} --case=${quote(case_id)}`;
}

/** UTC to the second, as every stored format writes it. */
export function timestamp(date: Date = new Date()): string {
  return `${date.toISOString().slice(0, 19)}Z`;
}

// How text spells a number or a switch, in a file, a variable, a flag or an input alike.

/** The number or boolean that a text spells, if any. */
export function scalarIn(text: string): number | boolean | undefined {
  if (/^-?(\d+(\.\d*)?|\.\d+)$/.test(text.trim())) return Number(text);
  if (/^(true|yes|on)$/i.test(text)) return true;
  return /^(false|no|off)$/i.test(text) ? false : undefined;
}

/** Where only on or off can be meant, 1 and 0 are those too. */
export function switchIn(text: string): boolean | undefined {
  const value = scalarIn(text);
  if (typeof value !== "number") return value;
  return value === 0 || value === 1 ? value === 1 : undefined;
}

/** One UTF-16 unit as JSON escapes it. */
export function unicodeEscape(unit: string): string {
  return `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
}
