import * as z from "zod";

export const Status = z.enum(["PASS", "FAIL", "ERROR", "NEEDS_REVIEW", "INDETERMINATE"]);
export type Status = z.infer<typeof Status>;

/** In order of precedence: a run's verdict is the first that applies. */
export const Verdict = z.enum(["ERROR", "REGRESSION", "FAIL", "NEEDS_REVIEW", "INDETERMINATE", "PASS"]);
export type Verdict = z.infer<typeof Verdict>;

export const CheckStatus = z.enum(["PASS", "FAIL", "ERROR", "PENDING", "UNAVAILABLE", "ABSTAIN"]);
export type CheckStatus = z.infer<typeof CheckStatus>;

export const EvalType = z.enum(["regression", "capability", "product"]);
export type EvalType = z.infer<typeof EvalType>;

export const STRICT_EXIT_CODES = {
  PASS: 0,
  REGRESSION: 12,
  ERROR: 13,
  FAIL: 14,
  NEEDS_REVIEW: 15,
  INDETERMINATE: 16,
} as const satisfies Record<Verdict, number>;

export const USAGE_EXIT_CODE = 2;
