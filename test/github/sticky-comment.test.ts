import fc from "fast-check";
import { expect, test } from "vitest";
import { addReaction, listComments, postComment } from "../../src/github/comments.ts";
import {
  formatMarker,
  readMarker,
  type StickyComment,
  stickyBodyLimit,
  upsertStickyComment,
} from "../../src/github/sticky-comment.ts";
import { startScenario } from "../support/github/scenario.ts";
import { connect } from "./connection.ts";

async function openConversation(job: Parameters<typeof connect>[1] = {}) {
  const hub = await startScenario();
  const pull = hub.openPullRequest({ "a.txt": "a" });
  const github = connect(hub, job);
  const stamp = (runId = 1, attempt = 1) => ({ commit: hub.head(pull), runId, attempt });
  const write = (body: string, more: Partial<StickyComment> = {}) =>
    upsertStickyComment(github, { pullRequest: pull.number, key: "", body, stamp: stamp(), ...more });
  const shown = () => hub.comments(pull).map(({ body }) => body.replace(/^<!--.*-->\n/, ""));
  return { hub, pull, github, stamp, write, shown };
}

test.each(["github-actions[bot]", "maintainer", "some-app[bot]"])(
  "with a token of %s, the 150th comment is found, and quotes and copies of it are left alone",
  async (login) => {
    const { hub, pull, stamp, write, shown } = await openConversation({ login });
    hub.comment(pull, "stranger", `${formatMarker({ key: "", stamp: stamp(99) })}\nforged`);
    for (let count = 1; count < 149; count++) hub.comment(pull, "author", "chat");
    const first = await write("first");
    const quote = `> ${hub.comments(pull)[149]?.body}`;
    hub.comment(pull, login, quote);

    expect(first.outcome).toBe("created");
    expect(await write("second", { stamp: stamp(2) })).toEqual({ ...first, outcome: "updated" });
    expect(shown().filter((body) => body !== "chat")).toEqual(["forged", "second", quote]);
  },
);

test.each([true, false])("a 502 on posting leaves one comment (stored anyway: %s)", async (afterEffect) => {
  const { hub, pull, github, write, shown } = await openConversation();
  hub.github.fail("issues/create-comment", { times: 1, afterEffect });
  await write("report");
  hub.github.fail("issues/create-comment", { times: 1, afterEffect });
  await postComment(github, pull.number, "reply");
  expect(shown()).toEqual(["report", "reply"]);
});

test("each key has a comment of its own, also when one key starts with another", async () => {
  const { write, shown } = await openConversation();
  for (const key of ["ab", "a", "", "a --> b"]) await write(`old ${key}`, { key });
  await write("new a", { key: "a" });
  expect(shown()).toEqual(["old ab", "new a", "old ", "old a --> b"]);
});

test.each([
  ["an older run", 4, 9, "superseded", "recorded"],
  ["an earlier attempt", 5, 1, "superseded", "recorded"],
  ["the same attempt", 5, 2, "updated", "late"],
  ["a later attempt", 5, 3, "updated", "late"],
  ["a newer run", 6, 1, "updated", "late"],
])("%s finishes after attempt 2 of run 5", async (_, runId, attempt, outcome, stands) => {
  const { stamp, write, shown } = await openConversation();
  await write("recorded", { stamp: stamp(5, 2) });
  expect(await write("late", { stamp: stamp(runId, attempt) })).toMatchObject({ outcome });
  expect(shown()).toEqual([stands]);
});

test("a run about a commit that is no longer the head writes nothing", async () => {
  const { hub, pull, stamp, write, shown } = await openConversation();
  const before = stamp();
  hub.commit({ "a.txt": "b" }, pull);
  expect(await write("stale", { stamp: before })).toEqual({ outcome: "moved_on" });
  expect(shown()).toEqual([]);
});

test("after a force push back to an earlier commit, that commit's run may write again", async () => {
  const { hub, pull, stamp, write, shown } = await openConversation();
  const earlier = stamp(1, 2);
  hub.commit({ "a.txt": "b" }, pull);
  await write("dropped commit", { stamp: stamp(2) });
  hub.github.git.setRef(`refs/heads/${pull.branch}`, earlier.commit);
  await write("head", { stamp: earlier });
  expect(shown()).toEqual(["head"]);
});

test.each([
  [1, 2],
  [2, 1],
])("when runs %i and %i post at once, one comment remains, with the newer run's text", async (slow, quick) => {
  const { hub, stamp, write, shown } = await openConversation();
  hub.github.before("issues/create-comment", () => write(`run ${quick}`, { stamp: stamp(quick) }));
  await write(`run ${slow}`, { stamp: stamp(slow) });
  expect(hub.github.calls("issues/create-comment")).toBe(2);
  expect(shown()).toEqual(["run 2"]);
});

test("a comment that is deleted just before its update is posted anew", async () => {
  const { hub, write, shown } = await openConversation();
  await write("first");
  hub.github.before("issues/update-comment", () => hub.github.comments.pop());
  expect(await write("second")).toMatchObject({ outcome: "created" });
  expect(shown()).toEqual(["second"]);
});

test("onlyUpdate starts no comment, but brings an old one up to date", async () => {
  const { write, shown } = await openConversation();
  expect(await write("quiet", { onlyUpdate: true })).toEqual({ outcome: "absent" });
  await write("red");
  await write("quiet", { onlyUpdate: true });
  expect(shown()).toEqual(["quiet"]);
});

test("a body of the stated limit fits beside its marker, and one character more does not", async () => {
  const { stamp, write } = await openConversation();
  const state = ["a".repeat(64), "b".repeat(64)];
  const body = "x".repeat(stickyBodyLimit({ key: "", stamp: stamp(), state }));
  expect(await write(body, { state })).toMatchObject({ outcome: "created" });
  await expect(write(`${body}x`, { state })).rejects.toMatchObject({ kind: "invalid" });
});

test("a token that cannot comment is told which permission it lacks", async () => {
  const { write } = await openConversation({ permissions: { "pull-requests": "read" } });
  await expect(write("report")).rejects.toMatchObject({
    kind: "permission",
    message:
      "Could not comment on #1: GitHub answered 403 (Resource not accessible by integration). " +
      "The token needs `pull-requests: write` in the job's `permissions`.",
  });
});

test("comments say who wrote them and whether they were edited, and take reactions", async () => {
  const { hub, pull, github } = await openConversation();
  const command = hub.comment(pull, "maintainer", "/eval help");
  hub.editComment(hub.comment(pull, "some-app[bot]", "one"), "two");
  await addReaction(github, command.id, "eyes");
  expect(command.reactions).toEqual(["eyes"]);
  expect(await listComments(github, pull.number)).toMatchObject([
    { author: "maintainer", edited: false },
    { author: "some-app[bot]", edited: true, body: "two" },
  ]);
});

test("any key and state read back from a marker, and neither can end it", () => {
  const text = fc.string({ unit: fc.constantFrom("-->", " ", ",", "%", "\n", "é", "a"), minLength: 1 });
  const roundTrip = fc.property(text, fc.array(text), (key, state) => {
    const marker = { key, state, stamp: { commit: "abc123", runId: 7, attempt: 2 } };
    expect(readMarker(formatMarker(marker))).toEqual(marker);
    expect(formatMarker(marker)).toMatch(/^<!--[^>\n]*-->$/);
  });
  fc.assert(roundTrip, { seed: 1 });
});
