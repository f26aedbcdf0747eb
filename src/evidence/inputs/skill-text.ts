import { isMap, parseDocument } from "yaml";
import { unlessThrown } from "../../model/problem.ts";

/** The opening `---` and the YAML after it, up to the closing `---`. */
export function frontMatterOf(skillText: string): string | undefined {
  const end = skillText.indexOf("\n---");
  return /^---[ \t]*\r?\n/.test(skillText) && end >= 0 ? skillText.slice(0, end + 1) : undefined;
}

/**
 * Where front matter does not parse, OpenCode tries again with each unquoted value that holds a colon as a block of text.
 * That works once in a process: its parser then remembers the failed file as empty, and the skill is skipped.
 * So a shared server must be given the mended text.
 */
export function mendFrontMatter(skillText: string): string {
  const matter = frontMatterOf(skillText);
  if (matter === undefined) return skillText;
  const asBlock = (line: string, key: string, value: string) =>
    value.includes(":") ? `${key}: |-\n  ${value.trim()}` : line;
  const mended = matter.replace(/^([a-z_]\w*)[ \t]*:[ \t]*([^\s"'].*)$/gim, asBlock);
  const isNeeded = mended !== matter && parseDocument(matter, { uniqueKeys: false }).errors.length > 0;
  return isNeeded ? mended + skillText.slice(matter.length) : skillText;
}

/** Where the front matter is in any doubt, all of the text is the body. */
export function splitSkillText(skillText: string): { fields?: Record<string, unknown>; body: string } {
  const text = mendFrontMatter(skillText);
  const matter = frontMatterOf(text) ?? "";
  const document = parseDocument(matter);
  if (!isMap(document.contents) || document.errors.length + document.warnings.length > 0) return { body: text };
  // An alias that leads nowhere is found only now.
  return unlessThrown(() => ({ fields: document.toJS(), body: text.slice(matter.length) })) ?? { body: text };
}
