import { type Problem, Refusal } from "../model/problem.ts";

const FULL = { message: "Cannot write: the disk is full.", fix: "Free some space and try again." };
const DENIED = { message: "Cannot write: permission denied.", fix: "Make its folder writable." };
const READ_ONLY = { message: "Cannot write: the disk is read-only.", fix: "Choose a folder on another." };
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
  EROFS: READ_ONLY,
  ENOTDIR: IN_THE_WAY,
  EEXIST: IN_THE_WAY,
};

/** A failure that a user can mend becomes a refusal that names the file. Any other stays as it is. */
export function explainedWriteError(file: string, error: unknown): unknown {
  const { code = "", syscall }: Partial<NodeJS.ErrnoException> = error instanceof Error ? error : {};
  // Making folders recursively, Node reports these two causes as ENOENT.
  const problem = code === "ENOENT" && syscall === "mkdir" ? NO_FOLDER : PROBLEMS[code];
  return problem ? new Refusal({ file, ...problem }) : error;
}

export function explainWrite<T>(file: string, write: () => T): T {
  try {
    return write();
  } catch (error) {
    throw explainedWriteError(file, error);
  }
}
