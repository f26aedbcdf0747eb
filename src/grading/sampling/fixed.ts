import type { StochasticSampling } from "../../model/case.ts";
import type { Status } from "../../model/status.ts";
import { successOf } from "../../stats/sequential.ts";
import { measureReliability } from "./reliability.ts";
import { type Attempts, resultsOfCheck, type SamplingState, samplingCheck, withTallies } from "./state.ts";

const OUT_OF_REACH = "; no result of so few attempts can reach it, so raise `samples`";

/** A stochastic case: a fixed number of attempts against a threshold and the lower-bound gates. */
export function fixedState(id: string, sampling: StochasticSampling, z: number, attempts: Attempts): SamplingState {
  const outcomes = attempts.map(successOf);
  const successes = outcomes.filter(Boolean).length;
  const firstWith = (status: Status) => attempts.find((attempt) => attempt.status === status);
  const unmeasured = firstWith("ERROR") ?? firstWith("NEEDS_REVIEW") ?? firstWith("INDETERMINATE");
  const missing = Math.max(0, sampling.samples - attempts.length);
  const gates = gatesOf(sampling, successes, z);
  const missed = gates.filter((gate) => !gate.met);
  const measured: Status = missed.length > 0 ? "FAIL" : "PASS";
  const status = unmeasured?.status ?? (missing > 0 ? "INDETERMINATE" : measured);
  const shown = unmeasured ?? firstWith(status) ?? attempts[0];

  const isOutOfReach = gatesOf(sampling, sampling.samples, z).some((gate) => !gate.met);
  const named = status === "FAIL" ? missed : gates;
  const actual =
    status === measured
      ? named.map((gate) => gate.actual).join(", ") + (isOutOfReach ? OUT_OF_REACH : "")
      : `${outcomes.filter((outcome) => outcome !== null).length} of ${sampling.samples} attempts measured`;
  const summary = samplingCheck(id, status, named.map((gate) => gate.expected).join(" and "), actual);
  // What failed the case may have held in the attempt that is shown.
  const checks = withTallies(shown, attempts).map((check, position) => {
    const failed = resultsOfCheck(attempts, position).find((result) => result.status === "FAIL");
    return status === "FAIL" && check.required && check.passed && failed ? { ...failed, tally: check.tally } : check;
  });
  return { more: missing, status, shown, outcomes, checks: status === "ERROR" ? checks : [summary, ...checks] };
}

function gatesOf(sampling: StochasticSampling, successes: number, z: number) {
  const { samples, passThreshold, passK, requiredRate, reliabilityGate } = sampling;
  const reliability = measureReliability({ successes, attempts: samples, k: passK, z, sequential: false });
  const lowerBound = (metric: string, lower: number, minimum: number) => ({
    met: lower >= minimum,
    expected: `a lower bound of ${minimum} on ${metric}`,
    actual: `a lower bound of ${lower.toFixed(3)}`,
  });
  const gates = [
    {
      met: successes >= passThreshold,
      expected: `${passThreshold} of ${samples} attempts to pass`,
      actual: `${successes} of ${samples}`,
    },
  ];
  if (requiredRate !== undefined) gates.push(lowerBound("the success rate", reliability.wilson.lower, requiredRate));
  if (reliabilityGate) {
    const { metric, minimum } = reliabilityGate;
    const name = `${metric === "pass_at_k" ? "pass@" : "pass^"}${passK}`;
    gates.push(lowerBound(name, reliability[`${metric}_interval`].lower, minimum));
  }
  return gates;
}
