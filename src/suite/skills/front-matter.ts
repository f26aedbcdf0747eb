import { join } from "node:path";
import { frontMatterOf, mendFrontMatter } from "../../evidence/inputs/skill-text.ts";
import { messageOf, type Problem, Refusal } from "../../model/problem.ts";
import { readText, statOf } from "../../system/files.ts";
import { parseYaml } from "../syntax/parse-text.ts";
import { nodeAt, type SourceNode } from "../syntax/source-node.ts";
import { problemOf } from "./link-problems.ts";

type FrontMatter = { name?: string; description?: string; problem?: Problem };

/** OpenCode's parser lets tabs pass, and the later lines of a quote or a bracket stand at the margin. */
const INDENTATION_FAULT = /Tabs are not allowed|Missing closing|sufficiently indented/;
const FIX = "Start the file with `---`, then `name:` and `description:`, then `---`.";

/** Accepts what OpenCode accepts. It skips any other skill without a word. */
export function readFrontMatter(dir: string, shownAs: string): FrontMatter {
  const skipped = (why: string, line = 1, fix = FIX) => ({
    problem: { file: shownAs, line, message: `OpenCode would skip this skill: ${why}`, fix },
  });
  const file = join(dir, "SKILL.md");
  if (!statOf(file)) return skipped("it has no SKILL.md.", 1, "Add one; its name is in capitals.");
  try {
    const text = readText(file);
    if (frontMatterOf(text) === undefined) return skipped("it has no front matter.");
    const node = parseForgivingly(text, shownAs);
    const [name, description] = [nodeAt(node, ["name"]), nodeAt(node, ["description"])];
    if (typeof name?.value !== "string" || !name.value)
      return skipped("its front matter has no `name` in text.", name?.line);
    if (!description) return { name: name.value };
    if (typeof description.value === "string") return { name: name.value, description: description.value };
    return skipped("its `description` is not text.", description.line, "Write one, in quotes.");
  } catch (error) {
    if (!(error instanceof Refusal)) return { problem: { ...problemOf(error, dir), file: shownAs } };
    return skipped(`its front matter cannot be read. ${error.problem.message}`, error.problem.line, error.problem.fix);
  }
}

/** An error is told by the text as written, whose lines the author can find. */
function parseForgivingly(text: string, file: string): SourceNode {
  const parse = (skillText: string) => parseYaml(frontMatterOf(skillText) ?? "", file);
  try {
    return parse(mendFrontMatter(text));
  } catch (error) {
    if (!INDENTATION_FAULT.test(messageOf(error))) return parse(text);
    const indented = (frontMatterOf(mendFrontMatter(text)) ?? "").replace(/^(?:\t+|(?![\w-]+:|-|\s|$))/gm, "  ");
    return parseYaml(indented, file);
  }
}
