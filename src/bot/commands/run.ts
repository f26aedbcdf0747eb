import { explainRegressions } from "../../commands/explain/explain.ts";
import { type Evaluator, type Job, withEvaluator } from "../../engine/evaluator.ts";
import { withBases } from "../../engine/jobs.ts";
import { modelOf } from "../../engine/model-choice.ts";
import { createEnvironmentReader } from "../../evidence/inputs/environment.ts";
import { needsReview } from "../../grading/checks.ts";
import { caseName, isMalformed, type SuiteEntry } from "../../model/case.ts";
import { type Review, stillHolds } from "../../model/evidence.ts";
import { describeProblem, type Problem } from "../../model/problem.ts";
import { type CaseResult, isKnownFailure } from "../../model/results/case-result.ts";
import type { RunFacts } from "../../model/results/report.ts";
import { nameList } from "../../model/text.ts";
import { counted, formatCount } from "../../report/figures.ts";
import { terminalText } from "../../report/markup/escape.ts";
import { findReview } from "../../store/reviews.ts";
import { shardEntries } from "../../suite/selection.ts";
import { lintSkill } from "../../suite/skill-lint.ts";
import { findSkills } from "../../suite/skills/skills.ts";
import { isProposal } from "../change/checkout.ts";
import { type Plan, withPlan } from "../change/selection.ts";
import { extendedBudget, ofKind, reviewsOf, withEarlierResults } from "../decisions/apply.ts";
import { readDecisions, type VerifiedCommand } from "../decisions/read.ts";
import { isOnDefaultBranch, type JobContext, type JobOutcome, pullOf, tolerate } from "../job/context.ts";
import { evaluatorOptionsOf } from "../job/settings.ts";
import { publish } from "../publish/publish.ts";
import { changeOf, type UnpublishedReport, unpublishedReportOf } from "../publish/unpublished-report.ts";
import { withToolCache } from "../reuse/agent-cache.ts";
import { committedBaseline, createRecordResolver, recordedBaseline } from "../reuse/baseline-lookup.ts";
import { recallReds } from "../reuse/earlier-reds.ts";
import { withHistory } from "../reuse/history.ts";
import { restoreEvidence } from "../reuse/restore.ts";
import type { SnapshotFacts } from "../snapshot/snapshot.ts";
import { casesIn, noteLost, noteUnprovenFailures, publishSnapshot, type SnapshotLookup } from "../snapshot/store.ts";

/** Evaluates what a change affects, or one shard of that. */
export function run(context: JobContext): Promise<JobOutcome> {
  return withPlan(context, async (plan) => {
    const { shard } = context.inputs;
    const entries = shard ? shardEntries(plan.selected, shard.index, shard.count) : plan.selected;
    const earlier_reds = plan.selected.length > 0 ? await recallReds(context) : undefined;
    const facts = {
      nothing_affected: entries.length === 0,
      uncovered_skills: plan.uncoveredSkills,
      skipped: plan.head.suite.skipped,
      change: changeOf(context, { base_commit: plan.base?.commit, gate_changes: plan.head.gateChanges, earlier_reds }),
    };
    const { reviews, ...unpublished }: UnpublishedReport & { reviews?: Record<string, Review> } =
      entries.length === 0 ? unpublishedReportOf(context, facts) : await evaluate(context, plan, entries, facts);

    const snapshot = isOnDefaultBranch(context.run) ? snapshotFactsOf(context, plan, reviews) : undefined;
    if (snapshot || plan.workflow.kind === "installed") noteUnmeasured(context, plan, await plan.snapshot());
    if (snapshot && !shard) await publishSnapshot(context, await plan.snapshot(), unpublished.report, snapshot);
    const planned = plan.selected.map(({ skill, id, source }) => ({ skill: skill.name, case_id: id, source }));
    const lint = () => lintAnnotations(context, plan);
    const remarks = (shard?.index ?? 1) === 1 ? await tolerate(context, "The skills were not linted.", lint) : [];
    const outcome = await publish(context, { ...unpublished, handover: { planned, snapshot } });
    return { ...outcome, annotations: [...(outcome.annotations ?? []), ...(remarks ?? [])] };
  });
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
  if (lookup.status === "none" && lookup.obstacle) return;
  const known = new Set([...Object.keys(casesIn(lookup)), ...selected.map(caseName)]);
  const names = head.suite.entries.map(caseName).filter((name) => !known.has(name));
  if (names.length === 0) return;
  const extent = `${formatCount(names.length)} of ${counted(head.suite.entries.length, "case")}`;
  const when = "A case is measured when a change touches it, or by a scheduled or dispatched run.";
  context.note("warning", `Never measured, so not known to pass: ${extent} (${nameList(names)}). ${when}`);
}

/** `reviews` are those given by comment that held, by case name. */
async function evaluate(
  context: JobContext,
  plan: Plan,
  entries: SuiteEntry[],
  facts: Partial<RunFacts>,
): Promise<UnpublishedReport & { reviews: Record<string, Review> }> {
  const { settings } = plan.head;
  const [{ commands }, snapshot] = await Promise.all([readDecisions(context), plan.snapshot()]);
  if (settings.reuse) await restoreEvidence(context, plan, entries);

  const budgetUsd = extendedBudget(context.inputs.budgetUsd, isProposal(context.run) ? commands : []);
  const options = { ...evaluatorOptionsOf(context, budgetUsd), selection: plan.selected };
  return withToolCache(context, { settings, entries }, () =>
    withEvaluator(settings, context.host, options, async (evaluator) => {
      const made = withBases(
        entries.map(createJobMaker(context, plan, evaluator, commands, snapshot)),
        plan.base,
        settings,
        pullOf(context.run)?.base.ref,
      );
      const jobs = await withHistory(context, plan, evaluator, made, facts.change?.earlier_reds);
      const measured = await evaluator.evaluate(jobs);
      noteFailuresOnBase(context, measured, snapshot);
      if (isProposal(context.run))
        noteLost(context, casesIn(snapshot), measured.filter((result) => !result.passed).map(caseName));
      noteUnprovenFailures(context, snapshot, measured);
      const results = await explain(context, plan, evaluator, measured, commands);
      const report = await evaluator.finish(
        results.map((result) => withEarlierResults(result, commands)),
        facts,
      );
      const given = jobs.flatMap(({ entry, review }) => (review?.evidence.commit ? [[caseName(entry), review]] : []));
      return { report, runDir: evaluator.runDir, isReusable: settings.reuse, reviews: Object.fromEntries(given) };
    }),
  );
}

function createJobMaker(
  context: JobContext,
  plan: Plan,
  { runContext }: Evaluator,
  commands: VerifiedCommand[],
  snapshot: SnapshotLookup,
) {
  const recordsOf = createRecordResolver(plan);
  const readEnvironment = createEnvironmentReader(plan.head.settings);
  const { mode } = plan.head.settings;

  const reviewOf = (entry: SuiteEntry): Review | undefined => {
    if (isMalformed(entry) || !entry.checks.some(needsReview)) return undefined;
    const name = caseName(entry);
    const skill = recordsOf(entry, "review_changed");
    const landed = snapshot.status === "found" ? snapshot.snapshot.cases[name]?.review : undefined;
    const environments = (mode === "2tier" ? (["smoke", "full"] as const) : [mode]).map((tier) =>
      readEnvironment(entry, { model: modelOf(entry, { ...plan.head.settings, mode: tier }, runContext.agent) }),
    );
    return [...reviewsOf(commands, name), skill && findReview(skill, entry.id), landed].find(
      (review) => review && environments.some((environment) => stillHolds(review, environment)),
    );
  };

  return (entry: SuiteEntry): Job => {
    const committed = committedBaseline(recordsOf(entry, "baseline_changed"), entry.id);
    return {
      entry,
      baseline: recordedBaseline(context, caseName(entry), committed, snapshot),
      review: reviewOf(entry),
      generation: ofKind(commands, "rerun", caseName(entry)).length,
    };
  };
}

/** Its baseline is still its last PASS, so it counts as a regression; but this change may not be to blame. */
function noteFailuresOnBase(context: JobContext, results: CaseResult[], lookup: SnapshotLookup): void {
  if (lookup.status !== "found" || !isProposal(context.run)) return;
  const names = results
    .filter((result) => result.status === "FAIL" && result.baseline?.status !== "FAIL" && !isKnownFailure(result))
    .map(caseName)
    .filter((name) => lookup.snapshot.cases[name]?.latest.status === "FAIL");
  if (names.length === 0) return;
  context.note("warning", `Already failing on \`${context.run.defaultBranch}\`: ${nameList(names)}.`);
}

async function explain(
  context: JobContext,
  plan: Plan,
  evaluator: Evaluator,
  results: CaseResult[],
  commands: VerifiedCommand[],
) {
  const limit = context.inputs.explain;
  const requested = ofKind(commands, "explain").flatMap(
    ({ decision, isCurrent }) => (isCurrent && decision.case) || [],
  );
  const isWanted = requested.length > 0 || (limit > 0 && results.some(({ regression }) => regression));
  if (!plan.base || !isWanted || context.host.signal.aborted) return results;
  const explained = await explainRegressions(evaluator, results, plan.head, plan.base, { limit, requested });
  for (const result of explained) {
    if (result.status !== "FAIL" || result.cause || !requested.includes(caseName(result))) continue;
    context.note("info", `\`${caseName(result)}\` cannot be explained: the base has no such case to compare it with.`);
  }
  return explained;
}
