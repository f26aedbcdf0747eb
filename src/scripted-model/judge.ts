import { countShared, keywordsOf } from "./words.ts";

/** Whether a statement holds for an artifact. */
export type JudgeRule = (statement: string, artifact: string) => boolean;

const STATEMENT = /<statement id="(\d+)">([\s\S]*?)<\/statement>/g;
const ARTIFACT = /<artifact[^>]*>([\s\S]*)<\/artifact/;

export function asksForVerdicts(prompt: string): boolean {
  return prompt.search(STATEMENT) >= 0;
}

export function judgeReply(prompt: string, rule: JudgeRule = matchesByWords): string {
  const artifact = ARTIFACT.exec(prompt)?.[1] ?? prompt.replace(STATEMENT, "");
  const verdicts = [...prompt.replace(ARTIFACT, "").matchAll(STATEMENT)].map(([, id, statement = ""]) => {
    const holds = rule(statement.trim(), artifact);
    const reason = `The artifact ${holds ? "matches" : "does not match"} the words of the statement.`;
    return { id: Number(id), reason, verdict: holds ? "PASS" : "FAIL" };
  });
  return JSON.stringify({ verdicts });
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
