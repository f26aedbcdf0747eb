import { once } from "node:events";
import { readdirSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { endMarkedProcesses, MARK_VARIABLE, markedProcesses } from "../../src/system/process/marks.ts";
import { runProcess, startProcess } from "../../src/system/process/process.ts";
import { PROJECT_ROOT, scratchDir } from "../support/scratch.ts";

const env = { PATH: process.env.PATH };
const sh = (script: string, options = {}) => runProcess("sh", ["-c", script], { env, ...options });

test("a program gets its input and only the environment that it is given", async () => {
  expect(await sh('cat; echo "$HOME" >&2; exit 2', { input: "in" })).toMatchObject({
    stdout: "in",
    stderr: "\n",
    exitCode: 2,
  });
});

test("output past the limit is dropped, and said to be", async () => {
  expect(await sh("seq 100000", { outputLimit: 4 })).toMatchObject({ stdout: "1\n2\n", truncated: true, exitCode: 0 });
});

test("what the reader of its output throws ends a program, and is thrown", async () => {
  const onStdout = () => {
    throw new Error("too much");
  };
  await expect(sh("echo; sleep 600", { onStdout })).rejects.toThrow("too much");
});

test("a program that cannot be started is an error", async () => {
  await expect(runProcess("/missing", [], { env })).rejects.toThrow("ENOENT");
});

test.each([
  [{ timeoutMs: 50 }, "sleep 600", { timedOut: true, exitCode: null }],
  [{ signal: AbortSignal.abort() }, "sleep 600", { timedOut: false, exitCode: null }],
  [{ timeoutMs: 2 ** 40 }, "sleep 0.1", { timedOut: false, exitCode: 0 }],
])("with %j, `%s` ends as %j", async (options, script, result) => {
  expect(await sh(script, options)).toMatchObject(result);
});

test("a program that ignores SIGTERM is killed after the grace", async () => {
  const running = startProcess("sh", ["-c", "trap '' TERM; echo; sleep 600"], { env });
  await once(running.child.stdout, "data");
  await running.stop(500);
  expect((await running.exited).signal).toBe("SIGKILL");
});

test("children end with their parent, and those that left its group are found by their mark", async () => {
  const mark = scratchDir();
  const detach = 'require("child_process").spawn("sleep", ["600"], { detached: true, stdio: "ignore" }).unref()';
  await sh(`sleep 600 & "${process.execPath}" -e '${detach}'`, { env: { ...env, [MARK_VARIABLE]: mark } });
  await vi.waitFor(() => expect(markedProcesses(mark)).toHaveLength(1), 30_000);
  await endMarkedProcesses(mark);
  expect(markedProcesses(mark)).toEqual([]);
});

test("a temporary folder that is left for later is deleted, even if its maker exits at once", async () => {
  const parent = scratchDir();
  const script = `import { createTempFolder } from "./src/system/temp-folder.ts";
    createTempFolder({ TMPDIR: process.argv[1] }).removeLater();
    process.exit();`;
  const args = ["--import=tsx", "--input-type=module", "--eval", script, parent];
  expect(await runProcess(process.execPath, args, { cwd: PROJECT_ROOT, env })).toMatchObject({ exitCode: 0 });
  await vi.waitFor(() => expect(readdirSync(parent)).toEqual([]), 20_000);
});
