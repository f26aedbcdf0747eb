import { copyFileSync, lstatSync, mkdirSync, promises, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileDigest, sha256 } from "../../evidence/digest.ts";
import { findWorkdirFile, readTextStart } from "../../evidence/workdir-files.ts";
import type { CommandOutput, Evidence, GradingRecord } from "../../model/evidence.ts";
import { LIMITS, workdirMeter } from "../../model/limits.ts";
import { createTempFolder } from "../../system/temp-folder.ts";
import { defineTask } from "../../system/workers/tasks.ts";
import { type GatheringContext, inline } from "../check-kind.ts";
import type { CommandResult } from "./pipeline.ts";

const copyTask = defineTask("copy the workdir", ({ workdir, files, copy }: Evidence & { copy: string }) =>
  files ? copySealed(files, copy) : copyLive(workdir, copy),
);
const stateTask = defineTask("hash the checked files", ({ workdir, paths }: { workdir: string; paths: string[] }) =>
  paths.map((path) => {
    const found = findWorkdirFile({ workdir }, path);
    return "file" in found ? { file: found.file, digest: fileDigest(found.file) } : undefined;
  }),
);

export const SCRATCH_TASKS = [copyTask, stateTask];

/** What a command does depends on those before it, and the record holds its changes only to the files named then. */
export function isOnRecord(commands: readonly string[], namedFiles: readonly string[], record: GradingRecord): boolean {
  const watched = new Set(record.named_files);
  return commands.every((cmd, at) => record.commands[at]?.cmd === cmd) && namedFiles.every((path) => watched.has(path));
}

/** The sealed output of the command that is to run next. */
export function recordedOutput(cmd: string, { record, services: { earlier } }: GatheringContext) {
  if (!earlier?.commands.length) return undefined;
  const commands = [...record.commands.map((output) => output.cmd), cmd];
  return isOnRecord(commands, record.named_files, earlier) ? earlier.commands[record.commands.length] : undefined;
}

/** Runs a command in a real shell, unless its output on this evidence is on record. */
export async function runUnsafeCommand(cmd: string, context: GatheringContext): Promise<CommandResult> {
  const output = recordedOutput(cmd, context) ?? (await runInCopy(cmd, context));
  context.record.commands.push(output);
  showChanges(output, context);
  const { stdout, stderr, exit_code } = output;
  if (exit_code === 0) return { output: stdout + stderr };
  // `grep -c` prints 0 and fails, which is an answer. A command that only complains has given none.
  if (stdout !== "" || stderr === "") return { output: stdout };
  return { failure: `the command exited ${exit_code}: ${inline(stderr.trim(), 200)}` };
}

/** Commands run in a copy, so that what is sealed stays what the agent left. */
async function runInCopy(cmd: string, context: GatheringContext): Promise<CommandOutput> {
  const { evidence, record, scratch, services } = context;
  const { shell, signal, run } = services;
  if (!shell) {
    throw new Error(
      evidence.observation
        ? "The run that sealed this evidence recorded no output for this command. Run the case again."
        : "This check needs a real shell. If you trust the case, set EVAL_ALLOW_UNSAFE_SHELL=1.",
    );
  }
  if (scratch.workdir === undefined) {
    const copy = folderOf(context).folder("workdir");
    await run(copyTask, { ...evidence, copy });
    scratch.workdir = copy;
    // The commands so far were answered from the record, and this one may need what they built.
    for (const answered of record.commands) await shell(answered.cmd, copy, signal);
  }
  const watched = { workdir: scratch.workdir, paths: record.named_files };
  const before = await run(stateTask, watched);
  const { stdout, stderr, exitCode, timedOut } = await shell(cmd, scratch.workdir, signal);
  if (timedOut) throw new Error("The command did not end in time and was stopped.");
  if (exitCode === null) throw new Error("The command was killed before it ended.");
  const after = await run(stateTask, watched);
  const changes = watched.paths.flatMap((path, at) => {
    const now = after[at];
    return now?.digest === before[at]?.digest ? [] : [[path, now ? contentOf(now.file) : null] as const];
  });
  const changed = changes.length > 0 ? Object.fromEntries(changes) : undefined;
  return { cmd, stdout, stderr, exit_code: exitCode, changed };
}

function folderOf({ scratch }: GatheringContext) {
  scratch.temp ??= createTempFolder({});
  return scratch.temp;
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
  return promises.cp(workdir, copy, { recursive: true, verbatimSymlinks: true, preserveTimestamps: true, filter });
}

function contentOf(file: string): { text?: string } {
  const { size } = statSync(file);
  return { text: size <= LIMITS.documentBytes ? readTextStart(file, size)?.text : undefined };
}

/** Later checks read a change from the record, in a run as in a regrade, so that both find the same. */
function showChanges({ changed = {} }: CommandOutput, context: GatheringContext): void {
  // Earlier checks are graded later, on the files as they were.
  const files = new Map(context.changes);
  context.changes = files;
  for (const [path, content] of Object.entries(changed)) {
    if (content === null) files.set(path, { instead: "missing after an earlier check's command" });
    else if (content.text === undefined) files.set(path, "unkept");
    else {
      const file = join(folderOf(context).dir, sha256(content.text));
      writeFileSync(file, content.text);
      files.set(path, { file });
    }
  }
}
