import { copyFileSync, lstatSync, mkdirSync, mkdtempSync, realpathSync } from "node:fs";
import { cp } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { workdirMeter } from "../../evidence/size-limits.ts";
import type { CommandOutput, Evidence } from "../../model/evidence.ts";
import { removeFolder } from "../../system/remove-folder.ts";
import type { GradingContext } from "../check-kind.ts";
import { inline } from "../excerpt.ts";
import type { CommandResult } from "./pipeline.ts";

export function recordedOutput(cmd: string, { record, services }: GradingContext): CommandOutput | undefined {
  return [...record.commands, ...(services.earlier?.commands ?? [])].find((output) => output.cmd === cmd);
}

/** Runs a command in a real shell, unless its output on this evidence is on record. */
export async function runUnsafeCommand(cmd: string, context: GradingContext): Promise<CommandResult> {
  const output = recordedOutput(cmd, context) ?? (await execute(cmd, context));
  if (!context.record.commands.includes(output)) context.record.commands.push(output);
  const { stdout, stderr, exit_code } = output;
  if (exit_code === 0) return { output: stdout + stderr };
  // `grep -c` prints 0 and fails, which is an answer. A command that only complains has given none.
  if (stdout !== "" || stderr === "") return { output: stdout };
  return { failure: `the command exited ${exit_code}: ${inline(stderr.trim(), 200)}` };
}

async function execute(cmd: string, { evidence, services: { shell, signal } }: GradingContext) {
  if (!shell) {
    throw new Error(
      evidence.observation
        ? "The run that sealed this evidence recorded no output for this command. Run the case again."
        : "This check needs a real shell. If you trust the case, set EVAL_ALLOW_UNSAFE_SHELL=1.",
    );
  }
  const { stdout, stderr, exitCode, timedOut } = await inCopy(evidence, (dir) => shell(cmd, dir, signal));
  if (timedOut) throw new Error("The command did not end in time and was stopped.");
  if (exitCode === null) throw new Error("The command was killed before it ended.");
  return { cmd, stdout, stderr, exit_code: exitCode };
}

/** Each command gets a copy of its own, so that it cannot change what another check reads or what is sealed. */
async function inCopy<T>({ workdir, files }: Evidence, use: (dir: string) => Promise<T>): Promise<T> {
  const copy = realpathSync(mkdtempSync(join(tmpdir(), "eval-harness-check-")));
  try {
    if (files) copySealed(files, copy);
    else await copyLive(workdir, copy);
    return await use(copy);
  } finally {
    await removeFolder(copy);
  }
}

function copySealed(files: ReadonlyMap<string, string>, copy: string): void {
  for (const [path, file] of files) {
    mkdirSync(dirname(join(copy, path)), { recursive: true });
    copyFileSync(file, join(copy, path));
  }
}

function copyLive(workdir: string, copy: string): Promise<void> {
  const measure = workdirMeter();
  const filter = (path: string) => {
    const stats = lstatSync(path);
    if (!stats.isDirectory()) measure(stats.size);
    return stats.isFile() || stats.isDirectory() || stats.isSymbolicLink();
  };
  return cp(workdir, copy, { recursive: true, verbatimSymlinks: true, preserveTimestamps: true, filter });
}
