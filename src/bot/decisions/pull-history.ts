import { artifactsSupported } from "../../github/artifacts.ts";
import type { WorkflowRun } from "../../github/workflow-runs.ts";
import { Refusal } from "../../model/problem.ts";
import type { Report } from "../../model/results/report.ts";
import type { JobContext } from "../job/context.ts";
import type { Pull } from "../job/event.ts";
import { listPullRuns, readRunReports, waitForRun } from "./pull-runs.ts";

/** The commits that a pull request has been at, and what our runs said of each. */
export interface PullHistory {
  /** The one commit that an abbreviation can mean. */
  resolve(abbreviation: string): string;
  reportsAt(commit: string): Promise<Report[]>;
  /** The latest run of each workflow that uses the Action, once it has ended. */
  runsAt(commit: string): Promise<WorkflowRun[]>;
}

const MOST_RUNS = 500;

/** `commentingRunIds` tells our workflows from the others while their runs have no results to show. */
export async function openPullHistory(
  context: JobContext,
  pull: Pull,
  commentingRunIds: number[],
): Promise<PullHistory> {
  const runs = await listPullRuns(context, pull, { limit: MOST_RUNS });
  const commits = new Set([pull.head.sha, ...runs.map((run) => run.headSha)]);
  const ourWorkflows = new Set(runs.filter(({ id }) => commentingRunIds.includes(id)).map((run) => run.workflowId));

  const examine = async (commit: string) => {
    const ofCommit = runs.filter((run) => run.headSha === commit);
    const latest = ofCommit.filter((run) => ofCommit.find((other) => other.workflowId === run.workflowId) === run);
    const found = [];
    for (const listed of latest) {
      const isOurs = ourWorkflows.has(listed.workflowId);
      // An earlier command may have started it again, which hides its results until it ends.
      const run = isOurs ? await waitForRun(context, listed) : listed;
      const reports = artifactsSupported(context.github) ? await readRunReports(context, run) : [];
      if (isOurs || reports.length > 0) found.push({ run, reports: reports.map(({ report }) => report) });
    }
    return found;
  };
  const examined = new Map<string, ReturnType<typeof examine>>();
  const at = (commit: string) => {
    const answer = examined.get(commit) ?? examine(commit);
    examined.set(commit, answer);
    return answer;
  };

  return {
    resolve(abbreviation) {
      const [commit, other] = [...commits].filter((each) => each.startsWith(abbreviation));
      if (commit === undefined) throw new Refusal({ message: `This pull request has no run at ${abbreviation}.` });
      // Two commits can be made to share an abbreviation: one to be looked at, and one to be merged.
      if (commit === abbreviation || (other === undefined && runs.length < MOST_RUNS)) return commit;
      const message = `${abbreviation} may stand for more than one commit of this pull request.`;
      throw new Refusal({ message, fix: "Give the whole SHA of the one that you looked at." });
    },
    reportsAt: async (commit) => (await at(commit)).flatMap(({ reports }) => reports),
    runsAt: async (commit) => (await at(commit)).map(({ run }) => run),
  };
}
