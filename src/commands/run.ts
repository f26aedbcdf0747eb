import { type CaseEstimate, createEstimator, likelyUsd, sumEstimates } from "../engine/estimate.ts";
import { type EvaluatorOptions, withEvaluator } from "../engine/evaluator.ts";
import { type Job, jobsFor, withBases } from "../engine/jobs.ts";
import { caseName, isMalformed, type Suite, type SuiteEntry } from "../model/case.ts";
import type { Host } from "../model/host.ts";
import { describeProblem, Refusal } from "../model/problem.ts";
import type { CaseResult } from "../model/results/case-result.ts";
import type { Forecast, ForecastCase } from "../model/results/forecast.ts";
import type { Report } from "../model/results/report.ts";
import type { Settings } from "../model/settings.ts";
import { STRICT_EXIT_CODES } from "../model/status.ts";
import { renderForecast } from "../report/formats/terminal.ts";
import { appendEvent } from "../store/history.ts";
import { type Affected, affectedEntries, describeUnnoticed } from "../suite/change/affected.ts";
import { type Revision, withBase } from "../suite/change/revision.ts";
import {
  howToFill,
  refuseAllSkipped,
  type Selection,
  type Shard,
  shardEntries,
  warningsOf,
} from "../suite/selection.ts";
import { loadSettings } from "../suite/settings/settings.ts";
import { readVariable } from "../suite/settings/variables.ts";
import { loadSuite } from "../suite/suite.ts";
import { runInWorker } from "../system/workers/pool.ts";
import type { Answer } from "./answer.ts";

export interface RunRequest extends Selection {
  /** Only the cases that differ from this Git revision; `true` is where the branch left the default branch. */
  changed?: string | true;
  shard?: Shard;
  trigger: string;
  evaluator?: Partial<EvaluatorOptions>;
}

interface SelectedCases {
  suite: Suite;
  /** With `changed`. Its files last until `use` settles. */
  base?: Revision;
  affected: Omit<Affected, "changedSkills">;
  /** Those of this shard. */
  entries: SuiteEntry[];
}

export interface MeasuredRun {
  report: Report;
  results: (Job & { result: CaseResult })[];
}

/** Runs the selected cases against their committed baselines and, with `changed`, against the base. */
export async function runCases(settings: Settings, host: Host, request: RunRequest): Promise<Report> {
  return (await measureCases(settings, host, request, (jobs) => jobs)).report;
}

/** `prepare` can change the jobs, or refuse before anything is spent. */
export function measureCases(settings: Settings, host: Host, request: RunRequest, prepare: (jobs: Job[]) => Job[]) {
  // The worker starts while the suite is loaded.
  runInWorker.startAhead();
  return withSelection(settings, host, request, ({ suite, base, affected, entries }) => {
    const { trigger, skills, changed } = request;
    const naming = typeof changed === "string" ? { name: changed, revision: changed } : undefined;
    const jobs = prepare(withBases(jobsFor(entries, settings), base, settings, naming));
    const options = { trigger, flat: skills?.length === 1, selection: affected.entries, ...request.evaluator };
    return withEvaluator(settings, host, options, async ({ runContext, evaluate, finish }): Promise<MeasuredRun> => {
      for (const warning of suite.warnings) runContext.note("warning", describeProblem(warning));
      if (affected.unnoticed.length > 0) runContext.note("info", describeUnnoticed(affected.unnoticed.length));
      const results = await evaluate(jobs);
      const facts = { uncovered_skills: affected.uncoveredSkills, skipped: suite.skipped };
      const report = await finish(results, { nothing_affected: entries.length === 0, ...facts });
      return { report, results: jobs.map((job, index) => ({ ...job, result: results[index] as CaseResult })) };
    });
  });
}

/** Whether EVAL_BYPASS is on, in which case the bypass is entered in the history and nothing should run. */
export function applyBypass(host: Host, { skills, trigger }: { skills?: string[]; trigger: string }): boolean {
  if (!readVariable(host.env, "EVAL_BYPASS")) return false;
  // A broken config is one of the things that people need to get past.
  const { stateDir } = loadSettings(host, {}, { ignoreConfig: true });
  appendEvent(stateDir, { event: "bypass", skill: skills?.join(","), trigger });
  host.notify({ type: "warning", message: "EVAL_BYPASS=1: no case was run. The bypass is recorded in the history." });
  return true;
}

async function withSelection<T>(
  settings: Settings,
  host: Host,
  request: RunRequest,
  use: (selected: SelectedCases) => Promise<T>,
): Promise<T> {
  const { skills, cases, tags, changed, shard } = request;
  const suite = loadSuite(settings, { skills, cases, tags });
  if (changed === undefined) refuseAllSkipped(suite);
  if (suite.entries.length === 0 && (changed === undefined || suite.skills.length === 0)) {
    const message = suite.skills.length === 0 ? "No skill was found." : "No skill has a case.";
    throw new Refusal({ message, fix: howToFill(suite, settings) });
  }
  const select = (base?: Revision) => {
    const affected = base
      ? affectedEntries({ settings, suite }, base)
      : { entries: suite.entries, unnoticed: [], uncoveredSkills: [] };
    const entries = shard ? shardEntries(affected.entries, shard.index, shard.count) : affected.entries;
    return use({ suite, base, affected, entries });
  };
  return changed === undefined ? select() : withBase(settings, host, changed === true ? undefined : changed, select);
}

/** What a run would do and what it would cost. Calls no model and records nothing. */
export function forecastRun(settings: Settings, host: Host, request: RunRequest): Promise<Answer> {
  return withSelection(settings, host, request, async ({ suite, affected, entries }) => {
    const jobs = jobsFor(entries, settings);
    const estimates = await createEstimator(settings, host)(jobs, affected.entries);
    const forecast: Forecast = {
      cases: jobs.map((job) => forecastCase(job.entry, estimates.get(job))),
      estimate: sumEstimates(estimates.values(), settings),
      uncovered_skills: affected.uncoveredSkills,
      warnings: warningsOf(suite),
    };
    return {
      document: { ...forecast, skipped: suite.skipped },
      preface: (colour) => renderForecast(forecast, { colour }),
      exitCode: entries.some(isMalformed) ? STRICT_EXIT_CODES.ERROR : 0,
    };
  });
}

function forecastCase(entry: SuiteEntry, estimate: CaseEstimate | undefined): ForecastCase {
  const name = caseName(entry);
  const problems = isMalformed(entry) ? entry.problems.map(describeProblem) : [];
  if (!estimate) return { name, status: "malformed", problems };
  const { attempt, sampling, leastAttempts: attempts, source } = estimate;
  const likely_cost_usd = source === "none" ? null : likelyUsd(estimate);
  return { name, status: "ready", model: attempt.model, sampling, attempts, likely_cost_usd };
}

/** A second tier would let a result stand for another model than the one that later runs use. */
export function withOneTier(settings: Settings): Settings {
  return settings.mode === "2tier" ? { ...settings, mode: "smoke" } : settings;
}
