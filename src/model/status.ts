import * as z from "zod";

// The marks keep zod out of the plugin, which each OpenCode server loads before its first attempt.
export const Status = /* @__PURE__ */ z.enum(["PASS", "FAIL", "ERROR", "NEEDS_REVIEW", "INDETERMINATE"]);
export type Status = z.infer<typeof Status>;

/** In order of precedence: a run's verdict is the first that applies. */
export const Verdict = /* @__PURE__ */ z.enum(["ERROR", "REGRESSION", "FAIL", "NEEDS_REVIEW", "INDETERMINATE", "PASS"]);
export type Verdict = z.infer<typeof Verdict>;

export const CheckStatus = /* @__PURE__ */ z.enum(["PASS", "FAIL", "ERROR", "PENDING", "UNAVAILABLE", "ABSTAIN"]);
export type CheckStatus = z.infer<typeof CheckStatus>;

export const EvalType = /* @__PURE__ */ z.enum(["regression", "capability", "product"]);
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
