import { setTimeout as sleep } from "node:timers/promises";
import { listRunArtifacts } from "../../github/artifacts.ts";
import type { Pull } from "../../github/pull-requests.ts";
import { getRun, listRuns, rerunWorkflow, type WorkflowRun } from "../../github/workflow-runs.ts";
import { Refusal } from "../../model/problem.ts";
import type { Report } from "../../model/results/report.ts";
import { memoize } from "../../system/memo.ts";
import { ownArtifacts } from "../artifacts/artifacts.ts";
import type { JobContext } from "../job/context.ts";
import { downloadResults } from "../publish/handover.ts";

const FIRST_PAUSE_MS = 500;
const LONGEST_PAUSE_MS = 20_000;
const LONGEST_WAIT_MS = 30 * 60_000;

/** Not its file's name: a pull request can add a file with the name of a workflow that a ruleset requires. */
export const workflowIdOf = memoize(async ({ github, run }: JobContext) => (await getRun(github, run.id)).workflowId);

/** Newest first. They include the runs of commits that a forced push has since taken off the branch. */
export function listPullRuns(context: JobContext, pull: Pull, filter: { workflow?: number; limit: number }) {
  return listRuns(
    context.github,
    { ...filter, branch: pull.head.ref, event: "pull_request" },
    // A fork may give its branch any name.
    (run) => run.headRepositoryId === pull.head.repositoryId,
  );
}

/** What a run showed: the latest whole report of each use of the Action in it. */
export async function readRunReports(context: JobContext, run: WorkflowRun, key?: string) {
  const artifacts = ownArtifacts(await listRunArtifacts(context.github, run.id), "results", key);
  const whole = artifacts.filter(({ shard }) => !shard);
  const latest = whole.filter((artifact) => whole.find((other) => other.key === artifact.key) === artifact);
  const reports = [];
  for (const artifact of latest) {
    const { report, handover } = await downloadResults(context, artifact, `run ${run.id}`);
    if (report.change?.commit === run.headSha) reports.push({ report, handover, artifact });
  }
  return reports;
}

/** Until `attempt`, or a later one, has ended. Just after a re-run is asked for, GitHub may still show the one before. */
export async function waitForRun(context: JobContext, run: WorkflowRun, attempt = run.attempt): Promise<WorkflowRun> {
  const deadline = Date.now() + LONGEST_WAIT_MS;
  let current = run;
  const hasEnded = () => current.status === "completed" && current.attempt >= attempt;
  for (let pause = FIRST_PAUSE_MS; !hasEnded(); pause = Math.min(pause * 2, LONGEST_PAUSE_MS)) {
    if (Date.now() > deadline) {
      throw new Refusal({ message: `Run ${run.id} is still going.`, fix: "Try again when it has ended." });
    }
    await sleep(pause, undefined, { signal: context.host.signal });
    current = await getRun(context.github, run.id);
  }
  return current;
}

/**
 * An attempt that is under way may have read the decisions before the latest one, so another must follow it.
 * Gives the number of that attempt.
 */
export async function restartRun(context: JobContext, run: WorkflowRun): Promise<number> {
  if ((await rerunWorkflow(context.github, run.id)) === "started") return run.attempt + 1;
  const ended = await waitForRun(context, await getRun(context.github, run.id));
  // If this is refused too, someone else has started an attempt since, and that one is late enough.
  await rerunWorkflow(context.github, run.id);
  return ended.attempt + 1;
}

const MOST_RUNS = 500;

/**
 * The commits that a pull request has been at, and what our runs said of each. `commentingRunIds` tells our workflows
 * from the others while their runs have no results to show.
 */
export async function openPullHistory(context: JobContext, pull: Pull, commentingRunIds: number[]) {
  const runs = await listPullRuns(context, pull, { limit: MOST_RUNS });
  const commits = new Set([pull.head.sha, ...runs.map((run) => run.headSha)]);
  const ourWorkflows = new Set(runs.filter(({ id }) => commentingRunIds.includes(id)).map((run) => run.workflowId));

  const at = memoize(async (commit: string) => {
    const found = new Map<number, { run: WorkflowRun; reports: Report[] }>();
    for (const listed of runs.filter((run) => run.headSha === commit)) {
      const newer = found.get(listed.workflowId);
      // A newer run may have been skipped, or be of another pull request from this branch.
      if (newer?.reports.length) continue;
      const isOurs = ourWorkflows.has(listed.workflowId);
      // An earlier command may have started it again, which hides its results until it ends.
      const run = isOurs ? await waitForRun(context, listed) : listed;
      const shown = context.github.hasArtifacts ? await readRunReports(context, run) : [];
      const reports = shown.map(({ report }) => report).filter(({ change }) => change?.pull_request === pull.number);
      if (reports.length > 0 || (isOurs && !newer)) found.set(run.workflowId, { run, reports });
    }
    return [...found.values()];
  });

  return {
    /** The one commit that an abbreviation can mean. */
    resolve(abbreviation: string): string {
      const [commit, other] = [...commits].filter((each) => each.startsWith(abbreviation));
      if (commit === undefined) throw new Refusal({ message: `This pull request has no run at ${abbreviation}.` });
      // Two commits can be made to share an abbreviation: one to be looked at, and one to be merged.
      if (commit === abbreviation || (other === undefined && runs.length < MOST_RUNS)) return commit;
      const message = `${abbreviation} may stand for more than one commit of this pull request.`;
      throw new Refusal({ message, fix: "Give the whole SHA of the one that you looked at." });
    },
    reportsAt: async (commit: string) => (await at(commit)).flatMap(({ reports }) => reports),
    /** The latest run of each workflow that uses the Action, by preference one with a result, once it has ended. */
    runsAt: async (commit: string) => (await at(commit)).map(({ run }) => run),
  };
}
