import type { CaseResult } from "../../model/results/case-result.ts";
import { type CheckResult, isFromJudge, isMetric } from "../../model/results/check-result.ts";
import { baseChecksOf, labelOf, tallyText } from "../../model/results/unmet-checks.ts";
import { counted, formatCount, formatDelta, formatInterval, formatRate, formatScore, UNAVAILABLE } from "../figures.ts";
import { type Block, between, fold, joined, note, type Text } from "../markup/document.ts";
import { badgeOf, isReused } from "../severity.ts";
import { brief, name, nameOf, type ReportView, someRows } from "../view.ts";

export interface DimensionScore {
  dimension: string;
  now: number | null;
  /** Undefined when the baseline does not have it. */
  base: number | null | undefined;
  delta: number | undefined;
}

/** A dimension that nobody named only repeats the checks of one kind, unless it is a metric or the case is a product's. */
export function dimensionsOf(result: CaseResult): DimensionScore[] {
  const unnamed = new Set(result.checks.filter((check) => !isMetric(check)).map((check) => check.kind));
  const before = new Map(Object.entries(result.baseline?.dimensions ?? {}));
  return Object.entries(result.quality.dimensions)
    .filter(([dimension]) => dimension !== "harness_error")
    .filter(([dimension]) => result.evaluation_type === "product" || !unnamed.has(dimension))
    .map(([dimension, { score: now }]) => {
      const base = before.get(dimension);
      return { dimension, now, base, delta: now === null || typeof base !== "number" ? undefined : now - base };
    });
}

/** The greatest fall first, then the rises, then those that did not move. */
export function rankedDimensions(cases: readonly CaseResult[]): (DimensionScore & { result: CaseResult })[] {
  const rank = ({ delta }: DimensionScore) => delta || 2;
  return cases
    .flatMap((result) => dimensionsOf(result).map((score) => ({ result, ...score })))
    .sort((a, b) => rank(a) - rank(b));
}

export function dimensions({ report, limits }: ReportView): Block[] {
  const scores = rankedDimensions(report.cases);
  const moved = (sign: number) => scores.filter(({ delta = 0 }) => delta * sign >= 0.005).length;
  const [lower, higher] = [moved(-1), moved(1)];
  const movement = [lower > 0 && `${formatCount(lower)} lower`, higher > 0 && `${formatCount(higher)} higher`];
  const columns = ["Case", "Dimension", "Base", "Now", "Change"];
  return fold(
    [counted(scores.length, "dimension"), between(": ", joined(movement, ", "), " than the baseline")],
    someRows(scores, limits, columns, ({ result, dimension, base, now, delta }) => [
      nameOf(result),
      name(dimension),
      base !== undefined && formatScore(base),
      formatScore(now),
      delta !== undefined && formatDelta(delta, formatScore),
    ]),
  );
}

export function statements({ report, limits }: ReportView): Block[] {
  const isStatement = (check: CheckResult) => !check.required || isFromJudge(check) || check.ruling === "suspect";
  const rows = report.cases
    .filter((result) => result.checks.some(isStatement))
    .flatMap((result) => {
      const base = baseChecksOf(result);
      return result.checks.filter(isStatement).map((check) => ({ result, check, base: base.get(check) }));
    });
  const held = rows.filter(({ check }) => check.status === "PASS");
  const unmet = rows.filter(({ check }) => check.status !== "PASS");
  const columns = ["Case", "Check", "Status", "Held on the base", "Held in", "Counts as"];
  return fold(
    `${formatCount(held.length)} of ${counted(rows.length, "judged or optional check")} held`,
    someRows([...unmet, ...held], limits, columns, ({ result, check, base }) => [
      nameOf(result),
      brief(labelOf(check)),
      [
        base && base.status !== check.status && check.ruling !== "unsteady" && `${base.status} → `,
        badgeOf(check.status),
      ],
      tallyText(check.base_tally),
      tallyText(check.tally),
      check.ruling === "unsteady" ? "unsteady" : check.required ? "required" : "optional",
    ]),
  );
}

export const RELIABILITY_COLUMNS = ["Passed", "Wilson interval", "k", "pass@k", "pass^k"];

/** An adaptive case stops early, which biases its rates, so only the result document has them. */
export function showsReliability({ reliability, stochastic }: CaseResult): boolean {
  return reliability !== null && stochastic?.mode !== "adaptive";
}

export function reliabilityCells({ reliability }: CaseResult): Text[] {
  if (!reliability) return [];
  if (reliability.status === "unavailable") return [UNAVAILABLE, "", "", "", ""];
  return [
    `${reliability.successes} of ${reliability.attempts}`,
    formatInterval(reliability.wilson),
    String(reliability.k),
    `${formatRate(reliability.pass_at_k)} (${formatInterval(reliability.pass_at_k_interval)})`,
    `${formatRate(reliability.pass_power_k)} (${formatInterval(reliability.pass_power_k_interval)})`,
  ];
}

export const IID_NOTE = note(
  "Attempts are assumed to be independent and identically distributed (IID); that is not verified.",
);

/** The stochastic cases, least reliable first and the unmeasured last. */
export function rankedReliability(cases: readonly CaseResult[]): CaseResult[] {
  const rate = (result: CaseResult) => result.reliability?.success_rate ?? 2;
  return cases.filter(showsReliability).sort((a, b) => rate(a) - rate(b));
}

export function reliability({ report, limits }: ReportView): Block[] {
  const repeated = rankedReliability(report.cases);
  if (repeated.length === 0) return [];
  const row = (result: CaseResult) => [nameOf(result), ...reliabilityCells(result)];
  const rows = someRows(repeated, limits, ["Case", ...RELIABILITY_COLUMNS], row);
  return fold(`Reliability of ${counted(repeated.length, "case")}`, [rows, IID_NOTE]);
}

export function passes({ groups, limits }: ReportView): Block[] {
  const passing = [...groups.flaky, ...groups.pass];
  const reused = passing.filter(isReused).length;
  const typed = passing.some((result) => result.evaluation_type !== "regression");
  return fold(
    `${formatCount(passing.length)} passed${reused > 0 ? ` (${formatCount(reused)} reused)` : ""}`,
    someRows(passing, limits, ["Case", "Type", "Status", "Note"], (result) => [
      nameOf(result),
      typed && result.evaluation_type,
      badgeOf(result.status),
      joined([result.flaky && "flaky", isReused(result) && "reused"], ", "),
    ]),
  );
}
