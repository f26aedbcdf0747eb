import { isDeepStrictEqual } from "node:util";
import { sha256 } from "../../evidence/digest.ts";
import { type CaseMarks, loadNameOf } from "../../model/case.ts";
import type { Problem } from "../../model/problem.ts";
import { displayPath, formatJson } from "../../system/files.ts";
import { isJsonObject } from "../../system/json-values.ts";
import { idFromFileName, slugOf } from "../case-id.ts";
import { defineCase, marksOf, type ParsedCase } from "../cases/parse.ts";
import type { FoundSkill } from "../skills/found-skill.ts";
import { skillNamed } from "../skills/skills.ts";
import { listNode, mappingNode, nodeOf, type SourceNode, withDefaults } from "../syntax/source-node.ts";
import { type EvalsLocation, takeCaseKeys, takeInputFiles } from "./input-files.ts";
import { type EvalsListing, type ListedEntry, PROMPT_NAMES, SKILL_NAMES, takeExpectedSkill } from "./listing.ts";
import { booleanOf, type LooseObject, listed, looseObject, textOf, type Unused } from "./loose-object.ts";
import { type RawCheck, takeStatements } from "./statement.ts";

const NOT_HONOURED = "Not honoured:";

/** It is about fields that have no effect, which a change that leaves them alone need not hear of. */
export function isNote({ message }: Problem): boolean {
  return message.startsWith(NOT_HONOURED);
}

/** The cases of an `evals.json` or a trigger file, each translated into the YAML format and then parsed as such. */
export function translateEvalsJson(listing: EvalsListing, context: EvalsContext): ParsedCase[] {
  const file = displayPath(context.root, context.file);
  const { entries } = listing;
  const unused = [...listing.unused];
  const uses = new Map<string, number>();

  const cases = entries.flatMap((entry) => {
    const { line } = entry.node;
    const translation = translateEntry(entry, context, unused);
    const use = (uses.get(translation.id) ?? 0) + 1;
    uses.set(translation.id, use);
    const id = use === 1 ? idAmongFiles(translation, context) : `${translation.id}.${use}`;
    if (use > 1) {
      const message = `The id \`${translation.id}\` is used more than once, so this case is called \`${id}\`.`;
      context.warnings.push({ file, line, message, fix: "Give it an id of its own." });
    }
    return id === undefined ? [] : { ...parseTranslation({ ...translation, id }, file), marks: translation.marks };
  });

  if (entries.length === 0) context.warnings.push({ file, line: 1, message: "This file holds no cases." });
  const firstLines = new Map<string, number>();
  for (const [what, line] of unused) if (!firstLines.has(what)) firstLines.set(what, line);
  const notes = [...firstLines].sort(([, a], [, b]) => a - b);
  if (notes[0]) {
    const named = notes.map(([what, line]) => `${what} on line ${line}`).join(", ");
    context.warnings.push({ file, line: notes[0][1], message: `${NOT_HONOURED} ${named}.` });
  }
  return cases;
}

/** Each file may number its cases from 1. Nothing for a copy of an earlier file's case, as a training split holds. */
function idAmongFiles(translation: Translation, { earlier, file }: EvalsContext): string | undefined {
  const first = earlier.get(translation.id);
  if (!first) {
    earlier.set(translation.id, translation);
    return translation.id;
  }
  const isCopy = isDeepStrictEqual([first.node.value, first.problems], [translation.node.value, translation.problems]);
  return isCopy ? undefined : `${translation.id}.${idFromFileName(file)}`;
}

function parseTranslation({ id, node, problems }: Translation, file: string): ParsedCase {
  if (problems.length > 0) return { id, line: node.line, problems: problems.map((problem) => ({ file, ...problem })) };
  const whole = withDefaults(node, { id });
  const format = node.children?.has("trigger") ? "trigger" : "evals-json";
  // JSON is YAML too, and the one spelling of it that is sure to be read back unchanged.
  return defineCase(whole, formatJson(whole.value), { file, format });
}

/** One case of an eval file in the YAML format. Each check and key keeps its line. */
interface Translation {
  id: string;
  /** Without the id. */
  node: SourceNode;
  problems: Problem[];
  marks: CaseMarks;
}

export interface EvalsContext extends EvalsLocation {
  found: FoundSkill[];
  /** The cases of the skill's other eval files, by id. This file's are added. */
  earlier: Map<string, Translation>;
  /** Takes what concerns the file as a whole. */
  warnings: Problem[];
}

function translateEntry(given: ListedEntry, context: EvalsContext, unused: Unused): Translation {
  const { line } = given.node;
  const entry = looseObject(isJsonObject(given.node.value) ? given.node : nodeOf({ prompt: given.node.value }, line));
  const problems: Problem[] = [];
  const prompt = entry.text(PROMPT_NAMES) ?? "";
  if (!prompt) {
    problems.push({ line, message: "This case has no `prompt`.", fix: "Add what the agent is to be asked, as text." });
  }

  const id = entry.text(["id", "eval_id", "test_id", "case_id"]);
  const name = entry.text(["name", "eval_name", "title", "slug"]);
  const about = entry.text(["description", "rationale", "reason", "note", "notes"]);
  const knownFailure = entry.take(["known_failure"])?.value;
  const own = loadNameOf(context.owner.skill);
  const { skills, expected } = takeSkills(entry, given, context);
  const { statements, groundTruth } = takeStatements(entry, unused, problems);
  const files = takeInputFiles(entry, prompt, context, problems);
  const keys = takeCaseKeys(entry, files.setup ?? {}, context);
  for (const { value, line } of listed(entry.take(["cannot_run"]))) {
    const message = `${value} has no counterpart here, so a verdict would mean something else.`;
    problems.push({ line, message, fix: "Rewrite it, or `skip` the case." });
  }
  const marks = marksOf((key) => entry.take([key], (node) => key === "tags" || !node.children));
  const isForced = booleanOf(entry.take(["force_skill_invocation"])) && !prompt.includes(own);
  const preamble = entry.text(["preamble"]) ?? given.preamble;
  entry.noteRest(unused);

  const isTrigger = statements.length === 0 && expected?.skill === own;
  if (statements.length === 0 && !expected && problems.length === 0) {
    const fix = "Add `expectations`, `expected_output` or `should_trigger`.";
    problems.push({ line, message: "This case does not say what is expected.", fix });
  }
  // Queries seldom have ids, and a position would change whenever one is inserted.
  const ownId = slugOf(id ?? "") || slugOf(name ?? "") || idFromPrompt(prompt);
  const paragraphs = [
    preamble,
    isForced && `Use the ${own} skill.`,
    prompt,
    files.unmentioned.length > 0 && `Input files: ${files.unmentioned.join(", ")}`,
  ];
  // Where the skill must not load, some list what should happen and some what should not. So none is required at first.
  const checks =
    expected?.loads === false ? statements.map((check) => withDefaults(check, { required: false })) : statements;
  if (expected) checks.push(nodeOf(loadCheck(expected), line));
  const node = withDefaults(mappingNode(keys.set("checks", listNode(checks, line)), line), {
    description: [name, about].filter(Boolean).join(": ") || undefined,
    prompt: paragraphs.filter(Boolean).join("\n\n"),
    mode: "adaptive",
    ...(isTrigger ? { trigger: { skill: own, should_trigger: expected.loads } } : { ratchet: true }),
    ground_truth: groundTruth,
    known_failure: knownFailure === undefined || knownFailure === null ? undefined : String(knownFailure),
    skills_loaded: skills.length > 1 && !isTrigger ? skills : undefined,
    setup: files.setup,
  });
  return { id: isTrigger && !ownId.startsWith("trigger") ? `trigger-${ownId}` : ownId, node, problems, marks };
}

/** The skills that the agent gets, its own first, and the one that it must or must not load. */
function takeSkills(entry: LooseObject, given: ListedEntry, { owner, found, file }: EvalsContext) {
  const find = (name = "") => {
    const match = skillNamed([owner], name) ?? skillNamed(found, name);
    return match && loadNameOf(match.skill);
  };
  const known = (node?: SourceNode) => listed(node).map((item) => find(textOf(item)));
  const takeKnown = (names: string[]) => known(entry.take(names, (node) => known(node).every(Boolean)));
  const own = loadNameOf(owner.skill);
  const subject = takeKnown(SKILL_NAMES)[0] ?? find(given.skill) ?? own;
  const stated = takeExpectedSkill(entry, file, find);
  const loads = stated?.loads ?? given.shouldTrigger;
  const expected = loads === undefined ? undefined : { skill: stated?.skill ?? subject, loads };
  return { skills: [...new Set([own, subject, expected?.skill ?? own, ...takeKnown(["skills"])])], expected };
}

function loadCheck({ skill, loads }: { skill: string; loads: boolean }): RawCheck {
  return loads
    ? { kind: "trajectory", label: `Loads the skill ${skill}`, required_skills: [skill] }
    : { kind: "trajectory", label: `Does not load the skill ${skill}`, forbidden_skills: [skill] };
}

function idFromPrompt(written: string): string {
  const prompt = written.normalize("NFKC").replace(/\s+/g, " ").trim();
  const words = slugOf(prompt.toLowerCase().replaceAll("'", "")).split(/[-.]+/).slice(0, 4).join("-").slice(0, 32);
  return [words, sha256(prompt).slice(0, 6)].filter(Boolean).join("-");
}
