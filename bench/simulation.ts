import { resultOf, summariseChecks } from "../src/grading/grade.ts";
import { concludeAttempts } from "../src/grading/sampling/conclusion.ts";
import { type Circumstances, policyFor } from "../src/grading/sampling/policy.ts";
import type { CaseDefinition, Check } from "../src/model/case.ts";
import { describeProblem } from "../src/model/problem.ts";
import type { AttemptResult } from "../src/model/results/case-result.ts";
import type { CheckRule } from "../src/model/sampling.ts";
import { NO_USAGE } from "../src/model/usage.ts";
import { type ExperimentResult, runExperiment } from "../src/schedule/experiment.ts";
import { sampleCase } from "../src/schedule/sampler.ts";
import { createScheduler } from "../src/schedule/scheduler.ts";
import { capSpending } from "../src/schedule/spending.ts";
import { parseCase } from "../src/suite/cases/parse.ts";
import { memoize } from "../src/system/memo.ts";

export const SETTINGS = { sampling: "single", samplingIsChosen: false, wilsonZ: 1.96 } as const;

/** A case of so many checks, or of these. */
export function simulatedCase(checks: number | object[], fields: object): CaseDefinition {
  const listed = (Array.isArray(checks) ? checks : Array(checks).fill({})).map((check, position) => ({
    ...("kind" in check ? {} : { kind: "output_contains", value: `statement ${position}` }),
    ...check,
  }));
  const parsed = parseCase(
    JSON.stringify({ id: "simulated", prompt: "Go.", checks: listed, ...fields }),
    "simulated.yaml",
  );
  if ("problems" in parsed) throw new Error(parsed.problems.map(describeProblem).join("\n"));
  return parsed.definition;
}

/** A case for an in-process agent. Each side says which checks its attempt of this number meets. */
export interface SimulatedJob extends Omit<Circumstances, "base"> {
  definition: CaseDefinition;
  onHead(sample: number): boolean[];
  onBase(sample: number): boolean[];
}

function newScheduler() {
  return createScheduler({ concurrency: 8, budget: capSpending(1), signal: new AbortController().signal });
}

/** One run through the product's scheduler, sampler and rule. */
export function simulateRun(jobs: readonly SimulatedJob[], rule: CheckRule) {
  const scheduler = newScheduler();
  return scheduler.map(jobs, async ({ definition, onHead, onBase, ...known }) => {
    const policy = policyFor(definition, SETTINGS, rule, { ...known, base: definition });
    const side = (meets: typeof onHead) => ({
      definition,
      async attempt(sample: number) {
        const scheduled = await scheduler.call("simulated", async () => attemptOf(definition, sample, meets(sample)));
        if ("refused" in scheduled) throw new Error(scheduled.refused.message);
        return scheduled.made;
      },
    });
    const { attempts, base } = await sampleCase(policy, side(onHead), side(onBase));
    const { conclusion } = concludeAttempts(definition, attempts, policy, base);
    return { ...conclusion, onHead: attempts.length, onBase: base?.attempts.length ?? 0 };
  });
}

/** Making a result costs more than judging it, so each check's two are made once. */
const resultsOf = memoize(
  (check: Check) => (["FAIL", "PASS"] as const).map((status) => resultOf(check, { status, expected: "", actual: "" })),
  (check) => check.id,
);

function attemptOf(definition: CaseDefinition, sample: number, met: boolean[]): AttemptResult {
  const checks = definition.checks.flatMap((check, position) => resultsOf(check)[Number(met[position])] ?? []);
  const { status, quality } = summariseChecks(checks);
  return { status, checks, quality, sample, reused: false, usage: NO_USAGE, duration_ms: 0, grading_manifest: null };
}

export interface SimulatedEdit {
  hunks: number;
  /** The case is broken while all of these are applied. */
  harmful: number[];
  passRate: { healthy: number; broken: number };
  maxAttempts: number;
}

/** One experiment of `explain`, through the product's scheduler and search. */
export function simulateExperiment(edit: SimulatedEdit, random: () => number): Promise<ExperimentResult<number>> {
  const scheduler = newScheduler();
  return runExperiment({
    inputs: [Array.from({ length: edit.hunks }, (_, hunk) => hunk)],
    maxAttempts: edit.maxAttempts,
    async attempt(reverted) {
      const rate = edit.passRate[edit.harmful.some((hunk) => reverted.includes(hunk)) ? "healthy" : "broken"];
      const scheduled = await scheduler.call("simulated", async () => ({ usage: NO_USAGE, passed: random() < rate }));
      return "made" in scheduled ? scheduled.made : { halt: scheduled.refused.message };
    },
  });
}
