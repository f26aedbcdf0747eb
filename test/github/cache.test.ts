import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { listCaches, restoreCache, saveCache } from "../../src/github/cache.ts";
import { startScenario } from "../support/github/scenario.ts";
import type { WorkflowEvent } from "../support/github/state.ts";
import { writeFiles } from "../support/scratch.ts";
import { connect } from "./connection.ts";

async function openCache() {
  const hub = await startScenario();
  const dir = join(hub.root, "cached");
  const job = (event: WorkflowEvent, env?: Record<string, string>) => connect(hub, { run: hub.startRun(event), env });
  async function save(event: WorkflowEvent, content: string, key = "snapshot-1") {
    writeFiles(dir, { "a.txt": content });
    const outcome = await saveCache(job(event), { paths: [dir], key });
    rmSync(dir, { recursive: true });
    return outcome;
  }
  const restore = (event: WorkflowEvent, key = "snapshot-1", env?: Record<string, string>) =>
    restoreCache(job(event, env), { paths: [dir], key });
  const content = () => readFileSync(join(dir, "a.txt"), "utf8");
  return { hub, main: hub.events.push(), save, restore, content };
}

test("a pull request restores the default branch's entry until it shadows it, which the listing shows", async () => {
  const { hub, main, save, restore, content } = await openCache();
  const pull = hub.events.pullRequest(hub.openPullRequest({}));
  expect(await restore(pull)).toEqual({ outcome: "miss" });
  expect(await save(main, "main's")).toEqual({ outcome: "saved" });
  expect(await restore(pull)).toEqual({ outcome: "hit", key: "snapshot-1" });
  expect(content()).toBe("main's");

  await save(pull, "planted", "snapshot-12");
  expect(await restore(pull)).toEqual({ outcome: "hit", key: "snapshot-12" });
  expect(await restore(main, "snapshot-12")).toEqual({ outcome: "miss" });
  expect(await listCaches(connect(hub), "snapshot-1")).toEqual([
    { key: "snapshot-1", ref: "refs/heads/main" },
    { key: "snapshot-12", ref: "refs/pull/1/merge" },
  ]);
});

test.each([
  ["GetCacheEntryDownloadURL", 501, /\(501\)/],
  ["blob/caches", 404, /failed/],
])("a failure of %s is an outage with its reason, not a miss", async (operation, status, reason) => {
  const { hub, main, save, restore } = await openCache();
  await save(main, "a");
  hub.github.fail(operation, { status });
  expect(await restore(main)).toEqual({ outcome: "unavailable", reason: expect.stringMatching(reason) });
});

test.each([
  [{ ACTIONS_RESULTS_URL: "" }, "no cache service"],
  [{ ACTIONS_RUNTIME_TOKEN: "" }, "no cache service"],
  [{ ACTIONS_CACHE_MODE: "none" }, "does not permit reads"],
])("with %o the cache is unavailable", async (env, reason) => {
  const { main, restore } = await openCache();
  expect(await restore(main, "key", env)).toEqual({ outcome: "unavailable", reason: expect.stringContaining(reason) });
});

test("an Enterprise Server's older cache protocol saves, restores and tells a miss from an outage", async () => {
  const { hub, main, save, restore, content } = await openCache();
  hub.github.serverUrl = "https://git.example.invalid";
  expect(await restore(main)).toEqual({ outcome: "miss" });
  expect(await save(main, "a")).toEqual({ outcome: "saved" });
  expect(await restore(main)).toMatchObject({ outcome: "hit" });
  expect(content()).toBe("a");
  hub.github.fail("GetCacheEntryDownloadURL", { status: 403 });
  expect(await restore(main)).toMatchObject({ outcome: "unavailable" });
});

test("a taken key and a read-only event are not saved, and say why", async () => {
  const { hub, main, save } = await openCache();
  const comment = hub.events.issueComment(hub.comment(hub.openPullRequest({}), "author", "hello"));
  await save(main, "a");
  expect(await save(main, "b")).toEqual({ outcome: "not_saved", reason: expect.stringContaining("Unable to reserve") });
  expect(await save(comment, "c", "other")).toEqual({
    outcome: "not_saved",
    reason: expect.stringContaining("denied"),
  });
  expect(hub.github.caches).toHaveLength(1);
});
