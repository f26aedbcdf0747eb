import { mapValues } from "../model/collections.ts";
import { withoutLongSkillList } from "../model/environment.ts";
import type { EnvironmentDelta } from "../model/results/attribution.ts";
import type { Baseline, BaselineLookup, BaselineSource } from "../model/results/baseline.ts";
import type { BaselineComparison, CaseOutcome, CaseResult } from "../model/results/case-result.ts";
import { type CheckResult, hasBroken, pairChecks, wasFixed } from "../model/results/check-result.ts";
import { attribute, environmentDelta, NOT_COMPARED } from "./attribution.ts";

const NO_DELTA: EnvironmentDelta = { keys_changed: ["__no_baseline__"], details: {} };

/** A regression is exactly: the case is compared, its baseline passed, and it is FAIL now. */
export function compareCase(outcome: CaseOutcome, lookup: BaselineLookup): CaseResult {
  const alone: CaseResult = {
    ...outcome,
    env_manifest: withoutLongSkillList(outcome.env_manifest),
    baseline_passed: null,
    regression: false,
    baseline: null,
    env_delta: NO_DELTA,
    attribution: NOT_COMPARED,
  };
  if (!outcome.compare_to_baseline) return alone;
  if (lookup.status === "invalid") {
    const checks = [invalidBaselineCheck(outcome.case_id, lookup.reason), ...outcome.checks];
    return { ...alone, status: "ERROR", passed: false, flaky: false, checks };
  }

  const failed = outcome.status === "FAIL";
  if (lookup.status === "absent") {
    return failed ? { ...alone, attribution: attribute(outcome, undefined, NO_DELTA) } : alone;
  }
  const { baseline, source } = lookup;
  const delta = environmentDelta(baseline.env_manifest, outcome.env_manifest);
  return {
    ...alone,
    baseline_passed: baseline.passed,
    regression: failed && baseline.passed,
    baseline: summariseBaseline(baseline, source, outcome),
    env_delta: delta,
    attribution: failed ? attribute(outcome, baseline, delta) : NOT_COMPARED,
  };
}

/** The mean cost of one of a baseline's attempts, if it was measured. */
export function attemptCostOf({ resources, reliability }: Baseline): number | null {
  const usd = resources?.cost.usd ?? null;
  return usd === null ? null : usd / (reliability?.attempts || 1);
}

function summariseBaseline(baseline: Baseline, source: BaselineSource, outcome: CaseOutcome): BaselineComparison {
  const pairs = pairChecks(baseline.checks, outcome.checks);
  const ids = (went: typeof hasBroken) => pairs.filter(went).map(({ now }) => now.failed_check_id);
  const { source_run_id: runId, grading_manifest: manifest } = baseline;
  return {
    source,
    status: baseline.status,
    broken_checks: ids(hasBroken),
    fixed_checks: ids(wasFixed),
    checks: baseline.checks,
    dimensions: mapValues(baseline.quality?.dimensions ?? {}, ({ score }) => score),
    attempt_cost_usd: attemptCostOf(baseline),
    ...(runId && manifest && { evidence: { run_id: runId, path: manifest.path } }),
  };
}

function invalidBaselineCheck(caseId: string, reason: string): CheckResult {
  return {
    kind: "harness_error",
    status: "ERROR",
    passed: false,
    score: null,
    failed_check_id: `baseline_comparison:${caseId}`,
    label: "baseline",
    expected: "a baseline that can be trusted",
    actual: reason,
    diff_hint: reason,
    dimension: "harness_error",
    weight: 1,
    required: true,
    error: true,
  };
}
