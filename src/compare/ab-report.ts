import type { AbCase, AbDelta, AbReport, PairedTest } from "../model/results/ab.ts";
import { isMetric } from "../model/results/check-result.ts";
import type { Notice } from "../model/results/report.ts";
import { STRICT_EXIT_CODES, Verdict } from "../model/status.ts";
import { type Coverage, coverageOf } from "../model/usage.ts";
import { pairedShift, signTest } from "../stats/paired.ts";
import { type AbPair, compareSides, difference, heldShift, tidy } from "./ab-case.ts";

type CopiedFact = "ab_run_id" | "trigger" | "base" | "candidate" | "model_overrides" | "runner_overrides";

export interface AbFacts extends Pick<AbReport, CopiedFact | "notices"> {
  finished: boolean;
  warnCostIncreasePct?: number;
}

const SIGNIFICANCE = 0.05;
/** With fewer cases that differ, not even winning them all is significant. */
const FEWEST_DECISIVE = Math.floor(Math.log2(2 / SIGNIFICANCE)) + 1;

export function buildAbReport(given: AbFacts, pairs: AbPair[]): AbReport {
  const { finished, warnCostIncreasePct, notices, ...facts } = given;
  const cases = pairs.map(compareSides).sort((a, b) => (a.case_id < b.case_id ? -1 : 1));
  const broken = !finished || cases.length === 0 || notices.some((notice) => notice.level === "error");
  const verdict = broken ? "ERROR" : verdictOf(cases);
  const summary = { ...summarise(cases), statements: heldShift(cases), scores: shiftsByDimension(cases, pairs) };
  return {
    schema_version: 2,
    ...facts,
    verdict,
    exit_code: STRICT_EXIT_CODES[verdict],
    summary,
    notices: [...notices, ...costWarning(summary.cost, warnCostIncreasePct)],
    regressions: cases.filter((each) => each.regressed).map((each) => each.case_id),
    cases,
  };
}

/** In the order of a run's verdicts, so that an undecided case hides no regression. */
function verdictOf(cases: AbCase[]): Verdict {
  const isExcused = (each: AbCase) => each.known_failure !== undefined && each.base_passed !== null;
  const deltas = new Set<string>(cases.filter((each) => !isExcused(each)).map((each) => each.delta));
  return Verdict.options.find((verdict) => deltas.has(verdict === "FAIL" ? "BOTH_FAIL" : verdict)) ?? "PASS";
}

function summarise(cases: AbCase[]): AbReport["summary"] {
  const count = (...deltas: AbDelta[]) => cases.filter((each) => deltas.includes(each.delta)).length;
  const [won, lost, tied] = [count("IMPROVED"), count("REGRESSION"), count("=", "BOTH_FAIL")];
  const paired = { won, lost, tied, undecided: cases.length - won - lost - tied, p_value: signTest(won, lost) };
  const parts = cases.map((each) => each.resources);
  const cost = total(parts.map((r) => [r.cost_status, r.base_cost_usd, r.candidate_cost_usd]));
  return {
    total: cases.length,
    regressions: lost,
    improved: won,
    equal: tied,
    error: count("ERROR"),
    needs_review: count("NEEDS_REVIEW"),
    indeterminate: count("INDETERMINATE"),
    candidate_failures: cases.filter((each) => each.candidate_status === "FAIL").length,
    paired: { ...paired, ...wordsFor(paired) },
    cost: {
      status: cost.status,
      base_usd: cost.base,
      candidate_usd: cost.candidate,
      delta_usd: cost.delta,
      increase_pct: increasePct(cost.base, cost.delta),
    },
    tokens: total(parts.map((r) => [r.tokens_status, r.base_tokens, r.candidate_tokens])),
    duration_ms: total(parts.map((r) => [r.duration_status, r.base_duration_ms, r.candidate_duration_ms])),
  };
}

/** For each dimension that a metric feeds. The others only repeat the statements. */
function shiftsByDimension(cases: AbCase[], pairs: AbPair[]): AbReport["summary"]["scores"] {
  const metrics = pairs.flatMap(({ candidate }) => candidate.checks.filter(isMetric));
  const shifts = [...new Set(metrics.map(({ dimension }) => dimension))].sort().flatMap((dimension) => {
    const scores = cases.map(({ dimensions }) => {
      const { base_score: before = null, candidate_score: after = null } = dimensions[dimension] ?? {};
      return before === null || after === null ? [] : [{ before, after }];
    });
    const shift = pairedShift(scores);
    return shift ? [[dimension, shift] as const] : [];
  });
  return Object.fromEntries(shifts);
}

function total(rows: [Coverage, number | null, number | null][]): AbReport["summary"]["tokens"] {
  const sum = (figures: (number | null)[]) =>
    figures.every((figure) => figure !== null) ? tidy(figures.reduce((a, b) => a + b, 0)) : null;
  const [base, candidate] = [sum(rows.map((row) => row[1])), sum(rows.map((row) => row[2]))];
  return { status: coverageOf(rows.map(([status]) => status)), base, candidate, delta: difference(base, candidate) };
}

function increasePct(base: number | null, delta: number | null): number | null {
  if (base === null || delta === null) return null;
  if (base === 0) return delta === 0 ? 0 : null;
  return tidy((delta / base) * 100);
}

function costWarning({ delta_usd, increase_pct }: AbReport["summary"]["cost"], threshold?: number): Notice[] {
  if (threshold === undefined) return [];
  const warning = (message: string): Notice[] => [{ level: "warning", message }];
  if (delta_usd === null) return warning("The cost threshold was not checked, because some cost was not measured.");
  if (increase_pct === null) return warning("The candidate has a cost, and the base has none.");
  if (increase_pct <= threshold) return [];
  const more = `${increase_pct.toFixed(1)}% more`;
  return warning(`The candidate costs ${more} than the base, above the threshold of ${threshold}%.`);
}

function wordsFor({ won, lost, tied, undecided, p_value: p }: Omit<PairedTest, "conclusion" | "statement">) {
  const tally = `the candidate won ${won}, lost ${lost} and tied ${tied}${undecided > 0 ? `, with ${undecided} undecided` : ""}`;
  const test = `exact sign test, ${p < 0.001 ? "p < 0.001" : `p = ${p.toFixed(3)}`}`;
  const conclude = (conclusion: PairedTest["conclusion"], statement: string) => ({ conclusion, statement });

  if (p < SIGNIFICANCE) {
    const better = won > lost ? "candidate" : "base";
    return conclude(`${better}_better`, `The ${better} is better: ${tally} (${test}).`);
  }
  if (won + lost === 0 && tied >= FEWEST_DECISIVE)
    return conclude("no_clear_difference", `No case tells the sides apart: ${tally}.`);
  if (won + lost < FEWEST_DECISIVE) {
    const need = `The sides must differ on at least ${FEWEST_DECISIVE} cases before chance can be ruled out.`;
    return conclude("too_few_cases", `Too few cases to tell: ${tally}. ${need}`);
  }
  return conclude("no_clear_difference", `No clear difference: ${tally}, which may be chance (${test}).`);
}
