import { type StdioOptions, spawn } from "node:child_process";
import { constants } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import type { Readable } from "node:stream";
import type { Environment } from "../../model/host.ts";
import { decodeText, mayAccess, statOf, unlessCode } from "../files.ts";
import { endsWithin, onAbort, startTimer } from "./timing.ts";

export interface ProcessOptions {
  cwd?: string;
  /** All that the child gets. Nothing is inherited. */
  env: Environment;
}

export interface Exit {
  /** Null when it was killed, or never started. */
  code: number | null;
  signal: NodeJS.Signals | null;
  /** Why it could not be started. */
  error?: Error;
}

export interface RunProcessOptions extends ProcessOptions {
  input?: string | Readable;
  timeoutMs?: number;
  signal?: AbortSignal;
  /** Bytes kept of each stream. The rest is read and dropped. */
  outputLimit?: number;
  /** Takes stdout as it comes, instead of keeping it. What it throws ends the program, and is thrown. */
  onStdout?(chunk: Buffer): void;
}

export type RunningProcess = ReturnType<typeof startProcess>;
export type ProcessResult = Awaited<ReturnType<typeof runProcess>>;

const GRACE_MS = 2000;
const OUTPUT_LIMIT = 10 * 2 ** 20;
const liveGroups = new Map<number, { outlivesUs?: boolean }>();
process.once("exit", () => {
  for (const [pid, { outlivesUs }] of liveGroups) if (!outlivesUs) endGroup(pid);
});

/** Starts a program as the leader of its own process group. It ends with the leader, and with us unless `outlivesUs`. */
export function startProcess(
  command: string,
  args: readonly string[],
  options: ProcessOptions & { stdio?: StdioOptions; outlivesUs?: boolean },
) {
  const { cwd, env, stdio = ["ignore", "pipe", "pipe"], outlivesUs } = options;
  const child = spawn(command, args, { cwd, env, stdio, detached: true });
  const { pid } = child;
  if (pid !== undefined) liveGroups.set(pid, { outlivesUs });
  // A child may close its input without reading it.
  child.stdin?.on("error", () => {});
  /** Never rejects. */
  const exited = new Promise<Exit>((resolve) => {
    child.once("error", (error) => resolve({ code: null, signal: null, error }));
    child.once("exit", (code, signal) => {
      if (pid !== undefined) endGroup(pid);
      resolve({ code, signal });
    });
  });

  /** Ends the whole group: SIGTERM, then SIGKILL, with `graceMs` after each. Rejects if the process outlives both. */
  async function stop(graceMs = GRACE_MS) {
    for (const signal of ["SIGTERM", "SIGKILL"] as const) {
      if (pid !== undefined && liveGroups.has(pid)) sendSignal(-pid, signal);
      if (await endsWithin(exited, graceMs)) return;
    }
    throw new Error(`Process ${pid} is still running ${graceMs} ms after SIGKILL.`);
  }
  return { child, exited, stop };
}

/** Runs a program to its end, whatever its exit code. Rejects if it cannot be started. */
export async function runProcess(command: string, args: readonly string[], options: RunProcessOptions) {
  const { input, timeoutMs, signal, outputLimit = OUTPUT_LIMIT, onStdout } = options;
  const running = startProcess(command, args, { ...options, stdio: "pipe" });
  const { child } = running;
  const closed = new Promise((resolve) => child.once("close", resolve));
  const stop = () => void running.stop().catch(() => {});
  let thrown: unknown;
  child.stdout?.on("data", (chunk: Buffer) => {
    try {
      onStdout?.(chunk);
    } catch (error) {
      if (!thrown) stop();
      thrown ??= error;
    }
  });
  const stdout = keepOutput(onStdout ? null : child.stdout, outputLimit);
  const stderr = keepOutput(child.stderr, outputLimit);
  if (typeof input === "object" && child.stdin) input.pipe(child.stdin);
  else child.stdin?.end(input);

  let timedOut = false;
  const cancelTimer = startTimer(timeoutMs, () => {
    timedOut = true;
    stop();
  });
  const ignoreAbort = onAbort(signal, stop);
  const exit = await running.exited;
  cancelTimer();
  ignoreAbort();
  if (exit.error) throw exit.error;
  // A descendant that left the group may hold the pipes open for ever.
  await endsWithin(closed, GRACE_MS);
  child.stdout?.destroy();
  child.stderr?.destroy();
  if (thrown) throw thrown;
  /** Some output was past the limit. */
  const truncated = stdout.truncated() || stderr.truncated();
  return { stdout: stdout.text(), stderr: stderr.text(), exitCode: exit.code, timedOut, truncated };
}

/** The program's absolute path. Relative entries of PATH are skipped, since they would search a folder under test. */
export function findProgram(name: string, searchPath: string | undefined): string | undefined {
  const folders = (searchPath ?? "").split(delimiter).filter(isAbsolute);
  return folders.map((folder) => join(folder, name)).find(isProgram);
}

export function isProgram(file: string): boolean {
  return mayAccess(file, constants.X_OK) && statOf(file)?.isFile() === true;
}

/** Does nothing if the process has already gone. */
export function sendSignal(pid: number, signal: NodeJS.Signals): void {
  unlessCode(["ESRCH", "EPERM"], () => process.kill(pid, signal));
}

function endGroup(pid: number): void {
  sendSignal(-pid, "SIGKILL");
  liveGroups.delete(pid);
}

function keepOutput(stream: Readable | null, limit: number) {
  const chunks: Buffer[] = [];
  let size = 0;
  stream?.on("data", (chunk: Buffer) => {
    if (size < limit) chunks.push(chunk.subarray(0, limit - size));
    size += chunk.length;
  });
  return { text: () => decodeText(Buffer.concat(chunks)), truncated: () => size > limit };
}
