import { posix } from "node:path";
import { quote } from "shlex";
import { compareCase } from "../compare/comparison.ts";
import { canonicalDigest } from "../evidence/digest.ts";
import { concludeAttempts } from "../grading/sampling/conclusion.ts";
import { policyFor } from "../grading/sampling/policy.ts";
import { type Case, isMalformed } from "../model/case.ts";
import { messageOf } from "../model/problem.ts";
import type { AttemptResult, CaseOutcome, CaseResult } from "../model/results/case-result.ts";
import type { Stability } from "../model/results/reliability.ts";
import type { SettingFlags, Settings } from "../model/settings.ts";
import { sampleCase } from "../schedule/sampler.ts";
import { runAttempt, type Series, seriesOf } from "./attempt-runner.ts";
import { compareWithBase, openBase, recordFor } from "./base-runner.ts";
import { caseOutcomeOf, malformedOutcome, unrunOutcome } from "./case-outcome.ts";
import { skillDiffOf } from "./html/skill-diff.ts";
import type { Job, Placement } from "./jobs.ts";
import { modelOf } from "./model-choice.ts";
import type { RunContext } from "./run-context.ts";

export function compareWithBaseline(job: Job, outcome: CaseOutcome): CaseResult {
  return compareCase(outcome, job.baseline ?? { status: "absent" });
}

/** Runs one case to its result. Never rejects. */
export async function runCase(runContext: RunContext, job: Job, placement: Placement): Promise<CaseResult> {
  const { entry } = job;
  if (isMalformed(entry)) return compareWithBaseline(job, malformedOutcome(entry));
  const { mode } = runContext.settings;
  const withSkillDiff = async (result: CaseResult): Promise<CaseResult> => {
    const isPlain = result.passed && !result.flaky && result.evaluation_type !== "product";
    if (isPlain || result.status === "ERROR") return result;
    // The verdict stands without it.
    const diff = await skillDiffOf({ ...job, entry }, runContext.host, runContext.redactor()).catch(() => undefined);
    return diff ? { ...result, skill_diff: runContext.redactor().json(diff) } : result;
  };
  const runTier = (tier: Settings["mode"], folder: string) =>
    measureCase(runContext, { ...job, entry }, tier, { ...placement, folder }).then(withSkillDiff, (error) =>
      compareWithBaseline(job, unrunOutcome(entry, runContext.redactor().text(messageOf(error)))),
    );
  const first = await runTier(mode === "full" ? "full" : "smoke", placement.folder);
  if (mode !== "2tier" || first.status !== "FAIL") return first;
  const second = await runTier("full", posix.join(placement.folder, "full"));
  return {
    ...second,
    earlier: [{ status: first.status, reason: `the smoke tier, on ${first.env_manifest.model_id}` }],
  };
}

async function measureCase(
  runContext: RunContext,
  job: Job & { entry: Case },
  tier: Settings["mode"],
  placement: Placement,
): Promise<CaseResult> {
  const { folder, rule, aside } = placement;
  const { entry: testCase, review } = job;
  const { settings } = runContext;
  const model = job.model ?? modelOf(testCase, { ...settings, mode: tier }, runContext.agent);
  const environment = await runContext.environmentOf(testCase, model);
  const escalated = settings.mode === "2tier" && tier === "full";
  const base = await openBase(runContext, job, { ...placement, tier, escalated });
  const policy = policyFor(testCase, settings, rule, {
    base: base?.series.testCase,
    record: recordFor(job, base, escalated),
    wasRed: job.wasRed,
    mustHold: job.mustHold,
    runIsRed: placement.runIsRed && base !== undefined && !job.provesAll,
  });
  const role = job.folder === undefined ? "sample" : "side";
  const facts = { testCase, model, environment, policy, escalated, review, aside, role } as const;
  const series = seriesOf(facts, () => folder, job.generation);

  const head = { definition: testCase, attempt: (sample: number) => runAttempt(runContext, series, sample) };
  const { attempts, base: onBase } = await sampleCase(policy, head, base);
  const { conclusion, ...ofBase } = concludeAttempts(testCase, attempts, policy, onBase);
  const [first] = attempts;
  if (first?.fault && attempts.every((attempt) => attempt.duration_ms === null && !attempt.grading_manifest)) {
    const unrun = unrunOutcome(testCase, first.fault.message, first);
    return compareWithBaseline(job, { ...unrun, env_manifest: environment });
  }
  const unstable = policy.mode === "single" && !conclusion.passed && conclusion.status !== "ERROR";
  const reruns = unstable ? await rerunForStability(runContext, series, folder) : [];
  const outcome = caseOutcomeOf(testCase, conclusion, attempts, reruns);
  const measured = {
    ...outcome,
    env_manifest: environment,
    stability: reruns.length > 0 ? stabilityOf([...attempts, ...reruns]) : outcome.stability,
    rerun: [outcome.rerun, ...choicesOf(settings.given.flags, testCase)].join(" "),
    base_revision: job.base?.revision,
    warnings: warningsOf(testCase, attempts, settings),
  };
  if (!base) return compareWithBaseline(job, measured);
  const sampledBase = { ...base, ...ofBase, attempts: onBase?.attempts ?? [] };
  return compareWithBase(runContext, job, measured, sampledBase, placement);
}

/** The flags that chose what was measured. */
function choicesOf({ model, defaultRunner, runner: asked }: SettingFlags, testCase: Case): string[] {
  const runner = [asked, defaultRunner].find((name) => name === testCase.runner.name);
  return Object.entries({ model, runner }).flatMap(([name, value]) => (value ? `--${name}=${quote(value)}` : []));
}

function rerunForStability(runContext: RunContext, series: Series, folder: string): Promise<AttemptResult[]> {
  const reruns: Series = {
    ...series,
    role: "stability",
    name: `${series.name} stability`,
    folderOf: (sample) => posix.join(folder, "stability", `sample-${sample}`),
  };
  const count = runContext.settings.stabilitySamples - 1;
  return Promise.all(Array.from({ length: count }, (_, index) => runAttempt(runContext, reruns, index + 2)));
}

/** A rerun that broke says nothing about the case, so it is left out. */
function stabilityOf(attempts: readonly AttemptResult[]): Stability {
  const hashes = attempts
    .filter((attempt) => !attempt.fault)
    .map(({ checks }) =>
      canonicalDigest(checks.map(({ kind, passed, failed_check_id }) => ({ kind, passed, failed_check_id }))),
    );
  return { samples: hashes.length, byte_identical: new Set(hashes).size === 1, hashes, performed: hashes.length > 1 };
}

function warningsOf({ maxTokens }: Case, attempts: readonly AttemptResult[], { slowMs }: Settings): string[] {
  const most = (measure: (attempt: AttemptResult) => number) =>
    attempts.reduce((max, a) => Math.max(max, measure(a)), 0);
  const tokens = most(({ usage }) => (usage.tokens.input_tokens ?? 0) + (usage.tokens.output_tokens ?? 0));
  const duration = most((attempt) => attempt.duration_ms ?? 0);
  const warnings = [];
  if (maxTokens !== undefined && tokens > maxTokens) {
    warnings.push(`An attempt used ${tokens} tokens; budget.max_tokens is ${maxTokens}.`);
  }
  if (slowMs !== undefined && duration > slowMs) {
    warnings.push(`An attempt took ${duration} ms; EVAL_STEP_BUDGET_MS is ${slowMs}.`);
  }
  const changed = new Set(attempts.flatMap(({ checks }) => checks.flatMap((check) => check.changed_by_agent ?? [])));
  if (changed.size > 0) {
    const files = [...changed].slice(0, 5).join(", ");
    warnings.push(`A check passed by files that the agent changed: ${files}. Use check_files, or allow_changed.`);
  }
  return warnings;
}
