import { closeSync, openSync } from "node:fs";
import { DANGLING, type Listing, OUTSIDE } from "../../evidence/inputs/visible-files.ts";
import { type Problem, Refusal } from "../../model/problem.ts";
import { displayPath, readText, statOf } from "../../system/files.ts";

const MOST_NAMED = 10;
const LFS_POINTER =
  /^version https:\/\/git-lfs\.github\.com\/spec\/v1\r?\n(ext-.*\r?\n)*oid sha256:[\da-f]{64}\r?\nsize \d+\s*$/;
const UNFETCHED = {
  message: "This is a Git LFS pointer, not the file that it stands for.",
  fix: "Run `git lfs pull`, or give `actions/checkout` the input `lfs: true`.",
};

export function fixForBounds(reason: string): string {
  return reason === OUTSIDE
    ? "Move the files into the repository, or list their folder under `outside_folders` in the config."
    : "Give the agent a copy that is meant for it.";
}

export function outOfBounds(file: string, reason: string): Problem {
  return { file, message: `This path ${reason}.`, fix: fixForBounds(reason) };
}

/** A file that cannot be read, or a link that is out of bounds, stops a case. All else that is left out gets a warning. */
export function listingProblems(list: () => Listing, root: string) {
  const firstFew = (problems: Problem[]) =>
    problems.slice(0, MOST_NAMED).map((problem) => withShownFile(problem, root));
  const lacks = (file: string, why: string) => ({ file, message: `This ${why}, so the agent does not get it.` });
  try {
    const { files, refused, withheld } = list();
    for (const { from } of files) closeSync(openSync(from, "r"));
    const dangling = refused.flatMap(({ link, reason }) => (reason === DANGLING ? lacks(link, `link ${reason}`) : []));
    return {
      problems: firstFew(refused.flatMap(({ link, reason }) => (reason === DANGLING ? [] : outOfBounds(link, reason)))),
      warnings: [...firstFew(dangling), ...firstFew(withheld.map(({ file, reason }) => lacks(file, reason)))],
      unfetched: firstFew(files.flatMap(({ from }) => (isLfsPointer(from) ? { file: from, ...UNFETCHED } : []))),
    };
  } catch (error) {
    return { problems: [problemOf(error, root)], warnings: [], unfetched: [] };
  }
}

function withShownFile(problem: Problem, root: string): Problem {
  return { ...problem, file: problem.file && displayPath(root, problem.file) };
}

function isLfsPointer(file: string): boolean {
  const size = statOf(file)?.size ?? 0;
  return size > 100 && size < 1024 && LFS_POINTER.test(readText(file));
}

/** A refusal or a file-system error as a problem. Anything else is a fault of ours, and is thrown again. */
export function problemOf(error: unknown, root: string): Problem {
  if (error instanceof Refusal) return withShownFile(error.problem, root);
  if (!(error instanceof Error && "code" in error && "path" in error)) throw error;
  const file = displayPath(root, String(error.path));
  return error.code === "ENOENT"
    ? { file, message: "This file does not exist.", fix: "Correct the path or link that names it." }
    : { file, message: `This file cannot be read (${String(error.code)}).`, fix: "Check its permissions." };
}
