import { posix } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { faultOf } from "../../agent/fault.ts";
import { setupState } from "../../agent/server-code.ts";
import { runAttempt, type Series } from "../../engine/attempt-runner.ts";
import { modelOf } from "../../engine/model-choice.ts";
import type { RunContext } from "../../engine/run-context.ts";
import { canonicalDigest } from "../../evidence/digest.ts";
import { SKILL_FILE } from "../../evidence/inputs/inputs.ts";
import type { Case } from "../../model/case.ts";
import type { Cause } from "../../model/results/attribution.ts";
import type { AttemptResult, CaseResult } from "../../model/results/case-result.ts";
import { type CheckResult, isFromSampling } from "../../model/results/check-result.ts";
import type { Tally } from "../../model/sampling.ts";
import type { Settings } from "../../model/settings.ts";
import { type Experiment, type ExperimentResult, runExperiment, type TrialResult } from "../../schedule/experiment.ts";
import { leadOf, NO_ATTEMPTS } from "../../stats/sequential.ts";
import type { ServerComparison } from "../../suite/change/revision.ts";
import type { LoadedSuite } from "../../suite/suite.ts";
import { memoize } from "../../system/memo.ts";
import { createTempFolder } from "../../system/temp-folder.ts";
import { buildVariant, type Difference, findDifferences } from "./differences.ts";

export interface SuiteRevision extends LoadedSuite {
  /** Of a commit's copy. */
  server?: ServerComparison;
}

/** A case on the base and on the head, with what differs between them. */
type CasePair = Awaited<ReturnType<typeof openCasePair>>;

/** More differences than this are searched in bundles of neighbours. */
const MOST_BUNDLES = 64;
const CONFIG_DIFFERS =
  "the config's `env`, or OpenCode's settings, plugins or version, differ from the base's, and cannot be put back";

/** `recorded` is the baseline's model, and `result` the failure to be explained, where they are known. */
export async function openCasePair(
  runContext: RunContext,
  now: Case,
  before: SuiteRevision & { testCase: Case },
  { result, recorded }: { result?: CaseResult; recorded?: unknown },
) {
  const { settings, agent, host } = runContext;
  const head = { ...now, model: result?.env_manifest.model_id ?? modelOf(now, settings, agent) };
  const base = { ...before.testCase, model: modelOf(before.testCase, before.settings, agent) };
  // A model set by a variable is in no commit; only the baseline knows the earlier one.
  const isOther = typeof recorded === "string" && recorded !== head.model;
  if (isOther && !(await runContext.obstacleTo(base.runner, recorded))) base.model = recorded;
  const required = result?.checks.filter((check) => check.required && !isFromSampling(check)) ?? [];
  const broken = required.filter((check) => check.status === "FAIL");
  const watched = now.ratchet && required.length > 0 ? (broken.length > 0 ? broken : required) : undefined;
  const configOf = (side: Settings) => {
    return [
      JSON.stringify([side.opencode, side.env]),
      side.network,
      setupState({ ...side, root: settings.root }, host.env),
    ];
  };
  return {
    base,
    head,
    differences: findDifferences(base, head, settings.root),
    /** Of an adaptive case: the labels of the checks that broke. Only they count. */
    watched: watched?.map((check) => check.label ?? ""),
    seen: seenOf(broken),
    /** Those that showed the failure, if any. */
    attempts: result?.attempts ?? [],
    /** Every attempt runs with the head's config, so the base that they try is then not quite the real one. */
    configDiffers: before.server?.hasGenerated || !isDeepStrictEqual(configOf(before.settings), configOf(settings)),
  };
}

/** What the run's own attempts showed. A trial fails if any watched check does, so each side's worst check speaks. */
function seenOf(broken: CheckResult[]): Experiment<unknown>["seen"] {
  if (broken.length === 0 || broken.some(({ ruling, violation }) => !ruling || violation)) return undefined;
  const worst = (tallies: Tally[]) => tallies.reduce((one, other) => (leadOf(other) < leadOf(one) ? other : one));
  const isProved = broken.every(({ ruling }) => ruling === "broke");
  return {
    onHead: worst(broken.map(({ tally = NO_ATTEMPTS }) => tally)),
    onBase: isProved ? worst(broken.map(({ base_tally = NO_ATTEMPTS }) => base_tally)) : undefined,
  };
}

/** The experiment on all of a case's differences. */
export async function investigate(runContext: RunContext, casePair: CasePair, maxAttempts: number) {
  const experiment = await searchOpenedFiles(runContext, casePair, maxAttempts);
  const clearsTheChange = experiment.outcome === "nothing_changed" || experiment.outcome === "base_fails";
  if (!clearsTheChange || !casePair.configDiffers) return experiment;
  return { ...experiment, outcome: "undecided" as const, reason: CONFIG_DIFFERS };
}

/** Leaves out the lines of files that no attempt has opened, and starts again if one of its own attempts opens one. */
async function searchOpenedFiles(runContext: RunContext, casePair: CasePair, maxAttempts: number) {
  const attempts = [...casePair.attempts];
  const isUnseen = (each: Difference) =>
    (each.kind === "hunk" || each.kind === "endings") &&
    each.path !== SKILL_FILE &&
    attempts.every(({ opened }) => opened?.includes(`${each.skill}/${each.path}`) === false);
  const all = casePair.differences.flat();
  for (let made = 0; ; ) {
    const skipped = new Set(all.every(isUnseen) ? [] : all.filter(isUnseen));
    const isOutdated = () => ![...skipped].every(isUnseen);
    const inputs = casePair.differences.map((input) => input.filter((each) => !skipped.has(each)));
    const experiment = await runTrials(runContext, {
      ...casePair,
      inputs: inputs.filter((input) => input.length > 0).map(bundle),
      maxAttempts: maxAttempts - made,
      onAttempt(attempt) {
        attempts.push(attempt);
        if (isOutdated()) throw new Error("a file that was left out has been opened");
      },
    });
    made += experiment.attempts;
    if (!isOutdated()) return { ...experiment, attempts: made };
  }
}

function bundle(differences: Difference[]): Difference[][] {
  const size = Math.ceil(differences.length / MOST_BUNDLES);
  const count = Math.ceil(differences.length / size);
  return Array.from({ length: count }, (_, index) => differences.slice(index * size, (index + 1) * size));
}

interface Trials extends CasePair {
  /** For each input, its differences in bundles that are put back together. */
  inputs: Difference[][][];
  maxAttempts: number;
  /** Hears of each attempt that was graded. What it throws ends the experiment. */
  onAttempt?(attempt: AttemptResult): void;
}

/** Runs one experiment on real attempts. They are sealed under `explain/`, apart from the run's samples. */
export async function runTrials(runContext: RunContext, trials: Trials): Promise<ExperimentResult<Difference[]>> {
  const { base, head, inputs, maxAttempts, watched, seen } = trials;
  const scratch = createTempFolder(runContext.host.env);
  const nameOf = (reverted: Difference[]) => canonicalDigest(reverted.map(({ change }) => change)).slice(0, 12);
  const variantOf = memoize(async (reverted: Difference[]) => {
    const testCase = buildVariant(base, head, reverted, scratch.dir);
    const name = nameOf(reverted);
    const folder = posix.join("explain", head.skill.name, head.id, name);
    const series: Series = {
      testCase,
      model: testCase.model,
      environment: await runContext.environmentOf(testCase, testCase.model),
      policy: { mode: "single" },
      role: "side",
      name: `explain ${name}`,
      folderOf: (sample) => runContext.claimFolder(`${folder}-${sample}`),
    };
    return { series, samples: 0 };
  }, nameOf);

  async function attempt(bundles: Difference[][]): Promise<TrialResult> {
    try {
      const variant = await variantOf(bundles.flat());
      const result = await runAttempt(runContext, variant.series, ++variant.samples);
      if (!result.fault) trials.onAttempt?.(result);
      return readTrial(result, watched);
    } catch (error) {
      return { halt: runContext.redactor().text(faultOf(error).message) };
    }
  }

  return runExperiment({ inputs, attempt, maxAttempts, seen }).finally(() => scratch.remove());
}

function readTrial(result: AttemptResult, watched: string[] | undefined): TrialResult {
  if (result.fault)
    return result.grading_manifest ? { unusable: result.fault.message } : { halt: result.fault.message };
  const checks = result.checks.filter(({ required, label = "" }) => (watched ? watched.includes(label) : required));
  if (checks.some((check) => check.status === "FAIL")) return { passed: false };
  // Nobody reviews an experiment's attempts, so a pending review counts for nothing.
  const unmeasured = checks.find((check) => check.status !== "PASS" && check.status !== "PENDING");
  return unmeasured ? { unusable: unmeasured.diff_hint } : { passed: true };
}

/** `other` names the case whose cause was tried on this one. */
export function toCause(experiment: ExperimentResult<Difference[]>, other?: string): Cause {
  const { outcome, withChanges, reverted, attempts, independent, reason } = experiment;
  const failed = `${withChanges.failures} of ${withChanges.passes + withChanges.failures}`;
  const passed = `${reverted.passes} of ${reverted.passes + reverted.failures}`;
  const changes = experiment.changes.flat().map(({ change }) => change);
  const common = { changes, with_changes: withChanges, reverted, attempts };
  if (other !== undefined && outcome === "base_fails") {
    const summary = `With the cause of ${other} put back it still passed only ${passed}, so more than that broke it.`;
    return { ...common, outcome: "undecided", summary };
  }
  const anyGraded = [withChanges, reverted].some(({ passes, failures }) => passes + failures > 0);
  const counts = `The head failed ${failed} and the base passed ${passed}. `;
  const several = experiment.changes.length > 1;
  const together = independent ? " Each breaks it alone." : " They break it only together.";
  const it = changes.length > 1 ? "these changes" : "this change";
  const summaries: Record<Cause["outcome"], string> = {
    found: `With ${it} the case failed ${failed}; with ${it} put back it passed ${passed}.${several ? together : ""}`,
    base_fails: `The base does not pass either: it passed ${passed}, and the head failed ${failed}.`,
    not_reproduced: `The failure did not come back: the head failed ${failed}, and the base passed ${passed}.`,
    nothing_changed: "Nothing that this case sees differs from the base.",
    undecided: `${anyGraded ? counts : ""}The search ended early: ${reason?.replace(/\.$/, "")}.`,
  };
  return { ...common, outcome, summary: summaries[outcome] };
}
