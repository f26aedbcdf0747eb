import { judgeService } from "../agent/judge-service.ts";
import { runnerOf } from "../agent/runners.ts";
import { withRuntime } from "../agent/runtime.ts";
import { openSetup } from "../agent/setup.ts";
import { attemptCostOf } from "../compare/comparison.ts";
import { attemptsWanted } from "../grading/sampling/conclusion.ts";
import { policyFor, ruleFor } from "../grading/sampling/policy.ts";
import { type Case, caseName, isMalformed, type SuiteEntry } from "../model/case.ts";
import { sumOf } from "../model/collections.ts";
import type { Host } from "../model/host.ts";
import { Refusal, unlessRefused } from "../model/problem.ts";
import type { Estimate } from "../model/results/forecast.ts";
import type { SamplingPolicy } from "../model/sampling.ts";
import type { Price, Settings } from "../model/settings.ts";
import { formatUsd } from "../report/figures.ts";
import { describeEstimate } from "../report/formats/estimate.ts";
import { MOST_AT_ONCE } from "../schedule/concurrency.ts";
import type { CasePlan } from "../schedule/reservations.ts";
import { hasResults, listStoredRuns, readResults } from "../store/runs.ts";
import { memoize, once } from "../system/memo.ts";
import type { Job } from "./jobs.ts";
import { judgesOf } from "./judging.ts";
import { modelOf, NO_MODEL } from "./model-choice.ts";

/** What a case is expected to take. */
export interface CaseEstimate extends CasePlan {
  /** Of one attempt. Null where nothing tells. */
  seconds: number | null;
  sampling: SamplingPolicy["mode"];
  source: Estimate["source"];
}

/** The median of public runs of real skills, in tokens and seconds. A trigger query stops after a few steps. */
const TYPICAL = {
  task: { fresh: 48_000, cached: 275_000, output: 8000, seconds: 86 },
  trigger: { fresh: 15_000, cached: 25_000, output: 500, seconds: 15 },
  vote: { fresh: 8000, cached: 0, output: 500, seconds: 10 },
};
/** It gives those runs' median cost. It stands in against a budget, and is never shown. */
const TYPICAL_PRICE: Price = { input: 5, output: 25, cacheRead: 0.4 };
const VOTES = 3;
/** What doubt about one check adds to a harmless change, on the rates of the benchmark: with no record, and with one. */
const EXTRA_FOR_EACH_CHECK = { unrecorded: 0.43, recorded: 0.2 };
const MOST_EXTRA = 6;
/** How far a run may be from the estimate, as factors. */
const SPREAD = { history: [0.7, 1.5], price: [0.3, 4], none: [0.3, 4] } as const;
const ASK_ABOVE_USD = 10;
const RUNS_SEARCHED = 10;

/** Estimates cases from earlier runs, or else from their model's price. Calls no model. */
export function createEstimator(settings: Settings, host: Host) {
  const agent = openSetup(settings, host.env);
  const priceOf = memoize(async (model: string) =>
    model === NO_MODEL ? undefined : withRuntime(settings, host, (runtime) => judgeService.lookUpPrice(model, runtime)),
  );
  const runs = once(() => listStoredRuns(settings.stateDir).slice(0, RUNS_SEARCHED).filter(hasResults));
  const attemptsIn = memoize(readAttempts);

  function earlier({ baseline: lookup }: Job, name: string, model: string) {
    for (const { dir } of runs()) {
      const found = attemptsIn(dir).get(`${name} ${model}`);
      if (found) return found;
    }
    const baseline = lookup?.status === "found" ? lookup.baseline : undefined;
    const usd = baseline?.env_manifest.model_id === model ? attemptCostOf(baseline) : null;
    const ms = baseline?.resources?.duration_ms.value_ms;
    return usd === null ? undefined : { usd, seconds: ms ? ms / 1000 / (baseline?.reliability?.attempts || 1) : null };
  }

  async function estimateCase(job: Job, entry: Case, rule: ReturnType<typeof ruleFor>): Promise<CaseEstimate> {
    const model = job.model ?? modelOf(entry, settings, agent);
    const [judge = NO_MODEL] = judgesOf({ settings, agent }, entry, model);
    const policy = policyFor(entry, settings, rule, { wasRed: job.wasRed });
    const leastAttempts = attemptsWanted(entry, [], policy).head;
    const count = leastAttempts + likelyExtraAttempts(job, entry, policy);
    const known = earlier(job, caseName(entry), model);
    const kind = entry.trigger ? "trigger" : "task";
    const { callsModel } = runnerOf(entry.runner);
    const price = known || !callsModel ? undefined : await priceOf(model);
    // An earlier attempt's cost includes its votes.
    const votes = known || judge === NO_MODEL ? 0 : VOTES * count;
    const vote = costAt(votes > 0 ? await priceOf(judge) : undefined, TYPICAL.vote);
    const usd = known?.usd ?? costAt(price, TYPICAL[kind]);
    return {
      attempt: { count, model, kind: `${entry.runner.name} ${kind}`, usd, isKnown: known !== undefined },
      vote: { count: votes, model: judge, kind: "", usd: vote, isKnown: false },
      seconds: known?.seconds ?? (callsModel ? TYPICAL[kind].seconds : null),
      sampling: policy.mode,
      leastAttempts,
      source: known ? "history" : price ? "price" : "none",
    };
  }

  /** One for each job that can run. `selection` is all the cases of which these are a shard. */
  return async (jobs: readonly Job[], selection: readonly SuiteEntry[] = jobs.map(({ entry }) => entry)) => {
    const rule = ruleFor(selection, settings);
    const estimates = new Map<Job, CaseEstimate>();
    for (const job of jobs) if (!isMalformed(job.entry)) estimates.set(job, await estimateCase(job, job.entry, rule));
    return estimates;
  };
}

/** Beyond the least number, on both sides together. */
function likelyExtraAttempts({ base, record }: Job, { checks }: Case, policy: SamplingPolicy): number {
  if (policy.mode !== "adaptive" || policy.rule.maxAttempts === 1) return 0;
  const each = EXTRA_FOR_EACH_CHECK[base && !record?.samples ? "unrecorded" : "recorded"];
  return Math.min(MOST_EXTRA, each * checks.filter(({ required }) => required).length);
}

export function likelyUsd({ attempt, vote }: CasePlan): number {
  return attempt.count * attempt.usd + vote.count * vote.usd;
}

export function sumEstimates(
  estimates: Iterable<CaseEstimate>,
  { concurrency }: Pick<Settings, "concurrency">,
): Estimate {
  const all = [...estimates];
  const priced = all.filter(({ source }) => source !== "none");
  const attemptsAt = (each: CaseEstimate, end: 0 | 1) => (end === 0 ? each.leastAttempts : each.attempt.count);
  const usd = (end: 0 | 1) =>
    sumOf(priced, (each) => (likelyUsd(each) / each.attempt.count) * attemptsAt(each, end) * SPREAD[each.source][end]);
  const minutes = (end: 0 | 1, atOnce: number) => {
    const seconds = (each: CaseEstimate) => (each.seconds ?? 0) * SPREAD[each.source][end];
    const longest = all.reduce((most, each) => Math.max(most, seconds(each) * (end + 1)), 0);
    const together = sumOf(all, (each) => seconds(each) * attemptsAt(each, end)) / (concurrency ?? atOnce);
    return Math.max(longest, together) / 60;
  };
  return {
    attempts: {
      low: sumOf(all, (each) => each.leastAttempts),
      high: Math.ceil(sumOf(all, (each) => each.attempt.count)),
    },
    usd: priced.length === 0 ? null : { low: usd(0), likely: sumOf(priced, likelyUsd), high: usd(1) },
    minutes: all.some(({ seconds }) => seconds !== null)
      ? { low: minutes(0, MOST_AT_ONCE), high: minutes(1, MOST_AT_ONCE / 4) }
      : null,
    unpriced_cases: all.length - priced.length,
    source: priced.length === 0 ? "none" : priced.every(({ source }) => source === "history") ? "history" : "price",
  };
}

/** Says what is about to be spent. Where that is much, a person at a terminal is asked, and may refuse. */
export async function statePrice(host: Host, estimate: Estimate, leftUsd: number, { reuse }: Settings) {
  const likely = estimate.usd?.likely ?? 0;
  const remarks = [
    `Expect ${describeEstimate(estimate)}`,
    reuse && "Evidence that can be reused costs nothing.",
    likely > leftUsd && `The budget has ${formatUsd(Math.max(0, leftUsd))} left, of about ${formatUsd(likely)} needed.`,
  ];
  host.notify({ type: "info", message: remarks.filter(Boolean).join(" ") });
  const usd = Math.min(likely, leftUsd);
  if (usd <= ASK_ABOVE_USD || !host.confirm || (await host.confirm(`Spend about ${formatUsd(usd)}?`))) return;
  throw new Refusal({ message: "Nothing was run.", fix: "Select fewer cases, or set EVAL_BUDGET_USD." });
}

function costAt({ input, output, cacheRead = input }: Price = TYPICAL_PRICE, tokens: typeof TYPICAL.task): number {
  return (tokens.fresh * input + tokens.cached * cacheRead + tokens.output * output) / 1e6;
}

/** The mean of a run's attempts, by case and model. An A/B run or a damaged one has none to offer. */
function readAttempts(runDir: string) {
  const means = new Map<string, { usd: number; seconds: number | null }>();
  for (const result of unlessRefused(() => readResults(runDir).cases) ?? []) {
    const { cost, status, duration_ms, env_manifest } = result;
    if (cost.usd === null || status === "ERROR" || result.not_run !== undefined) continue;
    const attempts = result.attempts.length || 1;
    const seconds = duration_ms === null ? null : duration_ms / 1000 / attempts;
    means.set(`${caseName(result)} ${env_manifest.model_id}`, { usd: cost.usd / attempts, seconds });
  }
  return means;
}
