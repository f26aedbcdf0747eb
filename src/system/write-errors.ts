// Our plugin reaches this file, and the runtime of OpenCode 1.15 has no `getSystemErrorMap` to import by name.
import util from "node:util";
import { type Problem, Refusal } from "../model/problem.ts";

const FULL = { message: "Cannot write: the disk is full.", fix: "Free some space and try again." };
const DENIED = { message: "Cannot write: permission denied.", fix: "Make its folder writable." };
const NO_FOLDER = {
  message: "Cannot write: a folder cannot be made there.",
  fix: "See whether its disk is read-only or full.",
};
const IN_THE_WAY = { message: "Cannot write: a file stands where a folder must be.", fix: "Move it away." };

const PROBLEMS: Record<string, Problem> = {
  ENOSPC: FULL,
  EDQUOT: FULL,
  EFBIG: FULL,
  EACCES: DENIED,
  EPERM: DENIED,
  EROFS: { message: "Cannot write: the disk is read-only.", fix: "Choose a folder on another." },
  ENOTDIR: IN_THE_WAY,
  EEXIST: IN_THE_WAY,
  EISDIR: { message: "Cannot write: a folder stands where a file must be.", fix: "Move it away." },
};

/** A failure that a user can mend becomes a refusal that names the file. Any other stays as it is. */
export function explainedWriteError(file: string, error: unknown): unknown {
  const { code = "", syscall }: Partial<NodeJS.ErrnoException> = error instanceof Error ? error : {};
  // Making folders recursively, Node reports these two causes as ENOENT.
  const problem = code === "ENOENT" && syscall === "mkdir" ? NO_FOLDER : PROBLEMS[code];
  return problem ? new Refusal({ file, ...problem }) : error;
}

/** What the system says of a path is about the user's disk, so a stack trace would tell nothing. */
export function explainedFileError(error: unknown): unknown {
  const { errno, path }: Partial<NodeJS.ErrnoException> = error instanceof Error ? error : {};
  const cause = errno === undefined ? undefined : util.getSystemErrorMap().get(errno)?.[1];
  if (!path || !cause) return error;
  return new Refusal({ file: path, message: `It cannot be used: ${cause}.`, fix: "Mend it, or move it away." });
}

export function explainWrite<T>(file: string, write: () => T): T {
  try {
    return write();
  } catch (error) {
    throw explainedWriteError(file, error);
  }
}
