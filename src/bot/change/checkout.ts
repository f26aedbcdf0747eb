import { join } from "node:path";
import { fetchMergeBase } from "../../github/commits.ts";
import { Refusal } from "../../model/problem.ts";
import { headCommit } from "../../system/git/git.ts";
import { memoize } from "../../system/memo.ts";
import { statOf } from "../../system/paths.ts";
import { isOnDefaultBranch, type JobContext, tolerate } from "../job/context.ts";
import type { CurrentRun } from "../job/event.ts";
import { loadActionSettings } from "../job/settings.ts";
import { groupBaseOf } from "./merge-queue.ts";

/** The checked-out tree is only proposed. The default branch, and one that a maintainer dispatches, speak for themselves. */
export function isProposal(run: CurrentRun): boolean {
  const { kind } = run.trigger;
  const isTopicBranch = kind === "push" && run.branch !== undefined && !isOnDefaultBranch(run);
  return kind === "pull_request" || kind === "merge_group" || isTopicBranch;
}

/** The checked-out tree's own settings and, if it is a proposal, the commit that it is measured against. */
export const checkoutOf = memoize(async (context: JobContext) => {
  const own = loadActionSettings(context);
  if (!statOf(join(own.root, ".git"))) {
    throw new Refusal({ message: "The repository is not checked out.", fix: "Add actions/checkout before this step." });
  }
  const proposedTo = isProposal(context.run) ? await findBaseCommit(context, own.root) : undefined;
  return { own, proposedTo };
});

async function findBaseCommit(context: JobContext, root: string): Promise<string> {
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
  const groupBase = await groupBaseOf(context);
  if (groupBase) return groupBase;
  // Not the push's `before`: a failure would then vanish with the next push.
  if (!pull) return fetchMergeBase(context.github, defaultBranch, sha);
  // The event's base can be older than the one that GitHub merged into.
  if (first && second === pull.head.sha) return first;
  const forkPoint = await tolerate(context, "The tip of the base branch is used instead.", () =>
    fetchMergeBase(context.github, pull.base.sha, pull.head.sha),
  );
  return forkPoint ?? pull.base.sha;
}
