import { expect, test } from "vitest";
import { caseFile, openProject, skillFile } from "../support/project.ts";
import { commitAll } from "../support/scratch.ts";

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

test("a check of a text that was redacted keeps its verdict, however often it is reused", async () => {
  const printing = (id: string, kind: string) =>
    commandCase(id, 'echo "key $SERVICE_KEY"', { checks: [{ kind, value: "sk-live" }] });
  const project = await openProject({
    ...GREET,
    ".opencode/eval-harness.yaml": 'env:\n  SERVICE_KEY: "{env:SERVICE_KEY}"\n',
    ...printing("leaks", "output_not_contains"),
    ...printing("shows", "output_contains"),
  });
  for (const reused of [0, 2, 2]) {
    const { byId, summary } = await project.json(REUSE, { SERVICE_KEY: "sk-live-0123456789" });
    expect([byId.leaks.status, byId.shows.status, summary.reused]).toEqual(["FAIL", "PASS", reused]);
  }
});

test("a verdict on a redacted file that a check's command wrote does not outlive that command", async () => {
  const build = { kind: "shell", unsafe_shell: true, cmd: "cp key copy", expect_exact: "" };
  const exists = { kind: "file_exists", path: "copy" };
  const checking = (...checks: object[]) => commandCase("copies", 'echo "$SERVICE_KEY" > key; echo hello', { checks });
  const project = await openProject({
    ...GREET,
    ".opencode/eval-harness.yaml": 'env:\n  SERVICE_KEY: "{env:SERVICE_KEY}"\n',
    ...checking(build, exists),
  });
  const run = () => project.json(REUSE, { SERVICE_KEY: "sk-live-0123456789" });
  expect((await run()).verdict).toBe("PASS");
  project.write(checking(exists));
  expect((await run()).verdict).not.toBe("PASS");
});

test.each([
  ["the case", (env: object) => commandCase("ordered", 'echo "$B"', { env })],
  [
    "the config",
    (env: object) => ({
      ...commandCase("ordered", 'echo "$B"'),
      ".opencode/eval-harness.yaml": JSON.stringify({ env }),
    }),
  ],
])("another order of the variables of %s is a change", async (_, files) => {
  const project = await openProject({ ...GREET, ...files({ A: "hello", B: "$A" }) });
  commitAll(project.dir);
  project.write(files({ B: "$A", A: "hello" }));
  expect(await project.json(["run", "--changed=HEAD"])).toMatchObject({ summary: { total: 1, fail: 1 } });
});

test("explain names another order of a case's variables", async () => {
  const files = (env: object) => commandCase("ordered", 'echo "$B"', { env });
  const project = await openProject({ ...GREET, ...files({ A: "hello", B: "$A" }) });
  commitAll(project.dir);
  project.write(files({ B: "$A", A: "hello" }));
  const { cause } = await project.json(["explain", "--skill=greet", "--case=ordered", "--base=HEAD"]);
  expect(cause).toMatchObject({ outcome: "found", changes: [{ input: "settings" }] });
});

test("a new value of a setting that is only named like a key gets a new attempt, and a new key does not", async () => {
  const config = 'env: { MAX_TOKENS: "{env:LIMIT}", SERVICE_KEY: "{env:KEY}" }';
  const project = await openProject({
    ...GREET,
    ...commandCase("a", "echo hello"),
    ".opencode/eval-harness.yaml": config,
  });
  const reused = async (LIMIT: string, KEY: string) => (await project.json(REUSE, { LIMIT, KEY })).summary.reused;
  await reused("100", "sk-live-0001");
  expect([await reused("100", "sk-live-0002"), await reused("9000", "sk-live-0002")]).toEqual([1, 0]);
});

test.each(["required", "optional", "complete", "measured"])(
  "CLIENT_AUTH=%s leaves the stored files readable",
  async (word) => {
    const checks = [{ kind: "output_contains", value: "hello", required: true, label: "optional" }];
    const project = await openProject({ ...GREET, ...commandCase("a", "echo hello", { checks }) });
    await project.json(REUSE, { CLIENT_AUTH: word });
    expect(await project.json(["grade", `--manifest=${project.state}`])).toMatchObject({
      cases: [{ status: "PASS", checks: [{ required: true, label: "optional" }] }],
    });
    expect(await project.run(["accept", "--skill=greet", "--case=a"])).toMatchObject({ code: 0 });
  },
);

test("a new judged check of a file that was not sealed gets a new attempt", async () => {
  const command = "echo hello > real.txt; ln -s real.txt link.txt; echo hello";
  const project = await openProject({ ...GREET, ...commandCase("linked", command) });
  await project.json(REUSE);
  const check = { kind: "llm_judge", rubric: "It says `hello`", target_file: "link.txt", samples: 1 };
  project.write(commandCase("linked", command, { checks: [check] }));
  expect((await project.json(REUSE)).byId.linked).toMatchObject({ status: "PASS", attempts: [{ reused: false }] });
});
