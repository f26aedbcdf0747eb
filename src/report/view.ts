import { caseName } from "../model/case.ts";
import { groupBy, sumOf } from "../model/collections.ts";
import type { CaseResult } from "../model/results/case-result.ts";
import { isHarnessError } from "../model/results/check-result.ts";
import type { Report } from "../model/results/report.ts";
import { clip } from "../model/text.ts";
import { counted, formatCount } from "./figures.ts";
import { type Block, code, joined, list, note, type Text, table } from "./markup/document.ts";
import { type CasesBySeverity, groupBySeverity, problemsOf } from "./severity.ts";

/** How much there is room to show. Whatever is left out is counted. */
export interface DisplayLimits {
  /** Of each table or list. */
  rows: number;
  /** Cases shown in full. */
  cases: number;
  /** Checks, files or changes shown in full for one case. */
  checks: number;
  /** Of one value, diff or message. */
  characters: number;
}

export const DISPLAY_LIMITS = {
  file: { rows: Number.POSITIVE_INFINITY, cases: 1000, checks: 50, characters: 10_000 },
  page: { rows: 500, cases: 100, checks: 20, characters: 4000 },
  screen: { rows: 40, cases: 15, checks: 8, characters: 3000 },
} satisfies Record<string, DisplayLimits>;

/** A report as its sections read it. */
export interface ReportView {
  report: Report;
  groups: CasesBySeverity;
  /** The cases that ran and keep the verdict from PASS, worst first. */
  problems: CaseResult[];
  /** Cases that broke for the same reason as one of `problems`, and are shown with it so as not to crowd out others. */
  alike: ReadonlyMap<CaseResult, CaseResult[]>;
  /** Whether the reader can answer with `/eval` comments. */
  offersCommands: boolean;
  limits: DisplayLimits;
}

export function viewOf(report: Report, limits: DisplayLimits, offersCommands = false): ReportView {
  const groups = groupBySeverity(report.cases);
  const alike = groupErrors(groups.error);
  const problems = problemsOf({ ...groups, error: [...alike.keys()] });
  return { report, groups, problems, alike, offersCommands, limits };
}

function groupErrors(errors: readonly CaseResult[]): Map<CaseResult, CaseResult[]> {
  const byReason = groupBy(errors, (result) => {
    const [check] = result.checks;
    return [check && isHarnessError(check) ? check.diff_hint : result];
  });
  return new Map([...byReason.values()].flatMap(([first, ...others]) => (first ? [[first, others]] : [])));
}

const NAME_LENGTH = 160;
const SENTENCE_LENGTH = 400;

export function name(text: string): Text {
  return code(clip(text, NAME_LENGTH));
}

export function nameOf(result: Pick<CaseResult, "skill" | "case_id">): Text {
  return name(caseName(result));
}

/** Counts the cases that are left out when only these problems are shown. */
export function omittedCases({ problems, alike }: ReportView, shown: readonly CaseResult[]): Block[] {
  const count = (cases: readonly CaseResult[]) => sumOf(cases, (each) => 1 + (alike.get(each)?.length ?? 0));
  return omitted(count(problems), count(shown), "case");
}

/** A case and those that are shown with it. */
export function namesOf(result: CaseResult, { alike }: ReportView, most: number): Text {
  return series([result, ...(alike.get(result) ?? [])], most, nameOf);
}

/** Someone else's words in a table cell or among ours. */
export function brief(text: string): string {
  return clip(text, SENTENCE_LENGTH);
}

export function omitted(total: number, shown: number, noun: string, where = "in the full report"): Block[] {
  return total > shown ? [note(`… and ${counted(total - shown, `more ${noun}`)} ${where}.`)] : [];
}

export function someRows<T>(all: T[], limits: DisplayLimits, columns: string[], row: (item: T) => Text[]): Block {
  return [table(columns, all.slice(0, limits.rows).map(row)), omitted(all.length, limits.rows, "row")];
}

export function someItems(all: readonly Text[], limits: DisplayLimits): Block {
  const items = all.filter(Boolean);
  return [list(items.slice(0, limits.rows)), omitted(items.length, limits.rows, "item")];
}

/** The blocks of the first few items, and a count of the rest. */
export function someBlocks<T>(items: readonly T[], most: number, noun: string, blocks: (item: T) => Block): Block {
  return [items.slice(0, most).map((item) => blocks(item)), omitted(items.length, most, noun)];
}

/** "a, b and 3 more", within a sentence. */
export function series<T>(items: readonly T[], most: number, item: (item: T) => Text): Text {
  const shown = joined(items.slice(0, most).map(item), ", ");
  return items.length > most ? [shown, ` and ${formatCount(items.length - most)} more`] : shown;
}
