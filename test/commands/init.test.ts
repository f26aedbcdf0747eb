import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { initProject } from "../../src/commands/init/init.ts";
import { exampleModel } from "../../src/commands/init/workflows.ts";
import { validateProject } from "../../src/commands/validate.ts";
import { CONFIG, load, namesIn, hostIn as plainHostIn, skillAt, skillFile } from "../suite/project.ts";
import { runCli } from "../support/command.ts";
import { openProject } from "../support/project.ts";
import { cleanEnvironment, commitAll, git, scratchDir } from "../support/scratch.ts";

const WORKFLOW = ".github/workflows/evals.yml";
const EVALS = JSON.stringify({ evals: [{ id: 1, prompt: "Go.", expectations: ["Went"] }] });
/** Declared prices spare these tests a start of OpenCode for its catalogue. */
function withPrices(env: Record<string, string> = {}) {
  const price = { input_per_mtok_usd: 0.3, output_per_mtok_usd: 1.5 };
  const models = Object.fromEntries(["openai/gpt", "openai/gpt-5", exampleModel()].map((model) => [model, price]));
  return { ...env, EVAL_PRICING_FILE: join(scratchDir({ "prices.json": JSON.stringify({ models }) }), "prices.json") };
}
const hostIn = (dir: string, env?: Record<string, string>) => plainHostIn(dir, withPrices(env));
const read = (dir: string, path: string) => readFileSync(join(dir, path), "utf8");
const actionStep = (dir: string, path = WORKFLOW) => parse(read(dir, path)).jobs.evals.steps.at(-1);

test("the command writes a config and workflows but no case, and points a skill that has none to draft", async () => {
  const dir = scratchDir({
    "skills/a/SKILL.md": skillFile("a"),
    "skills/a/evals/evals.json": EVALS,
    "skills/b/SKILL.md": skillFile("b"),
  });
  commitAll(dir);
  git(dir, "branch", "-m", "master");
  const { code, stdout } = await runCli(["init", "--model=openai/gpt-5"], {
    cwd: dir,
    env: cleanEnvironment(scratchDir(), withPrices()),
  });

  expect(code).toBe(0);
  const written = [CONFIG, WORKFLOW, ".github/workflows/commands.yml"];
  expect(stdout.match(/(?<=^wrote ).*/gm)).toEqual(written);
  expect(read(dir, CONFIG)).toMatch(
    /^# yaml-language-server: \$schema=.*\/schemas\/config\.schema\.json\nmodel: openai\/gpt-5\n/,
  );
  expect(stdout).toMatch(/Not covered: \W?b\W.*`eval-harness draft --skill=b`/);
  expect(stdout).not.toContain("Git ignores");
  expect(parse(read(dir, WORKFLOW)).on.push.branches).toEqual(["master"]);
  expect(actionStep(dir)).toEqual({
    uses: expect.any(String),
    env: { OPENAI_API_KEY: expect.stringContaining("secrets.OPENAI_API_KEY") },
  });
  expect(await validateProject(hostIn(dir))).toMatchObject({ valid: true, warnings: [], counts: { cases: 1 } });
});

test("it overwrites nothing, and a second run adds nothing", async () => {
  const theirs = { [CONFIG]: "keep_runs: 3\n", [WORKFLOW]: "name: theirs\n" };
  const dir = scratchDir({ ...skillAt("skills/a"), ...theirs });
  await initProject(hostIn(dir, { EVAL_MODEL: "openai/gpt" }));

  for (const [path, text] of Object.entries(theirs)) expect(read(dir, path)).toBe(text);
  const step = actionStep(dir, ".github/workflows/skill-evals.yml");
  expect(step.with).toEqual({ model: "openai/gpt" });
  expect(Object.keys(step.env)).toEqual(["OPENAI_API_KEY"]);
  expect((await initProject(hostIn(dir))).files.map(({ written }) => written)).toEqual([false, false, false]);
});

test("a repository with only the commands' workflow gets the other, for its own branch", async () => {
  const dir = scratchDir(skillAt("skills/a"));
  commitAll(dir);
  git(dir, "branch", "-m", "develop");
  await initProject(hostIn(dir));
  rmSync(join(dir, WORKFLOW));

  expect((await initProject(hostIn(dir))).files).toContainEqual({ path: WORKFLOW, written: true });
  expect(parse(read(dir, WORKFLOW)).on.push.branches).toEqual(["develop"]);
  const { notes } = await initProject(hostIn(dir), { model: "openai/gpt" });
  expect(notes).toEqual([expect.stringContaining("--model changed no file")]);
});

test("it warns of what Git ignores", async () => {
  const dir = scratchDir({ ...skillAt("skills/a"), ".gitignore": ".opencode/\n" });
  commitAll(dir);
  expect((await initProject(hostIn(dir))).notes).toEqual([expect.stringContaining(`Git ignores ${CONFIG},`)]);
});

const LARGE = {
  ...skillAt("skills/a"),
  "skills/big/SKILL.md": skillFile("big"),
  "skills/big/evals/evals.json": JSON.stringify(
    Array.from({ length: 81 }, (_, id) => ({ id, prompt: `Task ${id}.`, expectations: ["Went"] })),
  ),
};

test("it says what an edit of the largest skill takes, and writes a budget that fits it", async () => {
  const dir = scratchDir(LARGE);
  const { price } = await initProject(hostIn(dir));
  expect(price).toMatch(/largest skill, big, expect 162 to \d+ attempts, \$[\d.]+ to \$[\d.]+, \d+ to \d+ minutes/);
  expect(actionStep(dir).with).toEqual({ "budget-usd": 45 });
});

test("a price that nobody declared comes from OpenCode's catalogue", { tags: "slow" }, async () => {
  const { price } = await initProject(plainHostIn(scratchDir(LARGE)), { model: "anthropic/claude-haiku-4-5" });
  expect(price).toMatch(/\$[\d.]+ to \$[\d.]+, .* going by the model's price/);
});

test("the model is the one that the project's OpenCode uses", async () => {
  const dir = scratchDir({ ...skillAt("skills/a"), "opencode.json": '{ "model": "openai/gpt-5" }' });
  await initProject(hostIn(dir));
  expect(parse(read(dir, CONFIG))).toEqual({ model: "openai/gpt-5" });
});

test("skills and eval files in unusual places are written into the config", async () => {
  const dir = scratchDir({
    "pkg/agent/a/SKILL.md": skillFile("a"),
    "pkg/agent/b/SKILL.md": skillFile("b"),
    "testing/a/evals/evals.json": EVALS,
    "tests/evals.json": EVALS.replace("{", '{"skill_name": "b",'),
    "old/trigger-evals.json": "[]",
  });
  const { notes } = await initProject(hostIn(dir));
  expect(namesIn(load(dir))).toEqual(["a/1", "b/1"]);
  expect(notes).toEqual([expect.stringContaining("old/trigger-evals.json is not run")]);
});

test("without a skill it refuses, even if the user has skills of their own", async () => {
  const HOME = scratchDir(skillAt(".config/opencode/skills/own"));
  await expect(initProject(hostIn(scratchDir(), { HOME }))).rejects.toThrow(/No skill was found/);
});

test("after it, an evals.json and a trigger file all run on real OpenCode", async () => {
  const statements = ["contains '42'", { type: "file_exists", path: "copy.txt" }];
  const project = await openProject({
    "skills/folder/SKILL.md": "---\nname: greeter\ndescription: Use when: someone needs greeting\n---\nSay `hello`.\n",
    "skills/sales/SKILL.md": skillFile("sales", "Run `cp q1.txt copy.txt; cat copy.txt`. Say `{output}`."),
    "skills/sales/evals/files/q1.txt": "42",
    "skills/sales/evals/evals.json": JSON.stringify([
      { id: 1, prompt: "Sum sales in q1.txt.", files: ["evals/files/q1.txt"], assertions: statements },
    ]),
    "skills/sales/evals/trigger-evals.json": JSON.stringify([
      { id: "yes", query: "How are sales?", should_trigger: true },
    ]),
  });
  await project.run(["init", `--model=${project.model.model}`]);
  expect(await project.json(["run", "--all", "--strict"])).toMatchObject({
    code: 0,
    byId: {
      1: {
        status: "PASS",
        checks: ["stochastic", "output_contains", "file_exists"].map((kind) => ({ kind, status: "PASS" })),
      },
      "trigger-yes": { status: "PASS", should_trigger: true },
    },
  });
});
