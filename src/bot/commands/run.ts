import { explainRegressions } from "../../commands/explain/explain.ts";
import { type Evaluator, withEvaluator } from "../../engine/evaluator.ts";
import { caseName, type SuiteEntry } from "../../model/case.ts";
import type { Review } from "../../model/evidence.ts";
import { describeProblem, type Problem } from "../../model/problem.ts";
import { type CaseResult, isKnownFailure } from "../../model/results/case-result.ts";
import type { RunFacts } from "../../model/results/report.ts";
import { nameList } from "../../model/text.ts";
import { counted, formatCount } from "../../report/figures.ts";
import { terminalText } from "../../report/markup/escape.ts";
import { shardEntries } from "../../suite/selection.ts";
import { lintSkill } from "../../suite/skill-lint.ts";
import { findSkills } from "../../suite/skills/skills.ts";
import { type Plan, refuseEmptySuite, withPlan } from "../change/selection.ts";
import { extendedBudget, ofKind, withEarlierResults } from "../decisions/apply.ts";
import { readDecisions } from "../decisions/read.ts";
import { type JobContext, type JobOutcome, tolerate } from "../job/context.ts";
import { evaluatorOptionsOf } from "../job/settings.ts";
import { changeOf, publish, publishFailure, type UnpublishedReport, unpublishedReportOf } from "../publish/publish.ts";
import { withToolCache } from "../reuse/agent-cache.ts";
import { recallReds } from "../reuse/earlier-reds.ts";
import { jobsOf, withHistory } from "../reuse/jobs.ts";
import { restoreEvidence } from "../reuse/restore.ts";
import type { SnapshotFacts } from "../snapshot/snapshot.ts";
import { noteLost, noteUnprovenFailures, publishSnapshot, type SnapshotLookup } from "../snapshot/store.ts";

/** Evaluates what a change affects, or one shard of that. */
export function run(context: JobContext): Promise<JobOutcome> {
  return withPlan(context, async (plan) => {
    const lint = () => lintAnnotations(context, plan);
    const isFirst = (context.inputs.shard?.index ?? 1) === 1;
    const remarks = isFirst ? await tolerate(context, "The skills were not linted.", lint) : [];
    const outcome = await runPlan(context, plan).catch((error) => publishFailure(context, error));
    return { ...outcome, annotations: [...(outcome.annotations ?? []), ...(remarks ?? [])] };
  });
}

async function runPlan(context: JobContext, plan: Plan): Promise<JobOutcome> {
  refuseEmptySuite(plan);
  const { shard } = context.inputs;
  const entries = shard ? shardEntries(plan.selected, shard.index, shard.count) : plan.selected;
  const earlier_reds = plan.selected.length + plan.head.gateChanges.length > 0 ? await recallReds(context) : undefined;
  const facts = {
    nothing_affected: entries.length === 0,
    uncovered_skills: plan.uncoveredSkills,
    skipped: plan.head.suite.skipped,
    change: changeOf(context, { base_commit: plan.base?.commit, gate_changes: plan.head.gateChanges, earlier_reds }),
  };
  const { reviews, ...unpublished }: UnpublishedReport & { reviews?: Record<string, Review> } =
    entries.length === 0 ? unpublishedReportOf(context, facts) : await evaluate(context, plan, entries, facts);

  const snapshot = context.run.isOnDefaultBranch ? snapshotFactsOf(context, plan, reviews) : undefined;
  if (snapshot || plan.workflow.kind === "installed") noteUnmeasured(context, plan, await plan.snapshot());
  if (snapshot && !shard) await publishSnapshot(context, await plan.snapshot(), unpublished.report, snapshot);
  const planned = plan.selected.map(({ skill, id, source }) => ({ skill: skill.name, case_id: id, source }));
  return publish(context, { ...unpublished, handover: { planned, snapshot } });
}

async function lintAnnotations({ redactor }: JobContext, { head: { settings }, changedSkills }: Plan) {
  if (changedSkills.length === 0) return [];
  const changed = findSkills(settings).found.filter(({ skill }) => changedSkills.includes(skill.name));
  const problems: Problem[] = [];
  for (const each of changed) {
    problems.push(...(each.problem ? [each.problem] : await lintSkill(each, settings.root)), ...(each.warnings ?? []));
  }
  return problems.map(({ file, line, ...problem }) => {
    const message = terminalText(redactor.text(describeProblem(problem)));
    return { level: "warning" as const, title: "Skill lint", message, file, startLine: line };
  });
}

function snapshotFactsOf({ inputs }: JobContext, plan: Plan, reviews: Record<string, Review> = {}): SnapshotFacts {
  const { head, changed } = plan;
  const complete = typeof inputs.selection === "string";
  return { suite: head.suite.entries.map(caseName), complete, reviews, changed, judge: head.settings.judge.model };
}

function noteUnmeasured(context: JobContext, { head, selected }: Plan, lookup: SnapshotLookup): void {
  if (lookup.obstacle) return;
  const known = new Set([...Object.keys(lookup.snapshot?.cases ?? {}), ...selected.map(caseName)]);
  const names = head.suite.entries.map(caseName).filter((name) => !known.has(name));
  if (names.length === 0) return;
  const extent = `${formatCount(names.length)} of ${counted(head.suite.entries.length, "case")}`;
  const when = "A case is measured when a change touches it, or by a scheduled or dispatched run of this workflow.";
  context.note("warning", `Never measured, so not known to pass: ${extent} (${nameList(names)}). ${when}`);
}

/** `reviews` are those given by comment that held, by case name. */
async function evaluate(context: JobContext, plan: Plan, entries: SuiteEntry[], facts: Partial<RunFacts>) {
  const { settings } = plan.head;
  const [{ commands }, snapshot] = await Promise.all([readDecisions(context), plan.snapshot()]);
  if (settings.reuse) await restoreEvidence(context, plan, entries);

  const budgetUsd = extendedBudget(context, context.run.isProposal ? commands : []);
  const options = { ...evaluatorOptionsOf(context, budgetUsd), selection: plan.selected };
  const measure = async (evaluator: Evaluator) => {
    const made = await jobsOf(context, plan, evaluator, entries);
    const jobs = await withHistory(context, plan, evaluator, made, facts.change?.earlier_reds);
    const measured = await evaluator.evaluate(jobs);
    if (context.run.isProposal) noteFailuresOnBase(context, measured, snapshot);
    noteUnprovenFailures(context, snapshot, measured);
    const explained = await explain(context, plan, evaluator, measured);
    const results = explained.map((result) => withEarlierResults(result, commands));
    const report = await evaluator.finish(results, facts);
    const given = jobs.flatMap(({ entry, review }) => (review?.evidence.commit ? [[caseName(entry), review]] : []));
    return { report, runDir: evaluator.runDir, isReusable: settings.reuse, reviews: Object.fromEntries(given) };
  };
  return withToolCache(context, settings, () => withEvaluator(settings, context.host, options, measure), entries);
}

/** Its baseline is still its last PASS, so it counts as a regression; but this change may not be to blame. */
function noteFailuresOnBase(context: JobContext, results: CaseResult[], { snapshot }: SnapshotLookup): void {
  const names = results
    .filter((result) => result.status === "FAIL" && result.baseline?.status !== "FAIL" && !isKnownFailure(result))
    .map(caseName)
    .filter((name) => snapshot?.cases[name]?.latest.status === "FAIL");
  const branch = context.run.defaultBranch;
  if (names.length > 0) context.note("warning", `Already failing on \`${branch}\`: ${nameList(names)}.`);
  noteLost(context, snapshot?.cases, results.filter((result) => !result.passed).map(caseName));
}

async function explain(context: JobContext, plan: Plan, evaluator: Evaluator, results: CaseResult[]) {
  const { commands } = await readDecisions(context);
  const limit = context.inputs.explain;
  const requested = ofKind(commands, "explain").flatMap(
    ({ decision, isCurrent }) => (isCurrent && decision.case) || [],
  );
  if (!plan.base || context.host.signal.aborted) return results;
  const explained = await explainRegressions(evaluator, results, plan.head, plan.base, { limit, requested });
  const unexplained = explained.filter(({ status, cause }) => status === "FAIL" && !cause).map(caseName);
  for (const name of unexplained.filter((each) => requested.includes(each))) {
    context.note("info", `\`${name}\` cannot be explained: the base has no such case to compare it with.`);
  }
  return explained;
}
