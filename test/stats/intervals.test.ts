import { expect, test } from "vitest";
import { seededRandom } from "../../bench/random.ts";
import { anytimeInterval, wilsonInterval } from "../../src/stats/intervals.ts";

// Newcombe (1998), "Two-sided confidence intervals for the single proportion", table II.
test.each([
  [81, 263, "0.2553", "0.3662"],
  [15, 148, "0.0624", "0.1605"],
  [0, 20, "0.0000", "0.1611"],
  [1, 29, "0.0061", "0.1718"],
])("the Wilson bounds of %i in %i are %s to %s", (successes, attempts, lower, upper) => {
  const interval = wilsonInterval(successes, attempts, 1.96);
  expect([interval.lower.toFixed(4), interval.upper.toFixed(4)]).toEqual([lower, upper]);
});

test("no attempts leave the rate anywhere, and all successes reach exactly 1", () => {
  expect(wilsonInterval(0, 0, 1.96)).toEqual({ lower: 0, upper: 1 });
  expect(wilsonInterval(7, 7, 1.96).upper).toBe(1);
});

test("someone who stops whenever the true rate is excluded defeats Wilson's bounds but not the anytime interval", () => {
  const random = seededRandom("optional stopping");
  const missRate = (interval: typeof anytimeInterval) => {
    let misses = 0;
    for (let trial = 0; trial < 1000; trial++) {
      for (let attempts = 1, successes = 0; attempts <= 20; attempts++) {
        if (random() < 0.7) successes++;
        const { lower, upper } = interval(successes, attempts);
        if (lower <= 0.7 && 0.7 <= upper) continue;
        misses++;
        break;
      }
    }
    return misses / 1000;
  };
  expect(missRate((successes, attempts) => wilsonInterval(successes, attempts, 1.96))).toBeGreaterThan(0.1);
  expect(missRate(anytimeInterval)).toBeLessThanOrEqual(0.05);
});

test("the anytime interval of two successes starts where 3p² is 0.05", () => {
  expect(anytimeInterval(2, 2).lower).toBeCloseTo(Math.sqrt(0.05 / 3), 6);
});
