import { failedWith, GitHubFailure } from "../../github/client.ts";
import { keepOurs } from "../../github/comments.ts";
import type { Pull } from "../../github/pull-requests.ts";
import {
  hasMarker,
  readMarker,
  type Stamp,
  stickyBodyLimit,
  upsertStickyComment,
} from "../../github/sticky-comment.ts";
import { memoize } from "../../system/memo.ts";
import { readDecisions } from "../decisions/read.ts";
import { type JobContext, tolerate } from "../job/context.ts";

interface PullComment {
  render(limit: number): string;
  /** Left out, the comment is this run's own. */
  stamp?: Stamp;
  key?: string;
  /** The digests of cached evidence. */
  vouchers?: string[];
  reds?: string[];
  onlyUpdate?: boolean;
}

/** Leaves most of a comment to the report, however many shards there are. */
const MOST_CACHE_DIGESTS = 400;

const SKIPPED = {
  moved_on: "The pull request has a newer commit, so the comment is left to its run.",
  superseded: "A newer run has written the comment, and it stands.",
  absent: "There is nothing to comment on.",
};

/** What earlier jobs left for this one in the first line of our comment. */
export const readOwnMarker = memoize(async (context: JobContext) => {
  const { comments } = await readDecisions(context);
  const findOurs = () => keepOurs(context.github, comments, (body) => hasMarker(body, context.inputs.key));
  const [comment] = (await tolerate(context, "Our comment is not read.", findOurs)) ?? [];
  return comment && readMarker(comment.body);
});

/** Gives the comment's address. A comment that cannot be written changes no verdict. */
export async function commentOnPull(context: JobContext, pull: Pull, comment: PullComment) {
  const { github, run, inputs, host } = context;
  const marker = {
    key: comment.key ?? inputs.key,
    stamp: comment.stamp ?? { commit: pull.head.sha, runId: run.id, attempt: run.attempt },
    state: [...(comment.vouchers?.slice(0, MOST_CACHE_DIGESTS) ?? []), ...(comment.reds ?? [])],
  };
  const body = comment.render(stickyBodyLimit(marker));
  const sticky = { ...marker, pullRequest: pull.number, body, onlyUpdate: comment.onlyUpdate };
  try {
    const written = await upsertStickyComment(github, sticky);
    if ("url" in written) return written.url;
    host.notify({ type: "info", message: SKIPPED[written.outcome] });
  } catch (error) {
    if (!(error instanceof GitHubFailure)) throw error;
    const isForkToken = pull.fromFork && run.event === "pull_request" && failedWith(error, "permission");
    const cause = isForkToken
      ? "A fork's run cannot comment; a `workflow_run` job with `command: report` can."
      : error.message;
    context.note("warning", `${cause} The result is in the job summary.`);
  }
  return undefined;
}
