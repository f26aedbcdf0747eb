import { expect, test } from "vitest";
import { validateProject } from "../../src/commands/validate.ts";
import { openRepository } from "../bot/repository.ts";
import { hostIn } from "../suite/project.ts";
import { skillFile } from "../support/project.ts";
import { scratchDir } from "../support/scratch.ts";

async function lint(files: Record<string, string>, skills: string[] = []) {
  const { valid, warnings } = await validateProject(hostIn(scratchDir(files)), skills);
  expect({ valid, fix: warnings.find(({ file }) => !file)?.fix }).toEqual({
    valid: true,
    fix: expect.stringContaining("draft"),
  });
  return warnings.filter(({ file }) => file).map(({ file, line, message }) => `${file}:${line} ${message}`);
}

test.each([
  ["capitals", skillFile("PDF", ""), /:2 `PDF` is not a valid name/],
  ["a double hyphen", skillFile("a--b", ""), /not a valid name/],
  ["a long name", skillFile("a".repeat(65), ""), /`name` has 65 characters/],
  ["another folder's name", { "skills/a/SKILL.md": "---\nname: b\ndescription: c\n---\n" }, /not its folder's/],
  ["a long description", skillFile("a", "", "é".repeat(1025)), /:3 Its `description` has 1025/],
  ["many lines", skillFile("a", "x\n".repeat(496)), /501 lines/],
  ["many words", skillFile("a", "word ".repeat(5000)), /about 625\d tokens/],
])("in a repository with no evals, a skill with %s gets one warning", async (_, files, warning) => {
  expect(await lint(files)).toEqual([expect.stringMatching(warning)]);
});

test("a skill at each limit gets none", async () => {
  expect(await lint(skillFile("é".repeat(64), "x\n".repeat(495), "😀".repeat(1024)))).toEqual([]);
});

test("links to missing files are named with their line, but not examples, addresses or placeholders", async () => {
  const body = [
    "[a](references/my%20guide.md#top) [b](<references/my guide.md>) [c](https://example.com/x.md) [d](#top)",
    "[e](url) [f]({name}.md) `[g](code.md)` [h](references/)",
    "![gone](logo.png)",
    "```\n[i](fenced.md)\n```",
    "See [j][ref].\n\n[ref]: scripts/gone.py",
  ];
  const files = {
    ...skillFile("a", body.join("\r\n")),
    "skills/a/references/my guide.md": "[up](../SKILL.md) [root](references/) [gone](other.md)",
    "skills/a/assets/report.md": "![chart](chart.png)",
  };
  expect((await lint(files, ["a"])).sort()).toEqual([
    "skills/a/SKILL.md:12 The link to `scripts/gone.py` leads nowhere.",
    "skills/a/SKILL.md:8 The link to `logo.png` leads nowhere.",
    "skills/a/references/my guide.md:1 The link to `other.md` leads nowhere.",
  ]);
});

test("the Action warns on the skills that a pull request changes, and stays green", { tags: "slow" }, async () => {
  const repo = await openRepository((aCase) => ({ ...aCase("greet", "hello"), ...skillFile("Old", "Say hello.") }));
  const pull = repo.openPullRequest({ ...skillFile("greet", "Say [hello](gone.md)."), ...skillFile("New", "Hi.") });
  const { annotations, outputs } = await repo.check(pull);
  expect(outputs.verdict).toBe("PASS");
  const lints = annotations.filter(({ title }) => title === "Skill lint");
  expect(lints.map(({ level, file, line }) => `${level} ${file}:${line}`).sort()).toEqual([
    "warning skills/New/SKILL.md:2",
    "warning skills/greet/SKILL.md:6",
  ]);
});

test("the Action lints the changed skills of a repository that has no cases", { tags: "slow" }, async () => {
  const repo = await openRepository(() => ({}));
  const { annotations, code, summary } = await repo.check(repo.openPullRequest(skillFile("greet", "[Hi](gone.md).")));
  expect([code, summary]).toEqual([13, expect.stringContaining("The repository has no cases")]);
  expect(annotations.filter(({ title }) => title === "Skill lint")).toMatchObject([{ file: "skills/greet/SKILL.md" }]);
});
