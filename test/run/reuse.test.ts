import { expect, test } from "vitest";
import { caseFile, openProject, skillFile } from "../support/project.ts";

const REUSE = ["run", "--all", "--reuse"];
const GREET = skillFile("greet", "Greet.");
const commandCase = (id: string, command: string, fields = {}) =>
  caseFile("greet", id, { runner: "command", runner_config: { command }, ...fields });

test("an edit of an opened file is noticed although its name is redacted", async () => {
  const project = await openProject({
    ...GREET,
    "skills/greet/house-style.md": "hello",
    ...commandCase("reads", 'cat "$EVAL_SKILLS_DIR"/greet/h*.md'),
  });
  const run = () => project.json(REUSE, { SONAR_PROJECT_KEY: "house-style" });
  await run();
  expect((await run()).summary).toMatchObject({ pass: 1, reused: 1 });
  project.write({ "skills/greet/house-style.md": "goodbye" });
  expect((await run()).summary).toMatchObject({ fail: 1, reused: 0 });
});

test.each([
  ["variables", { env: { A: "/a", B: "$A/b" } }, { env: { B: "$A/b", A: "/a" } }],
  [
    "permission rules",
    { opencode: { permission: { bash: { "*": "deny", "git *": "allow" } } } },
    { opencode: { permission: { bash: { "git *": "allow", "*": "deny" } } } },
  ],
])("another order of a case's %s gets a new attempt", async (_, before, after) => {
  const project = await openProject({ ...GREET, ...commandCase("ordered", "echo hello", before) });
  await project.json(REUSE);
  project.write(commandCase("ordered", "echo hello", after));
  expect((await project.json(REUSE)).summary).toMatchObject({ pass: 1, reused: 0 });
});

test.each([
  ["a file", "chmod 666 out/key", "out/key -perm 666", false],
  ["a folder", "chmod 700 out", "out -prune -perm 700", false],
  ["nothing", "true", "out/key", true],
])("a new command sees the modes that the agent left, where it changed that of %s", async (_, chmod, query, reused) => {
  const command = `umask 022; mkdir out; touch out/key; ${chmod}; echo hello`;
  const project = await openProject({ ...GREET, ...commandCase("modes", command) });
  await project.json(REUSE);
  const check = { kind: "shell", unsafe_shell: true, cmd: `find ${query}`, expect_regex: "^out" };
  project.write(commandCase("modes", command, { checks: [check] }));
  expect((await project.json(REUSE)).byId.modes).toMatchObject({ status: "PASS", attempts: [{ reused }] });
});
