import { type CaseResult, isKnownFailure } from "../model/results/case-result.ts";
import type { GatePolicy, RunFacts } from "../model/results/report.ts";
import { STRICT_EXIT_CODES, Verdict } from "../model/status.ts";

/** The regressions that count against a run. */
export function gatingRegressions(cases: readonly CaseResult[]): CaseResult[] {
  return cases.filter((result) => result.regression && !isKnownFailure(result));
}

/** Whether this result alone makes the run a regression that fails its check. */
export function failsTheRun({ strict, blocking }: GatePolicy, result: CaseResult): boolean {
  return (strict || blocking) && gatingRegressions([result]).length > 0;
}

export function isEmptyRun(facts: RunFacts, cases: readonly CaseResult[]): boolean {
  return cases.length === 0 && !facts.nothing_affected;
}

export function decideGate(facts: RunFacts, cases: readonly CaseResult[]) {
  const verdict = verdictOf(facts, cases);
  const limit = facts.gate.max_regressions;
  const thresholdExceeded = limit !== null && gatingRegressions(cases).length > limit;
  return { verdict, thresholdExceeded, exitCode: exitCodeOf(facts, verdict, thresholdExceeded) };
}

function verdictOf(facts: RunFacts, cases: readonly CaseResult[]): Verdict {
  if (isEmptyRun(facts, cases) || facts.state !== "finished") return "ERROR";
  if (facts.notices.some((notice) => notice.level === "error")) return "ERROR";
  const present = new Set<Verdict>(cases.filter((result) => !isKnownFailure(result)).map((result) => result.status));
  if (gatingRegressions(cases).length > 0) present.add("REGRESSION");
  if (awaitsAcceptance(facts)) present.add("NEEDS_REVIEW");
  return Verdict.options.find((verdict) => present.has(verdict)) ?? "PASS";
}

function exitCodeOf(facts: RunFacts, verdict: Verdict, thresholdExceeded: boolean): number {
  const waived = facts.change?.decisions.some((decision) => decision.kind === "waive");
  if (waived && facts.state === "finished") return 0;
  const { strict, blocking } = facts.gate;
  if (strict || verdict === "ERROR") return STRICT_EXIT_CODES[verdict];
  if (verdict === "REGRESSION" && (blocking || thresholdExceeded)) return STRICT_EXIT_CODES.REGRESSION;
  return awaitsAcceptance(facts) ? STRICT_EXIT_CODES.NEEDS_REVIEW : 0;
}

function awaitsAcceptance({ change }: RunFacts): boolean {
  return change?.gate_changes_block === true && change.gate_changes.some((each) => each.accepted_by === undefined);
}
