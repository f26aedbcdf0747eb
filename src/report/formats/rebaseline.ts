import type { Baseline } from "../../model/results/baseline.ts";
import { pairChecks } from "../../model/results/check-result.ts";
import { labelOf } from "../../model/results/unmet-checks.ts";
import { counted, formatCount, formatScore } from "../figures.ts";
import { type Block, joined, paragraph, strong, type Text } from "../markup/document.ts";
import { fitMarkdown } from "../markup/markdown.ts";
import { badgeOf } from "../severity.ts";
import { brief, DISPLAY_LIMITS, type DisplayLimits, name, series, someRows } from "../view.ts";

export interface RebaselineRow {
  name: string;
  before: Baseline | undefined;
  after: Baseline;
}

/** Leaves room for the rest of a pull request's description. */
const TABLE_BYTES = 50_000;

/** What each record said and will say. Cases that a baseline will no longer require to pass come first. */
export function renderRebaselineTable(rows: readonly RebaselineRow[]): string {
  return fitMarkdown((limits) => blocksOf(rows, limits), { ...DISPLAY_LIMITS.screen, rows: 200 }, TABLE_BYTES);
}

function stopsPassing({ before, after }: RebaselineRow): boolean {
  return before?.passed === true && !after.passed;
}

function blocksOf(rows: readonly RebaselineRow[], limits: DisplayLimits): Block {
  const rank = (row: RebaselineRow) => (stopsPassing(row) ? 0 : row.before?.status === row.after.status ? 2 : 1);
  const lost = rows.filter(stopsPassing).length;
  const warning = lost > 0 && [" ", strong(`${formatCount(lost)} passed before and will be recorded as failing.`)];
  const ranked = rows.toSorted((a, b) => rank(a) - rank(b));
  return [
    paragraph(`${counted(rows.length, "baseline")} to record.`, warning),
    someRows(ranked, limits, ["Case", "Before", "After", "Model", "What differs"], (row) => [
      name(row.name),
      row.before ? badgeOf(row.before.status) : "none",
      badgeOf(row.after.status),
      model(row),
      differences(row),
    ]),
  ];
}

function model({ before, after }: RebaselineRow): Text {
  const models = new Set([before?.env_manifest.model_id, after.env_manifest.model_id]);
  const names = [...models].map((id) => id !== undefined && name(id));
  return joined(names, " → ");
}

function differences({ before, after }: RebaselineRow): Text {
  const checks = pairChecks(before?.checks ?? [], after.checks)
    .filter((pair) => pair.before.status !== pair.now.status)
    .map((pair) => `“${brief(labelOf(pair.now))}” ${pair.before.status} → ${pair.now.status}`);
  const scores = new Map(Object.entries(before?.quality?.dimensions ?? {}));
  const dimensions = Object.entries(after.quality?.dimensions ?? {}).flatMap(([dimension, { score }]): Text[] => {
    const [from, to] = [formatScore((scores.get(dimension) ?? { score }).score), formatScore(score)];
    return from === to ? [] : [[name(dimension), ` ${from} → ${to}`]];
  });
  return series([...checks, ...dimensions], 4, (each) => each);
}
