import type { CaseDefinition } from "../../model/case.ts";
import type { AttemptResult, CaseOutcome } from "../../model/results/case-result.ts";
import type { Dimension, Quality } from "../../model/results/check-result.ts";
import type { Reliability, Stochastic } from "../../model/results/reliability.ts";
import type { SamplingPolicy } from "../../model/sampling.ts";
import { adaptiveState } from "./adaptive.ts";
import { fixedState } from "./fixed.ts";
import { measureReliability } from "./reliability.ts";
import { type BaseSide, countTimeouts, timedOut } from "./sides.ts";
import type { Attempts, SamplingState } from "./state.ts";

export type Conclusion = Pick<
  CaseOutcome,
  "status" | "passed" | "flaky" | "checks" | "quality" | "stochastic" | "reliability" | "grading_manifest"
>;

const ADAPTIVE_K = 3;
/** A case none of whose attempts ends in time is ERROR, so more of them would only cost time. */
const MOST_TIMEOUTS = 3;

/** How many more attempts each side is sure to need, so that they can be made side by side and none is wasted. */
export function attemptsWanted(
  definition: CaseDefinition,
  made: readonly AttemptResult[],
  policy: SamplingPolicy,
  base?: BaseSide,
): { head: number; base: number } {
  const attempts = policy.mode === "single" ? made : countTimeouts(definition, made);
  if (hasAny(attempts)) {
    const { more, moreBase = 0 } = stateOf(definition, attempts, policy, base);
    const isHopeless = policy.mode === "adaptive" && made.length >= MOST_TIMEOUTS && made.every(timedOut);
    return isHopeless ? { head: 0, base: 0 } : { head: more, base: moreBase };
  }
  const { sampling } = definition;
  if (policy.mode === "adaptive") return { head: Math.min(policy.rule.passLead, policy.rule.maxAttempts), base: 0 };
  return { head: policy.mode === "stochastic" && sampling.mode === "stochastic" ? sampling.samples : 1, base: 0 };
}

/**
 * What a case's attempts, in the order of their samples, add up to, and what they showed of the base.
 * Too few of them never pass.
 */
export function concludeAttempts(
  definition: CaseDefinition,
  made: readonly AttemptResult[],
  policy: SamplingPolicy,
  base?: BaseSide,
): { conclusion: Conclusion } & Pick<SamplingState, "failsOnBase" | "baseFault"> {
  const attempts = policy.mode === "single" || made.every(timedOut) ? made : countTimeouts(definition, made);
  if (!hasAny(attempts)) throw new Error(`The case ${definition.id} has no attempt to conclude from.`);
  const { status, shown, checks, outcomes, failsOnBase, baseFault } = stateOf(definition, attempts, policy, base);
  const passed = status === "PASS";
  const common = { status, passed, checks, grading_manifest: shown.grading_manifest };
  if (policy.mode === "single") {
    return { conclusion: { ...common, flaky: false, quality: shown.quality, stochastic: null, reliability: null } };
  }
  const flaky = passed && outcomes.includes(false);
  const quality = meanQuality(shown.quality, attempts);
  const conclusion = { ...common, flaky, quality, ...describeSampling(definition, outcomes, policy) };
  return { conclusion, failsOnBase, baseFault };
}

function hasAny(attempts: readonly AttemptResult[]): attempts is Attempts {
  return attempts.length > 0;
}

function stateOf(testCase: CaseDefinition, attempts: Attempts, policy: SamplingPolicy, base?: BaseSide): SamplingState {
  const { id, sampling } = testCase;
  if (policy.mode === "adaptive") return adaptiveState(testCase, policy, attempts, base);
  if (policy.mode === "stochastic" && sampling.mode === "stochastic")
    return fixedState(id, sampling, policy.z, attempts);
  const [shown] = attempts;
  return { more: 0, status: shown.status, shown, checks: shown.checks, outcomes: [] };
}

function describeSampling(
  { sampling, temperature }: CaseDefinition,
  outcomes: SamplingState["outcomes"],
  policy: Exclude<SamplingPolicy, { mode: "single" }>,
): { stochastic: Stochastic; reliability: Reliability } {
  const fixed = sampling.mode === "stochastic" ? sampling : undefined;
  const attempts = Math.max(outcomes.length, fixed?.samples ?? 0);
  const valid = outcomes.filter((outcome) => outcome !== null).length;
  const sample = { successes: outcomes.filter(Boolean).length, attempts, k: fixed?.passK ?? ADAPTIVE_K };
  const reason = `${attempts - valid} of ${attempts} attempts neither passed nor failed`;
  const reliability: Reliability =
    valid === attempts
      ? measureReliability({ ...sample, z: policy.z, sequential: policy.mode === "adaptive" })
      : { status: "unavailable", ...sample, success_rate: null, pass_at_k: null, pass_power_k: null, reason };
  const stochastic: Stochastic = {
    mode: policy.mode,
    samples: attempts,
    valid_samples: valid,
    unavailable_samples: attempts - valid,
    sample_pass_count: sample.successes,
    pass_k: sample.k,
    temperature: temperature === undefined ? null : String(temperature),
  };
  if (policy.mode === "adaptive") {
    const { passLead, failLead, maxAttempts, odds } = policy.rule;
    stochastic.rule = { pass_lead: passLead, fail_lead: failLead, max_attempts: maxAttempts, odds };
  } else if (fixed) {
    const { passThreshold, requiredRate, reliabilityGate } = fixed;
    stochastic.pass_threshold = passThreshold;
    stochastic.wilson = reliability.status === "available" ? reliability.wilson : null;
    stochastic.ci_gate = requiredRate === undefined ? null : { metric: "success_rate", minimum: requiredRate };
    stochastic.reliability_gate = reliabilityGate ? { ...reliabilityGate, confidence: "lower" } : null;
  }
  return { stochastic, reliability };
}

/** Each dimension's mean over the attempts, unavailable if any attempt lacks it. */
function meanQuality(shape: Quality, attempts: Attempts): Quality {
  const dimensions = Object.entries(shape.dimensions).map(([name, { check_ids }]): [string, Dimension] => {
    const scores = attempts.flatMap((attempt) => attempt.quality.dimensions[name]?.score ?? []);
    if (scores.length < attempts.length) return [name, { score: null, status: "unavailable", check_ids }];
    return [name, { score: scores.reduce((sum, score) => sum + score) / scores.length, status: "measured", check_ids }];
  });
  return { ...shape, dimensions: Object.fromEntries(dimensions) };
}
