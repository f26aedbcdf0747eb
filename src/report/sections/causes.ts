import type { Cause, Change } from "../../model/results/attribution.ts";
import type { CaseResult } from "../../model/results/case-result.ts";
import { clip } from "../../model/text.ts";
import { excerpt } from "../figures.ts";
import { type Block, between, paragraph, strong, type Text } from "../markup/document.ts";
import { brief, type DisplayLimits, name, nameOf, type ReportView, series, someBlocks } from "../view.ts";

export type Explained = Pick<CaseResult, "skill" | "case_id" | "cause">;

const OUTCOMES: Record<Cause["outcome"], string> = {
  found: "Cause",
  undecided: "Cause undecided",
  base_fails: "No cause in this change",
  not_reproduced: "No cause found",
  nothing_changed: "No cause in this change",
};

export function placeOf({ file, start_line, end_line, description }: Change): Text {
  if (file === undefined) return brief(description);
  if (start_line === undefined) return name(file);
  const several = end_line !== undefined && end_line > start_line;
  return [name(file), several ? ` lines ${start_line}-${end_line}` : ` line ${start_line}`];
}

/** What the experiments showed. A diff that broke several cases is shown once. */
export function causes({ problems, limits }: ReportView): Block {
  const explained = problems.filter((result) => result.cause !== undefined);
  const shownDiffs = new Set<string>();
  return someBlocks(explained, limits.cases, "experiment", (result) => causeOf(result, limits, shownDiffs));
}

export function causeOf(result: Explained, limits: DisplayLimits, shownDiffs = new Set<string>()): Block[] {
  const { cause } = result;
  if (!cause) return [];
  const places = series(cause.changes, limits.checks, placeOf);
  const summary = clip(cause.summary, limits.characters);
  const finding =
    cause.outcome === "found"
      ? [between("", places, ". "), summary]
      : [summary, between(" Still in question: ", places, ".")];
  const blocks = [paragraph(strong(OUTCOMES[cause.outcome]), " for ", nameOf(result), ", by experiment: ", finding)];
  for (const { diff } of cause.changes.slice(0, limits.checks)) {
    if (!diff || shownDiffs.has(diff)) continue;
    shownDiffs.add(diff);
    blocks.push({ type: "verbatim", language: "diff", text: excerpt(diff.trimEnd(), limits.characters) });
  }
  return blocks;
}
