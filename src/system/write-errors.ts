import { Refusal } from "../model/problem.ts";
import { hasCode } from "./files.ts";

/** Runs a write, and turns the failures that a user can mend into a refusal that names the file. */
export function explainWrite<T>(file: string, write: () => T): T {
  try {
    return write();
  } catch (error) {
    if (hasCode(error, "ENOSPC", "EDQUOT", "EFBIG")) {
      throw new Refusal({ file, message: "Cannot write: the disk is full.", fix: "Free some space and try again." });
    }
    if (hasCode(error, "EACCES", "EPERM", "EROFS")) {
      throw new Refusal({ file, message: "Cannot write: permission denied.", fix: "Make its folder writable." });
    }
    if (hasCode(error, "ENOTDIR", "EEXIST")) {
      throw new Refusal({ file, message: "Cannot write: a file stands where a folder must be.", fix: "Move it away." });
    }
    throw error;
  }
}
