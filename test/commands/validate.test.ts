import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { validateProject } from "../../src/commands/validate.ts";
import { CONFIG, caseFile, hostIn, skillAt } from "../suite/project.ts";
import { runCli } from "../support/command.ts";
import { cleanEnvironment, PROJECT_ROOT, scratchDir, writeFiles } from "../support/scratch.ts";

const EVALS = "skills/release-notes/evals";
const validate = (cwd: string, ...args: string[]) =>
  runCli(["validate", ...args], { cwd, env: cleanEnvironment(scratchDir()) });

function sampleProject() {
  const dir = scratchDir();
  cpSync(join(PROJECT_ROOT, "fixtures/format-0.5/skills"), join(dir, "skills"), { recursive: true });
  return dir;
}

test("files of the 0.5 tool are valid", async () => {
  expect(await validate(sampleProject(), "--all")).toMatchObject({
    code: 0,
    stdout: "2 skills, 2 cases, 12 checks, 2 baselines: 0 errors, 0 warnings\n",
  });
});

test("each fault is listed with its file and line, and the exit code is 13", async () => {
  const dir = sampleProject();
  const baseline = readFileSync(join(dir, EVALS, "baselines/notes-quality.baseline.json"), "utf8");
  writeFiles(dir, {
    [`${EVALS}/cases/a.yaml`]: caseFile("a", "promt: x\n"),
    [`${EVALS}/cases/b.yaml`]: `${caseFile("b")}  - {kind: jq_path_contains, file: f, path: ".a[", contains: [1]}\n`,
    [`${EVALS}/reviews/lists-fixes.review.json`]: "{}",
    [`${EVALS}/baselines/notes-quality.baseline.json`]: baseline.replace('"passed": true', '"passed": false'),
    [`${EVALS}/baselines/gone.baseline.json`]: baseline,
    "skills/house-style/SKILL.md": "No front matter.",
    "skills/mute/SKILL.md": "---\nname: mute\n---\n",
  });
  const { code, stdout } = await validate(dir, "--json");
  expect(code).toBe(13);
  expect(JSON.parse(stdout)).toMatchObject({
    valid: false,
    problems: [
      { file: `${EVALS}/cases/a.yaml`, line: 3, fix: "Did you mean `prompt`?" },
      { file: `${EVALS}/cases/b.yaml`, line: 6 },
      { file: `${EVALS}/reviews/lists-fixes.review.json` },
      { file: `${EVALS}/baselines/notes-quality.baseline.json`, message: expect.stringContaining("checksum") },
    ],
    warnings: [
      { file: "skills/house-style/SKILL.md" },
      { file: "skills/mute/SKILL.md", message: "It has no `description`." },
      { file: `${EVALS}/baselines/gone.baseline.json` },
    ],
  });
});

test.each([
  ["a bad config", { ...skillAt("skills/a"), [CONFIG]: "\nsampling: often\n" }, [], { file: CONFIG, line: 2 }],
  ["a folder without skills", {}, [], { message: "There are no cases." }],
  ["an unknown skill", skillAt("skills/a"), ["b"], { message: "There is no skill `b`." }],
])("%s is not valid", async (_, files, skills, problem) => {
  expect(await validateProject(hostIn(scratchDir(files)), skills)).toMatchObject({ valid: false, problems: [problem] });
});

test.each([[["--skill=a", "--skill=b"]], [["--skill=a, b"]]])("%j checks both skills", async (flags) => {
  const dir = scratchDir({ ...skillAt("skills/a"), ...skillAt("skills/b"), "skills/a/evals/cases/bad.yaml": "id: [" });
  expect(await validate(dir, ...flags)).toMatchObject({ code: 13, stdout: expect.stringContaining("2 skills") });
});
