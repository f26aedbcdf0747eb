import { posix } from "node:path";
import { createAgent } from "../agent/agent.ts";
import { failsTheRun } from "../compare/gate.ts";
import { buildReport } from "../compare/report.ts";
import { warmUpTask } from "../grading/grader.ts";
import { ruleFor } from "../grading/sampling/policy.ts";
import type { Agent } from "../model/agent.ts";
import { caseName, isMalformed, type SuiteEntry } from "../model/case.ts";
import type { Host } from "../model/host.ts";
import { messageOf, unlessThrown } from "../model/problem.ts";
import type { CaseResult } from "../model/results/case-result.ts";
import { type GatePolicy, type Report, type RunFacts, runFacts, type Shortfall } from "../model/results/report.ts";
import type { Settings } from "../model/settings.ts";
import { shortNamesAmong } from "../model/text.ts";
import { estimatedUsd } from "../model/usage.ts";
import { describeShortfall } from "../report/formats/estimate.ts";
import type { Scheduler } from "../schedule/scheduler.ts";
import { capSpending, withTotal } from "../schedule/spending.ts";
import { openLedger } from "../store/ledger.ts";
import { createRun, writeResults } from "../store/runs.ts";
import { runInWorker } from "../system/workers/pool.ts";
import { unrunOutcome } from "./case-outcome.ts";
import { compareWithBaseline, runCase } from "./case-runner.ts";
import { type CaseEstimate, createEstimator, statePrice, sumEstimates } from "./estimate.ts";
import type { Job } from "./jobs.ts";
import { likeliestToBreakFirst } from "./priority.ts";
import { parseReportRequests, saveReport, writeReportFiles } from "./report-files.ts";
import { openRunContext, type RunContext } from "./run-context.ts";
import { gatePolicy, recordRun } from "./run-history.ts";

export type { Job };

export interface EvaluatorOptions {
  trigger: string;
  runPrefix?: string;
  /** Leaves the skill out of the cases' folder names, as in a run of one skill by the 0.5 tool. */
  flat?: boolean;
  /** Caps this run's spend, in place of the daily ledger. */
  spendCapUsd?: number;
  gate?: GatePolicy;
  /** All the selected cases, where this run is one shard of them. Their number sets the adaptive rule. */
  selection?: readonly SuiteEntry[];
  keyless?: RunContext["keyless"];
  /** Another agent than the real one, for simulations. */
  agent?: Agent;
}

export type Evaluator = ReturnType<typeof openEvaluator>;

const LEAST_SAVE_INTERVAL_MS = 2000;
/** Saving the partial report takes at most about this share of a run's time, however large the report is. */
const SAVE_SHARE = 0.02;

/** Opens a run. Whatever `use` does, no process or temporary folder is left once this settles. */
export async function withEvaluator<T>(
  settings: Settings,
  host: Host,
  options: EvaluatorOptions,
  use: (evaluator: Evaluator) => Promise<T>,
): Promise<T> {
  const agent = options.agent ?? createAgent(settings, host);
  try {
    return await use(openEvaluator(settings, host, options, agent));
  } finally {
    await agent.close();
  }
}

function openEvaluator(settings: Settings, host: Host, options: EvaluatorOptions, agent: Agent) {
  const startedAt = performance.now();
  const reportRequests = parseReportRequests(settings.reports, host.cwd);
  const run = createRun(settings.stateDir, options.runPrefix);
  const { spendCapUsd, keyless = "error" } = options;
  const budget = withTotal(spendCapUsd === undefined ? openLedger(settings, run.id) : capSpending(spendCapUsd));
  const runContext = openRunContext({ settings, host, agent, run, keyless }, budget);
  const gate = options.gate ?? gatePolicy(settings);
  const estimate = createEstimator(settings, host);
  const planned = new Map<Job, CaseResult | undefined>();
  let finished = 0;
  let nextSave = 0;
  let runIsRed = false;
  let isPriceStated = false;

  const factsNow = (state: RunFacts["state"], shortfall?: Shortfall): RunFacts =>
    runFacts({
      run_id: run.id,
      trigger: options.trigger,
      state,
      isolation: runContext.isolation(),
      spend: budget.total(),
      ...(shortfall && { shortfall }),
      duration_ms: Math.round(performance.now() - startedAt),
      notices: runContext.notices(),
      gate,
    });

  /** Leaves a report that lists every planned case and cannot read as finished, in case this process is killed. */
  function savePartialReport(): void {
    const before = performance.now();
    if (before < nextSave) return;
    const cases = [...planned].map(
      ([job, result]) => result ?? compareWithBaseline(job, unrunOutcome(job.entry, "The run ended before this case.")),
    );
    try {
      writeResults(run.dir, buildReport(factsNow("started"), cases));
    } catch (error) {
      runContext.note("warning", `The partial report could not be saved: ${messageOf(error)}`);
    }
    nextSave = before + Math.max(LEAST_SAVE_INTERVAL_MS, (performance.now() - before) / SAVE_SHARE);
  }

  /** States the price once. Where a call is paid for before the jobs, the caller gives jobs like those to come. */
  async function price(jobs: readonly Job[], { aside = false } = {}) {
    // With a set-up or a ledger that cannot be read, each case is ERROR at its first attempt, and says why.
    const estimates = await estimate(jobs, options.selection).catch(() => new Map<Job, CaseEstimate>());
    const leftUsd = unlessThrown(budget.leftUsd) ?? 0;
    if (!aside && !isPriceStated && estimates.size > 0) {
      isPriceStated = true;
      await statePrice(host, sumEstimates(estimates.values(), settings), leftUsd, settings);
    }
    return { estimates, leftUsd };
  }

  /** Enters jobs in the progress and in the partial report. Gives `runJob`, made to keep both up to date. */
  function track(jobs: readonly Job[], runJob: (job: Job) => Promise<CaseResult>): typeof runJob {
    if (planned.size === 0) host.notify({ type: "run-started", runId: run.id, total: jobs.length });
    for (const job of jobs) planned.set(job, undefined);
    const shortNameOf = shortNamesAmong(options.selection ?? [...planned.keys()].map((job) => job.entry));
    savePartialReport();
    return async (job) => {
      const name = caseName(job.entry);
      host.notify({ type: "case-started", name });
      const result = await runJob(job);
      planned.set(job, result);
      runIsRed ||= failsTheRun(gate, result);
      const shortName = shortNameOf(job.entry);
      host.notify({ type: "case-finished", name, shortName, result, finished: ++finished, total: planned.size });
      savePartialReport();
      return result;
    };
  }

  /** One result a job, in order. Jobs `aside` are left out of the progress and of the partial report. */
  async function evaluate(jobs: readonly Job[], { aside = false } = {}): Promise<CaseResult[]> {
    const rule = ruleFor(options.selection ?? jobs.map((job) => job.entry), settings);
    const { estimates, leftUsd } = await price(jobs, { aside });
    const runJob = (job: Job) => {
      const folder = posix.join(job.folder ?? "", options.flat ? "" : job.entry.skill.name, job.entry.id);
      const placement = { folder: runContext.claimFolder(folder), rule, aside, gate, runIsRed };
      const work = (scheduler: Scheduler) => runCase({ ...runContext, scheduler }, job, placement);
      const plan = estimates.get(job);
      return plan ? runContext.scheduler.forCase(plan, work, { aside }) : work(runContext.scheduler);
    };
    const start = aside ? runJob : track(jobs, runJob);
    const cases = jobs.flatMap(({ entry }) => (isMalformed(entry) ? [] : entry));
    if (cases[0] && !aside) runInWorker(warmUpTask, cases[0].checks).catch(() => {});
    for (const testCase of cases) runContext.readInputs(testCase);
    const queue = Number.isFinite(leftUsd) ? likeliestToBreakFirst(jobs) : jobs;
    const results = new Map(await runContext.scheduler.map(queue, async (job) => [job, await start(job)] as const));
    return jobs.flatMap((job) => results.get(job) ?? []);
  }

  /** Writes the run's report and enters the run in the history. */
  async function finish(cases: CaseResult[], more: Partial<RunFacts> = {}): Promise<Report> {
    if (spendCapUsd !== undefined && budget.total().status !== "measured") {
      runContext.note("warning", estimatedUsd(budget.total()) > 0 ? ESTIMATED_UNDER_CAP : UNMEASURED_UNDER_CAP);
    }
    const shortfall = runContext.scheduler.shortfall();
    if (shortfall) host.notify({ type: "warning", message: describeShortfall(shortfall) });
    const state = host.signal.aborted ? "interrupted" : "finished";
    const buildAndSave = async (): Promise<Report> => {
      const notices = [...runContext.notices(), ...(more.notices ?? [])];
      const report = buildReport({ ...factsNow(state, shortfall), ...more, notices }, cases);
      await runContext.save(() => saveReport(report, run.dir));
      return report;
    };
    const noticesBefore = runContext.notices().length;
    const first = await buildAndSave();
    await runContext.save(() => writeReportFiles(first, reportRequests, run.dir));
    // A file that could not be written changes the verdict.
    const report = runContext.notices().length > noticesBefore ? await buildAndSave() : first;
    recordRun(settings, report, host);
    return report;
  }

  return { runDir: run.dir, runContext, statePrice: price, evaluate, finish };
}

const UNMEASURED_UNDER_CAP =
  "Some spend could not be measured, so it did not count against the budget. Declare the model's price under `prices`.";
const ESTIMATED_UNDER_CAP =
  "A model has no known price, so it counted against the budget as the dearest of its line. Declare its price under `prices`.";
