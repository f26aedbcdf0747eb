import { basename, dirname, join, resolve } from "node:path";
import { unescape as decodeUrlPart } from "node:querystring";
import { splitSkillText } from "../evidence/inputs/skill-text.ts";
import { visibleSkillFiles } from "../evidence/inputs/visible-files.ts";
import { loadNameOf, type Skill } from "../model/case.ts";
import { type Problem, unlessThrown } from "../model/problem.ts";
import { displayPath, isWithin, readText, statOf } from "../system/files.ts";
import type { FoundSkill } from "./skills/found-skill.ts";

/** From https://agentskills.io/specification. It advises under 5,000 tokens for the body, at about 4 characters each. */
const LONGEST = { name: 64, description: 1024, compatibility: 500 };
const MOST_LINES = 500;
const MOST_BODY_CHARACTERS = 20_000;
const NAME = /^[\p{Ll}\p{Lo}\p{Lm}\p{M}\p{N}]+(-[\p{Ll}\p{Lo}\p{Lm}\p{M}\p{N}]+)*$/u;

/** The links of a template lead to what the agent will make. */
const INSTRUCTIONS = /^(?!\.\.\/|.*(assets\/|template|example|node_modules\/)).*\.md$/i;
/** As against an address, or a placeholder such as `url` or `{name}.md`. */
const FILE_PATH = /^(?!\/|~|[\w+.-]+:|www\.|\.{3})(?=.*[./])[^{}<>[\]$*\0]+$/;

/** Where a skill departs from the Agent Skills specification. Agents load such a skill all the same. */
export async function lintSkill({ skill, problem, description = "" }: FoundSkill, root: string): Promise<Problem[]> {
  if (problem) return [];
  const file = displayPath(root, join(skill.dir, "SKILL.md"));
  const text = readText(join(skill.dir, "SKILL.md"));
  const lines = text.trimEnd().split("\n");
  const { fields, body } = splitSkillText(text);
  const [name, folder] = [loadNameOf(skill).normalize("NFKC"), basename(skill.dir).normalize("NFKC")];
  const problems: Problem[] = [];
  const note = (key: string, message: string, fix: string) =>
    problems.push({ file, line: lines.findIndex((line) => line.startsWith(`${key}:`)) + 1 || 1, message, fix });

  if (!NAME.test(name)) {
    note("name", `\`${name}\` is not a valid name.`, "Use lowercase letters and digits, with single hyphens between.");
  }
  // The folder of a skill that is a whole repository is named by whoever clones it.
  if (name !== folder && skill.dir !== root) {
    note("name", `The name \`${name}\` is not its folder's, \`${folder}\`.`, "Make them the same.");
  }
  if (!description.trim()) note("description", "It has no `description`.", "Add one: agents choose skills by it.");
  const values = { name, description: description.trim(), compatibility: String(fields?.compatibility ?? "") };
  for (const key of ["name", "description", "compatibility"] as const) {
    const { length } = [...values[key]];
    if (length > LONGEST[key]) note(key, `Its \`${key}\` has ${length} characters.`, `Keep it to ${LONGEST[key]}.`);
  }
  if (lines.length > MOST_LINES || body.length > MOST_BODY_CHARACTERS) {
    const message = `It has ${lines.length} lines and about ${Math.round(body.length / 4)} tokens.`;
    problems.push({ file, line: 1, message, fix: "Keep it to 500 lines and 5000 tokens: move detail to other files." });
  }
  return [...problems, ...(await deadLinks(skill, root))];
}

/** Those that leave the skill's folder are `followLinks`'s to report. */
async function deadLinks(skill: Skill, root: string): Promise<Problem[]> {
  const files = (unlessThrown(() => visibleSkillFiles(skill)) ?? []).filter(({ path }) => INSTRUCTIONS.test(path));
  const problems: Problem[] = [];
  for (const { path, from } of files) {
    const file = join(skill.dir, path);
    for (const { target, line } of await linksIn(unlessThrown(() => readText(from)) ?? "")) {
      const places = [resolve(dirname(file), target), resolve(skill.dir, target)] as const;
      if (!FILE_PATH.test(target) || !isWithin(skill.dir, places[0]) || places.some((each) => statOf(each))) continue;
      const message = `The link to \`${target}\` leads nowhere.`;
      problems.push({ file: displayPath(root, file), line, message, fix: "Add the file, or correct the link." });
    }
  }
  return problems;
}

async function linksIn(text: string): Promise<{ target: string; line: number }[]> {
  if (!/\][(:]/.test(text)) return [];
  const { default: MarkdownIt } = await import("markdown-it");
  let line = 1;
  return new MarkdownIt({ html: false }).parse(text, {}).flatMap(({ map, children }) => {
    if (map) line = map[0] + 1;
    return (children ?? []).flatMap((token) => {
      if (token.type.endsWith("break")) line++;
      const address = token.attrGet("href") ?? token.attrGet("src");
      return address ? [{ target: decodeUrlPart(String(address).replace(/[#?].*/, "")), line }] : [];
    });
  });
}
