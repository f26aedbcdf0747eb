export interface SequentialRule {
  passLead: number;
  failLead: number;
  maxAttempts: number;
}

export type SequentialState =
  | { decision: "pass" | "fail" | "exhausted" }
  /** How many more attempts each decision needs at the least. */
  | { decision: "open"; toPass: number; toFail: number };

/** The first decision that the outcomes reach stands; later outcomes do not change it. */
export function applyRule(rule: SequentialRule, outcomes: readonly boolean[]): SequentialState {
  let lead = 0;
  for (const passed of outcomes.slice(0, rule.maxAttempts)) {
    lead += passed ? 1 : -1;
    if (lead >= rule.passLead) return { decision: "pass" };
    if (-lead >= rule.failLead) return { decision: "fail" };
  }
  const left = rule.maxAttempts - outcomes.length;
  if (left <= 0) return { decision: "exhausted" };
  return {
    decision: "open",
    toPass: Math.min(rule.passLead - lead, left),
    toFail: Math.min(rule.failLead + lead, left),
  };
}

export interface RuleBehaviour {
  pass: number;
  fail: number;
  exhausted: number;
  meanAttempts: number;
}

/** Exactly how often the rule reaches each decision for a case with this pass rate. */
export function ruleBehaviour(rule: SequentialRule, passRate: number): RuleBehaviour {
  const behaviour = { pass: 0, fail: 0, exhausted: 0, meanAttempts: 0 };
  let chanceOfLead = new Map([[0, 1]]);
  for (let attempt = 0; attempt < rule.maxAttempts; attempt++) {
    const next = new Map<number, number>();
    const move = (lead: number, chance: number) => {
      if (lead >= rule.passLead) behaviour.pass += chance;
      else if (-lead >= rule.failLead) behaviour.fail += chance;
      else next.set(lead, (next.get(lead) ?? 0) + chance);
    };
    for (const [lead, chance] of chanceOfLead) {
      behaviour.meanAttempts += chance;
      move(lead + 1, chance * passRate);
      move(lead - 1, chance * (1 - passRate));
    }
    chanceOfLead = next;
  }
  for (const chance of chanceOfLead.values()) behaviour.exhausted += chance;
  return behaviour;
}

/** How many tallies a suite keeps: one a case, or one a statement where a case ratchets. */
export interface SuiteSize {
  cases: number;
  statements: number;
}

const FALSE_ALARM_TARGET = 0.008;
const LEAST_FAIL_LEAD = 3;
const WIDEST_FAIL_LEAD = 12;

/** The narrowest FAIL margin at which a healthy suite of this size is still seldom red. Given values are kept. */
export function ruleForSuite(size: SuiteSize, given: Partial<SequentialRule> & { passLead: number }): SequentialRule {
  const withMargin = (failLead: number) => ({
    passLead: given.passLead,
    failLead,
    // Beyond a margin of 4, running out of attempts would become the commoner false alarm.
    maxAttempts: given.maxAttempts ?? 16 + 4 * Math.max(0, failLead - 4),
  });
  if (given.failLead !== undefined) return withMargin(given.failLead);
  let rule = withMargin(LEAST_FAIL_LEAD);
  while (rule.failLead < WIDEST_FAIL_LEAD && rule.failLead < rule.maxAttempts / 2) {
    if (falseAlarms(rule, size) <= FALSE_ALARM_TARGET) break;
    rule = withMargin(rule.failLead + 1);
  }
  return rule;
}

/** In a healthy suite half the cases always pass, 30% pass at 95% and 20% at 90%; a statement holds 7 times in 8. */
function falseAlarms(rule: SequentialRule, { cases, statements }: SuiteSize): number {
  const red = (passRate: number) => 1 - ruleBehaviour(rule, passRate).pass;
  return cases * (0.3 * red(0.95) + 0.2 * red(0.9)) + statements * red(7 / 8);
}
