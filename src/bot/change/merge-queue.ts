import { failedWith } from "../../github/client.ts";
import { fetchMergeBase } from "../../github/commits.ts";
import { listRuns, type WorkflowRun } from "../../github/workflow-runs.ts";
import { memoize } from "../../system/memo.ts";
import type { JobContext } from "../job/context.ts";

// A queue may merge a whole group once its last entry passes. So an entry answers for all those ahead of it.

/** The most that a queue builds at once. */
const MOST_ENTRIES = 100;

/** `baseSha` is the entry ahead of it, or else a commit of the target branch. */
export function parseQueueBranch(branch: string) {
  const [, number, baseSha] = /\/pr-(\d+)-([0-9a-f]+)$/.exec(branch) ?? [];
  return baseSha ? { pullNumber: Number(number), baseSha } : undefined;
}

/** The commit of the target branch that this run's group is built on. */
export const groupBaseOf = memoize(
  ({ github, run: { mergeGroup } }: JobContext) =>
    mergeGroup && fetchMergeBase(github, mergeGroup.target, mergeGroup.baseSha),
);

/** The entries that would be merged with this run's, each with its runs. The first in the queue comes first. */
export const entriesAhead = memoize(async (context: JobContext) => {
  const { mergeGroup } = context.run;
  const entries: { pullNumber: number; runs: WorkflowRun[] }[] = [];
  if (!mergeGroup) return entries;
  const start = await groupBaseOf(context);
  try {
    for (let sha = mergeGroup.baseSha; sha !== start && entries.length < MOST_ENTRIES; ) {
      const runs = await listRuns(context.github, { event: "merge_group", headSha: sha });
      const entry = parseQueueBranch(runs[0]?.headBranch ?? "");
      if (!entry) break;
      entries.unshift({ pullNumber: entry.pullNumber, runs });
      sha = entry.baseSha;
    }
  } catch (error) {
    if (!failedWith(error, "permission")) throw error;
    context.note("warning", `${error.message} Decisions on the pull requests ahead in the queue do not count.`);
  }
  return entries;
});
