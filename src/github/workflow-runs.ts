import type { RestEndpointMethodTypes } from "@octokit/plugin-rest-endpoint-methods";
import { failedWith, type GitHub } from "./client.ts";

export type WorkflowRun = ReturnType<typeof toRun>;

export interface RunFilter {
  /** A workflow's id or file name. Without it, the runs of all workflows. */
  workflow?: number | string;
  headSha?: string;
  branch?: string;
  event?: string;
  limit?: number;
}

const PAGE_SIZE = 100;
/** Bounds a search, as a repository has only 1,000 requests an hour. */
const MOST_PAGES = 5;
/** Only someone with write permission can cause these, and they run the repository's own code. */
const TRUSTED_EVENTS = ["push", "schedule", "workflow_dispatch"];

export async function getRun(github: GitHub, id: number): Promise<WorkflowRun> {
  const { data } = await github.ask({ to: `read workflow run ${id}`, needs: "actions: read" }, (octokit, repository) =>
    octokit.rest.actions.getWorkflowRun({ ...repository, run_id: id, exclude_pull_requests: true }),
  );
  return toRun(data);
}

/** Newest first. A workflow file that GitHub does not know yet has no runs. */
export async function listRuns(
  github: GitHub,
  filter: RunFilter,
  keep: (run: WorkflowRun) => boolean = () => true,
): Promise<WorkflowRun[]> {
  const { workflow, limit = PAGE_SIZE } = filter;
  const runs: WorkflowRun[] = [];
  try {
    for (let page = 1; page <= MOST_PAGES && runs.length < limit; page++) {
      const listed = await listPage(github, filter, page);
      runs.push(...listed.filter(keep));
      if (listed.length < PAGE_SIZE) break;
    }
    return runs.slice(0, limit);
  } catch (error) {
    if (workflow === undefined || !failedWith(error, "not_found")) throw error;
    if (typeof workflow === "string") return [];
    // A workflow that a ruleset requires belongs to another repository. Only the list of all runs has its runs here.
    return listRuns(github, { ...filter, workflow: undefined }, (run) => run.workflowId === workflow && keep(run));
  }
}

/** Whether a run's artifacts can be taken as the word of this repository's `branch`. */
export function isTrustedRun(run: WorkflowRun, branch: string): boolean {
  return run.fromThisRepository && run.headBranch === branch && TRUSTED_EVENTS.includes(run.event);
}

export function listTrustedRuns(github: GitHub, filter: RunFilter & { branch: string }): Promise<WorkflowRun[]> {
  return listRuns(github, filter, (run) => isTrustedRun(run, filter.branch));
}

/** Starts all of a run's jobs again. GitHub refuses while the run is in progress. */
export async function rerunWorkflow(github: GitHub, id: number): Promise<"started" | "running"> {
  try {
    await github.ask({ to: `re-run workflow run ${id}`, needs: "actions: write" }, (octokit, repository) =>
      octokit.rest.actions.reRunWorkflow({ ...repository, run_id: id }),
    );
    return "started";
  } catch (error) {
    if (failedWith(error, "invalid") && /already running/i.test(error.message)) return "running";
    throw error;
  }
}

async function listPage(github: GitHub, { workflow, headSha, branch, event }: RunFilter, page: number) {
  const query = { head_sha: headSha, branch, event, exclude_pull_requests: true, per_page: PAGE_SIZE, page };
  const { data } = await github.ask({ to: "list workflow runs", needs: "actions: read" }, (octokit, repository) =>
    workflow === undefined
      ? octokit.rest.actions.listWorkflowRunsForRepo({ ...repository, ...query })
      : octokit.rest.actions.listWorkflowRuns({ ...repository, ...query, workflow_id: workflow }),
  );
  return data.workflow_runs.map(toRun);
}

function toRun(run: RestEndpointMethodTypes["actions"]["getWorkflowRun"]["response"]["data"]) {
  return {
    id: run.id,
    attempt: run.run_attempt ?? 1,
    workflowId: run.workflow_id,
    event: run.event,
    status: run.status ?? "",
    conclusion: run.conclusion ?? undefined,
    headSha: run.head_sha,
    /** A fork chooses this name freely, `main` included. */
    headBranch: run.head_branch ?? "",
    // The head repository is null once a fork has been deleted, whatever the types say.
    headOwner: run.head_repository?.owner.login ?? "",
    headRepositoryId: run.head_repository?.id as number | undefined,
    fromThisRepository: run.head_repository?.id === run.repository.id,
    actor: run.actor?.login ?? "",
    createdAt: run.created_at,
    url: run.html_url,
  };
}
