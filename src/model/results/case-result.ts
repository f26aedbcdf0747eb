import { quote } from "shlex";
import * as z from "zod";
import { Fault } from "../agent.ts";
import { EnvironmentManifest } from "../environment.ts";
import { Tally } from "../sampling.ts";
import { EvalType, Status } from "../status.ts";
import { Cost, Resources, Usage } from "../usage.ts";
import { Attribution, Cause, EnvironmentDelta } from "./attribution.ts";
import { BaselineSource } from "./baseline.ts";
import { CheckResult, type Grade, Quality } from "./check-result.ts";
import { Reliability, Stability, Stochastic } from "./reliability.ts";

/** `path` is relative to the run's folder. */
export const ManifestLink = z.object({ path: z.string(), sha256: z.string() });

export const AttemptRecord = z.object({
  /** From 1. */
  sample: z.number().int(),
  status: Status,
  fault: Fault.optional(),
  /** Its evidence came from an earlier run and was graded again. */
  reused: z.boolean(),
  /** When the agent ran, if it was reused. */
  made_at: z.string().optional(),
  /** It was reused across an edit that it could not have noticed. These are the edited files, where they are known. */
  unnoticed: z.array(z.string()).optional(),
  /** The skills' files that it opened, as `skill/path`. Left out where that could not be seen. */
  opened: z.array(z.string()).optional(),
  /** The agent loaded the case's skill. Left out where that could not be seen, or it had none. */
  skill_loaded: z.boolean().optional(),
  /** What making and judging this evidence took, now or when it was first made. */
  usage: Usage,
  duration_ms: z.number().nullable(),
  grading_manifest: ManifestLink.nullable(),
});
export type AttemptRecord = z.infer<typeof AttemptRecord>;

/** A broken attempt has one check, of kind `harness_error`. */
export type AttemptResult = AttemptRecord & Grade;

/** The attempts of the base that one run made for a case. */
const BaseRun = z.object({
  attempts: z.array(AttemptRecord),
  env_manifest: EnvironmentManifest,
  /** Of these attempts alone, by the `key` of each of the base's checks. */
  tallies: z.record(z.string(), Tally),
});

/** A case's result before it is compared with anything. */
export const CaseOutcome = z.object({
  skill: z.string(),
  case_id: z.string(),
  description: z.string().optional(),
  source: z.object({ file: z.string(), line: z.number().int() }),
  status: Status,
  passed: z.boolean(),
  evaluation_type: EvalType,
  compare_to_baseline: z.boolean(),
  known_failure: z.string().optional(),
  /** It passed, but some of its attempts did not. */
  flaky: z.boolean(),
  /** Why a planned case has no attempt. */
  not_run: z.string().optional(),
  should_trigger: z.boolean().optional(),
  /** Of the attempts in which it could be seen, those that loaded the skill. `missed`: none did, and none was meant not to. */
  skill_use: z.object({ loaded: z.number().int(), observed: z.number().int(), missed: z.boolean() }).optional(),
  /** Of several attempts, the one that explains the status best, with tallies. */
  checks: z.array(CheckResult),
  quality: Quality,
  stochastic: Stochastic.nullable(),
  reliability: Reliability.nullable(),
  stability: Stability,
  attempts: z.array(AttemptRecord),
  env_manifest: EnvironmentManifest,
  cost: Cost,
  resources: Resources,
  duration_ms: z.number().nullable(),
  /** The attempt that `checks` comes from. */
  grading_manifest: ManifestLink.nullable(),
  /** A command that runs this case alone. */
  rerun: z.string(),
  /** The base as the user named it to Git. */
  base_revision: z.string().optional(),
  warnings: z.array(z.string()),
});
export type CaseOutcome = z.infer<typeof CaseOutcome>;

export const BaselineComparison = z.object({
  source: BaselineSource,
  status: Status,
  /** Checks that passed on the baseline and fail now, and the reverse, by `failed_check_id`. */
  broken_checks: z.array(z.string()),
  fixed_checks: z.array(z.string()),
  checks: z.array(CheckResult),
  dimensions: z.record(z.string(), z.number().nullable()),
  /** The baseline's mean cost of one attempt, so that runs with different sample counts compare. */
  attempt_cost_usd: z.number().nullable(),
  /** The manifest of the baseline's attempt, relative to the folder of its run. */
  evidence: z.object({ run_id: z.string(), path: z.string() }).optional(),
});
export type BaselineComparison = z.infer<typeof BaselineComparison>;

export const CaseResult = CaseOutcome.extend({
  baseline_passed: z.boolean().nullable(),
  regression: z.boolean(),
  baseline: BaselineComparison.nullable(),
  env_delta: EnvironmentDelta,
  attribution: Attribution,
  /** The branch or revision that `base_tally` is of, where it has a name. */
  base_name: z.string().optional(),
  base_run: BaseRun.optional(),
  /** The change did not edit the case, and what fails was measured to fail on the base too. */
  existing_failure: z.boolean().optional(),
  cause: Cause.optional(),
  /** Unless it plainly passed: how each file of its skills, as `skill/path`, differs from the base's. */
  skill_diff: z.array(z.object({ file: z.string(), diff: z.string() })).optional(),
  /** Results that a rerun or a second tier replaced, oldest first. */
  earlier: z.array(z.object({ status: Status, reason: z.string() })).optional(),
});
export type CaseResult = z.infer<typeof CaseResult>;

/** The `runner` in the environment manifest of a case that was read from a Vitest report. */
export const VITEST_RUNNER = "vitest";

/** Such a case has no case file and no skill, so no command but `grade` knows it. */
export function isVitestCase({ env_manifest }: Pick<CaseOutcome, "env_manifest">): boolean {
  return env_manifest.runner === VITEST_RUNNER;
}

export function isKnownFailure(result: Pick<CaseResult, "status" | "known_failure">): boolean {
  return result.status === "FAIL" && result.known_failure !== undefined;
}

export const NEVER_LOADED = "The agent never loaded the skill, so the result says nothing about its instructions";

/** Another command on the case, with the model, agent and base of its run. */
export function caseCommand(name: string, { rerun, base_revision }: CaseOutcome): string {
  const base = name === "explain" && base_revision !== undefined ? ` --base=${quote(base_revision)}` : "";
  return rerun.replace(/^eval-harness run/, `eval-harness ${name}`) + base;
}

/** Its evidence was made elsewhere, so no command can attempt or review it. */
export function isOnlyGraded(outcome: CaseOutcome): boolean {
  return isVitestCase(outcome) || outcome.rerun.startsWith("eval-harness grade ");
}
