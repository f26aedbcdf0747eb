import type { CaseDefinition } from "../../model/case.ts";
import type { AttemptResult } from "../../model/results/case-result.ts";
import type { CheckResult } from "../../model/results/check-result.ts";
import type { AdaptivePolicy, CheckRule, Demands } from "../../model/sampling.ts";
import type { Status } from "../../model/status.ts";
import { leadOf, NO_ATTEMPTS, sizeOf, successOf } from "../../stats/sequential.ts";
import { errorGrade } from "../grade.ts";
import { demandsFromHeld, withoutBase } from "./policy.ts";
import { type BaseSide, countTimeouts, isOutage, keysOf, talliesOf, timedOut, wasCutOff } from "./sides.ts";
import { type Attempts, resultsOfCheck, type SamplingState, samplingCheck, withTallies } from "./state.ts";
import { attemptsToSettle, lacksEvidence, type TestedCheck, testCheck, testOnBase } from "./tested-check.ts";

/** An adaptive case: suspicion comes from the head, and proof from both sides. */
export function adaptiveState(
  definition: CaseDefinition,
  policy: AdaptivePolicy,
  attempts: Attempts,
  base?: BaseSide,
): SamplingState {
  const broken = attempts.find(({ status }) => status === "ERROR");
  if (broken) {
    const checks = withTallies(broken, attempts);
    return { more: 0, status: "ERROR", shown: broken, checks, outcomes: attempts.map(successOf) };
  }
  const { rule, demands = demandsFromHeld(definition, policy.held) } = policy;
  // A slow base excuses only a head that is slow too.
  const onBase =
    base && attempts.some(timedOut) ? countTimeouts(base.definition, base.attempts) : (base?.attempts ?? []);
  const tallies = base ? talliesOf({ ...base, attempts: onBase }) : {};
  const keys = keysOf(definition);
  const tested = demands.checks.map((demand, position) => {
    const fresh = tallies[keys[position] ?? ""] ?? NO_ATTEMPTS;
    return testCheck(rule, demand, { results: resultsOfCheck(attempts, position), fresh, isStrict: demands.isStrict });
  });

  const share = shareOf(tested, demands.needed);
  const failing = tested.filter(isFailing);
  const blamed = share.status === "FAIL" ? [...failing, ...share.failing] : failing;
  const baseTests = blamed
    .filter(({ demand }) => demand.onBase)
    .map((each) => ({ each, is: each.ruling === "broke" ? "holds" : testOnBase(rule, each) }));
  const isWorse = baseTests.some(({ is }) => is === "holds");
  const isOld = !isWorse && baseTests.length > 0 && baseTests.every(({ is }) => is === "fails");
  const isSuspect = policy.onlySuspects === true && blamed.length > 0 && !isOld && !failing.some(({ hit }) => hit);

  // A failure that the base shares must not hide one that it does not, so the other tests then go on.
  const goesOn = blamed.length === 0 || (isOld && baseTests.length === blamed.length);
  const needBase = [
    ...(goesOn ? tested.filter(({ wants }) => wants.base > 0) : []),
    ...(isWorse || isSuspect ? [] : baseTests.flatMap(({ each, is }) => (is === "open" ? [each] : []))),
  ];
  const isBaseOut =
    onBase.some(wasCutOff) ||
    onBase.length >= 2 * rule.maxAttempts ||
    needBase.some(({ fresh }) => lacksEvidence(rule, onBase.length, fresh));
  const baseFault = needBase.length > 0 && isBaseOut ? describeFault(onBase) : undefined;
  if (baseFault && !baseFault.isOutage && blamed.length === 0) {
    return { ...adaptiveState(definition, { ...policy, demands: withoutBase(demands) }, attempts), baseFault };
  }

  const wanted = goesOn ? [...tested.map(({ wants }) => wants.head), ...share.wants(rule, attempts.length)] : [];
  const isLost = baseFault !== undefined && blamed.length === 0;
  // Without the base, a check that must hold can still be shown to fail.
  const alone = tested.map(({ demand, holding }) => Number(demand.holds === true && holding === "open"));
  const steps = (isLost ? alone : wanted).filter(Boolean);
  const more = steps.length > 0 ? Math.min(...steps) : 0;
  const moreBase = baseFault || more > 0 ? 0 : Math.max(0, ...needBase.map(({ wants }) => wants.base || 1));
  const ifBlamed = isSuspect ? "INDETERMINATE" : "FAIL";
  const measured = blamed.length > 0 ? ifBlamed : openStatus(tested, share.status);
  const status = isLost ? "ERROR" : measured;
  const outcomes = attempts.map((attempt) => outcomeOf(attempt, tested, demands));
  const shown = attempts[outcomes.indexOf(status === "PASS")] ?? attempts[0];
  const checks = tested.map((each, position) => ({
    ...resultOf(isSuspect && isFailing(each) ? { ...each, ruling: "suspect" } : each, shown, position),
    key: keys[position],
  }));

  const summary: CheckResult[] = [];
  const isShareUnmet = share.status === "FAIL" || (share.status === "INDETERMINATE" && blamed.length === 0);
  if (isLost) summary.push(...errorGrade(definition.id, baseFault.kind, `${baseFault.message} Run it again.`).checks);
  else if (demands.needed > 0 && (isShareUnmet || !tested.some(({ demand }) => demand.onBase))) {
    const expected = `${demands.needed} of ${share.size} statements to hold`;
    const shareStatus = share.status === "FAIL" ? ifBlamed : share.status;
    summary.push(samplingCheck(definition.id, shareStatus, expected, `${share.held}`));
  }
  const failsOnBase = status === "FAIL" && (isWorse || isOld) ? isOld : undefined;
  return { more, moreBase, status, shown, checks: [...summary, ...checks], outcomes, failsOnBase, baseFault };
}

/** The statements of which some number must hold. */
function shareOf(tested: readonly TestedCheck[], needed: number) {
  const counted = tested.filter(({ demand }) => demand.counts);
  const those = (holding: TestedCheck["holding"]) => counted.filter((each) => each.holding === holding);
  const [held, failing] = [those("holds").length, those("fails")];
  const status: Status = held >= needed ? "PASS" : counted.length - failing.length < needed ? "FAIL" : "INDETERMINATE";
  const wants = (rule: CheckRule, made: number) =>
    (status === "INDETERMINATE" ? those("open") : []).map(({ head }) =>
      Math.min(attemptsToSettle(rule, head), rule.maxAttempts - made),
    );
  return { status, size: counted.length, held, failing, wants };
}

function openStatus(tested: readonly TestedCheck[], share: Status): Status {
  const open = tested.filter(({ ruling }) => ruling === "suspect" || ruling === "unmeasured");
  if (open.some(({ results }) => results.some(({ status }) => status === "PENDING"))) return "NEEDS_REVIEW";
  return open.length > 0 ? "INDETERMINATE" : share;
}

function describeFault(onBase: readonly AttemptResult[]): NonNullable<SamplingState["baseFault"]> {
  const blank = onBase.flatMap(({ checks }) => checks).find((check) => successOf(check) === null);
  const fault = (onBase.find(wasCutOff) ?? onBase.findLast((attempt) => attempt.fault))?.fault;
  const message = `The base could not be measured (${fault?.message ?? blank?.diff_hint}).`;
  return { kind: fault?.kind ?? "base", message, isOutage: onBase.some(isOutage) };
}

function gates({ demand, ruling }: TestedCheck): boolean {
  return Boolean(demand.holds || (demand.notWorse && ruling !== "unsteady"));
}

/** Whether one attempt met all that counts. */
function outcomeOf({ checks }: AttemptResult, tested: readonly TestedCheck[], { needed }: Demands): boolean | null {
  const of = (test: (each: TestedCheck) => unknown) =>
    checks.filter((_, at) => tested[at] && test(tested[at])).map(successOf);
  const [gating, counted] = [of(gates), of(({ demand }) => demand.counts)];
  if (gating.includes(false) || counted.filter((met) => met !== false).length < needed) return false;
  return gating.includes(null) || counted.filter(Boolean).length < needed ? null : true;
}

function isFailing({ ruling }: TestedCheck): boolean {
  return ruling === "broke" || ruling === "fails";
}

/** One attempt's result that stands for them all, from the attempt that is shown where that fits. */
function resultOf(each: TestedCheck, shown: AttemptResult, position: number): CheckResult {
  const { head, base, ruling, hit } = each;
  const results = [...shown.checks.slice(position, position + 1), ...each.results];
  const like = (status: string) => results.find((result) => result.status === status);
  const isMet = ruling === "holds" || (!isFailing(each) && ruling !== "suspect" && leadOf(head) > 0);
  const blank = ruling === "unmeasured" ? results.find((result) => successOf(result) === null) : undefined;
  const example = hit ?? blank ?? like(isMet ? "PASS" : "FAIL") ?? results[0];
  if (!example) throw new Error(`An attempt has no result for check ${position + 1}.`);
  const diff_hint = `suspected, and not proved: ${example.diff_hint}`;
  return {
    ...example,
    ...(ruling === "suspect" && { status: "UNAVAILABLE", passed: null, score: null, diff_hint }),
    required: gates(each),
    tally: head,
    ...(sizeOf(base) > 0 && { base_tally: base }),
    ruling,
  };
}
