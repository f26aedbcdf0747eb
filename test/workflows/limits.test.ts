import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { caseFile, openProject, skillFile } from "../support/project.ts";

// These take too long for `npm test`. Each goes past one limit, in a heap far too small to hold the input.
const MEMORY_CAP = { NODE_OPTIONS: "--max-old-space-size=300" };
const PADDING = `# ${"x".repeat(10 * 2 ** 20)}\n`;
const CASE = "skills/greet/evals/cases/big.yaml";

const agentRuns = (command: string, ...checks: object[]) =>
  caseFile("greet", "big", { runner: "command", runner_config: { command }, ...(checks.length > 0 && { checks }) });

const aliasBomb = Array.from({ length: 30 }, (_, level) =>
  level === 0 ? "x-0: &a0 [ha, ha]" : `x-${level}: &a${level} [*a${level - 1}, *a${level - 1}]`,
).join("\n");

test.each([
  ["a case file", { [CASE]: PADDING }, "limit of 10 MB"],
  ["YAML aliases", { [CASE]: aliasBomb }, "aliases expanded"],
  ["YAML nesting", { [CASE]: `id: ${"[".repeat(100_000)}` }, "64 levels"],
  ["a transcript", agentRuns("yes hello | head -c 300000000"), "256 MB"],
  ["a workdir's size", agentRuns("truncate -s 1500M one two; echo hello"), /limit of (2 GB|2048 MB)/],
  ["a workdir's files", agentRuns("seq 200001 | xargs touch; echo hello"), "200,000 files"],
  ["a jq filter", agentRuns("echo hello", { kind: "shell", cmd: "jq -n 'last(range(1e18))'", expect_min: 0 }), "10 s"],
  [
    "a regular expression",
    agentRuns(`echo ${"a".repeat(60)}!`, { kind: "output_not_contains", regex: true, value: "^(?=a)(a+)+$" }),
    "10 s",
  ],
])("past the limit on %s, the case is ERROR and names it, and the next case still passes", async (_, files, limit) => {
  const next = caseFile("greet", "next", { runner: "command", runner_config: { command: "echo hello" } });
  const project = await openProject({ ...skillFile("greet", "Say `hello`."), ...files, ...next });
  const { byId, code } = await project.json(["run", "--all", "--concurrency=1"], MEMORY_CAP);
  expect(byId.big.checks[0].diff_hint).toMatch(limit);
  expect([code, byId.big.status, byId.next.status]).toEqual([13, "ERROR", "PASS"]);
  expect(project.processes()).toEqual([]);
  expect(readdirSync(project.temporary)).toEqual([]);
});

function manyCases() {
  const evals = JSON.stringify(
    Array.from({ length: 10_001 }, (_, id) => ({ id, prompt: "Go.", expected_output: "Done." })),
  );
  const skills = Array.from({ length: 10 }, (_, index) => `skill-${index}`);
  return Object.assign(
    {},
    ...skills.map((name) => ({ ...skillFile(name, ""), [`skills/${name}/evals/evals.json`]: evals })),
  );
}

test.each([
  ["the config", () => ({ ".opencode/eval-harness.yaml": PADDING }), ["run", "--all"], "limit of 10 MB"],
  ["a manifest", () => ({ "big.json": PADDING }), ["grade", "--manifest=big.json"], "limit of 10 MB"],
  ["the number of cases", manyCases, ["run", "--all"], "100,000"],
])("past the limit on %s, the command refuses and names it", async (_, files, args, limit) => {
  const project = await openProject(files());
  const { code, stderr } = await project.run(args, MEMORY_CAP);
  expect(stderr).toContain(limit);
  expect(code).toBe(13);
  expect(project.model.requests).toEqual([]);
});
