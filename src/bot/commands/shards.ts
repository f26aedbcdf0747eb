import { compareCase } from "../../compare/comparison.ts";
import { caseOutcomeOf, conclusionOf } from "../../engine/case-outcome.ts";
import { listOwnArtifacts } from "../../github/artifacts.ts";
import { errorGrade } from "../../grading/grade.ts";
import { caseName } from "../../model/case.ts";
import { Refusal } from "../../model/problem.ts";
import type { CaseResult } from "../../model/results/case-result.ts";
import type { Report, RunFacts } from "../../model/results/report.ts";
import { sumCosts } from "../../model/usage.ts";
import { counted } from "../../report/figures.ts";
import { ownArtifacts } from "../artifacts/artifacts.ts";
import { refuseEmptySuite, withPlan } from "../change/selection.ts";
import { type JobContext, type JobOutcome, tolerate } from "../job/context.ts";
import { downloadResults, type JobResults, type PlannedCase, planFingerprint } from "../publish/handover.ts";
import { changeOf, publish, unpublishedReportOf } from "../publish/publish.ts";
import { findNewestSnapshot, publishSnapshot } from "../snapshot/store.ts";

/** There is always a shard: GitHub refuses an empty matrix, and `merge` needs a result to pass. */
export async function planMatrix(context: JobContext): Promise<JobOutcome> {
  const total = await withPlan(context, async (plan) => {
    refuseEmptySuite(plan);
    return plan.selected.length;
  }).catch((error) => {
    if (!(error instanceof Refusal)) throw error;
    context.note("warning", `${error.message} A single shard will report this.`);
    return 0;
  });
  const count = Math.max(1, Math.min(context.inputs.shards, total));
  const shard = Array.from({ length: count }, (_, index) => `${index + 1}/${count}`);
  const headline = `${counted(total, "case")} in ${counted(count, "shard")}.`;
  return { exitCode: 0, headline, outputs: { matrix: JSON.stringify({ shard }), total } };
}

/** Joins this run's shards into one report. It needs no checkout, so its token is never near the agent. */
export async function merge(context: JobContext): Promise<JobOutcome> {
  const shards = await collectShards(context);
  const plans = shards.flatMap(({ handover }) => (handover.planned ? [handover.planned] : []));
  const gates = new Set(shards.map(({ report }) => JSON.stringify(report.change?.gate_changes)));
  if (new Set(plans.map(planFingerprint)).size > 1 || (plans.length === shards.length && gates.size > 1)) {
    context.note("error", "The shards disagree on what to run. Re-run all jobs.");
  }
  const cases = joinCases(plans[0] ?? [], shards);
  const unpublished = unpublishedReportOf(context, joinFacts(context, shards), cases);

  const facts = shards.flatMap(({ handover }) => handover.snapshot ?? []);
  if (facts[0] && !context.notices().some(({ level }) => level === "error")) {
    const reviews = Object.fromEntries(facts.flatMap((each) => Object.entries(each.reviews)));
    const previous = await findNewestSnapshot(context);
    await publishSnapshot(context, previous, unpublished.report, { ...facts[0], reviews });
  }
  const vouchers = shards.flatMap(({ handover }) => handover.vouchers);
  return publish(context, { ...unpublished, handover: { vouchers } });
}

async function collectShards(context: JobContext): Promise<JobResults[]> {
  const all = ownArtifacts(await listOwnArtifacts(context.github), "results", context.inputs.key);
  const count = all.find(({ shard }) => shard)?.shard?.count;
  if (count === undefined) {
    const fix = "See the log of the jobs before this one, and give them the same `comment-key`.";
    throw new Refusal({ message: "No shard has reported.", fix });
  }
  const shards: JobResults[] = [];
  for (let index = 1; index <= count; index++) {
    const name = `${index}/${count}`;
    const artifact = all.find(({ shard }) => shard?.index === index && shard.count === count);
    const result = artifact && (await tolerate(context, "", () => downloadResults(context, artifact, `shard ${name}`)));
    const isOfThisCommit = result?.handover.sha === context.run.sha;
    if (result && !isOfThisCommit) context.note("warning", `The result of shard ${name} is of another commit.`);
    if (isOfThisCommit) shards.push(result);
    else context.note("error", `Shard ${name} has not reported. See its job's log, then re-run the failed jobs.`);
  }
  return shards;
}

/** Every planned case is in the report, in the order that an unsharded run has. */
function joinCases(planned: PlannedCase[], shards: JobResults[]): CaseResult[] {
  const results = new Map(shards.flatMap(({ report }) => report.cases).map((result) => [caseName(result), result]));
  const joined = planned.map((each) => results.get(caseName(each)) ?? unreported(each));
  for (const each of planned) results.delete(caseName(each));
  return [...joined, ...results.values()];
}

function unreported({ skill, case_id: id, source }: PlannedCase): CaseResult {
  const reason = "Its shard has not reported it.";
  const conclusion = conclusionOf(errorGrade(id, "not_run", reason));
  const outcome = caseOutcomeOf({ skill: { name: skill }, id, source }, conclusion, []);
  return compareCase({ ...outcome, not_run: reason }, { status: "absent" });
}

/** Each shard gets an equal share, so the one that lacks most says what the whole budget must be. */
function joinShortfalls(reports: Report[]): Report["shortfall"] {
  const all = reports.flatMap(({ shortfall }) => shortfall ?? []);
  if (all.length === 0) return undefined;
  const left_usd = all.reduce((sum, each) => sum + each.left_usd, 0);
  const needed = reports.length * Math.max(...all.map((each) => each.usd + each.left_usd));
  const cases = all.reduce((sum, each) => sum + each.cases, 0);
  return { cases, usd: Math.ceil((needed - left_usd) * 100 - 1e-6) / 100, left_usd };
}

function joinFacts(context: JobContext, shards: JobResults[]): Partial<RunFacts> {
  const reports = shards.map(({ report }) => report);
  const planned = shards.find(({ handover }) => handover.planned)?.report;
  const { base_commit, gate_changes = [], gate_changes_block = true, earlier_reds } = planned?.change ?? {};
  const isolations = reports.flatMap(({ isolation }) => isolation ?? []);
  return {
    state: reports.find(({ state }) => state !== "finished")?.state ?? "finished",
    nothing_affected: shards.length > 0 && shards.every(({ handover }) => handover.planned?.length === 0),
    uncovered_skills: planned?.uncovered_skills ?? [],
    skipped: planned?.skipped,
    // The report states the isolation that held for every attempt.
    isolation: isolations.find(({ kind }) => kind === "none") ?? isolations[0] ?? null,
    spend: sumCosts(reports.map(({ spend }) => spend)),
    shortfall: joinShortfalls(reports),
    duration_ms: Math.max(0, ...reports.map(({ duration_ms }) => duration_ms)),
    notices: reports.flatMap(({ notices }) => notices),
    change: changeOf(context, { base_commit, gate_changes, gate_changes_block, earlier_reds }),
  };
}
