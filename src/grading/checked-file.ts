import { findWorkdirFile } from "../evidence/workdir-files.ts";
import type { Source } from "../model/evidence.ts";
import { Refusal } from "../model/problem.ts";
import { readText } from "../system/files.ts";
import type { GradingContext } from "./check-kind.ts";
import { plainPath } from "./fields.ts";

/** A check holds the whole of a file in memory, and jq holds it several times over. */
export const CHECKED_FILE_BYTES = 64 * 1024 * 1024;

/** Where the file is, or a sentence that says why there is none. */
type Location = { file: string } | { absent: string };

export function fileSource(path: string): Source {
  return `workdir/${plainPath(path)}`;
}

/** The file that a check names, as the commands of earlier checks left it. */
export function locateCheckedFile({ evidence, changes }: GradingContext, path: string): Location | "unkept" {
  const plain = plainPath(path);
  const found = changes.get(plain) ?? findWorkdirFile(evidence, plain);
  return found === "unkept" || "file" in found ? found : { absent: `\`${path}\` is ${found.instead}` };
}

/** For a check that needs the file's content. */
export function findCheckedFile(context: GradingContext, path: string): Location {
  const found = locateCheckedFile(context, path);
  if (found !== "unkept") return found;
  throw new Error(`An earlier check's command wrote \`${path}\`, which is binary or over the limit of 10 MB.`);
}

export function readCheckedFile(context: GradingContext, path: string): { text: string } | { absent: string } {
  const found = findCheckedFile(context, path);
  if ("absent" in found) return found;
  try {
    return { text: readText(found.file, CHECKED_FILE_BYTES) };
  } catch (error) {
    throw error instanceof Refusal ? new Refusal({ ...error.problem, file: path }) : error;
  }
}
