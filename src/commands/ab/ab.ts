import { join } from "node:path";
import { buildAbReport } from "../../compare/ab-report.ts";
import { buildReport } from "../../compare/report.ts";
import { type EvaluatorOptions, type Job, withEvaluator } from "../../engine/evaluator.ts";
import type { Host } from "../../model/host.ts";
import type { AbReport } from "../../model/results/ab.ts";
import { type CaseResult, NEVER_LOADED } from "../../model/results/case-result.ts";
import type { Report } from "../../model/results/report.ts";
import type { Settings } from "../../model/settings.ts";
import { nameList } from "../../model/text.ts";
import { sumCosts } from "../../model/usage.ts";
import { renderAbJobSummary, renderAbTerminal } from "../../report/formats/ab.ts";
import { paragraph } from "../../report/markup/document.ts";
import { findReview } from "../../store/reviews.ts";
import { resultsPath } from "../../store/runs.ts";
import { formatJson, writeAtomically } from "../../system/files.ts";
import type { Answer } from "../answer.ts";
import { withOneTier } from "../run.ts";
import { type Arm, type EntryPair, onRunner, pairEntries, withSide } from "./arms.ts";

export interface AbRequest {
  /** `NAME`, `NAME@GIT_REF` or `none`. */
  base: string;
  candidate: string;
  cases?: string[];
  baseModel?: string;
  candidateModel?: string;
  baseRunner?: string;
  candidateRunner?: string;
  warnCostIncreasePct?: number;
  trigger: string;
  evaluator?: Partial<EvaluatorOptions>;
}

type Overrides = AbReport["model_overrides"];

const SIDES = ["base", "candidate"] as const;

export function runAb(settings: Settings, host: Host, request: AbRequest) {
  return withSide(settings, host, request.base, (base) =>
    withSide(settings, host, request.candidate, (candidate) => compare(settings, host, request, base, candidate)),
  );
}

export async function answerAb(settings: Settings, host: Host, request: AbRequest): Promise<Answer> {
  const { report, dir } = await runAb(settings, host, request);
  return {
    document: report,
    preface: (colour) => renderAbTerminal(report, { colour }),
    blocks: [paragraph(`[ab] results dir: ${dir}`)],
    exitCode: report.exit_code,
  };
}

function compare(settings: Settings, host: Host, request: AbRequest, base: Arm, candidate: Arm) {
  const { pairs, notices } = pairEntries(base, candidate, request.cases);
  const models = { base: request.baseModel ?? null, candidate: request.candidateModel ?? null };
  const runners = { base: request.baseRunner ?? null, candidate: request.candidateRunner ?? null };
  const jobs = interleave(pairs, models, runners);
  // Reruns would be paid by the failing side alone, and a requested report describes one run.
  const evenly = { ...withOneTier(settings), stabilitySamples: 1, reports: [] };
  const selection = pairs.map((pair) => pair.candidate);
  const options = { trigger: request.trigger, runPrefix: "ab", flat: true, selection, ...request.evaluator };

  return withEvaluator(evenly, host, options, async ({ runContext, runDir: dir, evaluate, finish }) => {
    for (const warning of [...base.warnings, ...candidate.warnings]) runContext.note("warning", warning);
    const results = await evaluate(jobs);
    const whole = await finish(results, { notices });
    const resultsOf = (side: string) => results.filter((_, index) => jobs[index]?.folder === side);
    const cases = { base: resultsOf("base"), candidate: resultsOf("candidate") };
    const sides = cases.base.map((base, index) => ({ base, candidate: cases.candidate[index] as CaseResult }));
    for (const side of SIDES) {
      const missed = cases[side].filter((result) => result.skill_use?.missed).map((result) => result.case_id);
      if (missed.length > 0)
        notices.push({ level: "warning", message: `${NEVER_LOADED}: ${side}, ${nameList(missed)}.` });
    }
    const facts = {
      ab_run_id: whole.run_id,
      trigger: request.trigger,
      base: request.base,
      candidate: request.candidate,
      model_overrides: models,
      ...((runners.base || runners.candidate) && { runner_overrides: runners }),
      finished: whole.state === "finished",
      warnCostIncreasePct: request.warnCostIncreasePct,
    };
    const reportNow = () => buildAbReport({ ...facts, notices: [...runContext.notices(), ...notices] }, sides);
    const report = reportNow();
    const saved = await runContext.save(() => {
      for (const side of SIDES) {
        const document = { ...sideReport(whole, cases[side]), ab_skill: request[side], model_override: models[side] };
        writeAtomically(join(dir, `${side}-results.json`), formatJson(document));
      }
      writeAtomically(join(dir, "diff.md"), renderAbJobSummary(report));
      writeAtomically(resultsPath(dir), formatJson(report));
    });
    return { report: saved ? report : reportNow(), dir };
  });
}

/** The sides take turns to go first, so that neither gains from a provider's cache or a slow minute. */
function interleave(pairs: EntryPair[], models: Overrides, runners: Overrides): Job[] {
  return pairs.flatMap((pair, index) =>
    (index % 2 === 0 ? SIDES : SIDES.toReversed()).map((side) => ({
      entry: onRunner(pair[side], runners[side]),
      folder: side,
      model: models[side] ?? undefined,
      review: findReview(pair[side].skill, pair[side].id),
      // Sides with the same inputs must not be given the same evidence.
      generation: SIDES.indexOf(side),
    })),
  );
}

function sideReport(whole: Report, cases: CaseResult[]): Report {
  const paid = cases.flatMap(({ attempts }) => attempts.filter((attempt) => !attempt.reused));
  return buildReport({ ...whole, spend: sumCosts(paid.map((attempt) => attempt.usage.cost)) }, cases);
}
