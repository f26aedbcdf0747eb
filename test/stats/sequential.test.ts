import { expect, test } from "vitest";
import { applyRule, ruleBehaviour, ruleForSuite } from "../../src/stats/sequential.ts";

const RULE = { passLead: 2, failLead: 3, maxAttempts: 16 };

test.each([
  ["PP", "pass"],
  ["PFPP", "pass"],
  ["FFPPPP", "pass"],
  ["FFF", "fail"],
  ["PFFFF", "fail"],
  ["FFFPPPPPP", "fail"],
  ["PFP", "open"],
  ["PF".repeat(8), "exhausted"],
  [`${"PF".repeat(8)}PP`, "exhausted"],
])("%s is %s", (outcomes, decision) => {
  expect(
    applyRule(
      RULE,
      [...outcomes].map((outcome) => outcome === "P"),
    ).decision,
  ).toBe(decision);
});

test("the exact error rate agrees with the gambler's ruin", () => {
  const odds = 1 / 9;
  const { fail, meanAttempts } = ruleBehaviour({ ...RULE, maxAttempts: 200 }, 0.9);
  expect(fail).toBeCloseTo((odds ** 3 - odds ** 5) / (1 - odds ** 5), 10);
  expect(meanAttempts).toBeCloseTo((2 * (1 - fail) - 3 * fail) / 0.8, 8);
});

test("a suite of 20 gets the declared rule", () => {
  expect(ruleForSuite({ cases: 20, statements: 0 }, { passLead: 2 })).toEqual(RULE);
});

test.each([1, 20, 100, 1000, 100_000])("a healthy suite of %i is red at most once in 100 runs", (cases) => {
  const rule = ruleForSuite({ cases, statements: 0 }, { passLead: 2 });
  const green = ruleBehaviour(rule, 0.95).pass ** (0.3 * cases) * ruleBehaviour(rule, 0.9).pass ** (0.2 * cases);
  expect(1 - green).toBeLessThanOrEqual(0.01);
  expect(ruleBehaviour(rule, 0.1).fail).toBeGreaterThanOrEqual(0.98);
});

test("a margin or a limit that the user gave is kept", () => {
  const large = { cases: 5000, statements: 0 };
  expect(ruleForSuite(large, { passLead: 3, failLead: 2 })).toEqual({ passLead: 3, failLead: 2, maxAttempts: 16 });
  expect(ruleForSuite(large, { passLead: 2, maxAttempts: 8 })).toEqual({ passLead: 2, failLead: 4, maxAttempts: 8 });
});
