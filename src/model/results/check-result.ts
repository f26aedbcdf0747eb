import * as z from "zod";
import { groupBy } from "../collections.ts";
import { Tally } from "../sampling.ts";
import { CheckStatus, Status } from "../status.ts";

/**
 * What the attempts of an adaptive case showed of a check. `broke`: it is worse than on the base. `fails`: it must
 * hold, and hardly ever does. `unsteady`: it often fails, and blocks nothing. `suspect`: its test did not end.
 */
export const CheckRuling = z.enum(["holds", "broke", "fails", "unsteady", "suspect", "unmeasured"]);
export type CheckRuling = z.infer<typeof CheckRuling>;

/** A kind may add fields of its own, such as `judge`, `metrics` and `transcript_span`. */
export const CheckResult = z.looseObject({
  kind: z.string(),
  status: CheckStatus,
  passed: z.boolean().nullable(),
  /** Null when there was no evidence to score. */
  score: z.number().nullable(),
  failed_check_id: z.string(),
  label: z.string().optional(),
  line: z.number().int().optional(),
  expected: z.unknown(),
  actual: z.unknown(),
  /** One line that says what went wrong. */
  diff_hint: z.string(),
  dimension: z.string(),
  weight: z.number(),
  required: z.boolean(),
  /** Something forbidden happened. One such attempt fails an adaptive case, whatever the others did. */
  violation: z.boolean().optional(),
  /** In a case of several attempts: how often this check passed and failed. */
  tally: Tally.optional(),
  /** In an adaptive case: the same on the base, its record included. */
  base_tally: Tally.optional(),
  /** In an adaptive case: what it tests, as a digest. Records are kept under it. */
  key: z.string().optional(),
  ruling: CheckRuling.optional(),
});
export type CheckResult = z.infer<typeof CheckResult>;

export const Dimension = z.object({
  score: z.number().nullable(),
  status: z.enum(["measured", "unavailable"]),
  check_ids: z.array(z.string()),
});
export type Dimension = z.infer<typeof Dimension>;

export const Quality = z.object({
  dimensions: z.record(z.string(), Dimension),
  aggregate: z.null(),
  aggregation: z.string(),
});
export type Quality = z.infer<typeof Quality>;

/** The grade of one attempt. `checks` follows the order of the case's checks. */
export const Grade = z.object({ status: Status, checks: z.array(CheckResult), quality: Quality });
export type Grade = z.infer<typeof Grade>;

export interface CheckPair {
  before: CheckResult;
  now: CheckResult;
}

/** The checks that both sides have. Two checks can share an id; they then pair in order. */
export function pairChecks(before: readonly CheckResult[], now: readonly CheckResult[]): CheckPair[] {
  const waiting = groupBy(before.toReversed(), (check) => [check.failed_check_id]);
  return now.flatMap((check) => {
    const earlier = waiting.get(check.failed_check_id)?.pop();
    return earlier ? [{ before: earlier, now: check }] : [];
  });
}

// What is known of a kind by its name, for the layers that read results and cannot ask the kind itself.

type OfKind = Pick<CheckResult, "kind">;

export const isFromJudge = ({ kind }: OfKind) => kind === "llm_judge";
export const isMetric = ({ kind }: OfKind) => kind === "metric_score";
/** It speaks for all the attempts of a case together. */
export const isFromSampling = ({ kind }: OfKind) => kind === "stochastic";
/** It stands in for the checks of a case that could not be graded or compared. */
export const isHarnessError = ({ kind }: OfKind) => kind === "harness_error";
/** Its hint means little without what was asked. */
export const needsLabel = ({ kind }: OfKind) => ["llm_judge", "human_review", "metric_score", "shell"].includes(kind);

/** Where both sides were attempted, a difference that is only noise is none. */
export function hasBroken({ before, now }: CheckPair): boolean {
  return now.ruling === "broke" || (before.status === "PASS" && now.status === "FAIL" && now.ruling !== "unsteady");
}

export function wasFixed({ before, now }: CheckPair): boolean {
  return before.status === "FAIL" && now.status === "PASS" && now.ruling !== "unsteady" && !before.tally?.passes;
}
