import { isJsonObject } from "../../evidence/json-values.ts";
import type { Problem } from "../../model/problem.ts";
import type { SourceNode } from "../source-node.ts";
import { type LooseObject, looseObject, textOf, type Unused } from "./loose-object.ts";

/** A check in the YAML format. */
export type RawCheck = Record<string, unknown>;

const TEXT_NAMES = [
  "text",
  "assertion",
  "expectation",
  "statement",
  "description",
  "check",
  "criterion",
  "criteria",
  "rubric",
];
const JUDGED_TYPE =
  /^(semantic|llm|model|judge|rubric|behaviou?r|qualit|content$|custom|manual|subjective|structur|process|text$)/;
const SEARCH_TYPE =
  /^(?:(?:output|content|response|text|string|must|should)_)?(?<negated>not_|does_not_|no_)?(?<loose>i(?=contains))?(?:contains?|includes?|(?<regex>regex|match(?:es)?|pattern))(?:_(?:phrase|text|string|any|(?<pattern>pattern|regex|match)))?$/;

export function judged(text: string, label: string = text): RawCheck {
  return { kind: "llm_judge", label, rubric: text, samples: 1 };
}

/** One statement as one check: deterministic if it is typed or in the mini-language, otherwise for the judge. */
export function checkOf(node: SourceNode, unused: Unused): { check: RawCheck } | { problem: Problem } {
  const check = isJsonObject(node.value) ? checkOfObject(node, unused) : checkOfText(textOf(node)?.trim());
  if (check) return { check };
  const fix = 'Write it as a sentence, or as `{ "text": "…" }`.';
  return {
    problem: { line: node.line, message: "This statement has no text, and no `type` that can be checked.", fix },
  };
}

function checkOfObject(node: SourceNode, unused: Unused): RawCheck | undefined {
  const statement = looseObject(node);
  const type = statement.text(["type", "kind"])?.toLowerCase().replaceAll("-", "_");
  const sentence = statement.text(TEXT_NAMES)?.trim();
  const name = statement.text(["name"]);
  const shared = { weight: statement.take(["weight"])?.value, required: statement.take(["required"])?.value };
  statement.take(["id"]);

  const typed = type === undefined ? undefined : typedCheck(type, statement, sentence);
  if (!typed && type !== undefined && !JUDGED_TYPE.test(type)) {
    unused.note(`the type \`${type}\` (left to the judge)`, node.line);
    // Its meaning may lie in any of its fields, so the judge gets them all.
    const whole = JSON.stringify(node.value);
    return { ...judged(`This assertion holds: ${whole}`, sentence ?? name ?? whole), ...shared };
  }
  const check = typed
    ? { ...typed, label: sentence ?? name }
    : checkOfText(sentence ?? statement.text(["value", "expected"]) ?? name);
  statement.noteRest(unused);
  return check && { ...check, ...shared };
}

function typedCheck(type: string, statement: LooseObject, sentence: string | undefined): RawCheck | undefined {
  if (type === "file_exists") {
    const path = statement.text(["path", "file", "value", "target"]);
    if (path === undefined) return undefined;
    return /[*?]/.test(path) ? judged(`A file that matches ${path} was written.`) : { kind: "file_exists", path };
  }
  const groups = SEARCH_TYPE.exec(type)?.groups;
  if (!groups) return undefined;
  const pattern = statement.text(["pattern", "regex"]);
  const given =
    pattern === undefined
      ? statement.take(["phrase", "value", "values", "phrases", "expected", "substring"])
      : undefined;
  const values = (given?.children ? [...given.children.values()] : [given])
    .map(textOf)
    .filter((value) => value !== undefined);
  if (pattern !== undefined) values.push(pattern);
  // `{type: "contains", text: "x"}` could be a phrase or a sentence, and the judge can read both.
  if (values.length === 0)
    return sentence === undefined ? undefined : judged(`${type.replaceAll("_", " ")}: ${sentence}`);

  const negated = groups.negated !== undefined;
  const isRegex = pattern !== undefined || Boolean(groups.regex ?? groups.pattern);
  if (values.length > 1 && !negated && !type.endsWith("_any")) {
    return judged(`The agent's output contains each of: ${values.map((value) => JSON.stringify(value)).join(", ")}`);
  }
  const ignoreCase =
    groups.loose !== undefined ||
    statement.take(["ignore_case", "case_insensitive"])?.value === true ||
    statement.take(["case_sensitive"])?.value === false;
  return { ...search(values, isRegex, negated), in: "agent", ignore_case: ignoreCase || undefined };
}

/** A search for any one of `values`. */
function search(values: string[], isRegex: boolean, negated = false): RawCheck {
  const kind = negated ? "output_not_contains" : "output_contains";
  if (!isRegex && values.length === 1) return { kind, value: values[0] };
  return { kind, value: (isRegex ? values : values.map(escapeRegex)).join("|"), regex: true };
}

function checkOfText(text: string | undefined): RawCheck | undefined {
  if (text === undefined) return undefined;
  if (/^(output )?is valid json$/i.test(text))
    return { kind: "json_schema", label: text, schema: { type: ["object", "array"] } };
  const check = miniLanguageCheck(text);
  return check ? { ...check, in: "final", label: text } : judged(text);
}

/** Statements such as `contains 'date'`, which are about the final answer and ignore letter case. */
function miniLanguageCheck(text: string): RawCheck | undefined {
  const phrases = text.split(/ or (?=contains )/i).map((part) => phraseAfter("contains", part));
  if (phrases.every((phrase) => phrase !== undefined)) return { ...search(phrases, false), ignore_case: true };
  const absent = phraseAfter("does not contain", text);
  if (absent !== undefined) return { ...search([absent], false, true), ignore_case: true };
  const start = phraseAfter("starts with", text);
  if (start !== undefined) return { ...search([`\\A\\s*${escapeRegex(start)}`], true), ignore_case: true };
  const end = phraseAfter("ends with", text);
  if (end !== undefined) return { ...search([`${escapeRegex(end)}\\s*\\z`], true), ignore_case: true };
  const lines = /^has at least ([1-9]\d{0,2}) lines?$/i.exec(text)?.[1];
  if (lines !== undefined) return search([`\\A(?:.*\\n){${Number(lines) - 1}}.`], true);
  const [, pattern, flag] = /^matches (?:regex|pattern) \/(.+)\/(i?)$/is.exec(text) ?? [];
  if (pattern === undefined) return undefined;
  return { ...search([pattern], true), ignore_case: flag ? true : undefined };
}

function phraseAfter(verb: string, text: string): string | undefined {
  if (!text.toLowerCase().startsWith(`${verb} `)) return undefined;
  const [, single, double] = /^(?:'([^']+)'|"([^"]+)")$/.exec(text.slice(verb.length + 1)) ?? [];
  return single ?? double;
}

function escapeRegex(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}
