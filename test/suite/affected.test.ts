import { chmodSync, existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { sha256 } from "../../src/evidence/digest.ts";
import { affectedEntries } from "../../src/suite/change/affected.ts";
import { openRevision } from "../../src/suite/change/revision.ts";
import { loadSettings } from "../../src/suite/settings/settings.ts";
import { loadSuite } from "../../src/suite/suite.ts";
import { commitAll, git, scratchDir, writeFiles } from "../support/scratch.ts";
import { CONFIG, caseFile, casesIn, hostIn, link, namesIn, problemsIn, skillAt, skillFile } from "./project.ts";

const PROJECT = {
  ...skillAt("skills/a", "setup: {fixtures: {in.txt: fixtures/in.txt}}\n"),
  "skills/a/scripts/run.sh": "echo 1\n",
  "skills/a/references/guide.md": "one\n",
  "skills/a/evals/fixtures/in.txt": "1\n",
  "skills/a/evals/cases/pinned.yaml": caseFile("pinned", "model: p/pinned\n"),
  ...skillAt("skills/b"),
  "skills/b/evals/cases/with-a.yaml": caseFile("with-a", "skills_loaded: [b, a]\n"),
  "skills/b/evals/evals.json": '[{"id": 1, "prompt": "Go.", "expectations": ["Went"]}]',
  "skills/bare/SKILL.md": skillFile("bare"),
  [CONFIG]: "model: p/one\n",
  "README.md": "Hello\n",
};
const UNPINNED = ["a/main", "b/main", "b/with-a", "b/1"];
const ALL = ["a/main", "a/pinned", "b/main", "b/with-a", "b/1"];
const USERS_OF_A = ["a/main", "a/pinned", "b/with-a"];

function committed(files: Record<string, string> = PROJECT) {
  const dir = scratchDir(files);
  commitAll(dir);
  return dir;
}

async function open(dir: string, env = {}) {
  const host = hostIn(dir, { GITHUB_ACTIONS: "true", ...env });
  const settings = loadSettings(host);
  const base = await openRevision(settings, "HEAD", host);
  onTestFinished(base.dispose);
  return { host, settings, base };
}

/** What the working tree's changes select. */
async function selected(dir: string, env = {}) {
  const { settings, base } = await open(dir, env);
  const affected = affectedEntries({ settings, suite: loadSuite(settings) }, base);
  return { names: namesIn(affected), uncovered: affected.uncoveredSkills };
}

describe("a change selects", () => {
  test.each([
    ["a script", { "skills/a/scripts/run.sh": "echo 2\n" }, USERS_OF_A],
    ["a new reference", { "skills/a/references/new.md": "" }, USERS_OF_A],
    ["a fixture", { "skills/a/evals/fixtures/in.txt": "2\n" }, ["a/main"]],
    ["a prompt", { "skills/b/evals/cases/main.yaml": caseFile("main").replace("Go.", "Stop.") }, ["b/main"]],
    ["a statement", { "skills/b/evals/evals.json": '[{"id": 1, "prompt": "Go.", "expectations": ["Ran"]}]' }, ["b/1"]],
    ["a new case", { "skills/b/evals/cases/new.yaml": caseFile("new") }, ["b/new"]],
    ["a case that breaks", { "skills/b/evals/cases/main.yaml": "id: main\n" }, ["b/main"]],
    ["a baseline", { "skills/b/evals/baselines/main.baseline.json": "{}" }, ["b/main"]],
    ["a review", { "skills/b/evals/reviews/1.review.json": "{}" }, ["b/1"]],
    ["only the model", { [CONFIG]: "model: p/two\n" }, UNPINNED],
    ["the judge", { [CONFIG]: "model: p/one\nllm_judge: {model: p/judge}\n" }, ["b/1"]],
    ["one attempt where eval files had many", { [CONFIG]: "model: p/one\nsampling: single\n" }, ["b/1"]],
    ["the agent", { [CONFIG]: "model: p/one\nrunner: codex\n" }, ALL],
    ["the version of an agent that no case uses", { [CONFIG]: "model: p/one\nrunner_versions: {codex: 1.0.0}\n" }, []],
    ["the shell's variables", { [CONFIG]: "model: p/one\nenv: {A: b}\n" }, ALL],
    ["OpenCode's own model", { "opencode.jsonc": '{"model": "p/two",}' }, ALL],
    [
      "a setting that no attempt feels",
      { [CONFIG]: "model: p/one\nkeep_runs: 3\n", "opencode.json": '{"theme": "x"}' },
      [],
    ],
    ["a case's remarks", { "skills/b/evals/cases/main.yaml": `# note\n${caseFile("main", "description: d\n")}` }, []],
  ])("for %s", async (_, changes, names) => {
    const dir = committed();
    writeFiles(dir, changes);
    expect(await selected(dir)).toEqual({ names, uncovered: [] });
  });

  test("the cases of an agent whose version changes", async () => {
    const dir = committed({ ...PROJECT, [CONFIG]: "runner: codex\n" });
    writeFiles(dir, { [CONFIG]: "runner: codex\nrunner_versions: {codex: 1.0.0}\n" });
    expect((await selected(dir)).names).toEqual(ALL);
  });

  test("nothing for a README", async () => {
    const dir = committed();
    writeFiles(dir, { "README.md": "Changed\n", "src/new.ts": "" });
    expect(await selected(dir)).toEqual({ names: [], uncovered: [] });
  });

  test.each([
    ["a deleted file", (dir: string) => rmSync(join(dir, "skills/a/references/guide.md"))],
    ["an executable bit", (dir: string) => chmodSync(join(dir, "skills/a/scripts/run.sh"), 0o755)],
  ])("for %s", async (_, change) => {
    const dir = committed();
    change(dir);
    expect((await selected(dir)).names).toEqual(USERS_OF_A);
  });

  test("no case for a skill without any, and names it", async () => {
    const dir = committed();
    writeFiles(dir, { "skills/bare/SKILL.md": skillFile("bare", "New.") });
    expect(await selected(dir)).toMatchObject({ names: [], uncovered: ["bare"] });
  });

  test("a case that was already malformed only with its own skill", async () => {
    const dir = committed({
      ...PROJECT,
      "skills/b/evals/cases/bad.yaml": caseFile("bad", "setup: {fixtures: {x: gone}}\n"),
    });
    writeFiles(dir, { "skills/a/evals/fixtures/in.txt": "2\n" });
    expect((await selected(dir)).names).toEqual(["a/main"]);
    writeFiles(dir, { "skills/b/more.md": "" });
    expect((await selected(dir)).names).toContain("b/bad");
  });

  test.each([
    ["a fixture outside the skills", skillAt("skills/c", "setup: {fixtures: {x: ../../../data/set}}\n"), undefined],
    [
      "an input file named from the top",
      {
        "skills/c/SKILL.md": skillFile("c"),
        "skills/c/evals/evals.json": '[{"id": "main", "prompt": "p", "expected": "e", "files": ["data/set"]}]',
      },
      undefined,
    ],
    ["a link in a skill", skillAt("skills/c"), ["skills/c/linked", "../../data/set"]],
    [
      "a fixture through a linked folder",
      skillAt("skills/c", "setup: {fixtures: {x: shared/set/x}}\n"),
      ["skills/c/evals/shared", "../../../data"],
    ],
    ["a linked skill", skillAt("data/set", "", "c"), ["skills/c", "../data/set"]],
    [
      "a plugin at the top",
      {
        ...skillAt("p/skills/c", "setup: {fixtures: {x: ../../../../data/set}}\n"),
        "p/.claude-plugin/plugin.json": "{}",
      },
      undefined,
    ],
    ["a skill at the top", skillAt(".", "", "c"), undefined],
  ])("through %s", async (_, files, linked) => {
    const dir = scratchDir({ ...PROJECT, ...files, "data/set/x": "1" });
    if (linked) link(dir, linked[0], linked[1]);
    commitAll(dir);
    expect((await selected(dir)).names).toEqual([]);
    writeFiles(dir, { "data/set/x": "2" });
    expect((await selected(dir)).names).toEqual(["c/main"]);
  });

  test("by the base's copy of a skills root that a variable names", async () => {
    const dir = committed();
    writeFiles(dir, { "skills/a/scripts/run.sh": "echo 2\n" });
    expect((await selected(dir, { OPENCODE_SKILLS_ROOT: join(dir, "skills") })).names).toEqual(USERS_OF_A);
  });

  test("nothing where Git LFS only put a large file in place of its pointer", async () => {
    const path = "skills/a/evals/fixtures/in.txt";
    const dir = committed({
      ...PROJECT,
      [path]: `version https://git-lfs.github.com/spec/v1\noid sha256:${sha256("big")}\nsize 3\n`,
    });
    writeFiles(dir, { [path]: "big" });
    expect((await selected(dir)).names).toEqual([]);
    writeFiles(dir, { [path]: "new" });
    expect((await selected(dir)).names).toEqual(["a/main"]);
  });

  test("a submodule's cases only when it differs", async () => {
    const dir = scratchDir(skillAt("skills/sub"));
    commitAll(join(dir, "skills/sub"));
    commitAll(dir);
    expect((await selected(dir)).names).toEqual([]);
    writeFiles(dir, { "skills/sub/SKILL.md": skillFile("sub", "Changed.") });
    commitAll(join(dir, "skills/sub"));
    expect((await selected(dir)).names).toEqual(["sub/main"]);
  });

  test("a skill whose author changed only line endings", async () => {
    const dir = committed();
    writeFiles(dir, { "skills/a/scripts/run.sh": "echo 1\r\n" });
    expect((await selected(dir)).names).toEqual(USERS_OF_A);
  });

  test("nothing where Git only changed line endings on checkout", async () => {
    const dir = committed({ ...PROJECT, ".gitattributes": "*.md text eol=crlf\n" });
    rmSync(join(dir, "skills"), { recursive: true });
    git(dir, "checkout", "--", ".");
    expect(readFileSync(join(dir, "skills/a/references/guide.md"), "utf8")).toBe("one\r\n");
    expect((await selected(dir)).names).toEqual([]);
  });
});

describe("a revision", () => {
  test("holds only what a suite needs, and is gone once disposed", async () => {
    const { base } = await open(committed({ ...PROJECT, "src/big.ts": "", ".github/workflows/evals.yml": "" }));
    expect(readdirSync(base.dir).sort()).toEqual([".github", ".opencode", "skills"]);
    expect(casesIn(base.suite)[0].source.file).toBe("skills/a/evals/cases/main.yaml");
    base.dispose();
    expect(existsSync(base.dir)).toBe(false);
  });

  test("is deleted without a wait, if its user has no more to do", async () => {
    const { base } = await open(committed());
    base.disposeLater();
    await vi.waitFor(() => expect(existsSync(base.dir)).toBe(false), 20_000);
  });

  test("ignores `export-ignore`, and runs no filter", async () => {
    const dir = committed({ ...PROJECT, ".gitattributes": "evals export-ignore\n*.md filter=mark\n" });
    git(dir, "config", "filter.mark.smudge", `touch ${join(dir, "ran")}; cat`);
    expect(namesIn((await open(dir)).base.suite)).toEqual(ALL);
    expect(existsSync(join(dir, "ran"))).toBe(false);
  });

  test("has its own config under the caller's flags and defaults", async () => {
    const dir = committed();
    writeFiles(dir, { [CONFIG]: "model: p/two\nskills_root: none\n" });
    const host = hostIn(dir);
    const base = await openRevision(
      loadSettings(host, { concurrency: 2 }, { defaults: { sampling: "adaptive" } }),
      "main",
      host,
    );
    onTestFinished(base.dispose);
    expect(base.settings).toMatchObject({
      root: base.dir,
      models: { configured: "p/one" },
      concurrency: 2,
      sampling: "adaptive",
    });
    expect(namesIn(base.suite)).toEqual(ALL);
  });

  test("opens although its links loop", async () => {
    const dir = scratchDir(PROJECT);
    link(dir, "skills/a/one", "../../data/two");
    link(dir, "data/two", "two/deeper");
    commitAll(dir);
    expect(problemsIn((await open(dir)).base.suite)).toEqual([]);
  });

  test("of an unknown name is refused, and leaves nothing behind", async () => {
    const [dir, TMPDIR] = [committed(), scratchDir()];
    const host = hostIn(dir, { TMPDIR });
    await expect(openRevision(loadSettings(host), "--help", host)).rejects.toThrow("Git knows no commit `--help`");
    expect(readdirSync(TMPDIR)).toEqual([]);
  });

  test("with a broken config still opens, so that a pull request can mend it", async () => {
    const dir = committed({ ...PROJECT, [CONFIG]: "model: p/one\nconcurrency: many\n" });
    writeFiles(dir, { [CONFIG]: "model: p/one\n" });
    const { base } = await open(dir);
    expect(base.settings.configFile).toBeUndefined();
    expect(base.settings.warnings).toMatchObject([{ line: 2, message: expect.stringMatching(/^At commit \w{7}/) }]);
    expect((await selected(dir)).names).toEqual(UNPINNED);
  });
});
