import { countShared, keywordsOf } from "./word-matching.ts";

const QUESTION = /<(artifact-\w+)>\n([\s\S]*)\n<\/\1>\s*<statements>\n([\s\S]*?)\n<\/statements>/;
const EXPECTED = /^<expected-answer>\n([\s\S]*?)\n<\/expected-answer>/;

/** A statement with one of these words is about the parts of the artifact under such headings. */
const SUBJECTS: [RegExp, RegExp][] = [
  [/\b(prints?|printed)\b/i, /^## Result of /],
  [/\binput\b/i, /^## Input file /],
  [/\b(expected answer|document|spreadsheet|slides)\b/i, /^## (File|The agent's)/],
  [/(?:)/, /^(?!## (Input file|Other input|Result of))/],
];

export function asksForVerdicts(prompt: string): boolean {
  return QUESTION.test(prompt);
}

/** It goes by the prompt alone, so it tells true from false only where the prompt does. */
export function judgeReply(prompt: string): string {
  const [, , artifact = "", statements = ""] = QUESTION.exec(prompt) ?? [];
  const hasGaps = prompt.includes("</statements>\n\nPart of the work");
  const verdicts = [...statements.matchAll(/^(\d+): (.*)$/gm)].map(([, number, statement = ""]) => {
    const headings = SUBJECTS.find(([words]) => words.test(statement))?.[1];
    const parts = artifact.split(/^(?=## )/m).filter((part) => headings?.test(part));
    const text = parts.map((part) => part.replace(/^## [^"\n]*/, "").replace(/^\| /gm, "")).join("\n");
    const holds = matchesByWords(statement, text, EXPECTED.exec(prompt)?.[1]);
    if (holds) return `${number}: PASS - The artifact matches the words of the statement.`;
    if (holds === undefined || hasGaps) return `${number}: UNKNOWN - What it needs was not sent.`;
    return `${number}: FAIL - The artifact does not match the words of the statement.`;
  });
  return verdicts.join("\n");
}

/**
 * Each `quoted` or "quoted" text must be there; without quotes, most of the statement's words must.
 * "The expected answer" stands for that text. "not", "never" or "no" turns it all round.
 */
function matchesByWords(statement: string, text: string, expected: string | undefined): boolean | undefined {
  const quotation = /`([^`]+)`|"([^"]+)"/g;
  const negated = /\b(?:not|never|no)\b|n't\b/i.test(statement.replace(quotation, ""));
  const quoted = [...statement.matchAll(quotation)].map(([, ticked, plain]) => ticked ?? plain ?? "");
  if (/expected answer/i.test(statement)) {
    if (expected === undefined) return undefined;
    quoted.push(expected);
  }
  if (quoted.length > 0) return quoted.every((part) => text.toLowerCase().includes(part.toLowerCase()) !== negated);
  const words = keywordsOf(statement);
  return countShared(words, keywordsOf(text)) > words.size / 2 !== negated;
}
