import { commentDocument, pullDocument, repositoryDocument, runDocument, userDocument } from "./documents.ts";
import {
  baseOf,
  branchRef,
  DEFAULT_BRANCH,
  headOf,
  type State,
  type StoredComment,
  type StoredPull,
  type StoredRun,
  type WorkflowEvent,
} from "./state.ts";

/** Makes events as GitHub would send them now. */
export function createEvents(state: State) {
  const { git } = state;

  function onBranch(name: string, payload: object, actor = "maintainer", branch = DEFAULT_BRANCH): WorkflowEvent {
    const ref = branchRef({ branch });
    const sha = git.ref(ref) as string;
    const common = { repository: repositoryDocument(state), sender: userDocument(actor) };
    return { name, payload: { ...common, ...payload }, ref, sha, headBranch: branch, headSha: sha, actor };
  }

  /** The commit that merging would give. A squashed one has only the base as its parent. */
  function mergeCommit(pull: StoredPull, { squash = false, onto = baseOf(state, pull) } = {}): string {
    const head = headOf(state, pull);
    const message = squash ? `${pull.title} (#${pull.number})` : `Merge pull request #${pull.number}`;
    return git.writeCommit(git.mergeTrees(onto, head), squash ? [onto] : [onto, head], message);
  }

  function push(branch = DEFAULT_BRANCH, before?: string): WorkflowEvent {
    const after = git.ref(branchRef({ branch })) as string;
    const payload = {
      ref: branchRef({ branch }),
      before: before ?? git.parents(after)[0] ?? "0".repeat(40),
      after,
      head_commit: { id: after, message: git.message(after) },
    };
    return onBranch("push", payload, "maintainer", branch);
  }

  return {
    /** The branch's newest commit was pushed; `before` is its parent unless given. */
    push,
    schedule: () => onBranch("schedule", { schedule: "17 4 * * 1" }),
    dispatch: (inputs: Record<string, string> = {}, branch = DEFAULT_BRANCH) =>
      onBranch("workflow_dispatch", { inputs, ref: branchRef({ branch }) }, "maintainer", branch),

    /** Its commit is a new test merge of the head into the base. */
    pullRequest(pull: StoredPull, action = "synchronize"): WorkflowEvent {
      const [ref, sha, headSha] = [`refs/pull/${pull.number}/merge`, mergeCommit(pull), headOf(state, pull)];
      git.setRef(ref, sha);
      git.setRef(`refs/pull/${pull.number}/head`, headSha);
      const payload = { action, number: pull.number, pull_request: pullDocument(state, pull) };
      const event = onBranch("pull_request", payload, pull.author);
      return { ...event, ref, sha, headBranch: pull.branch, headSha, fork: pull.fork };
    },

    /** The pull request enters the merge queue, on its base or `behind` another entry. */
    mergeGroup(pull: StoredPull, { squash = false, behind }: { squash?: boolean; behind?: WorkflowEvent } = {}) {
      const onto = behind?.sha ?? baseOf(state, pull);
      const branch = `gh-readonly-queue/${pull.base}/pr-${pull.number}-${onto}`;
      const sha = mergeCommit(pull, { squash, onto });
      git.setRef(branchRef({ branch }), sha);
      const merge_group = {
        head_sha: sha,
        head_ref: branchRef({ branch }),
        base_sha: onto,
        base_ref: branchRef({ branch: pull.base }),
        head_commit: { id: sha, message: git.message(sha) },
      };
      return onBranch("merge_group", { action: "checks_requested", merge_group }, "maintainer", branch);
    },

    /** Merges the pull request, as the very commit that was `queued` if given, and gives the push that follows. */
    merge(pull: StoredPull, { squash = false, queued }: { squash?: boolean; queued?: WorkflowEvent } = {}) {
      const [base, head] = [baseOf(state, pull), headOf(state, pull)];
      const commit = queued?.sha ?? mergeCommit(pull, { squash });
      git.setRef(branchRef({ branch: pull.base }), commit);
      Object.assign(pull, { state: "closed", merged: { commit, head, base, at: state.now() } });
      return push(pull.base, base);
    },

    issueComment(comment: StoredComment, action = "created"): WorkflowEvent {
      const pull = state.pulls.find(({ number }) => number === comment.pullRequest) as StoredPull;
      const { number, state: openOrClosed, user, html_url } = pullDocument(state, pull);
      const issue = { number, state: openOrClosed, user, html_url, pull_request: { html_url } };
      return onBranch("issue_comment", { action, issue, comment: commentDocument(state, comment) }, comment.author);
    },

    workflowRun: (run: StoredRun) =>
      onBranch("workflow_run", { action: "completed", workflow_run: runDocument(state, run) }, run.event.actor),
  };
}
