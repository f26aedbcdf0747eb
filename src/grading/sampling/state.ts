import type { AttemptResult } from "../../model/results/case-result.ts";
import { type CheckResult, isHarnessError } from "../../model/results/check-result.ts";
import type { Status } from "../../model/status.ts";
import { successOf, tallyOf } from "../../stats/sequential.ts";
import { CASE_STATUS } from "../grade.ts";

/** Where a case stands after some attempts. */
export interface SamplingState {
  /** How many more attempts are sure to be needed. The rest counts only once this is 0. */
  more: number;
  /** The same of the base, once the head needs none. */
  moreBase?: number;
  /** Of a FAIL, where the base was measured: whether all that fails does so there too. */
  failsOnBase?: boolean;
  /** The base was needed and said nothing. After an outage, another run may fare better. */
  baseFault?: { kind: string; message: string; isOutage: boolean };
  status: Status;
  /** The attempt that explains the status best. */
  shown: AttemptResult;
  checks: CheckResult[];
  /** Whether each attempt counts as a success; null where it says nothing. */
  outcomes: (boolean | null)[];
}

export type Attempts = readonly [AttemptResult, ...AttemptResult[]];

/** A broken attempt has no result for the case's own checks. */
export function resultsOfCheck(attempts: readonly AttemptResult[], position: number): CheckResult[] {
  return attempts.flatMap(({ checks }) => (checks[0] && isHarnessError(checks[0]) ? [] : (checks[position] ?? [])));
}

export function withTallies(shown: AttemptResult, attempts: Attempts): CheckResult[] {
  return shown.checks.map((check, position) =>
    isHarnessError(check) ? check : { ...check, tally: tallyOf(resultsOfCheck(attempts, position)) },
  );
}

/** A check that speaks for all the attempts of a case together. */
export function samplingCheck(caseId: string, status: Status, expected: string, actual: string): CheckResult {
  const passed = successOf({ status });
  return {
    kind: "stochastic",
    status: CASE_STATUS.find(([, ofCase]) => ofCase === status)?.[0] ?? "ERROR",
    passed,
    score: passed === null ? null : Number(passed),
    failed_check_id: `stochastic:${caseId}`,
    label: expected,
    expected,
    actual,
    diff_hint: passed ? "" : `needs ${expected}; got ${actual}`,
    dimension: "reliability",
    weight: 1,
    required: true,
  };
}
