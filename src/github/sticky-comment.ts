import type { GitHub } from "./client.ts";
import { formatMarker, hasMarker, type Marker, readMarker, type Stamp } from "./comment-marker.ts";
import {
  type Comment,
  deleteComment,
  editComment,
  keepOurs,
  listComments,
  postOnce,
  retryAfterLooking,
} from "./comments.ts";
import { getPullRequest } from "./pull-requests.ts";

const COMMENT_LIMIT = 65_536;

export interface StickyComment extends Marker {
  pullRequest: number;
  body: string;
  /** Bring an earlier comment up to date, but start none. */
  onlyUpdate?: boolean;
}

export type StickyOutcome =
  | { outcome: "created" | "updated"; url: string }
  /** The pull request has a newer commit; a newer run has written; or there was nothing to update. */
  | { outcome: "moved_on" | "superseded" | "absent" };

/** How many characters a comment with this marker has left for its body. */
export function stickyBodyLimit(marker: Marker): number {
  return COMMENT_LIMIT - `${formatMarker(marker)}\n`.length;
}

/** Leaves one comment for this key on the pull request, holding the word of the newest run. */
export function upsertStickyComment(github: GitHub, sticky: StickyComment): Promise<StickyOutcome> {
  return retryAfterLooking(() => writeOnce(github, sticky));
}

async function writeOnce(github: GitHub, sticky: StickyComment): Promise<StickyOutcome> {
  const [pullRequest, existing] = await Promise.all([
    getPullRequest(github, sticky.pullRequest),
    listMarked(github, sticky),
  ]);
  if (pullRequest.head.sha !== sticky.stamp.commit) return { outcome: "moved_on" };

  const text = `${formatMarker(sticky)}\n${sticky.body}`;
  const [oldest, ...duplicates] = existing;
  if (oldest) return keepOldest(github, sticky, text, [oldest, ...duplicates]);
  if (sticky.onlyUpdate) return { outcome: "absent" };

  const posted = await postOnce(github, sticky.pullRequest, text);
  // Another run may have posted at the same moment.
  const [first, ...others] = await listMarked(github, sticky);
  if (first && others.length > 0) return keepOldest(github, sticky, text, [first, ...others]);
  return { outcome: "created", url: posted.url };
}

async function keepOldest(
  github: GitHub,
  { stamp }: StickyComment,
  text: string,
  comments: [Comment, ...Comment[]],
): Promise<StickyOutcome> {
  let newest = { stamp, body: text };
  for (const { body } of comments) {
    const recorded = readMarker(body)?.stamp;
    // Ours is about the current head, so a run about any other commit is out of date whatever its number.
    if (recorded?.commit === stamp.commit && isLater(recorded, newest.stamp)) newest = { stamp: recorded, body };
  }
  const [oldest, ...duplicates] = comments;
  if (oldest.body !== newest.body) await editComment(github, oldest.id, newest.body);
  for (const duplicate of duplicates) await deleteComment(github, duplicate.id);
  return newest.stamp === stamp ? { outcome: "updated", url: oldest.url } : { outcome: "superseded" };
}

function isLater(one: Stamp, other: Stamp): boolean {
  return one.runId === other.runId ? one.attempt > other.attempt : one.runId > other.runId;
}

async function listMarked(github: GitHub, { pullRequest, key }: StickyComment): Promise<Comment[]> {
  const marked = (await listComments(github, pullRequest)).filter(({ body }) => hasMarker(body, key));
  return keepOurs(github, marked);
}
