import type { Tally } from "../sampling.ts";
import type { CheckStatus, Status } from "../status.ts";
import { clip } from "../text.ts";
import type { CaseResult } from "./case-result.ts";
import {
  type CheckResult,
  hasBroken,
  isFromJudge,
  isFromSampling,
  isMetric,
  needsLabel,
  pairChecks,
  wasFixed,
} from "./check-result.ts";

const EXPLAINED_BY: Record<Status, CheckStatus[]> = {
  PASS: [],
  FAIL: ["FAIL"],
  ERROR: ["ERROR"],
  NEEDS_REVIEW: ["PENDING"],
  INDETERMINATE: ["UNAVAILABLE", "ABSTAIN"],
};

/** The checks that did not pass. Those that decided the status lead, the newly broken and oftenest failed first. */
export function unmetChecks(result: CaseResult): CheckResult[] {
  const broken = new Set(brokenChecks(result));
  const rank = (check: CheckResult) => {
    if (!check.required) return 3;
    if (!EXPLAINED_BY[result.status].includes(check.status)) return 2;
    return broken.has(check) ? 0 : 1;
  };
  const oftener = (a: CheckResult, b: CheckResult) => (a.tally && b.tally ? b.tally.failures - a.tally.failures : 0);
  return result.checks.filter((check) => check.status !== "PASS").sort((a, b) => rank(a) - rank(b) || oftener(a, b));
}

/** For each check of a case, the same check on its baseline. */
export function baseChecksOf({ baseline, checks }: CaseResult): Map<CheckResult, CheckResult> {
  return new Map(pairChecks(baseline?.checks ?? [], checks).map(({ before, now }) => [now, before]));
}

export function brokenChecks(result: CaseResult): CheckResult[] {
  return result.baseline?.broken_checks.length ? checksThatWent(result, hasBroken) : [];
}

export function fixedChecks(result: CaseResult): CheckResult[] {
  return result.baseline?.fixed_checks.length ? checksThatWent(result, wasFixed) : [];
}

/** The ids that a comparison lists are not enough to name a check, since two checks can share one. */
function checksThatWent({ baseline, checks }: CaseResult, went: typeof hasBroken): CheckResult[] {
  return pairChecks(baseline?.checks ?? [], checks).flatMap((pair) => (went(pair) ? [pair.now] : []));
}

export function labelOf(check: CheckResult): string {
  return check.label ?? check.failed_check_id;
}

function hintOf(check: CheckResult): string {
  if (check.diff_hint === "") return labelOf(check);
  if (!needsLabel(check) || check.status === "ERROR") return check.diff_hint;
  const label = `“${clip(labelOf(check), 120)}”`;
  if (isFromJudge(check)) return `${label} ${check.diff_hint}`;
  const score = isMetric(check) && check.score !== null ? ` is ${check.score}` : "";
  return `${label}${score}: ${check.diff_hint}`;
}

export function tallyText(tally: Tally | undefined): string {
  return tally && tally.passes + tally.failures > 0 ? `${tally.passes} of ${tally.passes + tally.failures}` : "";
}

/** "held 6 of 6 on main, 0 of 7 here", or "" for a check that was not tallied. */
export function heldText({ tally, base_tally }: CheckResult, baseName = "the base"): string {
  if (tallyText(tally) === "") return "";
  return base_tally
    ? `held ${tallyText(base_tally)} on ${baseName}, ${tallyText(tally)} here`
    : `held in ${tallyText(tally)} attempts`;
}

/** One line on why a case did not pass. */
export function reasonOf(result: CaseResult): string {
  if (result.not_run !== undefined) return result.not_run;
  const [first, second] = unmetChecks(result);
  if (first && second && isFromSampling(first)) return `${hintOf(first)} · ${hintOf(second)}`;
  if (first?.required || first?.status === "ERROR") return hintOf(first);
  if (result.stochastic)
    return `${result.stochastic.sample_pass_count} of ${result.stochastic.samples} attempts passed`;
  return first?.diff_hint ?? "";
}
