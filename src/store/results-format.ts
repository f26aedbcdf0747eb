import * as z from "zod";
import { Refusal } from "../model/problem.ts";
import { Attribution, EnvironmentDelta } from "../model/results/attribution.ts";
import { type CaseResult, ManifestLink } from "../model/results/case-result.ts";
import { Quality } from "../model/results/check-result.ts";
import { Reliability, Stability, Stochastic } from "../model/results/reliability.ts";
import { Report, runFacts } from "../model/results/report.ts";
import { EvalType, STRICT_EXIT_CODES, Verdict } from "../model/status.ts";
import { caseFlags } from "../model/text.ts";
import { Cost, Resources, sumCosts, unknownUsage } from "../model/usage.ts";
import { parseShape, parseStoredJson } from "../system/stored-json.ts";
import { agreeingStatus, StoredCheck, StoredEnvironment, StoredStatus } from "./older-fields.ts";

const WHAT = "results file";
const UNKNOWN = unknownUsage("the run did not record it");

/** Reads `results.json` of this release, and upgrades that of 0.5 and 0.4. */
export function parseResults(text: string, file: string): Report {
  const value = parseStoredJson(text, WHAT, { file });
  const head = parseShape(z.looseObject({ schema_version: z.number() }), value, WHAT, { file });
  if (head.schema_version > 3) {
    const message = `These results have schema ${head.schema_version}, from a later release.`;
    throw new Refusal({ file, message, fix: "Upgrade eval-harness." });
  }
  if ("ab_run_id" in head || "contributing_run_ids" in head) {
    throw new Refusal({ file, message: "This is an A/B or 2tier summary.", fix: "Choose an ordinary run." });
  }
  return parseShape("state" in head ? Report : OlderReport, value, WHAT, { file });
}

const OlderCase = z
  .object({
    case_id: z.string(),
    passed: z.boolean(),
    status: StoredStatus,
    evaluation_type: EvalType.catch("regression"),
    compare_to_baseline: z.boolean().catch(true),
    baseline_passed: z.boolean().nullable().catch(null),
    regression: z.boolean().optional(),
    checks: z.array(StoredCheck).default([]),
    quality: Quality.catch({ dimensions: {}, aggregate: null, aggregation: "not recorded" }),
    stochastic: Stochastic.nullable().catch(null),
    reliability: Reliability.nullable().catch(null),
    stability: Stability.catch({ samples: 1, byte_identical: true, hashes: [], performed: false }),
    env_manifest: StoredEnvironment,
    env_delta: EnvironmentDelta.catch({ keys_changed: [], details: {} }),
    attribution: Attribution.catch({ top: "NOT_COMPARED", also_observed: [], evidence: {} }),
    cost: Cost.catch(UNKNOWN.cost),
    resources: Resources.nullable().catch(null),
    duration_ms: z.number().nullable().catch(null),
    grading_manifest: ManifestLink.nullable().catch(null),
  })
  .transform((older): CaseResult => {
    const skill = older.env_manifest.skill_under_test ?? "unknown";
    const status = agreeingStatus(older.passed, older.status);
    const { cost, duration_ms } = older;
    const duration = { status: duration_ms === null ? "unavailable" : "measured", value_ms: duration_ms } as const;
    return {
      ...older,
      skill,
      status,
      source: { file: `${skill}/evals/cases/${older.case_id}.yaml`, line: 1 },
      regression: older.regression ?? (older.baseline_passed === true && status === "FAIL"),
      resources: older.resources ?? { tokens: UNKNOWN.tokens, cost, duration_ms: duration },
      flaky: false,
      attempts: [],
      baseline: null,
      rerun: `eval-harness run ${caseFlags({ skill, case_id: older.case_id })}`,
      warnings: [],
    };
  });

const NOT_RECORDED = { status: "unavailable", measured_cases: 0 } as const;

const OlderReport = z
  .object({
    run_id: z.string(),
    trigger: z.string().catch("manual"),
    verdict: Verdict,
    summary: z
      .object({
        duration_ms: z.number().catch(0),
        resources: Report.shape.summary.shape.resources.nullable().catch(null),
      })
      .catch({ duration_ms: 0, resources: null }),
    gate: z
      .object({ max_regressions: z.number().int().nullable(), regression_threshold_exceeded: z.boolean() })
      .catch({ max_regressions: null, regression_threshold_exceeded: false }),
    cases: z.array(OlderCase),
  })
  .transform(({ summary, gate: limits, cases, ...older }): Report => {
    // 0.5 did not record how it exited, so the report gives the strict code.
    const gate = { strict: true, blocking: false, ...limits };
    const count = (status: string) => cases.filter((result) => result.status === status).length;
    const regressions = cases.filter((result) => result.regression).map((result) => result.case_id);
    const spend = sumCosts(cases.map((result) => result.cost));
    return {
      ...older,
      schema_version: 3,
      ...runFacts({ run_id: older.run_id, trigger: older.trigger, spend, duration_ms: summary.duration_ms, gate }),
      gate,
      exit_code: STRICT_EXIT_CODES[older.verdict],
      summary: {
        total: cases.length,
        pass: count("PASS"),
        fail: count("FAIL"),
        error: count("ERROR"),
        needs_review: count("NEEDS_REVIEW"),
        indeterminate: count("INDETERMINATE"),
        regression_count: regressions.length,
        known_failures: 0,
        flaky: 0,
        reused: 0,
        not_run: 0,
        total_cost_usd: spend.usd,
        duration_ms: summary.duration_ms,
        resources: summary.resources ?? {
          cost: { ...NOT_RECORDED, total_cases: cases.length, measured_subtotal_usd: 0, total_usd: null },
          tokens: { ...NOT_RECORDED, input_tokens: null, output_tokens: null },
          duration: { ...NOT_RECORDED, total_ms: null },
        },
        triggers: [],
      },
      regressions,
      cases,
    };
  });
