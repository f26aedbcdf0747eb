import { buildReport } from "../../compare/report.ts";
import { parseReportRequests, saveReport, writeHtmlReport, writeReportFiles } from "../../engine/report-files.ts";
import { messageOf } from "../../model/problem.ts";
import type { ChangeContext } from "../../model/results/pull-request.ts";
import { type Report, type RunFacts, runFacts } from "../../model/results/report.ts";
import { renderComment } from "../../report/formats/comment.ts";
import { createRun } from "../../store/runs.ts";
import { keepArtifact } from "../artifacts/artifacts.ts";
import { decisionsInForce } from "../decisions/apply.ts";
import { readDecisions } from "../decisions/read.ts";
import { type JobContext, type JobOutcome, tolerate } from "../job/context.ts";
import { jobOutcomeOf, stackOfFault } from "../job/outcome.ts";
import { gateOf } from "../job/settings.ts";
import { noteEarlierReds, recallFromComment, redsForMarker } from "../reuse/earlier-reds.ts";
import { commentOnPull } from "./comment.ts";
import { cacheEvidence, readCacheDigests } from "./evidence-cache.ts";
import { type Handover, planFingerprint, uploadResults } from "./handover.ts";

/** Stores and shows a result. Nothing that fails here can lose it, or turn it green. */
export async function publish(context: JobContext, unpublished: UnpublishedReport): Promise<JobOutcome> {
  const { runDir } = unpublished;
  const { shard, comment, report: reports } = context.inputs;
  const { pull, attempt, sha } = context.run;
  const isQuiet = isUneventful(unpublished.report);
  // The event tells how many comments there were when it was raised. An earlier attempt may have written one since.
  const needsComment = pull && (!isQuiet || pull.hasComments || attempt > 1);
  let report = isQuiet ? unpublished.report : await applyDecisions(context, unpublished.report);
  const save = (change?: Partial<ChangeContext>) => {
    report = amend(context, report, change);
    saveReport(report, runDir);
  };
  const reds = report.change?.earlier_reds ?? (needsComment ? await recallFromComment(context) : undefined);
  if (reds) noteEarlierReds(context, reds);
  save({ earlier_reds: reds });

  const artifactUrl = report.cases.length > 0 ? await uploadEvidence(context, unpublished, report) : undefined;
  const vouchers = unpublished.handover?.vouchers ?? (await cacheDigestsFor(context, unpublished, isQuiet));
  if (!isQuiet) save({ artifact_url: artifactUrl });
  const handover: Handover = { schema_version: 1, sha, ...unpublished.handover, vouchers };
  if (shard || (needsComment && (!isQuiet || pull.fromFork))) await uploadResults(context, report, handover);
  const render = (limit: number) => renderComment(report, { limit });
  const commentUrl =
    needsComment && comment && !shard
      ? await commentOnPull(context, pull, { render, vouchers, reds: redsForMarker(report), onlyUpdate: isQuiet })
      : undefined;

  await tolerate(context, "", () => writeReportFiles(report, parseReportRequests(reports, context.host.cwd), runDir));
  if (report.notices.length < amend(context, report).notices.length) save();
  return jobOutcomeOf(report, runDir, { "artifact-url": artifactUrl, "comment-url": commentUrl });
}

/** A pull request that has nothing to do with skills gets no comment of ours, and costs next to no requests. */
export function isUneventful({ nothing_affected, verdict, uncovered_skills, change }: Report): boolean {
  return nothing_affected && verdict === "PASS" && uncovered_skills.length === 0 && !change?.gate_changes.length;
}

async function applyDecisions(context: JobContext, report: Report): Promise<Report> {
  const { commands, unreadable } = await readDecisions(context);
  const withDecisions = (decisions: ChangeContext["decisions"]) => amend(context, report, { decisions });
  if (unreadable && withDecisions([]).exit_code === 0 && report.cases.length > 0) {
    context.note("error", `A decision that fails a case may have been missed. ${unreadable}`);
  }
  return withDecisions(decisionsInForce(withDecisions([]), commands));
}

/** Enters the job's notices so far, and more about the change. The verdict follows them. */
function amend(context: JobContext, report: Report, more?: Partial<ChangeContext>): Report {
  const unique = new Map([...report.notices, ...context.notices()].map((each) => [each.message, each]));
  const change = changeOf(context, { ...report.change, ...more });
  return buildReport({ ...report, change, notices: [...unique.values()] }, report.cases);
}

async function uploadEvidence(context: JobContext, { runDir, handover }: UnpublishedReport, report: Report) {
  const { github, inputs, host } = context;
  if (!github.hasArtifacts) {
    context.note("info", "This server keeps no artifacts: there is no HTML report, and no snapshot of baselines.");
    return undefined;
  }
  // A cancelled job has seconds left, and the evidence matters more than the page.
  if (!host.signal.aborted) {
    await tolerate(context, "There is no HTML report.", () => writeHtmlReport(report, runDir));
  }
  const content = inputs.shard && handover?.planned && planFingerprint(handover.planned);
  const upload = { dir: runDir, content, retentionDays: inputs.retentionDays };
  return (await keepArtifact(context, "run", "The evidence is not kept.", upload))?.url;
}

async function cacheDigestsFor(context: JobContext, { isReusable, runDir }: UnpublishedReport, isQuiet: boolean) {
  if (isReusable) {
    return (await tolerate(context, "The evidence is not cached.", () => cacheEvidence(context, runDir))) ?? [];
  }
  // An attempt that broke early must not make the next one forget the attempts before.
  return isQuiet ? [] : readCacheDigests(context);
}

/** A report as a command made it, before decisions and notices are entered. */
export interface UnpublishedReport {
  report: Report;
  runDir: string;
  handover?: Partial<Handover>;
  /** Attempts were made or reused in `runDir`, so a later attempt of this run can use it. */
  isReusable?: boolean;
}

export function changeOf(context: JobContext, more: Partial<ChangeContext> = {}): ChangeContext {
  const { run, inputs } = context;
  return {
    // The one that people know the run by.
    commit: run.pull?.head.sha ?? run.sha,
    pull_request: run.pull?.number,
    run_url: run.url,
    gate_changes: [],
    gate_changes_block: inputs.gateChanges === "block",
    decisions: [],
    ...more,
  };
}

/** The report of a job that evaluated nothing itself. */
export function unpublishedReportOf(context: JobContext, facts: Partial<RunFacts>, cases: Report["cases"] = []) {
  const { id, dir } = createRun(context.stateDir);
  const idle = runFacts({ run_id: id, trigger: context.run.event, gate: gateOf(context), change: changeOf(context) });
  return { report: buildReport({ ...idle, ...facts }, cases), runDir: dir };
}

/** When a command that reports breaks, the comment must say so, or the verdict on an earlier commit would stand. */
export function publishFailure(context: JobContext, error: unknown): Promise<JobOutcome> {
  const { aborted } = context.host.signal;
  const stack = aborted ? undefined : stackOfFault(error);
  if (stack) context.host.notify({ type: "info", message: stack });
  context.note("error", aborted ? "The job was cancelled." : messageOf(error));
  return publish(context, unpublishedReportOf(context, { state: aborted ? "interrupted" : "finished" }));
}
