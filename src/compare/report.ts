import { groupBy, sumOf } from "../model/collections.ts";
import { type CaseResult, isKnownFailure } from "../model/results/case-result.ts";
import type { Notice, Report, RunFacts, Summary } from "../model/results/report.ts";
import type { Status } from "../model/status.ts";
import { shortNamesAmong } from "../model/text.ts";
import { type Coverage, coverageOf, knownUsd, sumUsage } from "../model/usage.ts";
import { sizeOf, tallyOf } from "../stats/sequential.ts";
import { decideGate, gatingRegressions, isEmptyRun } from "./gate.ts";

const EMPTY_RUN: Notice = { level: "error", message: "No case was evaluated, so there is no evidence for a pass." };

/** All that a report derives is derived here, so an earlier report can be passed as the facts of a new one. */
export function buildReport(facts: RunFacts, cases: CaseResult[]): Report {
  const { verdict, exitCode, thresholdExceeded } = decideGate(facts, cases);
  const unexplained =
    facts.state === "finished" && isEmptyRun(facts, cases) && !facts.notices.some(({ level }) => level === "error");
  return {
    schema_version: 3,
    ...facts,
    notices: unexplained ? [...facts.notices, EMPTY_RUN] : facts.notices,
    gate: { ...facts.gate, regression_threshold_exceeded: thresholdExceeded },
    verdict,
    exit_code: exitCode,
    summary: summarise(cases, facts.duration_ms),
    regressions: gatingRegressions(cases).map(shortNamesAmong(cases)),
    cases,
  };
}

function summarise(cases: readonly CaseResult[], durationMs: number): Summary {
  const count = (test: (result: CaseResult) => boolean) => cases.filter(test).length;
  const withStatus = (status: Status) => count((result) => result.status === status);
  const resources = totalResources(cases);
  return {
    total: cases.length,
    pass: withStatus("PASS"),
    fail: withStatus("FAIL"),
    error: withStatus("ERROR"),
    needs_review: withStatus("NEEDS_REVIEW"),
    indeterminate: withStatus("INDETERMINATE"),
    regression_count: gatingRegressions(cases).length,
    known_failures: count(isKnownFailure),
    flaky: count((result) => result.flaky),
    reused: count(({ attempts }) => attempts.length > 0 && attempts.every((attempt) => attempt.reused)),
    not_run: count((result) => result.not_run !== undefined),
    total_cost_usd: resources.cost.total_usd,
    duration_ms: durationMs,
    resources,
    triggers: triggerRates(cases),
  };
}

function totalResources(cases: readonly Pick<CaseResult, "resources">[]): Summary["resources"] {
  const parts = cases.map((result) => result.resources);
  const { cost, tokens } = sumUsage(parts);
  const durations = parts.map((part) => part.duration_ms);
  const measured = (figures: { status: Coverage }[]) => figures.filter(({ status }) => status === "measured").length;
  const durationStatus = coverageOf(durations.map(({ status }) => status));
  return {
    cost: {
      status: coverageOf(parts.map((part) => part.cost.status)),
      measured_cases: measured(parts.map((part) => part.cost)),
      total_cases: parts.length,
      measured_subtotal_usd: knownUsd(cost),
      total_usd: cost.usd,
    },
    tokens: { ...tokens, measured_cases: measured(parts.map((part) => part.tokens)) },
    duration: {
      status: durationStatus,
      measured_cases: measured(durations),
      total_ms: durationStatus === "unavailable" ? null : sumOf(durations, ({ value_ms }) => value_ms ?? 0),
    },
  };
}

/** Only a PASS or a FAIL tells whether the skill loaded. */
function triggerRates(cases: readonly CaseResult[]): Summary["triggers"] {
  const queries = cases.filter((result) => result.should_trigger !== undefined);
  const share = (part: number, rest: number) => (part + rest === 0 ? null : part / (part + rest));
  return [...groupBy(queries, ({ skill }) => [skill])].map(([skill, own]) => {
    const { passes: hits, failures: misses } = tallyOf(own.filter((result) => result.should_trigger));
    const { failures: alarms } = tallyOf(own.filter((result) => !result.should_trigger));
    const measured = sizeOf(tallyOf(own));
    return { skill, measured, total: own.length, precision: share(hits, alarms), recall: share(hits, misses) };
  });
}
