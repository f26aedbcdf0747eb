import * as z from "zod";
import { EnvironmentManifest } from "../model/environment.ts";
import { CheckResult } from "../model/results/check-result.ts";
import { type CheckStatus, Status } from "../model/status.ts";

/** Checksums cover `passed` and not `status`, so a status counts only where it agrees. */
export function agreeingStatus<S extends Status | CheckStatus>(passed: boolean, status: S | undefined) {
  if (passed) return "PASS";
  return status === undefined || status === "PASS" ? "FAIL" : status;
}

export const StoredStatus = Status.optional().catch(undefined);

/** A check of any schema. Schema 2 has no status, score, dimension, weight or `required`. */
export const StoredCheck = CheckResult.omit({ base_tally: true, key: true, ruling: true })
  .partial()
  .extend({ kind: z.string(), failed_check_id: z.string().nullish(), diff_hint: z.string().nullish() })
  .transform((check): CheckResult => {
    const passed = check.passed ?? null;
    const derived = check.error === true ? "ERROR" : passed === null ? "UNAVAILABLE" : undefined;
    const status = agreeingStatus(passed === true, check.status ?? derived);
    const measured = status === "PASS" || status === "FAIL";
    return {
      ...check,
      status,
      passed,
      score: measured ? (check.score ?? Number(passed)) : null,
      failed_check_id: check.failed_check_id ?? check.kind,
      expected: check.expected ?? null,
      actual: check.actual ?? null,
      diff_hint: check.diff_hint ?? "",
      dimension: check.dimension ?? check.kind,
      weight: check.weight ?? 1,
      required: check.required ?? true,
    };
  });

/** A null says no more than a missing key, and neither does the `none` of late schema 2. */
export const StoredEnvironment = z
  .record(z.string(), z.unknown())
  .nullish()
  .transform((manifest): unknown => {
    const isKnown = ([key, value]: [string, unknown]) =>
      value !== null && !(key === "runner_config_sha" && value === "none");
    return Object.fromEntries(Object.entries(manifest ?? {}).filter(isKnown));
  })
  .pipe(EnvironmentManifest);
