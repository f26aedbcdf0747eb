import { isJsonObject } from "../../evidence/json-values.ts";
import { type Problem, Refusal } from "../../model/problem.ts";
import { formatJson } from "../../system/files.ts";
import { displayPath } from "../../system/paths.ts";
import { defineCase, type ParsedCase } from "../case-file.ts";
import type { PathProbe } from "../case-fixtures.ts";
import { parseJson } from "../json-source.ts";
import type { FoundSkill } from "../skills.ts";
import { itemsOf, listNode, mappingNode, membersOf, nodeOf, type SourceNode } from "../source-node.ts";
import { PROMPT_NAMES, type Translation, translateEntry } from "./entry.ts";
import { looseObject, Unused } from "./loose-object.ts";

export interface EvalsContext {
  /** Absolute. */
  file: string;
  root: string;
  owner: FoundSkill;
  found: FoundSkill[];
  exists: PathProbe;
  /** Takes what concerns the file as a whole. */
  warnings: Problem[];
}

const CASE_LISTS = [
  "evals",
  "cases",
  "test_cases",
  "tests",
  "evaluations",
  "scenarios",
  "queries",
  "triggers",
  "trigger_evals",
  "trigger_tests",
];
const TRIGGER_LISTS = { should_trigger: true, positive: true, should_not_trigger: false, negative: false };
const ABOUT_THE_FILE = ["skill_name", "skill", "skill_path", "name", "description", "version", "schema_version"];

/** The cases of an `evals.json` or a trigger file, each translated into the YAML format and then parsed as such. */
export function translateEvalsJson(text: string, context: EvalsContext): ParsedCase[] {
  const file = displayPath(context.root, context.file);
  const unused = new Unused();
  const entries = entriesOf(parseJson(text, file), file, unused);
  const uses = new Map<string, number>();

  const cases = entries.map(({ node, listedAs }) => {
    const translation = translateEntry(node, context, unused, listedAs);
    const use = (uses.get(translation.id) ?? 0) + 1;
    uses.set(translation.id, use);
    if (use === 1) return parseTranslation(translation, file, node.line);
    const id = `${translation.id}.${use}`;
    const message = `The id \`${translation.id}\` is used more than once, so this case is called \`${id}\`.`;
    context.warnings.push({ file, line: node.line, message, fix: "Give it an id of its own." });
    return parseTranslation({ ...translation, id }, file, node.line);
  });

  if (entries.length === 0) context.warnings.push({ file, line: 1, message: "This file holds no cases." });
  const notes = [...unused.lines].sort(([, a], [, b]) => a - b);
  if (notes[0]) {
    const named = notes.map(([what, line]) => `${what} on line ${line}`).join(", ");
    context.warnings.push({ file, line: notes[0][1], message: `Not honoured: ${named}.` });
  }
  return cases;
}

function entriesOf(top: SourceNode, file: string, unused: Unused): { node: SourceNode; listedAs?: boolean }[] {
  if (Array.isArray(top.value)) return itemsOf(top).map((node) => ({ node }));
  if (looseObject(top).text(PROMPT_NAMES) !== undefined && !looseObject(top).take(CASE_LISTS)) return [{ node: top }];

  const fields = looseObject(top);
  const lists = [...CASE_LISTS.map((name) => [name, undefined] as const), ...Object.entries(TRIGGER_LISTS)].flatMap(
    ([name, listedAs]) => {
      const list = fields.take([name]);
      return list ? [{ list, listedAs }] : [];
    },
  );
  if (lists.length === 0) {
    const fix = 'Write `{ "evals": [{ "id": 1, "prompt": "…", "expectations": ["…"] }] }`.';
    throw new Refusal({ file, line: top.line, message: "This file has no list of cases.", fix });
  }
  for (const name of ABOUT_THE_FILE) fields.take([name]);
  fields.noteRest(unused);
  return lists.flatMap(({ list, listedAs }) => {
    if (!isJsonObject(list.value)) return (list.children ? itemsOf(list) : [list]).map((node) => ({ node, listedAs }));
    const isNested = looseObject(list).take([...PROMPT_NAMES, ...CASE_LISTS, ...Object.keys(TRIGGER_LISTS)]);
    return isNested
      ? entriesOf(list, file, unused)
      : membersOf(list).map(([id, node]) => ({ node: withId(node, id), listedAs }));
  });
}

/** For cases that are kept in an object, by id. */
function withId(node: SourceNode, id: string): SourceNode {
  return isJsonObject(node.value)
    ? mappingNode(new Map([["id", nodeOf(id, node.line)], ...membersOf(node)]), node.line)
    : node;
}

function parseTranslation({ id, fields, checks, problems }: Translation, file: string, line: number): ParsedCase {
  if (problems.length > 0) return { id, line, problems: problems.map((problem) => ({ file, ...problem })) };
  const node = mappingNode(
    new Map([...membersOf(nodeOf({ id, ...fields }, line)), ["checks", listNode(checks, line)]]),
    line,
  );
  // JSON is YAML too, and the one spelling of it that is sure to be read back unchanged.
  return defineCase(node, formatJson(node.value), { file, format: fields.trigger ? "trigger" : "evals-json" });
}
