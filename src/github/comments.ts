import { setTimeout as sleep } from "node:timers/promises";
import type { RestEndpointMethodTypes } from "@octokit/plugin-rest-endpoint-methods";
import { memoize } from "../system/memo.ts";
import { failedWith, type GitHub, ignoring } from "./client.ts";

export type Comment = ReturnType<typeof toComment>;

export type Reaction = "+1" | "confused" | "eyes";

/** The author of whatever is written with a workflow's own token. */
const WORKFLOW_BOT = "github-actions[bot]";
const TRIES = 3;
const PAUSE_MS = 250;
const needs = "pull-requests: write";

/** Every comment of the conversation, oldest first. */
export async function listComments(github: GitHub, pullRequest: number): Promise<Comment[]> {
  const comments = await github.ask(
    { to: `read the comments of #${pullRequest}`, needs: "pull-requests: read" },
    (octokit, repository) =>
      octokit.paginate(octokit.rest.issues.listComments, { ...repository, issue_number: pullRequest, per_page: 100 }),
  );
  return comments.map(toComment);
}

/** The comments whose text matches, and that the workflow's bot or the token's owner wrote: anyone can paste a marker. */
export async function keepOurs(github: GitHub, comments: Comment[], matches: (body: string) => unknown) {
  const matching = comments.filter(({ body }) => matches(body));
  if (matching.every(({ author }) => author === WORKFLOW_BOT)) return matching;
  // REST's `/user` would refuse an app's token; GraphQL answers for all.
  const { viewer } = await github.ask({ to: "find out whose token this is" }, (octokit) =>
    octokit.graphql<{ viewer: { login: string } }>("query { viewer { login } }"),
  );
  return matching.filter(({ author }) => author === WORKFLOW_BOT || author === viewer.login);
}

/** Posts a comment exactly once, also if GitHub stores it and then answers with an error. */
export function postComment(github: GitHub, pullRequest: number, body: string): Promise<Comment> {
  return retryAfterLooking(async (isRetry) => {
    const known = isRetry ? await listComments(github, pullRequest) : [];
    return (await keepOurs(github, known, (other) => other === body)).at(-1) ?? postOnce(github, pullRequest, body);
  });
}

/** Repeats a write that starts by looking at what is there: a failed post may be stored, or a comment be gone. */
export async function retryAfterLooking<T>(write: (isRetry: boolean) => Promise<T>): Promise<T> {
  for (let tried = 1; ; tried++) {
    try {
      return await write(tried > 1);
    } catch (error) {
      if (tried === TRIES || !failedWith(error, "unavailable", "not_found")) throw error;
      await sleep(PAUSE_MS * tried);
    }
  }
}

export async function postOnce(github: GitHub, pullRequest: number, body: string): Promise<Comment> {
  const { data } = await github.ask({ to: `comment on #${pullRequest}`, needs }, (octokit, repository) =>
    octokit.rest.issues.createComment({ ...repository, issue_number: pullRequest, body, request: { retries: 0 } }),
  );
  return toComment(data);
}

export async function addReaction(github: GitHub, commentId: number, content: Reaction): Promise<void> {
  await github.ask({ to: "react to the comment", needs }, (octokit, repository) =>
    octokit.rest.reactions.createForIssueComment({ ...repository, comment_id: commentId, content }),
  );
}

function toComment(comment: RestEndpointMethodTypes["issues"]["getComment"]["response"]["data"]) {
  return {
    id: comment.id,
    body: comment.body ?? "",
    /** Empty if the account has been deleted. */
    author: comment.user?.login ?? "",
    createdAt: comment.created_at,
    /** Anyone with write permission can edit anyone's comment, so an edited one may not be its author's word. */
    edited: comment.updated_at !== comment.created_at,
    url: comment.html_url,
  };
}

const answersOf = memoize((github: GitHub) => memoize((login: string) => askCanWrite(github, login)));

/** Asks once for each person. A comment's `author_association` is no permission, so it is never used. */
export function canWrite(github: GitHub, login: string): Promise<boolean> {
  return answersOf(github)(login);
}

async function askCanWrite(github: GitHub, username: string): Promise<boolean> {
  if (username === "") return false;
  const asked = github.ask({ to: `look up the permission of ${username}` }, (octokit, repository) =>
    octokit.rest.repos.getCollaboratorPermissionLevel({ ...repository, username }),
  );
  const permission = (await asked.catch(ignoring("not_found")))?.data.permission;
  // "write" covers the maintain role, and "read" covers triage.
  return permission === "admin" || permission === "write";
}
