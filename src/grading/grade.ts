import { compareBytewise } from "../evidence/digest.ts";
import type { CaseDefinition, Check } from "../model/case.ts";
import { groupBy } from "../model/collections.ts";
import {
  type CheckResult,
  type Dimension,
  type Grade,
  isHarnessError,
  type Quality,
} from "../model/results/check-result.ts";
import type { CheckStatus, Status } from "../model/status.ts";
import type { Finding } from "./check-kind.ts";

/** What a check's status makes of its case, in order of precedence. */
export const CASE_STATUS: [CheckStatus, Status][] = [
  ["ERROR", "ERROR"],
  ["FAIL", "FAIL"],
  ["PENDING", "NEEDS_REVIEW"],
  ["UNAVAILABLE", "INDETERMINATE"],
  ["ABSTAIN", "INDETERMINATE"],
  ["PASS", "PASS"],
];

const STATUS_FIELDS = {
  PASS: { passed: true, score: 1 },
  FAIL: { passed: false, score: 0 },
  ERROR: { passed: false, score: null, error: true },
  PENDING: { passed: null, score: null, review_required: true },
  UNAVAILABLE: { passed: false, score: null, unavailable: true },
  ABSTAIN: { passed: false, score: null },
} as const;

/** Required checks decide the status. With none, nothing could fail, which is ERROR. */
export function summariseChecks(checks: CheckResult[]): Grade {
  const statuses = new Set(checks.filter(({ required }) => required).map(({ status }) => status));
  const status = CASE_STATUS.find(([check]) => statuses.has(check))?.[1] ?? "ERROR";
  return { status, checks, quality: qualityOf(checks) };
}

function qualityOf(checks: readonly CheckResult[]): Quality {
  const members = groupBy(checks, (check) => (isHarnessError(check) ? [] : [check.dimension]));
  const sorted = [...members].sort(([left], [right]) => compareBytewise(left, right));
  return {
    dimensions: Object.fromEntries(sorted.map(([name, group]) => [name, dimensionOf(group)])),
    aggregate: null,
    aggregation: "per-dimension weighted mean; no global score",
  };
}

function dimensionOf(checks: readonly CheckResult[]): Dimension {
  const check_ids = checks.map((check) => check.failed_check_id);
  let [points, weights] = [0, 0];
  for (const { score, weight } of checks) {
    if (score === null) return { score: null, status: "unavailable", check_ids };
    points += score * weight;
    weights += weight;
  }
  return { score: points / weights, status: "measured", check_ids };
}

export function resultOf(check: Check, finding: Finding, fixProposals = true): CheckResult {
  const { status, expected, actual, hint = "", score, proposal = null, details } = finding;
  return {
    kind: check.kind,
    status,
    ...STATUS_FIELDS[status],
    ...(score !== undefined && { score }),
    failed_check_id: check.id,
    label: check.label,
    ...(check.line !== undefined && { line: check.line }),
    expected,
    actual,
    diff_hint: hint,
    dimension: check.dimension,
    weight: check.weight,
    required: check.required,
    ...details,
    ...(fixProposals && { fix_proposal: proposal }),
  };
}

/** The grade of an attempt that cannot be graded. `reason` is one word, such as `timeout`. */
export function errorGrade(caseId: string, reason: string, hint: string, line?: number): Grade {
  const kind = "harness_error";
  const check = { kind, id: `${reason}:${caseId}`, label: "the case can be graded", required: true, line, spec: null };
  const finding = { status: "ERROR", expected: "an attempt that can be graded", actual: reason, hint } as const;
  return summariseChecks([resultOf({ ...check, dimension: kind, weight: 1 }, finding)]);
}

/** The grade of a case for which there is no evidence at all. */
export function unavailableGrade(definition: CaseDefinition, reason: string): Grade {
  const finding = { status: "UNAVAILABLE", actual: "no evidence", hint: reason } as const;
  return summariseChecks(definition.checks.map((check) => resultOf(check, { ...finding, expected: check.label })));
}
