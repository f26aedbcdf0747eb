import { expect, test } from "vitest";
import { openProject } from "../support/project.ts";

const statusesOf = ({ findings }) => Object.fromEntries(findings.map(({ subject, status }) => [subject, status]));

test("doctor finds a working set-up ready, and calls no model", async () => {
  const project = await openProject({});
  const diagnosis = await project.json(["doctor"]);
  expect(statusesOf(diagnosis)).toMatchObject({
    Config: "ok",
    OpenCode: "ok",
    rg: "ok",
    Model: "ok",
    Credentials: "ok",
  });
  expect([diagnosis.code, project.model.requests.length]).toEqual([0, 0]);
});

test.each([
  ["no model", {}, { OPENCODE_CONFIG_CONTENT: "" }, /problem +Model +No model is set.*--model/],
  ["an empty key", {}, { SCRIPTED_API_KEY: "" }, /problem +Credentials .*SCRIPTED_API_KEY/],
  ["a judge's provider that is off", {}, { EVAL_LLM_JUDGE_MODEL: "other/m" }, /problem +Judge .*enabled_providers/],
  ["a malformed config", { ".opencode/eval-harness.yaml": "modle: a/b" }, {}, /problem +Config .*`model`/],
  [
    "no way to confine",
    { ".opencode/eval-harness.yaml": "isolation: required" },
    { PATH: "" },
    /problem +Isolation .*isolation: none/,
  ],
])("doctor says how to fix %s", async (_, files, variables, text) => {
  const { code, stdout } = await (await openProject(files)).run(["doctor"], variables);
  expect(stdout).toMatch(text);
  expect(code).toBe(13);
});

test("doctor --live finds a key that the provider refuses", async () => {
  const project = await openProject({});
  const { code, stdout } = await project.run(["doctor", "--live"], { SCRIPTED_API_KEY: "a-revoked-key" });
  expect(stdout).toMatch(/problem +Credentials .*401/);
  expect(code).toBe(13);
});

test("doctor lets no text of the config pose as a workflow command", async () => {
  const project = await openProject({ ".opencode/eval-harness.yaml": 'sampling: "##[error]x"' });
  expect((await project.run(["doctor"])).stdout).toContain('`sampling` is "##\\[error]x"');
});
