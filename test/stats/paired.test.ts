import { expect, test } from "vitest";
import { seededRandom } from "../../bench/random.ts";
import { directionOf, pairedShift } from "../../src/stats/paired.ts";

const scores = (...differences: number[]) => differences.map((after) => [{ before: 0, after }]);

test.each([
  [[0.1, 0.2], 12.706],
  [[0.1, 0.2, 0.3], 4.303],
  [[0.1, 0.2, 0.3, 0.25], 3.182],
  [[0.1, 0.2, 0.3, 0.25, 0.1, 0.4, 0.2, 0.3, 0.1, 0.15, 0.2], 2.228],
])("one score a case gives the paired t interval: %j", (differences, quantile) => {
  const mean = differences.reduce((a, b) => a + b) / differences.length;
  const variance = differences.reduce((total, each) => total + (each - mean) ** 2, 0) / (differences.length - 1);
  const margin = quantile * Math.sqrt(variance / differences.length);
  const { interval } = pairedShift(scores(...differences));
  expect(interval.lower).toBeCloseTo(mean - margin, 3);
  expect(interval.upper).toBeCloseTo(mean + margin, 3);
});

test("nothing measured gives no shift, and one case no interval", () => {
  expect(pairedShift([[], []])).toBeUndefined();
  expect(pairedShift([Array(50).fill({ before: 0, after: 1 })])).toMatchObject({ difference: 1, interval: null });
});

test("a few outcomes that agree prove nothing, and many do", () => {
  const direction = (cases: number) => directionOf(pairedShift(scores(...Array(cases).fill(1)), { outcomes: true }));
  expect([direction(2), direction(3), direction(8)]).toEqual([0, 0, 1]);
});

test.each([
  [3, 8, 0],
  [10, 8, 0],
  [10, 1, 0],
  [5, 8, 1],
  [30, 8, 0.5],
])("equal sides seldom differ: %i cases of %i statements, which share a draw %f of the time", (cases, size, share) => {
  const random = seededRandom(`${cases} ${size}`);
  const attempt = () => {
    const common = random();
    return Array.from({ length: size }, () => Number((random() < share ? common : random()) < 0.7));
  };
  const trial = () =>
    Array.from({ length: cases }, () => {
      const after = attempt();
      return attempt().map((before, index) => ({ before, after: after[index] }));
    });
  const alarms = Array.from({ length: 1000 }, () => directionOf(pairedShift(trial(), { outcomes: true })));
  expect(alarms.filter(Boolean).length).toBeLessThan(65);
});
