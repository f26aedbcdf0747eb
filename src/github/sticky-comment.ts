import { unlessThrown } from "../model/problem.ts";
import { type GitHub, ignoring } from "./client.ts";
import { type Comment, keepOurs, listComments, postOnce, retryAfterLooking } from "./comments.ts";
import { getPullRequest } from "./pull-requests.ts";

/** Which run wrote a comment, and about which head commit of the pull request. */
export interface Stamp {
  commit: string;
  runId: number;
  attempt: number;
}

export interface Marker {
  /** Tells apart several uses of the Action on one pull request. */
  key: string;
  stamp: Stamp;
  /** Short words, such as digests, that a later job reads back. */
  state?: string[];
}

const MARKER = /^<!-- eval-harness key=(\S*) v1 commit=([0-9a-f]+) run=(\d+) attempt=(\d+) state=(\S*) -->/;

/** The hidden first line of a sticky comment. Its texts are encoded, so that none can end it. */
export function formatMarker({ key, stamp, state = [] }: Marker): string {
  const words = state.map(encodeURIComponent).join(",");
  return `${markerStart(key)}v1 commit=${stamp.commit} run=${stamp.runId} attempt=${stamp.attempt} state=${words} -->`;
}

/** True for a marker of any version, so that a later release's comment is still ours to replace. */
export function hasMarker(body: string, key: string): boolean {
  return body.startsWith(markerStart(key));
}

/** Undefined for other comments, and for a marker of another version or one that was damaged. */
export function readMarker(body: string): Required<Marker> | undefined {
  const [, key, commit = "", runId, attempt, words] = MARKER.exec(body) ?? [];
  if (key === undefined) return undefined;
  return unlessThrown(() => ({
    key: decodeURIComponent(key),
    stamp: { commit, runId: Number(runId), attempt: Number(attempt) },
    state: words ? words.split(",").map(decodeURIComponent) : [],
  }));
}

function markerStart(key: string): string {
  return `<!-- eval-harness key=${encodeURIComponent(key)} `;
}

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
  const { pullRequest, key, stamp } = sticky;
  const listMarked = async () =>
    keepOurs(github, await listComments(github, pullRequest), (body) => hasMarker(body, key));
  const [{ head }, [oldest, ...duplicates]] = await Promise.all([getPullRequest(github, pullRequest), listMarked()]);
  if (head.sha !== stamp.commit) return { outcome: "moved_on" };

  const ours = { stamp, body: `${formatMarker(sticky)}\n${sticky.body}` };
  if (oldest) return keepOldest(github, ours, oldest, duplicates);
  if (sticky.onlyUpdate) return { outcome: "absent" };

  const posted = await postOnce(github, pullRequest, ours.body);
  // Another run may have posted at the same moment.
  const [first, ...others] = await listMarked();
  if (first && others.length > 0) return keepOldest(github, ours, first, others);
  return { outcome: "created", url: posted.url };
}

async function keepOldest(
  github: GitHub,
  ours: { stamp: Stamp; body: string },
  oldest: Comment,
  duplicates: Comment[],
) {
  let newest = ours;
  for (const { body } of [oldest, ...duplicates]) {
    const recorded = readMarker(body)?.stamp;
    // Ours is about the current head, so a run about any other commit is out of date whatever its number.
    if (recorded?.commit === ours.stamp.commit && isLater(recorded, newest.stamp)) newest = { stamp: recorded, body };
  }
  if (oldest.body !== newest.body) await editComment(github, oldest.id, newest.body);
  for (const duplicate of duplicates) await deleteComment(github, duplicate.id).catch(ignoring("not_found"));
  return newest === ours ? { outcome: "updated" as const, url: oldest.url } : { outcome: "superseded" as const };
}

function isLater(one: Stamp, other: Stamp): boolean {
  return one.runId === other.runId ? one.attempt > other.attempt : one.runId > other.runId;
}

export async function editComment(github: GitHub, id: number, body: string): Promise<void> {
  await github.ask({ to: "update the comment", needs: "pull-requests: write" }, (octokit, repository) =>
    octokit.rest.issues.updateComment({ ...repository, comment_id: id, body }),
  );
}

async function deleteComment(github: GitHub, id: number): Promise<void> {
  await github.ask({ to: "delete a duplicate comment", needs: "pull-requests: write" }, (octokit, repository) =>
    octokit.rest.issues.deleteComment({ ...repository, comment_id: id }),
  );
}
