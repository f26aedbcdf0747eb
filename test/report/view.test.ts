import { appendFileSync, cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { renderHtmlReport } from "../../src/engine/html/html-report.ts";
import type { ListedCase } from "../../src/report/browser/listed-case.ts";
import { renderPage } from "../../src/report/page/page.ts";
import { type Run, readResults } from "../../src/store/runs.ts";
import { runCli } from "../support/command.ts";
import { caseFile, skillFile } from "../support/project.ts";
import { cleanEnvironment, commitAll, PROJECT_ROOT, scratchDir, writeFiles } from "../support/scratch.ts";
import { passing, regression, reportOf } from "./reports.ts";
import { called, storeRuns } from "./stored-runs.ts";

const SAMPLES = join(PROJECT_ROOT, "fixtures/format-0.5");

function casesIn(html: string): ListedCase[] {
  return JSON.parse(/<script id="data"[^>]*>(.*?)<\/script>/s.exec(html)?.[1] ?? "");
}

const worstCaseIn = (html: string) => casesIn(html)[0]?.detailsHtml.replace(/<[^>]*>/g, "");
const view = (cwd: string, ...args: string[]) =>
  runCli(["view", ...args], { cwd, env: cleanEnvironment(cwd, { EVAL_STATE_DIR: join(cwd, "state") }) });

test("view writes the newest run's report, with its transcript, files and base, and prints the path", async () => {
  const dir = scratchDir();
  const run = await storeRuns(join(dir, "state"));
  const file = join(run.dir, "report.html");
  expect(await view(dir)).toEqual({ code: 0, stdout: `${file}\n`, stderr: "" });
  const text = worstCaseIn(readFileSync(file, "utf8"));
  const shown = ["Write the notes.", "All fixes are listed.", "I kept it short.", "bash failed", "-- Fixed the cache"];
  for (const words of [...shown, "NOTES.md added", "VERSION modified", "draft.txt deleted"])
    expect(text).toContain(words);
  expect(text).toContain("read …/work/commits.txt");
  expect(text).not.toMatch(/commits.txt modified|token modified|not-a-real-secret/);
});

test.each(["my download", "my download/results.json"])("view takes a run that was moved, as %s", async (path) => {
  const dir = scratchDir();
  cpSync((await storeRuns(scratchDir())).dir, join(dir, "my download"), { recursive: true });
  expect(await view(dir, "--run", path, "--out=out/r.html")).toMatchObject({ code: 0 });
  expect(worstCaseIn(readFileSync(join(dir, "out/r.html"), "utf8"))).toContain("I kept it short.");
});

test.each([
  [[], "There is no run yet"],
  [["--run=nope"], 'There is no run "nope"'],
  [["--run=torn"], "torn/results.json"],
])("view %j says what is wrong", async (args, message) => {
  const outcome = await view(scratchDir({ "torn/results.json": '{"schema_version": 3, "cas' }), ...args);
  expect(outcome).toMatchObject({ code: 13, stdout: "", stderr: expect.stringContaining(message) });
});

test("evidence that was changed after sealing is named, not shown", async () => {
  const run = await storeRuns(scratchDir());
  appendFileSync(join(run.dir, "attempt/transcript.jsonl"), "\n{}");
  const text = worstCaseIn(renderHtmlReport(readResults(run.dir), run.dir));
  expect(text).toContain("The evidence cannot be shown");
  expect(text).not.toContain("I kept it short.");
});

test("a results file cannot pull in evidence from outside its run", async () => {
  const run = await storeRuns(scratchDir());
  const grading_manifest = { path: "../attempt/grading-manifest.json", sha256: "" };
  const html = renderHtmlReport(reportOf([regression("a/b", { grading_manifest })]), join(run.dir, "attempt"));
  expect(html).not.toContain("I kept it short.");
});

test("a long transcript keeps its start and its end", async () => {
  const calls = Array.from({ length: 1000 }, (_, index) => called("read", { index }, "x".repeat(5000)));
  const run = await storeRuns(scratchDir(), calls);
  const html = renderHtmlReport(readResults(run.dir), run.dir);
  for (const words of ["git log", "924 more steps", "I kept it short."]) expect(worstCaseIn(html)).toContain(words);
  expect(JSON.stringify(casesIn(html)).length).toBeLessThan(300_000);
  expect(worstCaseIn(html)).toContain("too many steps to compare the tool calls");
  expect(worstCaseIn(html)).not.toMatch(/Only now it called|No tool call differs/);
});

test("a file that only one side deleted is a difference", async () => {
  const textOf = (run: Run) => worstCaseIn(renderHtmlReport(readResults(run.dir), run.dir));
  const keptOnBase = { "draft.txt": "old\n" };
  expect(textOf(await storeRuns(scratchDir(), [], keptOnBase))).toContain("draft.txt: only on the base");
  expect(textOf(await storeRuns(scratchDir()))).not.toContain("draft.txt: only");
});

test("the skill's diff shows no secret, whether it was removed, added, or stands where the diff is cut", async () => {
  const [removed, added] = ["made-up-before-4f9a1c7e2b", "made-up-after-8d3e6b0a5c"];
  const top = scratchDir();
  const [cwd, page] = [join(top, "repo"), join(top, "page.html")];
  writeFiles(cwd, {
    ...skillFile("notes", `Sign in with ${removed}.`),
    ...caseFile("notes", "fails", { runner: "command", runner_config: { command: "echo Nothing" } }),
  });
  const base = commitAll(cwd);
  writeFiles(cwd, { ...skillFile("notes", `Log in with ${added}.`), "skills/notes/long.md": `${added} `.repeat(3000) });
  const secrets = { OLD_API_TOKEN: removed, NEW_API_TOKEN: added };
  const env = cleanEnvironment(top, { EVAL_STATE_DIR: join(top, "state"), EVAL_ISOLATION: "none", ...secrets });
  await runCli(["run", `--changed=${base}`, `--report=html:${page}`], { cwd, env });
  const html = readFileSync(page, "utf8");
  expect(worstCaseIn(html)).toMatch(/-Sign in with \[REDACTED\]\.\n\+Log in with \[REDACTED\]\./);
  expect(worstCaseIn(html)).toMatch(/notes\/long\.md.*\[REDACTED\].*more characters/s);
  expect(html).not.toContain("made-up");
});

test("when room runs out the worst cases keep their details, and the omissions are counted", () => {
  const cases = [
    ...Array.from({ length: 500 }, (_, index) => ({
      ...passing(`notes/c${index}`),
      warnings: Array(5).fill("w".repeat(300)),
    })),
    regression(),
  ];
  const html = renderPage(reportOf(cases), { script: "", style: "", shareBytes: 20_000 });
  const listed = casesIn(html);
  expect(listed[0]?.detailsHtml).toContain("something else");
  expect(listed.at(-1)?.detailsHtml).toContain("The rest is in the run");
  expect(html).toContain(`and ${501 - listed.length} more cases`);
  expect(html.length).toBeLessThan(100_000);
});

test("view shows a run of the 0.5 tool, with its evidence", async () => {
  const dir = scratchDir();
  cpSync(join(SAMPLES, "bundle"), join(dir, "old/notes-quality"), { recursive: true });
  const baseline = join(SAMPLES, "skills/release-notes/evals/baselines/notes-quality.baseline.json");
  const { checks, quality, env_manifest, grading_manifest } = JSON.parse(readFileSync(baseline, "utf8"));
  const cases = [
    { case_id: "notes-quality", passed: true, status: "PASS", checks, quality, env_manifest, grading_manifest },
    { case_id: "unstarted", passed: false, status: "ERROR", env_manifest: {}, stability: { status: "not_run" } },
  ];
  writeFiles(dir, { "old/results.json": JSON.stringify({ schema_version: 3, run_id: "r", verdict: "ERROR", cases }) });
  expect(await view(dir, "--run=old")).toMatchObject({ code: 0, stderr: "" });
  const [unstarted, passed] = casesIn(readFileSync(join(dir, "old/report.html"), "utf8"));
  expect(unstarted?.detailsHtml).toContain("unstarted");
  for (const words of ["score below minimum", "TODO.txt"]) expect(passed?.detailsHtml).toContain(words);
});
