import { expect, test } from "vitest";
import { skillDiffOf } from "../../src/engine/html/skill-diff.ts";
import { sha256 } from "../../src/evidence/digest.ts";
import { createRedactor } from "../../src/evidence/secrets/redaction.ts";
import { scratchDir } from "../support/scratch.ts";

type Files = Record<string, string>;

function entryWith(files: Files) {
  const skill = { name: "notes", dir: scratchDir({ "SKILL.md": "Write notes.\n", ...files }) };
  return { skill, skillsLoaded: [skill] };
}

const diffOf = (job: object) => skillDiffOf(job, { env: {} }, createRedactor([]));
const large = (end: string) => "x".repeat(5 * 2 ** 20) + end;

test("a file that is too large to compare is named if it changed, and only then", async () => {
  const [before, now] = ["old", "new"].map((end) => ({ "edited.csv": large(end), "same.csv": large("") }));
  const digests = {
    "SKILL.md": sha256("Write notes.\n"),
    "edited.csv": sha256(large("old")),
    "same.csv": sha256(large("")),
  };
  const baseline = { status: "found", baseline: { env_manifest: { skill_files: { notes: digests } } } };
  const named = [{ file: "notes/edited.csv", diff: expect.stringContaining("too large") }];

  expect(await diffOf({ entry: entryWith(now), base: { entry: entryWith(before) } })).toEqual(named);
  expect(await diffOf({ entry: entryWith(now), baseline })).toEqual(named);
});

test("changed files past the fortieth are counted", async () => {
  const saying = (text: string) => Object.fromEntries(Array.from({ length: 43 }, (_, n) => [`${n}.md`, text]));
  const diffs = await diffOf({ entry: entryWith(saying("new\n")), base: { entry: entryWith(saying("old\n")) } });
  expect(diffs?.slice(40).map(({ file }) => file)).toEqual(["3 more files"]);
});
