import { failedWith } from "../../github/client.ts";
import type { Marker } from "../../github/sticky-comment.ts";
import type { WorkflowRun } from "../../github/workflow-runs.ts";
import { caseName } from "../../model/case.ts";
import { Refusal } from "../../model/problem.ts";
import { type CaseResult, isKnownFailure } from "../../model/results/case-result.ts";
import type { EarlierReds } from "../../model/results/pull-request.ts";
import type { Report } from "../../model/results/report.ts";
import { nameList } from "../../model/text.ts";
import { shortCommit } from "../../report/figures.ts";
import { listPullRuns, readRunReports, workflowIdOf } from "../decisions/pull-runs.ts";
import type { JobContext } from "../job/context.ts";
import { readOwnMarker } from "../publish/comment.ts";

// Pushing until a broken case gets lucky must not pay. Each result carries forward the reds that it knew, and so does
// our comment, since a re-run hides a run's results. Where both are gone, GitHub still knows that a run failed.

const MOST_RUNS_LISTED = 50;
/** More than one, because a slow run may end after the next has started. */
const ENOUGH_RESULTS = 3;
const MOST_IN_MARKER = 30;
/** A fork chooses the names, and the marker shares the comment's room. */
const FITS_MARKER = /^\P{Cs}{1,120}$/u;
const MARKED = /^red:([0-9a-f]+):(.+)$/s;
const INCOMPLETE = "red:unknown";

/** The cases that have been red on this pull request. Undefined where there is none. */
export async function recallReds(context: JobContext): Promise<EarlierReds | undefined> {
  const { run, github } = context;
  const { pull } = run;
  if (!pull) return undefined;
  const marker = await readOwnMarker(context);
  const ofComment = redsInMarker(marker);
  const isInComment = (id: number) => ofComment.complete && (marker?.stamp.runId ?? 0) >= id;
  const found = [ofComment.cases];
  // What an earlier attempt of this run showed is hidden from this one.
  let complete = run.attempt === 1 || isInComment(run.id);
  try {
    const runs = await listPullRuns(context, pull, { workflow: await workflowIdOf(context), limit: MOST_RUNS_LISTED });
    let read = 0;
    for (const earlier of runs.filter(({ id, createdAt }) => id !== run.id && createdAt >= pull.openedAt)) {
      const report = github.hasArtifacts ? await readReport(context, earlier) : undefined;
      // A branch's name can serve several pull requests, in turn or at once.
      if (report && report.change?.pull_request !== pull.number) continue;
      if (report) found.push(redsAfter(report).cases);
      else if (earlier.conclusion === "failure") complete &&= !github.hasArtifacts && isInComment(earlier.id);
      if (report?.change?.earlier_reds?.complete && ++read === ENOUGH_RESULTS) break;
    }
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    // A token that may not read runs never could, so there the comment is all the memory that there is.
    complete &&= ofComment.complete || (!marker && failedWith(error, "permission"));
  }
  // The oldest run that names a case gives its commit.
  return { cases: Object.assign({}, ...found), complete };
}

/** For a job that evaluates nothing, and yet replaces the comment. */
export async function recallFromComment(context: JobContext): Promise<EarlierReds> {
  return { cases: redsInMarker(await readOwnMarker(context)).cases, complete: false };
}

export function noteEarlierReds(context: JobContext, { cases }: EarlierReds): void {
  for (const commit of new Set(Object.values(cases))) {
    const names = nameList(Object.keys(cases).filter((name) => cases[name] === commit));
    const consequence = "From then on, an adaptive pass needs a lead of five attempts.";
    context.note("warning", `Red earlier on this pull request, at \`${commit}\`: ${names}. ${consequence}`);
  }
}

/** The words by which our comment remembers. */
export function redsForMarker(report: Report): string[] {
  const { cases, complete } = redsAfter(report);
  const words = Object.entries(cases).map(([name, commit]) => `red:${commit}:${name}`);
  const kept = words.filter((word) => FITS_MARKER.test(word)).slice(0, MOST_IN_MARKER);
  return complete && kept.length === words.length ? kept : [INCOMPLETE, ...kept];
}

function redsInMarker(marker: Marker | undefined): EarlierReds {
  const matches = marker?.state?.map((word) => MARKED.exec(word)) ?? [];
  const cases = Object.fromEntries(matches.flatMap((match) => (match ? [[match[2], match[1]]] : [])));
  return { cases, complete: marker !== undefined && !marker.state?.includes(INCOMPLETE) };
}

function redsAfter({ cases, change }: Report): EarlierReds {
  const own = cases.filter(isRed).map((result) => [caseName(result), shortCommit(change?.commit ?? "")]);
  const earlier = change?.earlier_reds ?? { cases: {}, complete: false };
  return { ...earlier, cases: { ...Object.fromEntries(own), ...earlier.cases } };
}

/** A fault of the provider, or a missing key, says nothing of the case. A timeout does. */
function isRed(result: CaseResult): boolean {
  if (result.status === "FAIL") return !isKnownFailure(result) && !result.existing_failure;
  const isSuspect = result.checks.some(({ ruling }) => ruling === "suspect");
  return !result.passed && (isSuspect || result.attempts.some(({ fault }) => fault?.kind === "timeout"));
}

async function readReport(context: JobContext, run: WorkflowRun): Promise<Report | undefined> {
  try {
    return (await readRunReports(context, run, context.inputs.key))[0]?.report;
  } catch (error) {
    // Without `strict`, a red can be in a run that passed.
    if (error instanceof Refusal && context.inputs.strict) return undefined;
    throw error;
  }
}
