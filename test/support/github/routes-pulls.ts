import { commentDocument, pullDocument } from "./documents.ts";
import { created, found, ok, paged, Rejection } from "./reply.ts";
import { matches, type RestCall, type Routes } from "./route.ts";
import { addComment, addPull, branchRef, editComment, headOf, OWNER, type State, WORKFLOW_BOT } from "./state.ts";

const scope = "pull-requests";

const pullOf = (state: State, number?: string) => found(state.pulls.find((pull) => pull.number === Number(number)));
const commentOf = ({ state, params }: RestCall) =>
  found(state.comments.find((comment) => comment.id === Number(params.comment_id)));

function checkLength(text: string): string {
  if (text.length > 65_536)
    throw new Rejection(422, "Validation Failed: body is too long (maximum is 65536 characters)");
  return text;
}

export const PULL_ROUTES: Routes = {
  "issues/list-comments": {
    scope,
    handle({ state, params, url }) {
      const { number } = pullOf(state, params.issue_number);
      const comments = state.comments.filter((comment) => comment.pullRequest === number);
      return paged(
        url,
        comments.map((comment) => commentDocument(state, comment)),
      );
    },
  },
  "issues/create-comment": {
    scope,
    handle({ state, params, token, body }) {
      const { number } = pullOf(state, params.issue_number);
      return created(commentDocument(state, addComment(state, number, token.login, checkLength(body.body))));
    },
  },
  "issues/update-comment": {
    scope,
    handle(call) {
      editComment(call.state, commentOf(call), checkLength(call.body.body));
      return ok(commentDocument(call.state, commentOf(call)));
    },
  },
  "issues/delete-comment": {
    scope,
    handle(call) {
      call.state.comments.splice(call.state.comments.indexOf(commentOf(call)), 1);
      return { status: 204 };
    },
  },
  "reactions/create-for-issue-comment": {
    scope,
    handle(call) {
      const { reactions } = commentOf(call);
      if (!reactions.includes(call.body.content)) reactions.push(call.body.content);
      return created(call.body);
    },
  },
  "repos/get-collaborator-permission-level": {
    handle: ({ state, params }) => ok({ permission: state.collaborators[params.username as string] ?? "read" }),
  },
  "pulls/get": { scope, handle: ({ state, params }) => ok(pullDocument(state, pullOf(state, params.pull_number))) },
  "pulls/list": {
    scope,
    handle({ state, query, url }) {
      const pulls = state.pulls.filter(
        (pull) =>
          (query.state === "all" || pull.state === (query.state ?? "open")) &&
          matches(query.head, `${pull.fork ?? OWNER}:${pull.branch}`) &&
          matches(query.base, pull.base),
      );
      return paged(url, pulls.map((pull) => pullDocument(state, pull)).reverse());
    },
  },
  "pulls/create": {
    scope,
    handle({ state, token, body: { head: branch, base, title, body = "" } }) {
      if (token.login === WORKFLOW_BOT && !state.actionsMayOpenPullRequests) {
        throw new Rejection(403, "GitHub Actions is not permitted to create or approve pull requests.");
      }
      if (!state.git.ref(branchRef({ branch }))) throw new Rejection(422, "Validation Failed: head is invalid");
      if (state.pulls.some((pull) => pull.state === "open" && !pull.fork && pull.branch === branch)) {
        throw new Rejection(422, `Validation Failed: A pull request already exists for ${OWNER}:${branch}.`);
      }
      const pull = addPull(state, { branch, base, title, body: checkLength(body), author: token.login });
      return created(pullDocument(state, pull));
    },
  },
  "pulls/update": {
    scope,
    handle({ state, params, body }) {
      checkLength(body.body ?? "");
      return ok(pullDocument(state, Object.assign(pullOf(state, params.pull_number), body)));
    },
  },
  "repos/list-pull-requests-associated-with-commit": {
    scope,
    handle({ state, params: { commit_sha: sha = "" }, url }) {
      if (!state.git.resolve(sha)) throw new Rejection(422, `No commit found for SHA: ${sha}`);
      const added = (head: string, base: string) =>
        state.git.history(head).includes(sha) && !state.git.history(base).includes(sha);
      // GitHub does not find an open pull request from a fork this way.
      const pulls = state.pulls.filter((pull) =>
        pull.merged
          ? added(pull.merged.commit, pull.merged.base)
          : pull.state === "open" && !pull.fork && added(headOf(state, pull), pull.base),
      );
      return paged(
        url,
        pulls.map((pull) => pullDocument(state, pull)),
      );
    },
  },
};
