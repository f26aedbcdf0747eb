import type { CheckResult, CheckRuling } from "../../model/results/check-result.ts";
import type { CheckRule, Demand, Tally } from "../../model/sampling.ts";
import { addTallies, NO_ATTEMPTS, sizeOf, tallyOf, testAgainstBase, testHolding } from "../../stats/sequential.ts";
import { needsReview } from "../checks.ts";

/** What one check's attempts on both sides add up to. */
export interface TestedCheck {
  demand: Demand;
  results: CheckResult[];
  head: Tally;
  /** Of the base's attempts in this run. */
  fresh: Tally;
  /** With its record. */
  base: Tally;
  /** Left out where nothing is demanded of it. */
  ruling?: CheckRuling;
  /** The test of whether it holds. `stuck`: it is open, and no more attempts would help. */
  holding: "holds" | "fails" | "open" | "stuck";
  /** The attempts that it needs next. */
  wants: { head: number; base: number };
  /** One attempt that fails it, whatever the others did. */
  hit?: CheckResult;
}

/** The base's failing needs less proof than the head's, since it only names a red that is already there. */
const ODDS_ON_BASE = 20;

/** `isStrict`: one hit of a ban fails it, and one attempt without evidence keeps it from holding. */
export function testCheck(
  rule: CheckRule,
  demand: Demand,
  { results, fresh, isStrict }: { results: CheckResult[]; fresh: Tally; isStrict: boolean },
): TestedCheck {
  const head = tallyOf(results);
  const { proving: recorded = NO_ATTEMPTS, guarding = NO_ATTEMPTS } = demand.record ?? {};
  const proving = addTallies(recorded, fresh);
  const gates = demand.holds || demand.notWorse;
  const isFinal = (result: CheckResult) =>
    (isStrict && result.violation) || (needsReview(result) && result.status === "FAIL");
  const hit = gates || demand.counts ? results.find(isFinal) : undefined;
  const lacking = lacksEvidence(rule, results.length, head);
  const left = lacking ? 0 : Math.max(0, rule.maxAttempts - results.length);
  const tested = hit ? "fails" : testHolding(rule, head);
  const holding = tested === "open" && left === 0 ? "stuck" : tested;
  const base = addTallies(proving, guarding);
  const facts = { demand, results, head, fresh, base, holding, hit, wants: { head: 0, base: 0 } } as const;
  if (!gates) return { ...facts, ruling: demand.counts ? (holding === "holds" ? "holds" : "unsteady") : undefined };
  if (hit) return { ...facts, ruling: "fails" };

  const compared = demand.notWorse ? testAgainstBase(rule, head, { ...demand.record, proving, guarding }) : "holds";
  if (compared === "broke") return { ...facts, ruling: "broke" };
  if (demand.holds && holding === "fails") return { ...facts, ruling: "fails" };
  const mustGoOn = demand.holds && holding !== "holds";
  if (!mustGoOn && (compared === "holds" || compared === "unsteady")) {
    if (isStrict && demand.holds && sizeOf(head) < results.length) return { ...facts, ruling: "unmeasured" };
    return { ...facts, ruling: demand.holds ? "holds" : compared };
  }
  if (lacking) return { ...facts, ruling: "unmeasured" };

  // A check that has failed throughout beside a base that has not is nearly sure to need more, so those go side by side.
  const step = head.passes === 0 && proving.failures === 0 && proving.passes >= 3 ? 2 : 1;
  const wants =
    compared === "base"
      ? { head: 0, base: Math.min(proving.failures > 0 ? 1 : 2, sizeOf(head) - sizeOf(proving)) }
      : { head: Math.min(left, compared === "head" ? step : attemptsToSettle(rule, head)), base: 0 };
  return { ...facts, ruling: "suspect", wants };
}

/** Attempts that mostly say nothing of a check are not bought again and again. */
export function lacksEvidence(rule: CheckRule, attempts: number, measured: Tally): boolean {
  const blank = attempts - sizeOf(measured);
  return blank >= Math.min(2, rule.maxAttempts) && blank > 2 * sizeOf(measured);
}

/** The fewest attempts after which the test of holding could end. */
export function attemptsToSettle(rule: CheckRule, tally: Tally): number {
  for (let more = 1; ; more++) {
    const ends = (extra: Tally) => testHolding(rule, addTallies(tally, extra)) !== "open";
    if (ends({ passes: more, failures: 0 }) || ends({ passes: 0, failures: more })) return more;
  }
}

/** Whether the base, too, hardly ever meets a check that the head fails. */
export function testOnBase(rule: CheckRule, { base, hit }: TestedCheck): "holds" | "fails" | "open" {
  if (hit && base.failures > 0) return "fails";
  const odds = Math.min(rule.odds ?? 1, ODDS_ON_BASE);
  const tested = testHolding({ ...rule, passLead: Math.min(rule.passLead, 2), odds }, base);
  return tested === "open" && sizeOf(base) >= rule.maxAttempts ? "holds" : tested;
}
