import { groupBy } from "../model/collections.ts";
import type { CaseResult } from "../model/results/case-result.ts";
import type { Report } from "../model/results/report.ts";
import type { CheckStatus, Verdict } from "../model/status.ts";
import type { Badge, Tone } from "./markup/document.ts";

/** How much a case needs a reader's attention, most first. */
export const SEVERITIES = {
  error: { badge: "Error", tone: "error" },
  regression: { badge: "Regression", tone: "bad" },
  fail: { badge: "Fail", tone: "bad" },
  review: { badge: "Needs review", tone: "review" },
  indeterminate: { badge: "Indeterminate", tone: "unknown" },
  unrun: { badge: "Not run", tone: "error" },
  known: { badge: "Known failure", tone: "caution" },
  flaky: { badge: "Flaky pass", tone: "caution" },
  pass: { badge: "Pass", tone: "good" },
} satisfies Record<string, Badge>;
export type Severity = keyof typeof SEVERITIES;

export type CasesBySeverity = Record<Severity, CaseResult[]>;

const UNDECIDED = { ERROR: "error", NEEDS_REVIEW: "review", INDETERMINATE: "indeterminate" } as const;

export function severityOf(result: CaseResult): Severity {
  if (result.not_run !== undefined) return "unrun";
  if (result.status === "PASS") return result.flaky ? "flaky" : "pass";
  if (result.status !== "FAIL") return UNDECIDED[result.status];
  if (result.known_failure !== undefined) return "known";
  return result.regression ? "regression" : "fail";
}

export function groupBySeverity(cases: readonly CaseResult[]): CasesBySeverity {
  const groups = groupBy<CaseResult, string>(cases, (result) => [severityOf(result)]);
  return Object.fromEntries(Object.keys(SEVERITIES).map((key) => [key, groups.get(key) ?? []])) as CasesBySeverity;
}

export function worstFirst(cases: readonly CaseResult[]): CaseResult[] {
  return Object.values(groupBySeverity(cases)).flat();
}

/** The cases that ran and keep the verdict from PASS, worst first. */
export function problemsOf(groups: CasesBySeverity): CaseResult[] {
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

export function badgeOf(status: Verdict | CheckStatus): Badge {
  return { badge: status, tone: TONES[status] };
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
