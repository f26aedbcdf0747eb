import { kindOf } from "../grading/checks.ts";
import { errorGrade, summariseChecks } from "../grading/grade.ts";
import type { Conclusion } from "../grading/sampling/conclusion.ts";
import { type CaseDefinition, isMalformed, type MalformedCase, type SuiteEntry } from "../model/case.ts";
import { describeProblem } from "../model/problem.ts";
import type { AttemptResult, CaseOutcome } from "../model/results/case-result.ts";
import type { Grade } from "../model/results/check-result.ts";
import { caseFlags } from "../model/text.ts";
import { coverageOf, sumUsage } from "../model/usage.ts";

/** What an outcome says of its case. A malformed case has only its name and place. */
export type CaseFacts = {
  skill: { name: string; loadName?: string };
  id: string;
  source: CaseOutcome["source"];
} & Partial<
  Pick<CaseDefinition, "description" | "evalType" | "compareToBaseline" | "knownFailure" | "trigger" | "checks">
>;

/** `reruns` are paid for by the case but are not among its samples. */
export function caseOutcomeOf(
  facts: CaseFacts,
  conclusion: Conclusion,
  attempts: readonly AttemptResult[],
  reruns: readonly AttemptResult[] = [],
): CaseOutcome {
  const paid = [...attempts, ...reruns];
  const usage = sumUsage(paid.map((attempt) => attempt.usage));
  const durations = paid.flatMap((attempt) => attempt.duration_ms ?? []);
  const duration = durations.length > 0 ? durations.reduce((sum, ms) => sum + ms) : null;
  const timed = coverageOf(paid.map((attempt) => (attempt.duration_ms === null ? "unavailable" : "measured")));
  return {
    skill: facts.skill.name,
    case_id: facts.id,
    description: facts.description,
    source: { file: facts.source.file, line: facts.source.line },
    evaluation_type: facts.evalType ?? "regression",
    compare_to_baseline: facts.compareToBaseline ?? false,
    known_failure: facts.knownFailure,
    should_trigger: facts.trigger?.shouldTrigger,
    skill_use: skillUseOf(facts, attempts),
    ...conclusion,
    stability: { samples: 1, byte_identical: true, hashes: [], performed: false },
    attempts: attempts.map(({ checks: _checks, quality: _quality, ...record }) => record),
    env_manifest: {},
    cost: usage.cost,
    resources: { ...usage, duration_ms: { status: duration === null ? "unavailable" : timed, value_ms: duration } },
    duration_ms: duration,
    rerun: `eval-harness run ${caseFlags({ skill: facts.skill.name, case_id: facts.id })}`,
    warnings: [],
  };
}

function skillUseOf({ checks = [], skill }: CaseFacts, attempts: readonly AttemptResult[]): CaseOutcome["skill_use"] {
  const seen = attempts.flatMap((attempt) => attempt.skill_loaded ?? []);
  if (seen.length === 0) return undefined;
  const loaded = seen.filter(Boolean).length;
  const isUnwanted = checks.some((check) => kindOf(check).forbidsLoadOf?.(check.spec, skill.loadName ?? skill.name));
  const isKnown = attempts.every(({ skill_loaded, fault }) => skill_loaded !== undefined || fault);
  return { loaded, observed: seen.length, missed: loaded === 0 && isKnown && !isUnwanted };
}

/** The conclusion of a case that has one grade and no evidence of its own. */
export function conclusionOf({ status, checks, quality }: Grade): Conclusion {
  const unsampled = { flaky: false, stochastic: null, reliability: null, grading_manifest: null };
  return { status, passed: status === "PASS", checks, quality, ...unsampled };
}

/** A planned case that got no attempt. It is ERROR unless another grade is given. */
export function unrunOutcome(entry: SuiteEntry, reason: string, grade?: Grade): CaseOutcome {
  if (isMalformed(entry)) return malformedOutcome(entry);
  return {
    ...caseOutcomeOf(entry, conclusionOf(grade ?? errorGrade(entry.id, "not_run", reason)), []),
    not_run: reason,
  };
}

export function malformedOutcome(entry: MalformedCase): CaseOutcome {
  const checks = entry.problems.flatMap(
    (problem) => errorGrade(entry.id, "harness", describeProblem(problem), problem.line).checks,
  );
  return caseOutcomeOf(entry, conclusionOf(summariseChecks(checks)), []);
}
