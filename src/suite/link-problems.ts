import { DANGLING, type Listing, OUTSIDE } from "../evidence/visible-files.ts";
import { type Problem, Refusal } from "../model/problem.ts";
import { displayPath } from "../system/paths.ts";

const MOST_LINKS_NAMED = 10;

export function fixForBounds(reason: string): string {
  return reason === OUTSIDE
    ? "Move the files into the repository, or list their folder under `outside_folders` in the config."
    : "Give the agent a copy that is meant for it.";
}

export function outOfBounds(file: string, reason: string): Problem {
  return { file, message: `This path ${reason}.`, fix: fixForBounds(reason) };
}

/** A link that is out of bounds stops a case. One that merely leads nowhere is left out, with a warning. */
export function linkProblems(list: () => Listing, root: string): { problems: Problem[]; warnings: Problem[] } {
  try {
    const { refused } = list();
    return {
      problems: refused
        .filter(({ reason }) => reason !== DANGLING)
        .slice(0, MOST_LINKS_NAMED)
        .map(({ link, reason }) => outOfBounds(displayPath(root, link), reason)),
      warnings: refused
        .filter(({ reason }) => reason === DANGLING)
        .slice(0, MOST_LINKS_NAMED)
        .map(({ link }) => ({
          file: displayPath(root, link),
          message: "This link leads nowhere, so the agent does not get it.",
        })),
    };
  } catch (error) {
    return { problems: [problemOf(error, root)], warnings: [] };
  }
}

/** A refusal or a file-system error as a problem. Anything else is a fault of ours, and is thrown again. */
export function problemOf(error: unknown, root: string): Problem {
  if (error instanceof Refusal) {
    const { file } = error.problem;
    return { ...error.problem, file: file && displayPath(root, file) };
  }
  if (!(error instanceof Error && "code" in error && "path" in error)) throw error;
  const file = displayPath(root, String(error.path));
  return error.code === "ENOENT"
    ? { file, message: "This file does not exist.", fix: "Correct the path or link that names it." }
    : { file, message: `This file cannot be read (${String(error.code)}).`, fix: "Check its permissions." };
}
