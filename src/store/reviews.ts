import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Skill } from "../model/case.ts";
import { Review } from "../model/evidence.ts";
import { formatJson, readText, writeAtomically } from "../system/files.ts";
import { parseShape, parseStoredJson } from "../system/stored-json.ts";

export function reviewPath(skill: Skill, caseId: string): string {
  return join(skill.dir, "evals", "reviews", `${caseId}.review.json`);
}

/** The caller decides whether it still holds. Throws a Refusal if the file is malformed. */
export function findReview(skill: Skill, caseId: string): Review | undefined {
  const file = reviewPath(skill, caseId);
  if (!existsSync(file)) return undefined;
  const context = { file, fix: "Record the review again with `eval-harness review`." };
  return parseShape(Review, parseStoredJson(readText(file), "review", context), "review", context);
}

/** Gives the file that it wrote. */
export function writeReview(skill: Skill, caseId: string, review: Review): string {
  const file = reviewPath(skill, caseId);
  writeAtomically(file, formatJson(review));
  return file;
}
