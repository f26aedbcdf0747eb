import type { CaseResult } from "../model/case-result.ts";
import { pairChecks } from "../model/check-pairs.ts";
import type { CheckResult } from "../model/check-result.ts";
import type { Report } from "../model/report.ts";
import type { CheckStatus, Status, Verdict } from "../model/status.ts";
import type { Badge, Tone } from "./document.ts";
import { clip } from "./figures.ts";

/** How much a case needs a reader's attention, most first. */
export const STANDINGS = [
  "error",
  "regression",
  "fail",
  "review",
  "indeterminate",
  "unrun",
  "known",
  "flaky",
  "pass",
] as const;
export type Standing = (typeof STANDINGS)[number];

export type CasesByStanding = Record<Standing, CaseResult[]>;

export function standingOf(result: CaseResult): Standing {
  if (result.not_run !== undefined) return "unrun";
  switch (result.status) {
    case "ERROR":
      return "error";
    case "FAIL":
      if (result.known_failure !== undefined) return "known";
      return result.regression ? "regression" : "fail";
    case "NEEDS_REVIEW":
      return "review";
    case "INDETERMINATE":
      return "indeterminate";
    case "PASS":
      return result.flaky ? "flaky" : "pass";
  }
}

export function groupByStanding(cases: readonly CaseResult[]): CasesByStanding {
  const groups = Object.fromEntries(STANDINGS.map((standing) => [standing, [] as CaseResult[]])) as CasesByStanding;
  for (const result of cases) groups[standingOf(result)].push(result);
  return groups;
}

export function worstFirst(cases: readonly CaseResult[]): CaseResult[] {
  const groups = groupByStanding(cases);
  return STANDINGS.flatMap((standing) => groups[standing]);
}

/** The cases that ran and keep the verdict from PASS, worst first. */
export function problemsOf(groups: CasesByStanding): CaseResult[] {
  return [groups.error, groups.regression, groups.fail, groups.review, groups.indeterminate].flat();
}

const TONES: Record<Verdict | CheckStatus, Tone> = {
  PASS: "good",
  FAIL: "bad",
  REGRESSION: "bad",
  ERROR: "error",
  NEEDS_REVIEW: "review",
  PENDING: "review",
  INDETERMINATE: "unknown",
  UNAVAILABLE: "unknown",
  ABSTAIN: "unknown",
};

export function badgeOf(status: Status | Verdict | CheckStatus): Badge {
  return { badge: status, tone: TONES[status] };
}

const EXPLAINED_BY: Record<Status, CheckStatus[]> = {
  PASS: [],
  FAIL: ["FAIL"],
  ERROR: ["ERROR"],
  NEEDS_REVIEW: ["PENDING"],
  INDETERMINATE: ["UNAVAILABLE", "ABSTAIN"],
};

/** The checks that did not pass. Those that decided the status lead, the newly broken first; optional ones are last. */
export function unmetChecks(result: CaseResult): CheckResult[] {
  const broken = new Set(brokenChecks(result));
  const rank = (check: CheckResult) => {
    if (!check.required) return 3;
    if (!EXPLAINED_BY[result.status].includes(check.status)) return 2;
    return broken.has(check) ? 0 : 1;
  };
  return result.checks.filter((check) => check.status !== "PASS").sort((a, b) => rank(a) - rank(b));
}

/** For each check of a case, the same check on its baseline. */
export function baseChecksOf({ baseline, checks }: CaseResult): Map<CheckResult, CheckResult> {
  return new Map(pairChecks(baseline?.checks ?? [], checks).map(({ before, now }) => [now, before]));
}

export function brokenChecks(result: CaseResult): CheckResult[] {
  return result.baseline?.broken_checks.length ? checksThatWent(result, "PASS", "FAIL") : [];
}

export function fixedChecks(result: CaseResult): CheckResult[] {
  return result.baseline?.fixed_checks.length ? checksThatWent(result, "FAIL", "PASS") : [];
}

/** The ids that a comparison lists are not enough to name a check, since two checks can share one. */
function checksThatWent(result: CaseResult, from: CheckStatus, to: CheckStatus): CheckResult[] {
  const base = baseChecksOf(result);
  return result.checks.filter((check) => check.status === to && base.get(check)?.status === from);
}

export function labelOf(check: CheckResult): string {
  return check.label ?? check.failed_check_id;
}

/** A judge's reason means little without the statement that it judged. */
function hintOf(check: CheckResult): string {
  if (check.diff_hint === "") return labelOf(check);
  return check.kind === "llm_judge" ? `“${clip(labelOf(check), 120)}” ${check.diff_hint}` : check.diff_hint;
}

/** One line on why a case did not pass. */
export function reasonOf(result: CaseResult): string {
  if (result.not_run !== undefined) return result.not_run;
  const [first, second] = unmetChecks(result);
  if (first?.kind === "stochastic" && second) return `${hintOf(first)} · ${hintOf(second)}`;
  if (first?.required || first?.status === "ERROR") return hintOf(first);
  if (result.stochastic)
    return `${result.stochastic.sample_pass_count} of ${result.stochastic.samples} attempts passed`;
  return first?.diff_hint ?? "";
}

export function isReused(result: CaseResult): boolean {
  return result.attempts.length > 0 && result.attempts.every((attempt) => attempt.reused);
}

/** Why the verdict is ERROR, apart from the cases that are. */
export function runErrors(report: Report): string[] {
  const errors = report.notices.filter((notice) => notice.level === "error").map((notice) => notice.message);
  if (report.state !== "finished") return ["The run did not finish.", ...errors];
  const unexplained = report.verdict === "ERROR" && errors.length === 0 && report.summary.error === 0;
  return unexplained ? ["No case was evaluated."] : errors;
}
