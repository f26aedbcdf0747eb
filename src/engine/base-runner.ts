import { posix } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { compareCase } from "../compare/comparison.ts";
import { concludeAttempts } from "../grading/sampling/conclusion.ts";
import { policyFor, recordOfBaseline } from "../grading/sampling/policy.ts";
import { isOutage, talliesOf } from "../grading/sampling/sides.ts";
import type { SamplingState } from "../grading/sampling/state.ts";
import { type Case, caseName } from "../model/case.ts";
import { withoutLongSkillList } from "../model/environment.ts";
import type { BaselineLookup } from "../model/results/baseline.ts";
import { type AttemptResult, type CaseOutcome, type CaseResult, isKnownFailure } from "../model/results/case-result.ts";
import { isMetric } from "../model/results/check-result.ts";
import { reasonOf } from "../model/results/unmet-checks.ts";
import type { BaseRecord } from "../model/sampling.ts";
import type { Settings } from "../model/settings.ts";
import { type Attemptable, sampleCase } from "../schedule/sampler.ts";
import { toBaseline } from "../store/baselines.ts";
import { once } from "../system/memo.ts";
import { runAttempt, type Series, seriesOf } from "./attempt-runner.ts";
import { caseOutcomeOf } from "./case-outcome.ts";
import type { Job, Placement } from "./jobs.ts";
import { modelOf } from "./model-choice.ts";
import type { RunContext } from "./run-context.ts";

type RunnableJob = Job & { entry: Case };

/** A case as the base has it. Nothing is spent on it until `attempt` is called. */
type OpenBase = Attemptable & { series: Series };

type SampledBase = OpenBase & Pick<SamplingState, "failsOnBase" | "baseFault"> & { attempts: readonly AttemptResult[] };

/** The base's own status only names the head's, so it is not worth a proof. */
const QUICK_RULE = { passLead: 2, failLead: 2, maxAttempts: 4 };

export async function openBase(
  runContext: RunContext,
  { entry, base, review, record }: RunnableJob,
  { folder, tier, escalated }: Placement & { tier: Settings["mode"]; escalated: boolean },
): Promise<OpenBase | undefined> {
  if (!base || !entry.compareToBaseline) return undefined;
  const { settings, agent } = runContext;
  const testCase = base.entry;
  const model = base.model ?? modelOf(testCase, { ...settings, mode: tier }, agent);
  // A base whose files cannot be read has nothing to keep, and the change that mends it must be able to pass.
  const environment = await runContext.environmentOf(testCase, model).catch(() => undefined);
  if (!environment) return undefined;
  const own = policyFor(testCase, settings, QUICK_RULE);
  const isPaired = policyFor(entry, settings, QUICK_RULE).mode === "adaptive";
  const paired = {
    mode: "adaptive",
    z: settings.wilsonZ,
    rule: QUICK_RULE,
    ...(own.mode === "adaptive" && own),
  } as const;
  const policy = isPaired ? { ...paired, ofBase: true } : own;
  const home = once(() => runContext.claimFolder(posix.join("base", folder)));
  const series = seriesOf({ testCase, model, environment, policy, escalated, review, aside: true, role: "side" }, home);
  const recorded = isPaired && !escalated ? (record?.samples ?? 0) : 0;
  return { series, definition: testCase, attempt: (sample) => runAttempt(runContext, series, recorded + sample) };
}

/** A baseline of other inputs says nothing of a base that can be asked, and a record is of the first tier's model. */
export function recordFor(
  { entry, record, baseline }: RunnableJob,
  base: OpenBase | undefined,
  escalated: boolean,
): BaseRecord | undefined {
  if (!entry.compareToBaseline) return undefined;
  if (record && !(escalated && base)) return record;
  if (baseline?.status !== "found") return undefined;
  const isOfBase = !base || baseline.baseline.env_manifest.inputs_sha === base.series.environment.inputs_sha;
  return isOfBase ? recordOfBaseline(entry, baseline.baseline) : undefined;
}

/** Compares an outcome with its baseline. Where that is missing or says too little, the base stands in for it. */
export async function compareWithBase(
  runContext: RunContext,
  job: RunnableJob,
  outcome: CaseOutcome,
  base: SampledBase,
  { gate }: Placement,
): Promise<CaseResult> {
  const { baseline: recorded = { status: "absent" } } = job;
  const { testCase, environment, policy } = base.series;
  const fails = outcome.status === "FAIL" && !isKnownFailure(outcome);
  const hasPassed = recorded.status === "found" && recorded.baseline.passed;
  const isNeeded =
    (recorded.status === "absent" && (fails || (outcome.passed && outcome.checks.some(isMetric)))) ||
    (fails && (base.failsOnBase === undefined ? gate.existing_failures === "report" : !base.failsOnBase && !hasPassed));
  const attempts = base.attempts.length === 0 && isNeeded ? (await sampleCase(policy, base)).attempts : base.attempts;
  const isUnedited =
    isDeepStrictEqual(job.entry.document, testCase.document) &&
    isDeepStrictEqual(outcome.env_manifest.fixture_files, environment.fixture_files);
  const marked = (compared: CaseResult, failsOnBase: boolean | undefined): CaseResult => {
    const result = { ...compared, base_name: job.base?.name };
    if (!failsOnBase || !isUnedited || result.status !== "FAIL") return result;
    const excuse = gate.existing_failures === "report" ? "it fails on the base too" : undefined;
    return { ...result, existing_failure: true, known_failure: result.known_failure ?? excuse };
  };
  if (attempts.length === 0) return marked(compareCase(outcome, recorded), base.failsOnBase);

  const own = {
    ...caseOutcomeOf(testCase, concludeAttempts(testCase, attempts, policy).conclusion, attempts),
    env_manifest: environment,
  };
  const status = base.failsOnBase === undefined ? own.status : base.failsOnBase ? "FAIL" : "PASS";
  const isMeasured = status === "PASS" || status === "FAIL" || (!fails && status !== "ERROR");
  const measured: BaselineLookup = {
    status: "found",
    baseline: toBaseline({ ...own, status, passed: status === "PASS" }, { runId: runContext.run.id, trigger: "base" }),
    source: { kind: "base-run", description: job.base?.description ?? "" },
  };
  const keepsRecorded =
    !isMeasured || recorded.status === "invalid" || hasPassed || (recorded.status === "found" && !fails);
  const name = `\`${caseName(outcome)}\``;
  if (fails && !isMeasured && !hasPassed) {
    // Without `strict` a plain FAIL only warns, so an outage here would let a regression through.
    const level = attempts.some(isOutage) && !gate.strict ? "error" : "warning";
    const why = `${name} is ${status} on the base commit (${reasonOf(compareCase(own, { status: "absent" }))}).`;
    runContext.note(level, `${why} So it is not known whether its failure is a regression.`);
  } else if (base.baseFault && !base.baseFault.isOutage && !fails) {
    runContext.note("warning", `${name}: ${base.baseFault.message} It is judged as a new case.`);
  }

  const failsAlike = status === "FAIL" && compareCase(outcome, measured).baseline?.broken_checks.length === 0;
  return {
    ...marked(
      compareCase(outcome, keepsRecorded ? recorded : measured),
      policy.mode === "adaptive" ? base.failsOnBase : failsAlike,
    ),
    base_run: {
      attempts: own.attempts,
      env_manifest: withoutLongSkillList(environment),
      tallies: talliesOf({ definition: testCase, attempts }),
    },
  };
}
