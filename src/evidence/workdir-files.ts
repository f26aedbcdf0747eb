import { closeSync, constants, openSync, readSync } from "node:fs";
import type { Evidence } from "../model/evidence.ts";
import { resolveConfined } from "../system/confined-path.ts";
import { decodeText, mayAccess } from "../system/files.ts";
import { compareBytewise, fileDigest, listFiles } from "./digest.ts";

export interface WorkdirFile {
  /** Relative to the workdir. */
  path: string;
  /** Where it is on disk. */
  file: string;
}

type FoundFile = { file: string } | { instead: string };

/** Where a workdir path's regular file is, or what stands there instead, such as "missing". */
export function findWorkdirFile(evidence: Pick<Evidence, "workdir" | "files">, path: string): FoundFile {
  const sealed = evidence.files?.get(path);
  if (sealed !== undefined) return { file: sealed };
  if (evidence.files) return { instead: "missing" };
  const found = resolveConfined(evidence.workdir, path);
  if (found.status === "outside") return { instead: "a link out of the workdir" };
  if (found.status !== "found") return { instead: "missing" };
  if (found.stats.isFile()) return { file: found.path };
  return { instead: found.stats.isDirectory() ? "a folder" : "not a regular file" };
}

export function workdirFiles({ workdir, files }: Evidence): WorkdirFile[] {
  if (!files) return listFiles(workdir).map((path) => ({ path, file: `${workdir}/${path}` }));
  return [...files].map(([path, file]) => ({ path, file })).sort((a, b) => compareBytewise(a.path, b.path));
}

export const isToolOutput = (path: string) => /(^|\/)(\.git|node_modules|\.venv|venv|__pycache__)\//.test(path);

/** The files that the agent made or changed, apart from what Git and package managers keep for themselves. */
export function writtenFiles(evidence: Evidence): WorkdirFile[] {
  // An agent can leave a file that nobody may read, or one whose name is not UTF-8 and so cannot be opened by it.
  const isReadable = (file: string) => mayAccess(file, constants.R_OK);
  const before = new Map(Object.entries(evidence.observation?.initial_files ?? {}));
  return workdirFiles(evidence).filter(
    ({ path, file }) =>
      !isToolOutput(path) && isReadable(file) && (!before.has(path) || before.get(path) !== fileDigest(file)),
  );
}

/** The start of a file as text, or nothing if it is binary. */
export function readTextStart(file: string, bytes: number): { text: string; whole: boolean } | undefined {
  const buffer = Buffer.allocUnsafe(bytes + 1);
  const descriptor = openSync(file, "r");
  try {
    const size = readSync(descriptor, buffer);
    const start = buffer.subarray(0, Math.min(size, bytes));
    return start.includes(0) ? undefined : { text: decodeText(start), whole: size <= bytes };
  } finally {
    closeSync(descriptor);
  }
}

/** The first `most` of the written files, each with its start, and how many more there are. */
export function previewWrittenFiles(evidence: Evidence, most: number, bytes: number) {
  const written = writtenFiles(evidence);
  const files = written.slice(0, most).map(({ path, file }) => ({ path, ...readTextStart(file, bytes) }));
  return { files, more: written.length - files.length };
}
