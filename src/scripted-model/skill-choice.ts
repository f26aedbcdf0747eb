import { countShared, keywordsOf } from "./words.ts";

/** `fitting` may load no skill. `always` loads the best one even if it shares no word with the prompt. */
export type SkillChoice = "fitting" | "always";

const LISTED_SKILL = /<skill>\s*<name>(.*?)<\/name>\s*<description>([\s\S]*?)<\/description>\s*<location>(.*?)</g;

/** The skills that the prompt names, or else the one whose name and description share the most words with it. */
export function chooseSkills(system: string, prompt: string, choice: SkillChoice): string[] {
  const listed = [...system.matchAll(LISTED_SKILL)]
    .filter(([, , , location]) => !location?.includes("built-in"))
    .map(([, name = "", description = ""]) => ({ name, description }));

  const tokens = new Set(prompt.toLowerCase().match(/[\p{L}\p{N}_-]+/gu));
  const named = listed.filter(({ name }) => tokens.has(name.toLowerCase()));
  if (named.length > 0) return named.map(({ name }) => name);

  const wanted = keywordsOf(prompt);
  const [best] = listed
    .map(({ name, description }) => ({ name, fit: countShared(wanted, keywordsOf(`${name} ${description}`)) }))
    .sort((a, b) => b.fit - a.fit);
  return best && (best.fit > 0 || choice === "always") ? [best.name] : [];
}
