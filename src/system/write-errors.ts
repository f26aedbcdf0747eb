import { type Problem, Refusal } from "../model/problem.ts";

const FULL = { message: "Cannot write: the disk is full.", fix: "Free some space and try again." };
const DENIED = { message: "Cannot write: permission denied.", fix: "Make its folder writable." };
const IN_THE_WAY = { message: "Cannot write: a file stands where a folder must be.", fix: "Move it away." };

const PROBLEMS: Record<string, Problem> = {
  ENOSPC: FULL,
  EDQUOT: FULL,
  EFBIG: FULL,
  EACCES: DENIED,
  EPERM: DENIED,
  EROFS: DENIED,
  ENOTDIR: IN_THE_WAY,
  EEXIST: IN_THE_WAY,
};

/** A failure that a user can mend becomes a refusal that names the file. Any other stays as it is. */
export function explainedWriteError(file: string, error: unknown): unknown {
  const problem = error instanceof Error && "code" in error ? PROBLEMS[String(error.code)] : undefined;
  return problem ? new Refusal({ file, ...problem }) : error;
}

export function explainWrite<T>(file: string, write: () => T): T {
  try {
    return write();
  } catch (error) {
    throw explainedWriteError(file, error);
  }
}
