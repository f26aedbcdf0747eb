import type { Interval } from "../model/results/reliability.ts";
import type { Tally } from "../model/sampling.ts";

export function wilsonInterval(successes: number, attempts: number, z: number): Interval {
  if (attempts === 0) return { lower: 0, upper: 1 };
  const rate = successes / attempts;
  const centre = rate + z ** 2 / (2 * attempts);
  const margin = z * Math.sqrt((rate * (1 - rate)) / attempts + z ** 2 / (4 * attempts ** 2));
  const scale = 1 + z ** 2 / attempts;
  // The ends are set, not computed, so that rounding cannot leave a bound just short of 0 or 1.
  return {
    lower: successes === 0 ? 0 : (centre - margin) / scale,
    upper: successes === attempts ? 1 : (centre + margin) / scale,
  };
}

const ANYTIME_MISS_RATE = 0.05;
const BISECTIONS = 30;

/**
 * Robbins' confidence sequence with a uniform prior. It covers the true rate at every attempt at once with 95%
 * probability, so it holds wherever a sequential test stops. It is wider than Wilson's for that.
 */
export function anytimeInterval(successes: number, attempts: number): Interval {
  const failures = attempts - successes;
  const floor =
    Math.log(ANYTIME_MISS_RATE) + logSequenceChance({ passes: successes, failures }, { passes: 1, failures: 1 });
  const edge = (end: number) => {
    let [inside, outside] = [successes / attempts, end];
    for (let step = 0; step < BISECTIONS; step++) {
      const rate = (inside + outside) / 2;
      if (successes * Math.log(rate) + failures * Math.log(1 - rate) > floor) inside = rate;
      else outside = rate;
    }
    return outside;
  };
  return { lower: successes === 0 ? 0 : edge(0), upper: failures === 0 ? 1 : edge(1) };
}

/** The log chance of one sequence with these counts, when its rate is drawn from a beta prior. */
export function logSequenceChance(seen: Tally, prior: Tally): number {
  const rising = (start: number, terms: number) => {
    let sum = 0;
    for (let term = 0; term < terms; term++) sum += Math.log(start + term);
    return sum;
  };
  return (
    rising(prior.passes, seen.passes) +
    rising(prior.failures, seen.failures) -
    rising(prior.passes + prior.failures, seen.passes + seen.failures)
  );
}
