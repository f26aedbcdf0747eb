import type { CheckRecord, CheckRule, Tally } from "../model/sampling.ts";

// The two tests of one check. Each depends on the counts alone, so the order of attempts plays no part.

const BROKEN_RATE = 0.1;
/** A check that must hold is told apart from a broken one down to this rate. */
const WORKING_RATE = 0.6;
/** What the base's rate may be if a check broke, and the weight of each guess. */
const STEADY_RATES = [
  { rate: 0.95, weight: 1 },
  { rate: 0.8, weight: 0.1 },
];
/** A suspect is dropped once one rate for both sides explains the attempts this much better, as a logarithm. */
const DROP_BELOW = -1.75;
const LEAST_GUARDED_SHARE = 2 / 3;
const ORDINARY_LEAD = 2;
/** Level passes and failures are cheaper to settle on the head alone, for this long. */
const MOST_WITHOUT_BASE = 6;

export const NO_ATTEMPTS: Tally = { passes: 0, failures: 0 };
export const sizeOf = ({ passes, failures }: Tally) => passes + failures;
export const leadOf = ({ passes, failures }: Tally) => passes - failures;

export function addTallies(one: Tally, other: Tally): Tally {
  return { passes: one.passes + other.passes, failures: one.failures + other.failures };
}

/** Of attempts, or of a check's results. Those that neither passed nor failed say nothing. */
export function tallyOf(results: readonly { status: string }[]): Tally {
  const count = (status: string) => results.filter((result) => result.status === status).length;
  return { passes: count("PASS"), failures: count("FAIL") };
}

export function successOf({ status }: { status: string }): boolean | null {
  return status === "PASS" || status === "FAIL" ? status === "PASS" : null;
}

export function mostlyHolds(tally: Tally): boolean {
  return tally.passes > 0 && tally.passes >= LEAST_GUARDED_SHARE * sizeOf(tally);
}

/** Whether a check holds, or hardly ever does: Wald's test of 60% against 10%. */
export function testHolding(rule: CheckRule, tally: Tally): "holds" | "fails" | "open" {
  const evidence = evidenceOfWorking(tally);
  const isLast = sizeOf(tally) >= rule.maxAttempts;
  const byLead = rule.failLead !== undefined || rule.passLead > ORDINARY_LEAD;
  if (leadOf(tally) >= rule.passLead) return "holds";
  if (!byLead && evidence >= (isLast ? 0 : evidenceOfWorking({ passes: rule.passLead, failures: 0 }))) return "holds";
  if (rule.failLead !== undefined) return -leadOf(tally) >= rule.failLead ? "fails" : "open";
  return evidence <= -Math.log(rule.odds ?? 1) || (isLast && tally.passes === 0) ? "fails" : "open";
}

/** Whether a check is worse on the head than on the base; while that is open, the side to attempt next. */
export function testAgainstBase(
  rule: CheckRule,
  head: Tally,
  { proving, guarding, wasUnsteady }: CheckRecord,
): "holds" | "unsteady" | "broke" | "head" | "base" {
  const { passLead, maxAttempts } = rule;
  const isWary = passLead > ORDINARY_LEAD;
  if (head.passes >= passLead && leadOf(head) >= (isWary ? passLead : 1)) return "holds";
  // A merge starts a new record. Without this, each pull request would pay to find the same coin tosses again.
  const oftenFails = ({ passes, failures }: Tally) => {
    const base = { passes, failures: wasUnsteady && failures > 0 ? failures + 1 : failures };
    return base.failures >= Math.max(passLead, ORDINARY_LEAD) && !mostlyHolds(base);
  };
  if (oftenFails(proving) || oftenFails(addTallies(proving, guarding))) return "unsteady";
  if (sizeOf(head) < passLead) return "head";

  const evidence = evidenceOfBreaking(proving, head);
  const isProved = evidence >= Math.log(rule.odds ?? 1) && proving.passes > 0;
  if (isProved && -leadOf(head) >= (rule.failLead ?? Number.NEGATIVE_INFINITY)) return "broke";
  if (!isWary && head.passes >= passLead && evidence < DROP_BELOW) return "unsteady";
  const isHopeful = -leadOf(head) < ORDINARY_LEAD && (sizeOf(head) < MOST_WITHOUT_BASE || leadOf(head) > 1);
  if (isHopeful && sizeOf(head) < maxAttempts) return "head";
  if (sizeOf(proving) < sizeOf(head)) return "base";
  if (sizeOf(head) < maxAttempts) return "head";

  // The attempts ran out. That excuses only a check that the base fails too, or that is plainly not broken.
  const working = evidenceOfWorking(head);
  const isExcused = isWary
    ? proving.failures >= ORDINARY_LEAD && working >= evidenceOfWorking({ passes: passLead, failures: 0 })
    : evidence < 0 || working > 0;
  return isExcused ? "unsteady" : "head";
}

function logChance({ passes, failures }: Tally, rate: number): number {
  return (passes && passes * Math.log(rate)) + (failures && failures * Math.log(1 - rate));
}

function evidenceOfWorking(tally: Tally): number {
  return logChance(tally, WORKING_RATE) - logChance(tally, BROKEN_RATE);
}

/**
 * How much likelier the attempts are with a steady base and a broken head than with the best single rate, as a
 * logarithm. If the sides are alike, the ratio reaches x about once in x tests at most, whenever sampling stops (Ville).
 */
function evidenceOfBreaking(base: Tally, head: Tally): number {
  const both = addTallies(base, head);
  const steady = Math.max(...STEADY_RATES.map(({ rate, weight }) => logChance(base, rate) + Math.log(weight)));
  return steady + logChance(head, BROKEN_RATE) - logChance(both, both.passes / sizeOf(both));
}
