import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readInputs } from "../../src/bot/job/inputs.ts";
import { answerGrade } from "../../src/commands/grade/answer.ts";
import { loadSettings } from "../../src/suite/settings/settings.ts";
import { echoCase } from "../support/echo-project.ts";
import { hostAt } from "../support/grading.ts";
import { MIDDAY, TODAY } from "../support/midday.ts";
import { openProject, skillFile } from "../support/project.ts";
import { PROJECT_ROOT, scratchDir, writeFiles } from "../support/scratch.ts";

const SPELLINGS = [
  ...["1", "true", "TRUE", "Yes", "on"].map((text) => [text, true] as const),
  ...["0", "false", "False", "no", "OFF"].map((text) => [text, false] as const),
];

test.each(SPELLINGS)("%s is %s in a variable, the config, an input and `grade`", async (text, isOn) => {
  const dir = scratchDir({ ".opencode/eval-harness.yaml": `promotion: { auto: ${text} }` });
  const env = { EVAL_STRICT: text, EVAL_AUTOFIX: ` ${text}\n`, EVAL_SKIP_AUTH_CHECK: text, HOME: dir };
  const { strict, fixProposals, skipAuthCheck, promotion } = loadSettings(hostAt(dir, env));
  const { comment } = readInputs((name) => (name === "comment" ? text : ""));
  const { exitCode } = await answerGrade(
    { manifest: ["no-transcript.manifest.json"] },
    hostAt(join(PROJECT_ROOT, "fixtures/format-0.5/bundle"), { ...env, EVAL_MODE: "of no concern to grade" }),
  );
  expect([strict, fixProposals, skipAuthCheck, promotion.auto, comment, exitCode === 16]).toEqual(Array(6).fill(isOn));
});

test("an input keeps the type that it is declared with, whatever its text looks like", () => {
  const given: Record<string, string> = { case: "1,true", "comment-key": "007", explain: "False", mode: "FULL" };
  expect(readInputs((name) => given[name] ?? "")).toMatchObject({
    selection: { cases: ["1", "true"] },
    key: "007",
    explain: 0,
    mode: "full",
  });
});

test.each([
  [`budget-${TODAY}.ndjson`, "folder", ["budget", "run --all"]],
  ["history.ndjson", "folder", ["trend", "promote"]],
  ["runs", "file", ["view", "run --all"]],
  ["in-flight", "file", ["run --all"]],
])("%s as a %s gives a message that names it", async (name, kind, commands) => {
  const project = await openProject({ ...skillFile("greet", "hello"), ...echoCase("greet", "one") });
  if (kind === "folder") mkdirSync(join(project.state, name));
  else writeFiles(project.state, { [name]: "" });
  for (const command of commands) {
    const { code, stdout, stderr } = await project.run(command.split(" "), { ...MIDDAY, EVAL_BUDGET_USD: "5" });
    expect(stdout + stderr, command).not.toMatch(/^\s+at |\bE[A-Z]{5,}:(?<!ERROR:)/m);
    expect([command, code, stdout + stderr]).toEqual([command, 13, expect.stringContaining(project.state)]);
  }
});
