import type { AbCase, AbDelta, AbStatement } from "../model/results/ab.ts";
import { type CaseResult, isKnownFailure } from "../model/results/case-result.ts";
import { type CheckResult, isFromSampling, isMetric, pairChecks } from "../model/results/check-result.ts";
import { labelOf, reasonOf } from "../model/results/unmet-checks.ts";
import type { Status } from "../model/status.ts";
import { coverageOf } from "../model/usage.ts";
import { pairedShift } from "../stats/paired.ts";
import { sizeOf, successOf, tallyOf } from "../stats/sequential.ts";

export interface AbPair {
  base: CaseResult;
  candidate: CaseResult;
}

const UNDECIDED = ["ERROR", "NEEDS_REVIEW", "INDETERMINATE"] as const;

export function compareSides({ base, candidate }: AbPair): AbCase {
  const delta = deltaOf(base.status, candidate.status);
  const hintOf = (side: CaseResult) => (side.passed ? undefined : reasonOf(side));
  const statements = compareStatements(base, candidate);
  return {
    case_id: candidate.case_id,
    base_status: base.status,
    candidate_status: candidate.status,
    base_passed: successOf(base),
    candidate_passed: successOf(candidate),
    regressed: delta === "REGRESSION",
    improved: delta === "IMPROVED",
    delta,
    hints: { base: hintOf(base), candidate: hintOf(candidate) },
    ...(isKnownFailure(candidate) && { known_failure: candidate.known_failure }),
    models: { base: base.env_manifest.model_id ?? null, candidate: candidate.env_manifest.model_id ?? null },
    attempts: { base: base.attempts.length, candidate: candidate.attempts.length },
    statements,
    statements_delta: heldShift([{ statements }])?.difference,
    dimensions: compareDimensions(base, candidate),
    resources: compareResources(base, candidate),
  };
}

/** Candidate minus base, without the noise of binary fractions. */
export function difference(base: number | null, candidate: number | null): number | null {
  return base === null || candidate === null ? null : tidy(candidate - base);
}

export function tidy(figure: number): number {
  return Math.round(figure * 1e9) / 1e9 + 0;
}

function deltaOf(base: Status, candidate: Status): AbDelta {
  const undecided = UNDECIDED.find((status) => status === base || status === candidate);
  if (undecided) return undecided;
  if (base === "PASS") return candidate === "PASS" ? "=" : "REGRESSION";
  return candidate === "PASS" ? "IMPROVED" : "BOTH_FAIL";
}

/** How often each check held on each side. One that a side never measured is left out. */
function compareStatements(base: CaseResult, candidate: CaseResult): AbStatement[] {
  // A summary speaks for a whole case, and a metric is compared as a score.
  const isStatement = (check: CheckResult) => !isFromSampling(check) && !isMetric(check);
  const heldIn = (check: CheckResult) => {
    const tally = check.tally ?? tallyOf([check]);
    return { held: tally.passes, of: sizeOf(tally) };
  };
  return pairChecks(base.checks, candidate.checks)
    .filter(({ now }) => isStatement(now))
    .map(({ before, now }) => ({ label: labelOf(now), base: heldIn(before), candidate: heldIn(now) }))
    .filter((statement) => statement.base.of > 0 && statement.candidate.of > 0);
}

export function heldShift(cases: Pick<AbCase, "statements">[]) {
  const rate = ({ held, of }: AbStatement["base"]) => held / of;
  const rates = ({ base, candidate }: AbStatement) => ({ before: rate(base), after: rate(candidate) });
  const groups = cases.map(({ statements = [] }) => statements.map(rates));
  return pairedShift(groups, { outcomes: true });
}

function compareDimensions(base: CaseResult, candidate: CaseResult): AbCase["dimensions"] {
  const names = new Set([base, candidate].flatMap((side) => Object.keys(side.quality.dimensions)));
  return Object.fromEntries(
    [...names].sort().map((name) => {
      const scoreOf = (side: CaseResult) => side.quality.dimensions[name]?.score ?? null;
      const delta = difference(scoreOf(base), scoreOf(candidate));
      const status = delta === null ? "unavailable" : "measured";
      return [name, { base_score: scoreOf(base), candidate_score: scoreOf(candidate), delta, status }];
    }),
  );
}

function compareResources(base: CaseResult, candidate: CaseResult): AbCase["resources"] {
  const [before, after] = [meanAttempt(base), meanAttempt(candidate)];
  const coverage = (kind: keyof CaseResult["resources"]) =>
    coverageOf([base, candidate].map((side) => (side.attempts.length ? side.resources[kind].status : "unavailable")));
  return {
    cost_status: coverage("cost"),
    base_cost_usd: before.usd,
    candidate_cost_usd: after.usd,
    cost_delta_usd: difference(before.usd, after.usd),
    tokens_status: coverage("tokens"),
    base_tokens: before.tokens,
    candidate_tokens: after.tokens,
    tokens_delta: difference(before.tokens, after.tokens),
    duration_status: coverage("duration_ms"),
    base_duration_ms: before.ms,
    candidate_duration_ms: after.ms,
    duration_delta_ms: difference(before.ms, after.ms),
  };
}

function meanAttempt({ resources: { cost, tokens, duration_ms: duration }, attempts }: CaseResult) {
  const mean = (measured: boolean, total: number | null) =>
    measured && total !== null && attempts.length > 0 ? tidy(total / attempts.length) : null;
  return {
    usd: mean(cost.status === "measured", cost.usd),
    tokens: mean(tokens.status === "measured", (tokens.input_tokens ?? 0) + (tokens.output_tokens ?? 0)),
    ms: mean(duration.status === "measured", duration.value_ms),
  };
}
