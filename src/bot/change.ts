import { join } from "node:path";
import { memoize } from "../evidence/memo.ts";
import { mergeBase } from "../github/commits.ts";
import { getPullRequest, pullRequestsForCommit } from "../github/pull-requests.ts";
import { Refusal } from "../model/problem.ts";
import { isSuiteUntouched } from "../suite/untouched.ts";
import { ensureCommit, headCommit } from "../system/git.ts";
import { statOf } from "../system/paths.ts";
import { loadActionSettings } from "./action-settings.ts";
import { type Context, type CurrentRun, isOnDefaultBranch, type Pull } from "./context.ts";
import { tolerate } from "./notices.ts";

// What a run is about: which commit it changes, and by which pull requests.

const MOST_COMMITS_TRACED = 20;

/** The checked-out tree is only proposed. The default branch, and one that a maintainer dispatches, speak for themselves. */
export function isProposal(run: CurrentRun): boolean {
  const { kind } = run.trigger;
  const isTopicBranch = kind === "push" && run.branch !== undefined && !isOnDefaultBranch(run);
  return kind === "pull_request" || kind === "merge_group" || isTopicBranch;
}

/** The checked-out tree's own settings and, if it is a proposal, the commit that it is measured against. */
export const checkoutOf = memoize(async (context: Context) => {
  const own = loadActionSettings(context);
  if (!statOf(join(own.root, ".git"))) {
    throw new Refusal({ message: "The repository is not checked out.", fix: "Add actions/checkout before this step." });
  }
  return { own, proposedTo: isProposal(context.run) ? await findBaseCommit(context, own.root) : undefined };
});

/** The base commit, if a quick look shows that the proposal leaves skills, cases, config and workflows as they were. */
export async function findUntouchedBase(context: Context): Promise<string | undefined> {
  const { own, proposedTo } = await checkoutOf(context);
  if (proposedTo === undefined || context.inputs.selection !== "affected") return undefined;
  await ensureCommit(own.root, proposedTo, context.host, context.credentials);
  return (await isSuiteUntouched(own, proposedTo, context.host)) ? proposedTo : undefined;
}

async function findBaseCommit(context: Context, root: string): Promise<string> {
  const { trigger, sha, defaultBranch = "HEAD" } = context.run;
  const head = await headCommit(root, context.host);
  const pull = trigger.kind === "pull_request" ? trigger.pull : undefined;
  const [first, second] = head.parents;
  if (head.id !== sha && head.id !== pull?.head.sha && (!pull || second !== pull.head.sha)) {
    // Otherwise a checkout of the base branch would pass, as a change that affects nothing.
    throw new Refusal({
      message: `The checkout is at ${head.id.slice(0, 7)}, which is not the commit that this run is about.`,
      fix: "Use actions/checkout without `ref`, and make no commit before this step.",
    });
  }
  if (trigger.kind === "merge_group") return trigger.baseSha;
  // Not the push's `before`: a failure would then vanish with the next push.
  if (!pull) return mergeBase(context.github, defaultBranch, sha);
  // The event's base can be older than the one that GitHub merged into.
  if (first && second === pull.head.sha) return first;
  const forkPoint = await tolerate(context, "The tip of the base branch is used instead.", () =>
    mergeBase(context.github, pull.base.sha, pull.head.sha),
  );
  return forkPoint ?? pull.base.sha;
}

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
