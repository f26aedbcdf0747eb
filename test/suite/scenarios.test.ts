import { expect, test } from "vitest";
import { fixtureFiles } from "../../src/evidence/inputs/visible-files.ts";
import { scratchDir } from "../support/scratch.ts";
import { casesIn, load, namesIn, problemsIn, skillFile } from "./project.ts";

const FILE = "tests/shop/sales/eval.yaml";
const SKILL = { "plugins/shop/skills/sales/SKILL.md": skillFile("sales") };
const SCENARIO = "scenarios:\n  - name: Sum up\n    prompt: Sum up.\n    rubric: [Is short]\n";
const loadScenario = (rest: string, files = {}) => load(scratchDir({ ...SKILL, [FILE]: SCENARIO + rest, ...files }));

test("a scenario keeps its set-up, limit, tools and assertions, and the agent does not get the eval file", () => {
  const suite = loadScenario(
    `    timeout: 90
    expect_tools: [bash, view]
    expect_activation: true
    setup:
      copy_test_files: true
      files: [{ path: a.txt, content: one }, { path: in/b.csv, source: data.csv }]
      commands: [make]
    assertions:
      - { type: output_not_matches, pattern: "so+rry" }
      - { type: file_not_contains, path: "*.csv", value: NaN }
`,
    { "tests/shop/sales/data.csv": "1" },
  );
  const [found] = casesIn(suite);
  expect(suite.warnings).toEqual([]);
  expect(found).toMatchObject({
    prompt: "Sum up.",
    maxSeconds: 90,
    scripts: { commands: [expect.stringContaining("make")] },
  });
  expect(
    fixtureFiles(found.fixtures)
      .map(({ path }) => path)
      .sort(),
  ).toEqual(["a.txt", "data.csv", "in/b.csv"]);
  expect(found.checks).toMatchObject([
    { kind: "llm_judge", label: "Is short" },
    { kind: "output_not_contains", spec: { value: "so+rry", regex: true, in: "final", ignore_case: true } },
    { kind: "llm_judge", label: "No file that matches *.csv contains the exact text: NaN" },
    { spec: { required_tools: ["bash", "read"] } },
    { spec: { required_skills: ["sales"] } },
  ]);
});

test.each([
  ["    assertions:\n      - { type: run_command_and_assert }\n", ":6: This `run_command_and_assert` assertion"],
  ["    setup:\n      additional_required_agents: [helper]\n", ":6: `setup.additional_required_agents`"],
  ["    timeout: soon\n", ":5: "],
  ["    setup:\n      files: [{ path: a, source: gone }]\n", "does not exist"],
])("a scenario whose meaning cannot be kept is not run: %j", (rest, reason) => {
  expect(problemsIn(loadScenario(rest))).toEqual([expect.stringContaining(reason)]);
});

test("of two skills with one name, a file goes to the one in its plugin", () => {
  const suite = loadScenario("", { "plugins/bank/skills/sales/SKILL.md": skillFile("sales") });
  expect(namesIn(suite)).toEqual(["sales/Sum-up"]);
  expect(suite.entries[0]?.skill.dir).toContain("plugins/shop");
});

test("a preamble goes before each prompt, and a scaffold becomes the workdir", () => {
  const evals = [{ id: 1, prompt: "Sum up.", scaffold: "shop", expectations: ["Is short"] }];
  const dir = scratchDir({
    "skills/sales/SKILL.md": skillFile("sales"),
    "skills/sales/evals/evals.json": JSON.stringify({ preamble: "Be brief.", evals }),
    "scaffolds/shop/app.js": "",
  });
  const [found] = casesIn(load(dir));
  expect(found.prompt).toBe("Be brief.\n\nSum up.");
  expect(fixtureFiles(found.fixtures).map(({ path }) => path)).toEqual(["app.js"]);
});

test.each([
  [".claude/worktrees/old/tests/shop/sales", { ".claude/worktrees/old/.git": "gitdir: elsewhere" }],
  ["dist/skills/sales", {}],
  ["sales-workspace/skill-snapshot/sales", {}],
])("the file in %s is a copy's, and is not run", (folder, files) => {
  const suite = loadScenario("", { [`${folder}/eval.yaml`]: SCENARIO.replace("Sum up", "Old"), ...files });
  expect(namesIn(suite)).toEqual(["sales/Sum-up"]);
});

test.each([
  ["tests/build/sales/eval.yaml", {}],
  [FILE, { ".git/HEAD": "" }],
  [`plugins/shop/${FILE}`, { "plugins/shop/.git/HEAD": "" }],
])("%s is the skill's own", (file, files) => {
  expect(namesIn(load(scratchDir({ ...SKILL, [file]: SCENARIO, ...files })))).toEqual(["sales/Sum-up"]);
});

test("a skill outside the usual places is found by its scenarios", () => {
  const dir = scratchDir({ "lib/sales/SKILL.md": skillFile("sales"), "lib/sales/tests/eval.yaml": SCENARIO });
  expect(namesIn(load(dir))).toEqual(["sales/Sum-up"]);
});

test("the same scenarios in another tool's format are not among the test files", () => {
  const files = { "tests/shop/sales/eval.vally.yaml": SCENARIO, "tests/shop/sales/data.csv": "1" };
  const [found] = casesIn(loadScenario("    setup: { copy_test_files: true }\n", files));
  expect(fixtureFiles(found.fixtures).map(({ path }) => path)).toEqual(["data.csv"]);
});
