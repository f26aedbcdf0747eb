import { expect, test } from "vitest";
import { BROKEN, openRepository, reportOf } from "./repository.ts";

const READER = { permissions: { contents: "read", actions: "read", "pull-requests": "read" } } as const;
const MERGER = { checkout: false };

const gist = (result: Parameters<typeof reportOf>[0]) =>
  reportOf(result).cases.map(({ case_id, status, regression, attribution }) => [
    case_id,
    status,
    regression,
    attribution.top,
  ]);

test("four shards merge to the unsharded result, and one that never reports is an ERROR by name", {
  tags: "slow",
}, async () => {
  const repo = await openRepository((aCase) =>
    Object.assign(
      {},
      ...["hello", "Say", "greet", "name", "Use"].map((value) =>
        aCase("greet", value, { checks: [{ kind: "output_contains", value }] }),
      ),
    ),
  );
  const pull = repo.openPullRequest(BROKEN);
  const planned = await repo.check(pull, { command: "plan" }, READER);
  const { shard: shards } = JSON.parse(planned.outputs.matrix ?? "");
  expect(shards).toEqual(["1/4", "2/4", "3/4", "4/4"]);
  const { run } = planned;
  expect((await repo.runAction(run, { command: "merge" }, MERGER)).code).toBe(13);

  for (const shard of ["1/4", "2/4", "4/4"]) await repo.runAction(run, { shard }, READER);
  // As "re-run failed jobs" does, which keeps the artifacts.
  run.attempt++;
  const incomplete = await repo.runAction(run, { command: "merge" }, MERGER);
  expect([incomplete.code, incomplete.outputs.total, incomplete.outputs.error]).toEqual([13, "5", "1"]);
  expect(repo.sticky(pull)).toContain("Shard 3/4 has not reported");

  run.attempt++;
  await repo.runAction(run, { shard: "3/4" }, READER);
  const merged = await repo.runAction(run, { command: "merge" }, MERGER);
  expect([merged.code, repo.comments(pull).length]).toEqual([12, 1]);

  repo.newCalls();
  await repo.say(pull, "maintainer", "/eval waive SHA intended");
  const again = await repo.runAction(run, { shard: "3/4" }, READER);
  expect([again.code, repo.newCalls()]).toEqual([0, []]);
  expect(gist(merged)).toEqual(gist(await repo.check(pull, { reuse: false })));
});

test("on the default branch the merge job publishes the snapshot, and an empty plan still passes", async () => {
  const repo = await openRepository();
  const { run } = await repo.runAction(repo.events.push(), { shard: "1/1" }, READER);
  expect((await repo.runAction(run, { command: "merge" }, MERGER)).code).toBe(0);
  expect(reportOf(await repo.check(repo.openPullRequest(BROKEN))).cases[0]?.baseline?.source.kind).toBe("snapshot");

  const idle = await repo.check(repo.openPullRequest({ "README.md": "Hello." }), { shard: "1/1" }, READER);
  expect((await repo.runAction(idle.run, { command: "merge" }, MERGER)).outputs).toMatchObject({
    verdict: "PASS",
    total: "0",
  });
});

test("the shards of a push agree, though a snapshot appears between them or a failed one runs again", {
  tags: "slow",
}, async () => {
  const checks = [{ kind: "output_contains", value: "Say" }];
  const repo = await openRepository((aCase) => ({ ...aCase("greet", "hello"), ...aCase("greet", "say", { checks }) }));
  await repo.runAction(repo.events.push());
  repo.commit(BROKEN);
  const earlier = repo.startRun(repo.events.push());
  repo.commit({ "README.md": "Hello." });
  const { run } = await repo.runAction(repo.events.push(), { shard: "1/2" }, READER);
  repo.github.daysAhead++;
  await repo.runAction(earlier);
  await repo.runAction(run, { shard: "2/2" }, READER);
  expect((await repo.runAction(run, { command: "merge" }, MERGER)).code).toBe(12);

  run.attempt++;
  await repo.runAction(run, { shard: "1/2" }, READER);
  expect((await repo.runAction(run, { command: "merge" }, MERGER)).code).toBe(12);
});

test("a sharded push keeps a red that was found while it waited to start", { tags: "slow" }, async () => {
  const repo = await openRepository(undefined, {}, "cat $OUTSIDE/mood");
  repo.setMood("hello");
  await repo.runAction(repo.events.push());
  const nightly = repo.startRun(repo.events.schedule());
  repo.commit({ "README.md": "One." });
  const waiting = repo.startRun(repo.events.push());
  repo.github.daysAhead++;
  repo.setMood("goodbye");
  expect((await repo.runAction(nightly)).code).toBe(12);
  await repo.runAction(waiting, { shard: "1/1" }, READER);
  await repo.runAction(waiting, { command: "merge" }, MERGER);

  repo.commit({ "README.md": "Two." });
  expect((await repo.runAction(repo.events.push(), { reuse: false })).code).toBe(12);
});
