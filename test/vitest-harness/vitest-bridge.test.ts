import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, realpathSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { gradeVitestReports, saveVitestBaselines } from "../../src/commands/grade/vitest/report.ts";
import { buildReport } from "../../src/compare/report.ts";
import { caseName } from "../../src/model/case.ts";
import { NO_USAGE } from "../../src/model/usage.ts";
import { renderComment } from "../../src/report/formats/comment.ts";
import { withEarlierRuns } from "../../src/vitest-harness/harness-run.ts";
import { hostIn } from "../suite/project.ts";
import { cleanEnvironment, PROJECT_ROOT, scratchDir, writeFiles } from "../support/scratch.ts";

const SUITE = `
import { expect } from "vitest";
import { createJudge, describeEval } from "vitest-evals";

const harness = {
  name: "echo",
  async run(input) {
    if (input === "break") throw new Error("no server at sk-12345678");
    const events = [{ type: "message", role: "user", content: input }];
    const usage = { inputTokens: 10, outputTokens: 2, metadata: { costUsd: 0.5 } };
    return { output: input, session: { events, provider: "p", model: "m" }, usage, errors: [] };
  },
};
const scoring = (name, score) => createJudge(name, () => ({ score, metadata: { rationale: "because" } }));
const judged = (name, ...judges) =>
  describeEval(name, { harness, judges, judgeThreshold: 0.75 }, (it) => it("run", ({ run }) => run("hi")));
expect.extend({ toBeKind: () => ({ pass: false, message: () => "not kind" }) });

judged("good", scoring("Tone", 0.5), scoring("Facts", 1));
judged("low", scoring("Tone", 0.5));
judged("abstains", scoring("Tone", null), scoring("Facts", 1));
judged("hopeless", scoring("Tone", null), scoring("Facts", 0));
judged("crashes", createJudge("Tone", () => { throw new Error("429"); }));
describeEval("Release notes", { harness }, (it) => {
  it("asserts", async ({ run }) => expect((await run("hi")).output).toBe("bye"));
  it("matches", async ({ run }) => expect(await run("hi")).toBeKind());
  it("satisfies", async ({ run }) => expect(await run("hi")).toSatisfyJudge(scoring("Tone", 0.2)));
  it("breaks", ({ run }) => run("break"));
  it("swallows", ({ run }) => run("break").catch(() => {}));
  it("hangs", { timeout: 1 }, () => new Promise(() => {}));
  it.skip("is skipped", () => {});
  it.todo("is to do");
  it("../twin", () => {});
  it("twin", () => {});
});`;

const HOOK = `
import { afterAll, describe, test } from "vitest";
describe("hook", () => { afterAll(() => { throw new Error("late"); }); test("passes", () => {}); });`;

let root: string;
let json: any;

beforeAll(() => {
  root = realpathSync(mkdtempSync(join(tmpdir(), "eval-harness-test-")));
  writeFiles(root, { "a.test.mjs": SUITE, "hook.test.mjs": HOOK, "broken.test.mjs": 'import "./absent.mjs";' });
  symlinkSync(join(PROJECT_ROOT, "node_modules"), join(root, "node_modules"));
  const args = ["run", "--reporter=json", "--outputFile=report.json", "--includeTaskLocation", "--no-cache"];
  args.push("--testTimeout=100000", "--hookTimeout=100000");
  spawnSync(process.execPath, ["node_modules/vitest/vitest.mjs", ...args], { cwd: root, env: cleanEnvironment(root) });
  json = JSON.parse(readFileSync(join(root, "report.json"), "utf8"));
});
afterAll(() => rmSync(root, { recursive: true, force: true }));

function grade(report: unknown = json, baselineRoot?: string) {
  const host = hostIn(root, { API_KEY: "sk-12345678" });
  const cases = gradeVitestReports([{ json: report, file: "report.json" }], { baselineRoot }, host);
  return Object.fromEntries(cases.map((result) => [caseName(result), result]));
}

function reportOf(cases: ReturnType<typeof grade>) {
  const run = { run_id: "run", trigger: "manual", state: "finished", duration_ms: 1, spend: NO_USAGE.cost } as const;
  const gate = { strict: true, blocking: true, max_regressions: null };
  const facts = { ...run, gate, nothing_affected: false, uncovered_skills: [], isolation: null, notices: [] };
  return buildReport(facts, Object.values(cases));
}

test("each test of a real Vitest report gets a typed status", () => {
  expect(Object.fromEntries(Object.entries(grade()).map(([name, { status }]) => [name, status]))).toEqual({
    "good/run": "PASS",
    "low/run": "FAIL",
    "abstains/run": "INDETERMINATE",
    "hopeless/run": "FAIL",
    "crashes/run": "ERROR",
    "release-notes/asserts": "FAIL",
    "release-notes/matches": "FAIL",
    "release-notes/satisfies": "FAIL",
    "release-notes/breaks": "ERROR",
    "release-notes/swallows": "ERROR",
    "release-notes/hangs": "ERROR",
    "release-notes/is-skipped": "INDETERMINATE",
    "release-notes/is-to-do": "INDETERMINATE",
    "release-notes/twin": "PASS",
    "release-notes/twin~2": "PASS",
    "hook/passes": "PASS",
    "hook-test-mjs/file": "ERROR",
    "broken-test-mjs/file": "ERROR",
  });
});

test("judge scores are dimensions, and a missing score is not zero", () => {
  const cases = grade();
  expect(cases["good/run"]?.quality.dimensions).toMatchObject({ Tone: { score: 0.5 }, Facts: { score: 1 } });
  expect(cases["abstains/run"]?.quality.dimensions.Tone).toMatchObject({ score: null, status: "unavailable" });
});

test("a case says where it is, what went wrong and what it cost, without secrets", () => {
  const cases = grade();
  expect(cases["release-notes/asserts"]).toMatchObject({
    source: { file: "a.test.mjs" },
    cost: { status: "measured", usd: 0.5 },
    checks: [{ diff_hint: expect.stringContaining("expected 'hi' to be 'bye'") }],
  });
  expect(cases["release-notes/breaks"]).toMatchObject({
    cost: { usd: null },
    checks: [{ diff_hint: "The harness failed: no server at [REDACTED]" }],
  });
  expect(cases["hook/passes"]).toMatchObject({ source: { line: 3 }, rerun: "npx vitest run hook.test.mjs:3" });
  expect(cases["release-notes/hangs"]?.checks[0]?.diff_hint).toMatch(/timed out/);
});

test("without the tests' locations, a failure points at the line that threw", () => {
  const bare = JSON.parse(JSON.stringify(json, (key, value) => (key === "location" ? undefined : value)));
  const line = SUITE.split("\n").findIndex((text) => text.includes('it("asserts"')) + 1;
  expect(grade(bare)["release-notes/asserts"]).toMatchObject({ source: { line }, checks: [{ line }] });
});

test.each([
  [[0.5, 0.25, 1], 1.75],
  [[0.5, undefined, 1], null],
])("a test whose runs cost %j costs %j", (costs, usd) => {
  const { signal } = new AbortController();
  const usages = costs.map((costUsd) => withEarlierRuns({ metadata: costUsd ? { costUsd } : {} }, signal));
  const meta = { harness: { run: { session: {}, usage: usages.at(-1), errors: [] } } };
  const assertionResults = [{ ancestorTitles: ["a"], title: "b", status: "passed", meta }];
  expect(grade({ testResults: [{ name: "a", status: "passed", assertionResults }] })["a/b"]?.cost.usd).toBe(usd);
});

test("against saved baselines a failure is a regression, and a test that has gone does not pass", () => {
  const base = scratchDir();
  expect(saveVitestBaselines(reportOf(grade()), base)).toHaveLength(4);

  const next = structuredClone(json);
  next.testResults = next.testResults.filter(({ name }: any) => name.endsWith("a.test.mjs"));
  const [good, low] = next.testResults[0].assertionResults;
  Object.assign(good, { ...low, ancestorTitles: good.ancestorTitles });
  good.meta.harness.run.session.model = "newer";

  const cases = grade(next, base);
  expect(cases).toMatchObject({
    "good/run": { regression: true, attribution: { top: "MODEL_CHANGED" } },
    "release-notes/asserts": { status: "FAIL", regression: false },
    "hook/passes": { status: "INDETERMINATE", baseline_passed: true },
  });
  const comment = renderComment(reportOf(cases));
  expect(comment).toContain("fix what broke the test");
  expect(comment).not.toMatch(/eval-harness (explain|rebaseline)|known_failure/);
});

test("colour codes and decomposed accents change neither a status nor a name", () => {
  const failureMessages = ["\u001b[31mAssertionError: no\u001b[39m"];
  const assertionResults = [{ ancestorTitles: ["Cafe\u0301"], title: "opens", status: "failed", failureMessages }];
  const cases = grade({ testResults: [{ name: "a", status: "failed", assertionResults }] });
  expect(cases["caf\u00e9/opens"]?.status).toBe("FAIL");
});

test.each([
  [{ testResults: [] }, "report.json: The report holds no test."],
  [{ testResults: [{ name: "a", status: "passed", assertionResults: [{}] }] }, "testResults.0.assertionResults.0"],
])("the report %j is refused", (report, message) => {
  expect(() => grade(report)).toThrow(message);
});
