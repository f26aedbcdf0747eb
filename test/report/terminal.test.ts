import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { stripVTControlCharacters } from "node:util";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { liveProgress } from "../../src/cli/progress.ts";
import { renderCause, renderTerminal } from "../../src/report/formats/terminal.ts";
import { caseFile, openProject, skillFile } from "../support/project.ts";
import { cleanEnvironment, commitAll, git, PROJECT_ROOT, scratchDir } from "../support/scratch.ts";
import { CAUSE, mixedCases, passing, regression, reportOf } from "./reports.ts";

describe("a run's output", () => {
  const report = reportOf(mixedCases());
  const plain = renderTerminal(report, { colour: false });

  test("gives each problem's evidence and ends with the verdict", () => {
    expect(plain).toContain("PASS → ✗ FAIL notes/lists-fixes");
    expect(plain).toContain("  Expected: expected cache\n  Actual: something else\n");
    expect(plain.trimEnd().split("\n").slice(-3, -1)).toEqual([
      "✗ 1 regression in notes",
      "  REGRESSION (exit 12) · 7 cases: 3 PASS · 2 FAIL (1 known) · 1 NEEDS_REVIEW · 1 INDETERMINATE",
    ]);
  });

  test("says the same with colour", () => {
    const coloured = renderTerminal(report, { colour: true });
    expect(coloured).not.toBe(plain);
    expect(stripVTControlCharacters(coloured)).toBe(plain);
  });

  test("is three lines when all is well", () => {
    expect(
      renderTerminal(reportOf([passing()]), { colour: false })
        .trimEnd()
        .split("\n"),
    ).toHaveLength(3);
  });

  test("counts the failures for which there is no room", () => {
    const many = Array.from({ length: 100 }, (_, index) => regression(`notes/c${index}`));
    const output = renderTerminal(reportOf(many), { colour: false });
    expect(output).toContain("notes/c54 ");
    expect(output).toContain("45 more cases");
  });
});

test("an experiment's diff is shown whole", () => {
  const diff = `+${"long ".repeat(5000)}end`;
  const cause = { ...CAUSE, changes: CAUSE.changes.map((change) => ({ ...change, diff })) };
  expect(renderCause({ skill: "a", case_id: "b", cause }, { colour: false })).toContain(diff);
});

test("live progress draws the running cases, and takes them away again", async () => {
  const writes: string[] = [];
  const screen = { columns: 80, rows: 24, isTTY: true, write: (chunk: string) => writes.push(chunk) };
  const progress = liveProgress(screen as unknown as NodeJS.WriteStream, false);
  progress.show({ type: "run-started", runId: "r1", total: 2 });
  for (const name of ["notes/fine", "notes/slow"]) progress.show({ type: "case-started", name });
  progress.show({
    type: "case-finished",
    name: "notes/fine",
    shortName: "fine",
    result: passing(),
    finished: 1,
    total: 2,
  });
  await vi.waitFor(() => expect(writes.join("")).toMatch(/PASS notes\/fine.*1\/2.*notes\/slow/s), 30_000);
  writes.length = 0;
  progress.clear();
  await sleep(250);
  expect(writes.join("")).toContain("\u001b[2K");
  expect(stripVTControlCharacters(writes.join(""))).toBe("");
});

describe("a command whose output is piped", () => {
  const SCRIPT_LINES = "[eval-harness] run_id=r1\n[eval-harness] Case 1/2 lists-fixes FAIL\n";
  const WARNING = "[eval-harness] warning: slow\\u001b[2J model\n";

  function start(...args: string[]) {
    const driver = join(PROJECT_ROOT, "test/report/terminal-driver.ts");
    const child = spawn(process.execPath, ["--import=tsx", driver, ...args], {
      cwd: PROJECT_ROOT,
      env: cleanEnvironment(scratchDir()),
    });
    onTestFinished(() => void child.kill("SIGKILL"));
    return { child, code: once(child, "exit").then(([code]) => code) };
  }

  test.each([
    [[], `${SCRIPT_LINES}{}\n`, WARNING],
    [["--json"], "{}\n", SCRIPT_LINES + WARNING],
  ])("with %j puts each line where scripts expect it", async (args, stdout, stderr) => {
    const { child } = start(...args);
    expect(await Promise.all([text(child.stdout), text(child.stderr)])).toEqual([stdout, stderr]);
  });

  test("keeps its exit code when the reader has left", async () => {
    const { child, code } = start();
    child.stdout.destroy();
    expect(await Promise.all([text(child.stderr), code])).toEqual([WARNING, 12]);
  });

  test("ends after an answer, though its input stays open", async () => {
    const { child, code } = start("ask", "--json");
    child.stdin.write("Yes\r\n");
    expect(await Promise.all([text(child.stdout), code])).toEqual(["true\n", 12]);
  });

  test("goes on stopping after one Ctrl-C, and quits at the second", async () => {
    const { child, code } = start("hang");
    await once(child.stderr, "data");
    child.kill("SIGINT");
    expect(String(await once(child.stderr, "data"))).toContain("Stopping");
    await sleep(600);
    expect(child.exitCode).toBeNull();
    child.kill("SIGINT");
    expect(await code).toBe(130);
  });
});

const ODD = "x\u001b[2J##[error]";

test.each([
  [[ODD]],
  [["run", "--all", `--sampling=${ODD}`]],
  [["seal", `--case=skills/${ODD}/evals/cases/a.yaml`, `--workdir=skills/${ODD}/evals/cases`]],
  [["hook", "install"]],
  [["hook", "uninstall"]],
  [["review", `--skill=${ODD}`, "--case=a"]],
  [["review", `--skill=${ODD}`, "--case=a", "--verdict=pass", "--reviewer=me"]],
])("%j repeats a name as text", async (args) => {
  const fields = { runner: "command", runner_config: { command: "true" }, checks: [{ kind: "human_review" }] };
  const [skill] = Object.values(skillFile("notes", ""));
  const project = await openProject({ [`skills/${ODD}/SKILL.md`]: skill, ...caseFile(ODD, "a", fields) });
  commitAll(project.dir);
  git(project.dir, "config", "core.hooksPath", ODD);
  if (args[0] === "review") await project.run(["run", "--all"]);
  const { stdout, stderr } = await project.run(args);
  expect(stdout + stderr).toContain("x\\u001b[2J##\\[error]");
  expect(stdout + stderr).not.toContain(ODD);
});

test("Ctrl-C while Git reads the base is no crash", async () => {
  const project = await openProject({
    ...skillFile("notes", ""),
    ...caseFile("notes", "a"),
    "bin/git": "#!/bin/sh\nkill -INT $PPID\nexec sleep 60\n",
  });
  chmodSync(join(project.dir, "bin/git"), 0o755);
  const { code, stderr } = await project.run(["run", "--changed=main"], {
    PATH: `${project.dir}/bin:${project.env.PATH}`,
  });
  expect([code, stderr.trimEnd().split("\n").at(-1)]).toEqual([13, "eval-harness: The command was interrupted."]);
});
