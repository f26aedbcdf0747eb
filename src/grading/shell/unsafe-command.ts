import { copyFileSync, mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import type { CommandOutput, Evidence } from "../../model/evidence.ts";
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
  const { stdout, stderr, exitCode, timedOut } = await inWorkdir(evidence, (dir) => shell(cmd, dir, signal));
  if (timedOut) throw new Error("The command did not end in time and was stopped.");
  if (exitCode === null) throw new Error("The command was killed before it ended.");
  return { cmd, stdout, stderr, exit_code: exitCode };
}

/** Sealed evidence is copied, so that a command can neither change it nor see what the seal does not cover. */
async function inWorkdir<T>({ workdir, files }: Evidence, use: (dir: string) => Promise<T>): Promise<T> {
  if (!files) return use(workdir);
  const copy = realpathSync(mkdtempSync(join(tmpdir(), "eval-harness-check-")));
  try {
    for (const [path, file] of files) {
      mkdirSync(dirname(join(copy, path)), { recursive: true });
      copyFileSync(file, join(copy, path));
    }
    return await use(copy);
  } finally {
    rmSync(copy, { recursive: true, force: true });
  }
}
