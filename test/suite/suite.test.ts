import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { describeProblem } from "../../src/model/problem.ts";
import { shardEntries } from "../../src/suite/selection.ts";
import { loadSettings } from "../../src/suite/settings/settings.ts";
import { loadSuite } from "../../src/suite/suite.ts";
import { scratchDir, writeFiles } from "../support/scratch.ts";
import {
  CHECKS,
  CONFIG,
  caseFile,
  casesIn,
  hostIn,
  link,
  load,
  namesIn,
  problemsIn,
  skillAt,
  skillFile,
} from "./project.ts";

describe("skills are found", () => {
  test("in each usual place, in groups, and directly below the project", () => {
    const folders = [
      ".opencode/skills/a",
      ".claude/skills/b",
      ".agents/skills/c",
      "skills/group/inner/d",
      "plugins/p/skills/e",
      ".github/skills/g",
      "f",
      "plugin/skills/h",
    ];
    const elsewhere = ["node_modules/x", "tests/skills/y", "skills/d-workspace/snapshot", "f/templates/z"];
    const dir = scratchDir(Object.assign({}, ...[...folders, ...elsewhere].map((folder) => skillAt(folder))));
    writeFiles(dir, { "plugin/.claude-plugin/plugin.json": "{}" });
    expect(namesIn(load(dir))).toEqual([..."abcdegfh"].map((name) => `${name}/main`));
  });

  test("at the project's top, under the name in the front matter", () => {
    expect(namesIn(load(scratchDir(skillAt(".", "", "top"))))).toEqual(["top/main"]);
  });

  test("once, when links lead to them, even in a loop", () => {
    const dir = scratchDir({ ...skillAt("skills/a"), ...skillAt("library/deep/b") });
    link(dir, ".claude/skills", "../skills");
    link(dir, "skills/b", "../library/deep/b");
    link(dir, "skills/again", ".");
    expect(
      casesIn(load(dir))
        .map(({ source }) => source.file)
        .sort(),
    ).toEqual(["library/deep/b/evals/cases/main.yaml", "skills/a/evals/cases/main.yaml"]);
  });

  test("in the user's OpenCode folder only if the project has none, and not in CI", () => {
    const HOME = scratchDir(skillAt(".config/opencode/skills/own"));
    expect(namesIn(load(scratchDir(), { HOME }))).toEqual(["own/main"]);
    expect(namesIn(load(scratchDir(skillAt("skills/a")), { HOME }))).toEqual(["a/main"]);
    expect(namesIn(load(scratchDir(), { HOME, CI: "true" }))).toEqual([]);
  });

  test("with distinct names when two folders share one, and no case is lost", () => {
    const dir = scratchDir({
      ".opencode/skills/a/SKILL.md": skillFile("a"),
      ...skillAt(".claude/skills/a"),
      ...skillAt("skills/a"),
    });
    const suite = load(dir);
    expect(casesIn(suite).map(({ skill }) => skill)).toMatchObject([
      { name: "a", dir: join(dir, ".claude/skills/a") },
      { name: "skills.a", loadName: "a" },
    ]);
    expect(suite.warnings).toMatchObject([{ file: "skills/a", message: expect.stringContaining("same name") }]);
  });
});

describe("front matter", () => {
  const loadWith = (text: string) => load(scratchDir({ ...skillAt("skills/a"), "skills/a/SKILL.md": text }));

  test.each([
    ["---\nname: other\ndescription: x\n---\n"],
    ["\uFEFF---\r\nname: other\r\ndescription: Use when: asked\r\n---\r\n"],
    ["---\nname: other\ndescription: Use when: asked\n  or told\n---"],
    ['---\nname: other\ndescription: "One\ntwo"\ntools: [a,\nb]\nmetadata:\n\tversion: 1\n---\n'],
  ])("%j gives the name that an agent loads", (text) => {
    expect(casesIn(loadWith(text))[0].skill).toMatchObject({ name: "a", loadName: "other" });
  });

  test.each([
    ["# Title\n", /SKILL\.md:1: OpenCode would skip this skill: it has no front matter/],
    ["---\ndescription: x\n---\n", /no `name`/],
    ["---\nname: a\ndescription: [x]\n---\n", /SKILL\.md:3: .*`description` is not text/],
    ['---\nname: a\ndescription: "x" y\n---\n', /SKILL\.md:3: .*cannot be read/],
  ])("%j makes the skill's cases malformed", (text, expected) => {
    expect(problemsIn(loadWith(text))).toEqual([expect.stringMatching(expected)]);
  });

  test("only a command needs none", () => {
    const dir = scratchDir({
      "skills/a/evals/cases/agent.yaml": caseFile("agent"),
      "skills/a/evals/cases/script.yaml": `id: script\nrunner: command\nrunner_config: {command: ./go}\n${CHECKS}`,
    });
    expect(problemsIn(load(dir))).toEqual([expect.stringContaining("it has no SKILL.md")]);
  });
});

describe("cases", () => {
  test.each([
    [
      caseFile("b", "skills_loaded: [a, helpr]\n"),
      /b\.yml:3: There is no skill `helpr` to load\. Did you mean `helper`/,
    ],
    [
      caseFile("b", "setup:\n  fixtures:\n    x: fixtures/none\n"),
      /b\.yml:5: The fixture skills\/a\/evals\/fixtures\/none does not exist/,
    ],
    [caseFile("b", 'setup:\n  files:\n    out/: ""\n'), /b\.yml:5: .*names a folder.*out\/\.gitkeep/],
    [caseFile("b", "setup:\n  files:\n    data: a\n    data/b: b\n"), /b\.yml:3: .*`data` both a file and a folder/],
    [caseFile("b", "setup:\n  fixtures:\n    ../x: ../SKILL.md\n"), /b\.yml:5: .*not inside the workdir/],
    [caseFile("b", "model: sonnet\n"), /b\.yml:3: .*names no provider/],
    [
      caseFile("b", "runner: langgraph-node\nrunner_config: {entry_point: g:run}\n"),
      /b\.yml:3: .*Use `runner: command`/,
    ],
    [`id: b\n${CHECKS}`, /no `prompt`/],
    [Buffer.from(caseFile("b", "description: café\n"), "latin1"), /b\.yml: The file is not UTF-8/],
    [Buffer.alloc(10 * 2 ** 20 + 1, "#"), /b\.yml: .*limit of 10 MB/],
  ])("a malformed one is an entry beside the others: %#", (text, expected) => {
    const suite = load(
      scratchDir({
        ...skillAt("skills/a"),
        "skills/helper/SKILL.md": skillFile("helper"),
        "skills/a/evals/cases/b.yml": text,
      }),
    );
    expect(namesIn(suite)).toEqual(["a/b", "a/main"]);
    expect(problemsIn(suite)).toEqual([expect.stringMatching(expected)]);
  });

  test("a repeated id is malformed under a name of its own", () => {
    const suite = load(
      scratchDir({ ...skillAt("skills/a"), "skills/a/evals/cases/second try.yaml": caseFile("main") }),
    );
    expect(namesIn(suite)).toEqual(["a/main", "a/second-try"]);
    expect(problemsIn(suite)).toEqual([expect.stringContaining("already taken, at skills/a/evals/cases/main.yaml:1")]);
  });

  test("`skills_loaded` replaces the case's own skill, by either name", () => {
    const dir = scratchDir({
      ...skillAt("skills/a", "skills_loaded: [b, sea]\n"),
      "skills/b/SKILL.md": skillFile("b"),
      "skills/c/SKILL.md": skillFile("sea"),
    });
    expect(casesIn(load(dir))[0].skillsLoaded.map(({ name }) => name)).toEqual(["b", "c"]);
  });

  test("one in the wrong folder is pointed out, and other YAML is not", () => {
    const strays = { "skills/a/evals/up.yaml": caseFile("up"), "skills/a/evals/cases/old/down.yaml": caseFile("down") };
    const suite = load(
      scratchDir({ ...skillAt("skills/a"), ...strays, "skills/a/evals/other.yaml": "providers: []\n" }),
    );
    expect(suite.warnings.map(({ file }) => file)).toEqual(Object.keys(strays));
  });

  test.each([
    ["skills/notes/evals/output-format.yaml", ""],
    ["skills/notes/evals/cases/more/report.yaml", ""],
    ["skills/notes/evals/sales-report-triggers.json", ""],
    ["qa/notes/second.yaml", "eval_files: {notes: qa/notes}\n"],
  ])("%s is not run, and is pointed out", (file, config) => {
    const results = { "skills/notes/evals/trigger-results.json": '[{ "query": "Go." }]' };
    const suite = load(
      scratchDir({ ...skillAt("skills/notes"), ...results, [file]: '{ "prompt": "Go." }', [CONFIG]: config }),
    );
    expect(suite.warnings).toMatchObject([{ file, message: expect.stringContaining("is not run") }]);
  });

  test.each(["false", "no"])("`%s` under the config's `skip` is no reason to skip", (value) => {
    const suite = load(scratchDir({ ...skillAt("skills/notes"), [CONFIG]: `skip: {notes/main: ${value}}\n` }));
    expect(namesIn(suite)).toEqual(["notes/main"]);
  });

  test("`eval_files` for a skill that does not exist is pointed out", () => {
    const suite = load(scratchDir({ ...skillAt("skills/notes"), [CONFIG]: "eval_files: {note: tests}\n" }));
    expect(suite.warnings.map(describeProblem)).toEqual([expect.stringContaining("Did you mean `notes`?")]);
  });
});

describe("a selection", () => {
  const files = {
    ...skillAt("skills/alpha"),
    ...skillAt("skills/beta"),
    "skills/beta/evals/cases/01-x.yaml": caseFile("extra"),
    "skills/bare/SKILL.md": skillFile("bare"),
  };
  const select = (selection: object) => loadSuite(loadSettings(hostIn(scratchDir(files))), selection);

  test.each([
    [{ skills: ["beta"] }, ["beta/extra", "beta/main"]],
    [{ cases: ["main"] }, ["alpha/main", "beta/main"]],
    [{ cases: ["beta/main", "01-x"] }, ["beta/extra", "beta/main"]],
  ])("%j picks %j", (selection, names) => {
    expect(namesIn(select(selection))).toEqual(names);
  });

  test.each([
    [{ skills: ["alpah"] }, /no skill `alpah`\. Did you mean `alpha`/],
    [{ skills: ["alpha"], cases: ["extra"] }, /no case `extra`\. Use one of `main`/],
    [{ cases: ["main", "gone"] }, /no case `gone`/],
    [{ skills: ["bare"] }, /no cases for `bare`\. Add skills\/bare\/evals\/cases/],
  ])("%j matches nothing and is refused", (selection, expected) => {
    expect(() => select(selection)).toThrow(expected);
  });

  test("in a folder without skills, says where they were looked for", () => {
    expect(() => loadSuite(loadSettings(hostIn(scratchDir())), { skills: ["a"] })).toThrow(
      /`\.opencode\/skills`.*`skills_root`/,
    );
  });
});

test("shards are even, cover each case once, and ignore the order of discovery", () => {
  const cases = Array.from({ length: 10 }, (_, n) => [`skills/a/evals/cases/${n}.yaml`, caseFile(`c${n}`)]);
  const { entries } = load(scratchDir({ ...skillAt("skills/a"), ...Object.fromEntries(cases) }));
  const shards = [1, 2, 3, 4].map((index) => shardEntries(entries, index, 4));
  expect(shards.map(({ length }) => length)).toEqual([3, 3, 3, 2]);
  expect(new Set(shards.flat())).toEqual(new Set(entries));
  expect(shardEntries(entries.toReversed(), 2, 4).toReversed()).toEqual(shards[1]);
  expect(() => shardEntries(entries, 0, 4)).toThrow(/no shard 0\/4/);
});
