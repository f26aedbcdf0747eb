import type { RestEndpointMethodTypes } from "@octokit/plugin-rest-endpoint-methods";
import { failedWith, type GitHub } from "./client.ts";

export type Pull = ReturnType<typeof toPull>;
export type PullRequest = ReturnType<typeof toPullRequest>;

export async function getPullRequest(github: GitHub, number: number): Promise<PullRequest> {
  const { data } = await github.ask(
    { to: `read pull request #${number}`, needs: "pull-requests: read" },
    (octokit, repository) => octokit.rest.pulls.get({ ...repository, pull_number: number }),
  );
  return toPullRequest(data);
}

/** The merged pull request that brought a commit to the default branch; otherwise the open ones that hold it. */
export async function pullRequestsForCommit(github: GitHub, sha: string): Promise<PullRequest[]> {
  const found = await github.ask(
    { to: `find the pull request of commit ${sha}`, needs: "pull-requests: read" },
    ({ paginate, rest }, repository) =>
      paginate(rest.repos.listPullRequestsAssociatedWithCommit, { ...repository, commit_sha: sha, per_page: 100 }),
  );
  return found.map(toPullRequest);
}

/** The open pull requests from a branch. This is the only way from a fork's run to its pull request. */
export async function pullRequestsByHead(github: GitHub, { owner, branch }: { owner: string; branch: string }) {
  const head = `${owner}:${branch}`;
  const found = await github.ask(
    { to: `find the pull request from ${head}`, needs: "pull-requests: read" },
    ({ paginate, rest }, repository) =>
      paginate(rest.pulls.list, { ...repository, head, state: "open", per_page: 100 }),
  );
  return found.map(toPullRequest);
}

/** Opens a pull request from a branch of this repository, or rewrites the one that is open. */
export async function upsertPullRequest(
  github: GitHub,
  { branch, base, title, body }: { branch: string; base: string; title: string; body: string },
) {
  const purpose = { to: `open a pull request from ${branch}`, needs: "pull-requests: write" } as const;
  const findOpen = async () =>
    (await pullRequestsByHead(github, { owner: github.owner, branch })).find(
      (candidate) => candidate.base.ref === base && !candidate.fromFork,
    );

  const open = await findOpen();
  if (open) {
    const { data } = await github.ask({ ...purpose, to: `update #${open.number}` }, (octokit, repository) =>
      octokit.rest.pulls.update({ ...repository, pull_number: open.number, title, body }),
    );
    return { outcome: "updated" as const, pullRequest: toPullRequest(data) };
  }
  try {
    const { data } = await github.ask(purpose, (octokit, repository) =>
      octokit.rest.pulls.create({ ...repository, head: branch, base, title, body }),
    );
    return { outcome: "opened" as const, pullRequest: toPullRequest(data) };
  } catch (error) {
    if (failedWith(error, "invalid") && /not permitted to create/i.test(error.message)) {
      // The repository's settings forbid Actions to open pull requests. A person can.
      const compareUrl = `${github.repositoryUrl}/compare/${base}...${branch}?expand=1`;
      return { outcome: "not_allowed" as const, compareUrl };
    }
    // A retry is told that the pull request exists when the first try had gone through after all.
    const opened = failedWith(error, "invalid") ? await findOpen() : undefined;
    if (opened) return { outcome: "opened" as const, pullRequest: opened };
    throw error;
  }
}

type Pulls = RestEndpointMethodTypes["pulls"];

function toPullRequest(pull: Pulls["get"]["response"]["data"] | Pulls["list"]["response"]["data"][number]) {
  const { html_url: url, body, state, merged_at } = pull;
  return { ...toPull(pull), url, body: body ?? "", open: state === "open", merged: Boolean(merged_at) };
}

/** `repo` is null once a fork has been deleted. */
type PullSide = { sha: string; ref: string; repo?: { id: number } | null };

/** What both an event and the API say about a pull request. */
export function toPull(pull: { number: number; user: { login: string } | null; head: PullSide; base: PullSide }) {
  const { number, user, head, base } = pull;
  return {
    number,
    author: user?.login ?? "",
    head: { sha: head.sha, ref: head.ref, repositoryId: head.repo?.id },
    base: { sha: base.sha, ref: base.ref },
    fromFork: head.repo?.id !== base.repo?.id,
  };
}
