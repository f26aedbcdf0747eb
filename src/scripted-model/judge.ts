import { countShared, keywordsOf } from "./words.ts";

/** Whether a statement holds for an artifact. */
export type JudgeRule = (statement: string, artifact: string) => boolean;

const QUESTION = /<(artifact-\w+)>\n([\s\S]*)\n<\/\1>\s*<statements>\n([\s\S]*?)\n<\/statements>/;

export function asksForVerdicts(prompt: string): boolean {
  return QUESTION.test(prompt);
}

export function judgeReply(prompt: string, rule: JudgeRule = matchesByWords): string {
  const [, , artifact = "", statements = ""] = QUESTION.exec(prompt) ?? [];
  const verdicts = [...statements.matchAll(/^(\d+): (.*)$/gm)].map(([, number, statement = ""]) =>
    rule(statement, artifact)
      ? `${number}: PASS - The artifact matches the words of the statement.`
      : `${number}: FAIL - The artifact does not match the words of the statement.`,
  );
  return verdicts.join("\n");
}

/**
 * Each `quoted` or "quoted" text must be in the artifact; without quotes, most of the statement's words must.
 * "not", "never" or "no" turns that round.
 */
function matchesByWords(statement: string, artifact: string): boolean {
  const quotation = /`([^`]+)`|"([^"]+)"/g;
  const negated = /\b(?:not|never|no)\b|n't\b/i.test(statement.replace(quotation, ""));
  const quoted = [...statement.matchAll(quotation)].map(([, ticked, plain]) => (ticked ?? plain ?? "").toLowerCase());
  const text = artifact.toLowerCase();
  if (quoted.length > 0) return quoted.every((part) => text.includes(part) !== negated);
  const words = keywordsOf(statement);
  return countShared(words, keywordsOf(artifact)) > words.size / 2 !== negated;
}
