import { copyFileSync, lstatSync, mkdirSync, mkdtempSync, realpathSync, statSync, writeFileSync } from "node:fs";
import { cp } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileDigest, sha256 } from "../../evidence/digest.ts";
import { workdirMeter } from "../../evidence/size-limits.ts";
import { findWorkdirFile, readTextStart } from "../../evidence/workdir-files.ts";
import type { CommandOutput, Evidence } from "../../model/evidence.ts";
import { LIMITS } from "../../model/limits.ts";
import type { Scratch } from "../check-kind.ts";

type Changes = CommandOutput["changed"];

function folderOf(scratch: Scratch): string {
  scratch.dir ??= realpathSync(mkdtempSync(join(tmpdir(), "eval-harness-check-")));
  return scratch.dir;
}

/** Commands run in a copy, so that what is sealed stays what the agent left. */
export async function copyWorkdir({ workdir, files }: Evidence, scratch: Scratch): Promise<string> {
  const copy = mkdtempSync(join(folderOf(scratch), "workdir-"));
  if (files) copySealed(files, copy);
  else await copyLive(workdir, copy);
  return copy;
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

/** Call the result to learn which of these files have changed since. */
export function watchFiles(workdir: string, paths: readonly string[]): () => Changes {
  const stateOf = (path: string) => {
    const found = findWorkdirFile({ workdir }, path);
    return "file" in found ? { file: found.file, digest: fileDigest(found.file) } : undefined;
  };
  const before = paths.map(stateOf);
  return () => {
    const changes = paths.flatMap((path, at) => {
      const now = stateOf(path);
      return now?.digest === before[at]?.digest ? [] : [[path, now ? contentOf(now.file) : null] as const];
    });
    return changes.length > 0 ? Object.fromEntries(changes) : undefined;
  };
}

function contentOf(file: string): { text?: string } {
  const { size } = statSync(file);
  return { text: size <= LIMITS.documentBytes ? readTextStart(file, size)?.text : undefined };
}

/** Later checks read a change from the record, in a run as in a regrade, so that both find the same. */
export function showChanges(changes: Changes, scratch: Scratch): void {
  for (const [path, content] of Object.entries(changes ?? {})) {
    if (content === null) scratch.files.set(path, { instead: "missing after an earlier check's command" });
    else if (content.text === undefined) scratch.files.set(path, "unkept");
    else {
      const file = join(folderOf(scratch), sha256(path));
      writeFileSync(file, content.text);
      scratch.files.set(path, { file });
    }
  }
}
