import { expect, test } from "vitest";
import { commitFiles, fetchMergeBase, fileDigestAt, listAncestors } from "../../src/github/commits.ts";
import { pullRequestsByHead, pullRequestsForCommit, upsertPullRequest } from "../../src/github/pull-requests.ts";
import { startScenario } from "../support/github/scenario.ts";
import { connect } from "./connection.ts";

const proposal = { branch: "eval-harness/rebaseline", base: "main", title: "Rebaseline", body: "first" };

test("a fork's pull request is found by its head, and a merged one by the commit that landed", async () => {
  const hub = await startScenario();
  const github = connect(hub);
  const fork = hub.openPullRequest({ "a.txt": "a" }, { fork: "outsider", branch: "main" });
  expect(await pullRequestsByHead(github, { owner: "outsider", branch: "main" })).toMatchObject([
    { number: fork.number, fromFork: true, open: true, author: "outsider", head: { sha: hub.head(fork) } },
  ]);

  const { sha } = hub.events.merge(hub.openPullRequest({ "b.txt": "b" }), { squash: true });
  expect(await pullRequestsForCommit(github, sha)).toMatchObject([{ number: 2, fromFork: false, merged: true }]);
});

test("history, merge bases and file digests come from the repository", async () => {
  const hub = await startScenario({ files: { "dir/é a.txt": "one" } });
  const github = connect(hub, { permissions: { contents: "read" } });
  const forkPoint = hub.commit({});
  const head = hub.head(hub.openPullRequest({ "dir/é a.txt": "two" }));
  const main = hub.commit({});
  expect(await listAncestors(github, main, 2)).toEqual([main, forkPoint]);
  expect(await fetchMergeBase(github, main, head)).toBe(forkPoint);
  expect(await fileDigestAt(github, head, "dir/é a.txt")).toBe(hub.github.git.resolve(`${head}:dir/é a.txt`));
  expect(await fileDigestAt(github, head, "missing.txt")).toBeUndefined();
});

test("committing again replaces the branch's commit and rewrites its one pull request", async () => {
  const hub = await startScenario({ files: { "kept.txt": "kept", "old.txt": "old" } });
  const github = connect(hub);
  const { git } = hub.github;
  const commit = { branch: proposal.branch, parent: git.ref("refs/heads/main") as string, message: "Record" };

  await commitFiles(github, { ...commit, files: { "first.json": "1" } });
  expect(await upsertPullRequest(github, proposal)).toMatchObject({ outcome: "opened" });
  const sha = await commitFiles(github, { ...commit, files: { "a/second.json": "é\n", "old.txt": "new" } });
  expect(await upsertPullRequest(github, { ...proposal, body: "second" })).toMatchObject({
    outcome: "updated",
    pullRequest: { number: 1, body: "second", head: { sha } },
  });
  expect(git.parents(sha)).toEqual([commit.parent]);
  expect(git.changedFiles(commit.parent, sha)).toEqual(["a/second.json", "old.txt"]);
  expect(git.read(sha, "a/second.json")).toBe("é\n");
});

test("a pull request that was opened despite a 502 is not opened twice", async () => {
  const hub = await startScenario();
  hub.commit({}, proposal);
  hub.github.fail("pulls/create", { times: 1, afterEffect: true });
  expect(await upsertPullRequest(connect(hub), proposal)).toMatchObject({ outcome: "opened" });
  expect(hub.github.pulls).toHaveLength(1);
});

test("where Actions may not open pull requests, the way for a person is given", async () => {
  const hub = await startScenario();
  hub.commit({}, proposal);
  hub.github.actionsMayOpenPullRequests = false;
  expect(await upsertPullRequest(connect(hub), proposal)).toEqual({
    outcome: "not_allowed",
    compareUrl: "http://github.localhost/acme/skills/compare/main...eval-harness/rebaseline?expand=1",
  });
});

test("a token that cannot push is told which permission it lacks", async () => {
  const hub = await startScenario();
  const github = connect(hub, { permissions: { contents: "read" } });
  const commit = { branch: "b", parent: hub.commit({}), message: "Record", files: { a: "a" } };
  await expect(commitFiles(github, commit)).rejects.toThrow("`contents: write`");
});
