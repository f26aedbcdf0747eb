import { expect, test } from "vitest";
import { gateCasesOf } from "../../src/bot/change/gate-inputs.ts";
import { withHistory } from "../../src/bot/reuse/jobs.ts";
import { conditionsOf } from "../../src/bot/snapshot/record.ts";
import { advanceSnapshot } from "../../src/bot/snapshot/snapshot.ts";
import { caseChanges } from "../../src/compare/gate-changes.ts";
import { createEnvironmentReader } from "../../src/evidence/inputs/environment.ts";
import { loadSettings } from "../../src/suite/settings/settings.ts";
import { loadSuite } from "../../src/suite/suite.ts";
import { casesIn, hostIn, skillAt } from "../suite/project.ts";
import { scratchDir } from "../support/scratch.ts";

function side(keys: string, flags = {}) {
  const settings = loadSettings(hostIn(scratchDir(skillAt("skills/a", `${keys}\n`))), flags);
  const suite = loadSuite(settings);
  return { settings, suite, entry: casesIn(suite)[0] };
}

test("removing a tag changes the gate, and adding or reordering tags does not", () => {
  const changesTo = (tags: string) =>
    caseChanges(gateCasesOf(side("tags: [smoke, pdf]"), {}), gateCasesOf(side(tags), {}));
  expect(changesTo("tags: [pdf]")).toMatchObject([{ kind: "case_changed", description: "tag removed: smoke" }]);
  expect(changesTo("tags: [pdf]")[0].digest).not.toBe(changesTo("")[0].digest);
  expect(changesTo("tags: [new, pdf, smoke]")).toEqual([]);
});

test("a record does not outlive the expected answer that its attempts were judged by", () => {
  const conditionsWith = (keys: string) => {
    const { settings, entry } = side(keys);
    return conditionsOf(createEnvironmentReader(settings)(entry, { model: "p/m" }));
  };
  expect(conditionsWith("ground_truth: one")).not.toBe(conditionsWith("ground_truth: two"));
  expect(conditionsWith("ground_truth: one")).toBe(conditionsWith("ground_truth: one\ndescription: Other"));
});

test.each([
  ["the snapshot's agent", "", { runner: "claude-code" }, "claude-code"],
  ["OpenCode after a snapshot of 0.6", "", {}, "opencode"],
  ["the agent that the case names", "runner: codex", {}, "codex"],
])("when the workflow changes the agent, the base runs on %s", async (_, keys, latest, name) => {
  const head = side(keys, { defaultRunner: "codex" });
  const snapshot = { cases: { "a/main": { latest: { status: "PASS", run: 1, model: "p/m", ...latest } } } };
  const plan = { head, workflow: { kind: "edited" }, snapshot: async () => ({ snapshot }) };
  const job = { entry: head.entry, base: { entry: head.entry, description: "" } };
  const [{ base }] = await withHistory({ run: {} }, plan, {}, [job], undefined);
  expect(base.entry.runner).toEqual({ name });
});

test.each([
  ["the agent of its own workflow", "claude-code", "", "claude-code"],
  ["the agent of its config, if the input is new", null, "runner: claude-code", "claude-code"],
  ["OpenCode, if it named none", null, "", "opencode"],
])("without a snapshot, the base runs on %s", async (_, baseRunner, config, name) => {
  const head = side("", { defaultRunner: "codex" });
  const dir = scratchDir({ ".opencode/eval-harness.yaml": config });
  const plan = { head, base: { dir }, workflow: { kind: "edited", baseRunner }, snapshot: async () => ({}) };
  const context = { host: hostIn(head.settings.root), inputs: { runner: "codex" }, run: {} };
  const job = { entry: head.entry, base: { entry: head.entry, description: "" } };
  const [{ base }] = await withHistory(context, plan, {}, [job], undefined);
  expect(base.entry.runner).toEqual({ name });
});

test.each([
  ["its config", { ".opencode/eval-harness.yaml": "model: p/old" }],
  ["its OpenCode config", { "opencode.json": '{"model": "p/old"}' }],
])("without a snapshot, a new input `model` leaves the base on the model of %s", async (_, files) => {
  const head = side("", { model: "p/new" });
  const dir = scratchDir(files);
  const plan = { head, base: { dir }, workflow: { kind: "edited", baseModel: null }, snapshot: async () => ({}) };
  const host = hostIn(head.settings.root, { EVAL_MODEL: "p/new" });
  const context = { host, inputs: { model: "p/new" }, run: {} };
  const job = { entry: head.entry, base: { entry: head.entry, description: "" } };
  const [{ base }] = await withHistory(context, plan, {}, [job], undefined);
  expect(base.model).toBe("p/old");
});

test("the snapshot keeps the base's agent and model until the change to others has been measured", () => {
  const before = { cases: { "a/main": { latest: { status: "PASS", run: 1, model: "p/old", runner: "claude-code" } } } };
  const latestAfter = (outcome: object) => {
    const env_manifest = { model_id: "p/new", runner: "codex", inputs_sha: "1" };
    const result = { skill: "a", case_id: "main", attempts: [], checks: [], env_manifest, ...outcome };
    const facts = { suite: ["a/main"], changed: ["a/main"], complete: true, reviews: {} };
    return advanceSnapshot(before, { cases: [result] }, facts, { id: 2, sha: "b" }).cases["a/main"].latest;
  };
  expect(latestAfter({ status: "ERROR", not_run: "No money" })).toMatchObject({
    model: "p/old",
    runner: "claude-code",
  });
  expect(latestAfter({ status: "FAIL" })).toMatchObject({ model: "p/new", runner: "codex" });
});
