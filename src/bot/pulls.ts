import { getPullRequest, pullRequestsForCommit } from "../github/pull-requests.ts";
import { type Context, isOnDefaultBranch, type Pull } from "./context.ts";

const MOST_COMMITS_TRACED = 20;

/** The pull requests whose decisions and evidence bear on this run. */
export async function findPulls({ run, github }: Context): Promise<Pull[]> {
  const { trigger } = run;
  if (trigger.kind === "pull_request") return [trigger.pull];
  if (trigger.kind === "merge_group" && trigger.pullNumber) return [await getPullRequest(github, trigger.pullNumber)];
  if (trigger.kind !== "push" || run.branch === undefined) return [];

  // A merge queue can land several pull requests in one push.
  const landed = isOnDefaultBranch(run) ? trigger.commits.slice(-MOST_COMMITS_TRACED) : [];
  const pulls = new Map<number, Pull>();
  for (const commit of new Set([...landed, run.sha])) {
    for (const pull of await pullRequestsForCommit(github, commit)) {
      if (isOnDefaultBranch(run) ? pull.merged : pull.head.sha === run.sha) pulls.set(pull.number, pull);
    }
  }
  return [...pulls.values()];
}
