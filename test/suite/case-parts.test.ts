import { expect, test } from "vitest";
import { gateCasesOf } from "../../src/bot/change/gate-inputs.ts";
import { buildVariant, findDifferences } from "../../src/commands/explain/differences.ts";
import { caseChanges } from "../../src/compare/gate-changes.ts";
import { createEnvironmentReader } from "../../src/evidence/inputs/environment.ts";
import { affectedEntries } from "../../src/suite/change/affected.ts";
import { openRevision } from "../../src/suite/change/revision.ts";
import { loadSettings } from "../../src/suite/settings/settings.ts";
import { loadSuite } from "../../src/suite/suite.ts";
import { commitAll, scratchDir, writeFiles } from "../support/scratch.ts";
import { hostIn, namesIn, skillAt } from "./project.ts";

const CASE = "turns: [Yes]\nsetup: {commands: [git init], stubs: {gh: echo open}}\ncheck_files: {v.sh: checks/v.sh}\n";
const edited = (from: string, to: string) => skillAt("skills/a", CASE.replace(from, to));

test.each([
  ["a turn", edited("Yes", "No"), "`turns` changed", "prompt"],
  ["a command", edited("git init", "git init -q"), "`setup` changed", "fixtures"],
  ["a stub", edited("open", "merged"), "`setup` changed", "fixtures"],
  ["a check file", { "skills/a/evals/checks/v.sh": "true" }, "`check_files` changed", "fixtures"],
])("an edit of %s selects its case, changes the gate, and can be put back by explain", async (_, edit, gate, input) => {
  const dir = scratchDir({ ...skillAt("skills/a", CASE), "skills/a/evals/checks/v.sh": "false" });
  commitAll(dir);
  writeFiles(dir, edit);
  const host = hostIn(dir);
  const settings = loadSettings(host);
  const head = { settings, suite: loadSuite(settings) };
  const base = await openRevision(settings, "HEAD", host);
  try {
    expect(namesIn(affectedEntries(head, base))).toEqual(["a/main"]);
    expect(caseChanges(gateCasesOf(base, host.env), gateCasesOf(head, host.env))).toMatchObject([
      { description: gate },
    ]);

    const [before, after] = [base, head].map(({ suite }) => ({ ...suite.entries[0], model: "a/b" }));
    const differences = findDifferences(before, after, dir).flat();
    expect(differences).toMatchObject([{ change: { input } }]);
    const inputs = (testCase) => createEnvironmentReader(settings)(testCase, { model: "a/b" }).inputs_sha;
    expect(inputs(after)).not.toBe(inputs(before));
    expect(inputs(buildVariant(before, after, differences, scratchDir()))).toBe(inputs(before));
  } finally {
    await base.dispose();
  }
});

test("a check file that the agent can read among its fixtures gets a warning", () => {
  const fields = "setup: {fixtures: {.: project}}\ncheck_files: {v.sh: project/v.sh}\n";
  const dir = scratchDir({ ...skillAt("skills/a", fields), "skills/a/evals/project/v.sh": "" });
  const { warnings } = loadSuite(loadSettings(hostIn(dir)));
  expect(warnings).toMatchObject([{ message: expect.stringContaining("can read the check file `v.sh`") }]);
});
