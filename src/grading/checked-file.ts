import { findWorkdirFile } from "../evidence/workdir-files.ts";
import type { Evidence, Source } from "../model/evidence.ts";
import { Refusal } from "../model/problem.ts";
import { readText } from "../system/files.ts";
import { plainPath } from "./fields.ts";

/** A check holds the whole of a file in memory, and jq holds it several times over. */
const CHECKED_FILE_BYTES = 64 * 1024 * 1024;

export function fileSource(path: string): Source {
  return `workdir/${plainPath(path)}`;
}

/** Where the file that a check names is, or a sentence that says why there is none. */
export function findCheckedFile(evidence: Evidence, path: string): { file: string } | { absent: string } {
  const found = findWorkdirFile(evidence, plainPath(path));
  return "file" in found ? found : { absent: `\`${path}\` is ${found.instead}` };
}

export function readCheckedFile(evidence: Evidence, path: string): { text: string } | { absent: string } {
  const found = findCheckedFile(evidence, path);
  if ("absent" in found) return found;
  try {
    return { text: readText(found.file, CHECKED_FILE_BYTES) };
  } catch (error) {
    throw error instanceof Refusal ? new Refusal({ ...error.problem, file: path }) : error;
  }
}
