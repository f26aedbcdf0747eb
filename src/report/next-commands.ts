import { caseName } from "../model/case.ts";
import type { CaseResult } from "../model/case-result.ts";
import type { Report } from "../model/report.ts";
import { clip, shortCommit } from "./figures.ts";

const LONGEST_NAME = 500;

function caseWord(result: CaseResult): string {
  const name = clip(caseName(result), LONGEST_NAME);
  return /[\s"'\\]/.test(name) ? JSON.stringify(name) : name;
}

function commitWord(report: Report): string {
  return shortCommit(report.change?.commit ?? "SHA");
}

/** The comments by which a maintainer answers, ready to paste. */
export const COMMENT_COMMANDS = {
  review: (report: Report, result: CaseResult, verdict: "pass" | "fail") =>
    `/eval review ${caseWord(result)} ${verdict} ${commitWord(report)}`,
  accept: (report: Report) => `/eval accept ${commitWord(report)}`,
  waive: (report: Report) => `/eval waive ${commitWord(report)} REASON`,
  rerun: (result: CaseResult) => `/eval rerun ${caseWord(result)}`,
  explain: (result: CaseResult) => `/eval explain ${caseWord(result)}`,
};

function shellWord(word: string): string {
  return /^[\w./:@+-]+$/.test(word) ? word : `'${clip(word, LONGEST_NAME).replaceAll("'", `'\\''`)}'`;
}

/** A command line about one case. */
export function caseCommand(command: string, result: CaseResult): string {
  return `eval-harness ${command} --skill=${shellWord(result.skill)} --case=${shellWord(result.case_id)}`;
}
