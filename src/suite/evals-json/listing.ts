import { basename } from "node:path";
import { Refusal } from "../../model/problem.ts";
import { isJsonObject } from "../../system/json-values.ts";
import { parseJson, parseYaml } from "../syntax/parse-text.ts";
import { itemsOf, membersOf, type SourceNode, withDefaults } from "../syntax/source-node.ts";
import { booleanOf, type LooseObject, looseObject, textOf, type Unused } from "./loose-object.ts";
import { entryOfScenario } from "./scenario.ts";

export const PROMPT_NAMES = [
  "prompt",
  "question",
  "task",
  "query",
  "input",
  "user_prompt",
  "user_message",
  "user_input",
  "user_request",
  "request",
  "q",
];
export const SKILL_NAMES = ["skill_name", "skill"];

const CASE_LIST =
  /^(evals?|(test_|eval_|trigger_)?cases|tests|evaluations|scenarios|queries|prompts|triggers|trigger_(evals|tests))$/;
const POSITIVE_LIST = /^(should(_(trigger|fire|activate))?|positives?)(_(queries|cases|prompts))?$/;
const NEGATIVE_LIST = /^(should_not(_(trigger|fire|activate))?|negatives?|near_miss(es)?)(_(queries|cases|prompts))?$/;
const ABOUT_THE_FILE = /^(skill_path|name|description|version|schema_version|notes?|purpose)$/;

/** One case as written, with what the lists around it say. */
export interface ListedEntry {
  node: SourceNode;
  shouldTrigger?: boolean;
  /** Goes before the prompt. */
  preamble?: string;
  /** Set where the file groups its cases by skill. */
  skill?: string;
}

export interface EvalsListing {
  /** The skill that the whole file says it is for. */
  skill?: string;
  entries: ListedEntry[];
  unused: Unused;
}

/** Finds the cases of an `evals.json` or a trigger file, however they are grouped. */
export function listEntries(text: string, file: string): EvalsListing {
  const isYaml = /\.ya?ml$/i.test(file);
  const top = isYaml ? parseYaml(text, file) : parseJson(text, file);
  const unused: Unused = [];
  if (!Array.isArray(top.value) && !isGroup(top) && !hasPrompt(top)) {
    const fix = 'Write `{ "evals": [{ "id": 1, "prompt": "…", "expectations": ["…"] }] }`.';
    throw new Refusal({ file, line: top.line, message: "This file has no list of cases.", fix });
  }
  const entries = isGroup(top) ? entriesOfGroup(top, {}, unused) : entriesOfList(top, {}, unused);
  if (isYaml) for (const entry of entries) entry.node = entryOfScenario(entry.node);
  return { skill: looseObject(top).text(SKILL_NAMES), entries, unused };
}

type Inherited = Omit<ListedEntry, "node">;

function entriesOfGroup(group: SourceNode, outer: Inherited, unused: Unused): ListedEntry[] {
  const fields = looseObject(group);
  const inherited = { ...outer, preamble: fields.text(["preamble"]) ?? outer.preamble };
  const within = (names: RegExp, more: Inherited = {}) =>
    fields.takeAll(names, isList).flatMap(([, list]) => entriesOfList(list, { ...inherited, ...more }, unused));
  const entries = [
    ...within(CASE_LIST),
    ...within(POSITIVE_LIST, { shouldTrigger: true }),
    ...within(NEGATIVE_LIST, { shouldTrigger: false }),
    ...membersOf(fields.take(["skills"], isBySkill)).flatMap(([skill, list]) =>
      entriesOfList(list, { ...inherited, skill }, unused),
    ),
  ];
  fields.text(SKILL_NAMES);
  fields.takeAll(ABOUT_THE_FILE);
  fields.noteRest(unused);
  return entries;
}

function entriesOfList(list: SourceNode, inherited: Inherited, unused: Unused): ListedEntry[] {
  const entriesOfItem = (node: SourceNode) => {
    if (!isGroup(node)) return [{ ...inherited, node }];
    const skill = looseObject(node).text(SKILL_NAMES) ?? inherited.skill;
    return entriesOfGroup(node, { ...inherited, skill }, unused);
  };
  if (Array.isArray(list.value)) return itemsOf(list).flatMap(entriesOfItem);
  if (!list.children || isGroup(list) || hasPrompt(list)) return entriesOfItem(list);
  // Cases may be kept in an object, by id.
  return membersOf(list).flatMap(([id, node]) => {
    if (Array.isArray(node.value) || isGroup(node)) return entriesOfList(node, inherited, unused);
    return { ...inherited, node: isJsonObject(node.value) ? withDefaults(node, { id }) : node };
  });
}

/** It holds lists of cases. A case may have a list of such a name too, and is told by its prompt. */
function isGroup(node: SourceNode): boolean {
  const fields = looseObject(node);
  if (fields.take(["evals"], isList)) return true;
  const holdsCases = [CASE_LIST, POSITIVE_LIST, NEGATIVE_LIST].some((names) => fields.takeAll(names, isList)[0]);
  return (holdsCases || fields.take(["skills"], isBySkill) !== undefined) && !hasPrompt(node);
}

function hasPrompt(node: SourceNode): boolean {
  return looseObject(node).text(PROMPT_NAMES) !== undefined;
}

function isList({ children }: SourceNode): boolean {
  return children !== undefined;
}

function isBySkill(node: SourceNode): boolean {
  return membersOf(node).some(([, member]) => Array.isArray(member.value) || isGroup(member));
}

const TRIGGER_NAMES = [
  "should_trigger",
  "expected_trigger",
  "expect_trigger",
  "should_activate",
  "should_fire",
  "trigger",
  "expected_skill",
];
/** In any other file these hold the expected answer. */
const NAMES_IN_TRIGGER_FILES = ["expected", "expect"];
const TRIGGER_WORD = /^(?:should[-_ ]?)?(?<negated>(?:no|not|non)[-_ ]?)?(?:trigger|fire|activate|load)$/i;

/** Whether the case's skill must load. Or the skill that must, which then is the case's. */
type Expected<Known> = { loads: boolean; skill?: Known };

/** `find` gives the skill of a name. A field that says nothing intelligible is left, to be named as not honoured. */
export function takeExpectedSkill<Known>(entry: LooseObject, file: string, find: (name: string) => Known | undefined) {
  const read = (node: SourceNode | undefined): Expected<Known> | undefined => {
    const loads = booleanOf(node);
    if (loads !== undefined) return { loads };
    const word = textOf(node) ?? "";
    const skill = find(word);
    if (skill) return { loads: true, skill };
    const match = TRIGGER_WORD.exec(word);
    if (match) return { loads: match.groups?.negated === undefined };
    return word.toLowerCase() === "none" ? { loads: false } : undefined;
  };
  const looseNames = /trigger|queries/i.test(basename(file)) ? NAMES_IN_TRIGGER_FILES : [];
  const stated = read(entry.take([...TRIGGER_NAMES, ...looseNames], (node) => read(node) !== undefined));
  const namesSkill = (node: SourceNode) => read(node)?.skill !== undefined;
  if (stated) return (stated.loads && read(entry.take(["expected_skill"], namesSkill))) || stated;
  if (entry.take(["expected_skill", ...looseNames], ({ value }) => value === null)) return { loads: false };
  // One word there names a skill that is not here, and is no answer for a judge to look for.
  if (/trigger/i.test(basename(file))) entry.take(looseNames, (node) => /^[\w:-]+$/.test(textOf(node) ?? ""));
  const mustNot = entry.flag(["should_not_trigger"]);
  return mustNot === undefined ? undefined : { loads: !mustNot };
}

/** The skill that a case is about, in a file that serves several. */
export function subjectOf<Known>(listed: ListedEntry, file: string, find: (name: string) => Known | undefined) {
  const entry = looseObject(listed.node);
  const name = entry.text(SKILL_NAMES) ?? listed.skill ?? entry.text(["skills"])?.split("\n")[0];
  return name === undefined ? takeExpectedSkill(entry, file, find)?.skill : find(name);
}
