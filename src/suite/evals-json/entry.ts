import { sha256 } from "../../evidence/digest.ts";
import { isJsonObject } from "../../evidence/json-values.ts";
import { loadNameOf } from "../../model/case.ts";
import type { Problem } from "../../model/problem.ts";
import { slugOf } from "../case-id.ts";
import { scalarIn } from "../fields.ts";
import { skillNamed } from "../skills.ts";
import { itemsOf, nodeOf, type SourceNode } from "../source-node.ts";
import type { EvalsContext } from "./file.ts";
import { inputFilesOf } from "./input-files.ts";
import { isEmpty, type LooseObject, looseObject, textOf, type Unused } from "./loose-object.ts";
import { checkOf, judged, type RawCheck } from "./statement.ts";

export const PROMPT_NAMES = [
  "prompt",
  "question",
  "task",
  "query",
  "input",
  "user_prompt",
  "user_message",
  "user_input",
];
const STATEMENT_LISTS = [
  "expectations",
  "assertions",
  "expected_behavior",
  "expected_behaviors",
  "expected_behaviour",
  "checks",
  "criteria",
  "success_criteria",
  "rubric",
  "scorers",
  "graders",
];
const OUTPUT_NAMES = ["expected_output", "ground_truth", "expected", "expected_answer", "expected_result"];

/** One case of an eval file in the YAML format, with its checks apart so that each keeps its line. */
export interface Translation {
  id: string;
  fields: Record<string, unknown>;
  checks: SourceNode[];
  problems: Problem[];
}

/** `listedAs` is set where the file says whether to trigger by the list that an entry is in. */
export function translateEntry(
  node: SourceNode,
  context: EvalsContext,
  unused: Unused,
  listedAs?: boolean,
): Translation {
  const entry = looseObject(isJsonObject(node.value) ? node : nodeOf({ prompt: node.value }, node.line));
  const problems: Problem[] = [];
  const prompt = entry.text(PROMPT_NAMES) ?? "";
  if (!prompt)
    problems.push({
      line: node.line,
      message: "This case has no `prompt`.",
      fix: "Add what the agent is to be asked, as text.",
    });

  const [id, name] = [entry.text(["id", "eval_id", "test_id", "case_id"]), entry.text(["name", "eval_name", "title"])];
  const about = entry.text(["description", "rationale", "reason", "note", "notes"]);
  const statements = statementsOf(entry, unused, problems);
  const expected = expectedSkillOf(entry, context, unused, listedAs);
  const files = inputFilesOf(entry, prompt, context);
  problems.push(...files.problems);
  const own = loadNameOf(context.owner.skill);
  const isForced = booleanOf(entry.take(["force_skill_invocation"])) && !prompt.includes(own);
  entry.noteRest(unused);

  const isTrigger = statements.length === 0 && expected?.skill === own;
  if (statements.length === 0 && !expected && problems.length === 0) {
    const fix = "Add `expectations`, `expected_output` or `should_trigger`.";
    problems.push({ line: node.line, message: "This case does not say what is expected.", fix });
  }
  // Queries seldom have ids, and a position would change whenever one is inserted.
  const ownId = slugOf(id ?? "") || slugOf(name ?? "") || idFromPrompt(prompt);
  const paragraphs = [
    isForced && `Use the ${own} skill.`,
    prompt,
    files.unmentioned.length > 0 && `Input files: ${files.unmentioned.join(", ")}`,
  ];
  return {
    id: isTrigger && !ownId.startsWith("trigger") ? `trigger-${ownId}` : ownId,
    fields: {
      description: [name, about].filter(Boolean).join(": ") || undefined,
      prompt: paragraphs.filter(Boolean).join("\n\n"),
      mode: "adaptive",
      ...(isTrigger ? { trigger: { skill: own, should_trigger: expected.loads } } : { ratchet: true }),
      skills_loaded: expected && expected.skill !== own ? [own, expected.skill] : undefined,
      setup: Object.keys(files.fixtures).length > 0 ? { fixtures: files.fixtures } : undefined,
    },
    checks: expected ? [...statements, nodeOf(loadCheck(expected), node.line)] : statements,
    problems,
  };
}

function statementsOf(entry: LooseObject, unused: Unused, problems: Problem[]): SourceNode[] {
  const lists = STATEMENT_LISTS.map((name) => entry.take([name])).filter((list) => list && !isEmpty(list));
  const checks = lists
    .flatMap((list) => (list && !Array.isArray(list.value) ? [list] : itemsOf(list)))
    .flatMap((statement) => {
      const result = checkOf(statement, unused);
      if ("problem" in result) problems.push(result.problem);
      return "check" in result ? [nodeOf(result.check, statement.line)] : [];
    });

  // Beside statements, the expected output only sums them up.
  const output = entry.take(OUTPUT_NAMES);
  if (output && !isEmpty(output) && lists.length === 0) {
    const text = textOf(output) ?? JSON.stringify(output.value);
    checks.push(
      nodeOf(judged(`The agent's work agrees in substance with this expected result: ${text}`, text), output.line),
    );
  }
  const script = entry.text(["expected_script"]);
  if (script) checks.push(nodeOf(judged(`The agent runs or writes the script ${script}.`), entry.line));
  return checks;
}

interface ExpectedSkill {
  skill: string;
  loads: boolean;
}

function expectedSkillOf(
  entry: LooseObject,
  context: EvalsContext,
  unused: Unused,
  listedAs?: boolean,
): ExpectedSkill | undefined {
  const own = loadNameOf(context.owner.skill);
  const loads = booleanOf(entry.take(["should_trigger", "expected_trigger", "should_activate"])) ?? listedAs;
  if (loads !== undefined) return { skill: own, loads };
  const named = entry.take(["expected_skill"]);
  if (!named) return undefined;
  if (named.value === null) return { skill: own, loads: false };
  const match = skillNamed([context.owner], String(named.value)) ?? skillNamed(context.found, String(named.value));
  if (!match) unused.note(`the unknown \`expected_skill\` ${JSON.stringify(named.value)}`, named.line);
  return match && { skill: loadNameOf(match.skill), loads: true };
}

function loadCheck({ skill, loads }: ExpectedSkill): RawCheck {
  return loads
    ? { kind: "trajectory", label: `Loads the skill ${skill}`, required_skills: [skill] }
    : { kind: "trajectory", label: `Does not load the skill ${skill}`, forbidden_skills: [skill] };
}

function booleanOf(node: SourceNode | undefined): boolean | undefined {
  const value = typeof node?.value === "string" ? scalarIn(node.value) : node?.value;
  return typeof value === "boolean" || value === 0 || value === 1 ? Boolean(value) : undefined;
}

function idFromPrompt(prompt: string): string {
  const words = slugOf(prompt.toLowerCase().replaceAll("'", "")).split(/[-.]+/).slice(0, 4).join("-").slice(0, 32);
  return [words, sha256(prompt).slice(0, 6)].filter(Boolean).join("-");
}
