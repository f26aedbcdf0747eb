import type { Problem } from "../../model/problem.ts";
import { isJsonObject } from "../../system/json-values.ts";
import { itemsOf, membersOf, nodeOf, type SourceNode } from "../syntax/source-node.ts";
import { isEmpty, type LooseObject, listed, looseObject, snakeCase, textOf, type Unused } from "./loose-object.ts";

const STATEMENT_LIST =
  /^(expectations|(\w+_)?(assertions|criteria)|asserts?|expected_(behaviou?rs?|outcomes)|checks|checklist|rubric|scorers|graders)$/;
const WANTED_LIST =
  /^((must|should|expected|required)(_(contains?|includes?|have|mentions?|do|keywords|phrases|elements))|must|should|contains|includes)$/;
const UNWANTED_LIST =
  /^((must|should)_(not|avoid)(_(contain|include|have|mention|do))?|not_(contains|includes)|forbidden(_\w+)?|(anti|negative|reject(ion)?|(must|should)_not)_(patterns|expectations|assertions|criteria)|fail(ure)?_(criteria|if)|excludes)$/;
const OUTPUT_NAMES = [
  "expected_output",
  "ground_truth",
  "expected",
  "expected_answer",
  "expected_result",
  "expected_outcome",
  "expect",
];

/** All that a case expects of the agent's work, as checks in the YAML format, each on its own line. */
export function takeStatements(entry: LooseObject, unused: Unused, problems: Problem[]) {
  const checksOfItem = (item: SourceNode): SourceNode[] => {
    const checks = checksOf(item, unused);
    if (checks.length === 0) {
      const message = "This statement has no text, and no `type` that can be checked.";
      problems.push({ line: item.line, message, fix: 'Write it as a sentence, or as `{ "text": "…" }`.' });
    }
    return checks.map((check) => nodeOf(check, item.line));
  };
  const checksOfList = (list: SourceNode): SourceNode[] => {
    if (!isJsonObject(list.value) || isStatement(list)) return listed(list).flatMap(checksOfItem);
    return membersOf(list).flatMap(([key, member]) => {
      const isOfStatements = itemsOf(member).some(isStatement) || isStatement(member);
      return isOfStatements && !UNWANTED_LIST.test(snakeCase(key)) ? checksOfList(member) : judgedUnder(key, member);
    });
  };

  const unwanted = entry.takeAll(UNWANTED_LIST).flatMap(([key, list]) => judgedUnder(key, list));
  const lists = entry.takeAll(STATEMENT_LIST).filter(([, list]) => !isEmpty(list));
  const wanted = entry.takeAll(WANTED_LIST).flatMap(([key, list]) => judgedUnder(key, list));
  const checks = lists.flatMap(([, list]) => checksOfList(list));

  // Beside statements, the expected output is no check of its own, but tells the judge what is true.
  const output = entry.take(OUTPUT_NAMES);
  const truths = [lists.length > 0 ? output : undefined, entry.take(["ground_truth"])];
  if (output && !isEmpty(output) && lists.length === 0) {
    const text = wordsOf(output);
    const rubric = `The agent's work agrees in substance with this expected result: ${text}`;
    checks.push(nodeOf(judged(rubric, text), output.line));
  }
  const script = entry.text(["expected_script"]);
  if (script) checks.push(nodeOf(judged(`The agent runs or writes the script ${script}.`), entry.line));
  const toolRules = entry.takeAll(/^(required_tools|calls_in_order)$/).filter(([, rule]) => !isEmpty(rule));
  for (const [key, { value, line }] of toolRules)
    checks.push(nodeOf({ kind: "trajectory", label: key, [snakeCase(key)]: value }, line));
  const groundTruth = truths.flatMap((truth) => (truth && !isEmpty(truth) ? wordsOf(truth) : [])).join("\n\n");
  return { statements: [...checks, ...wanted, ...unwanted], groundTruth: groundTruth || undefined };
}

/** Under keys such as `must_include` people list phrases, patterns or behaviours. Only a judge can tell which. */
function judgedUnder(key: string, list: SourceNode): SourceNode[] {
  const name = snakeCase(key);
  const demand = UNWANTED_LIST.test(name) ? "does not break this ban" : WANTED_LIST.test(name) && "meets this demand";
  return listed(list).map((item) => {
    const label = `${key}: ${wordsOf(item)}`;
    return nodeOf(judged(demand ? `The agent's work ${demand}, listed under ${label}` : label, label), item.line);
  });
}

function wordsOf(node: SourceNode): string {
  return textOf(node) ?? JSON.stringify(node.value);
}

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
const VALUE_NAMES = ["phrase", "phrases", "value", "values", "terms", "keywords", "substring", "needle", "expected"];
const JUDGED_TYPE =
  /^(semantic|llm|model|judge|rubric|behaviou?r|qualit|content$|custom|manual|subjective|structur|process|text$)/;
const SEARCH_TYPE =
  /^(?:(?:output|content|response|text|string|must|should)_)?(?<negated>not_|does_not_|no_)?(?<loose>i(?=contains))?(?:contains?|includes?|(?<regex>regex|match(?:es)?|pattern))(?:_(?:phrase|text|string|all|(?<any>any)|(?<none>none|absent)|(?<pattern>pattern|regex|match)))?$/;

export function judged(text: string, label: string = text): RawCheck {
  return { kind: "llm_judge", label, rubric: text, samples: 1 };
}

/** As against an object that holds statements under names of its author's choosing. */
function isStatement(node: SourceNode): boolean {
  return looseObject(node).text([...TEXT_NAMES, "type", "kind", "name"]) !== undefined;
}

/** Deterministic if the statement is typed or in the mini-language, otherwise for the judge. None if it says nothing. */
function checksOf(node: SourceNode, unused: Unused): RawCheck[] {
  if (!isJsonObject(node.value)) return checksOfText(textOf(node)?.trim());
  const statement = looseObject(node);
  // `check` mostly holds the sentence, but some put the type there.
  const takeCheck = () => textOf(statement.take(["check"], ({ value }) => SEARCH_TYPE.test(String(value))));
  const type = (statement.text(["type", "kind"]) ?? takeCheck())?.toLowerCase().replaceAll("-", "_");
  const sentence = statement.text(TEXT_NAMES)?.trim();
  const label = sentence ?? statement.text(["name"]);
  const shared = {
    weight: statement.take(["weight"], ({ value }) => Number(value) > 0)?.value,
    required: statement.take(["required"])?.value,
  };
  const isReversed =
    statement.flag(["negate", "negated", "invert"]) === true ||
    statement.flag(["should_pass", "should_match"]) === false ||
    statement.take(["expected"], ({ value }) => typeof value === "boolean")?.value === false;
  statement.takeAll(/^(id|name)$/);

  const isTyped = type !== undefined && !JUDGED_TYPE.test(type);
  let checks = isTyped ? typedChecks(type, statement, isReversed, label) : [];
  if (isTyped && checks.length === 0) {
    unused.push([`the type \`${type}\` (left to the judge)`, node.line]);
    // Its meaning may lie in any of its fields, so the judge gets them all.
    const whole = JSON.stringify(node.value);
    return [{ ...judged(`This assertion holds: ${whole}`, label ?? whole), ...shared }];
  }
  if (!isTyped) {
    const text = sentence ?? statement.text(["value", "expected"]) ?? label;
    checks = checksOfText(isReversed && text ? `This is not so: ${text}` : text);
  }
  statement.noteRest(unused);
  return checks.map((check) => ({ ...check, ...shared }));
}

/** None where the fields do not say exactly what to look for: a lone `text` may be a phrase or a sentence. */
function typedChecks(type: string, statement: LooseObject, isReversed: boolean, label?: string): RawCheck[] {
  if (type === "trajectory" && !isReversed) {
    const rules = statement.takeAll(/^((required|forbidden|allowed)_tools|calls_in_order|max_tool_calls)$/);
    const fields = Object.fromEntries(rules.map(([key, { value }]) => [snakeCase(key), value]));
    return rules.length > 0 ? [{ kind: type, label, ...fields }] : [];
  }
  if (type === "file_exists") {
    const path = statement.text(["path", "file", "value", "target"]);
    if (path === undefined || isReversed) return [];
    const isPattern = /[*?]/.test(path);
    return [isPattern ? judged(`A file that matches ${path} was written.`, label) : { kind: type, path, label }];
  }
  const groups = SEARCH_TYPE.exec(type)?.groups;
  if (!groups) return [];
  const patterns = statement.take(["pattern", "patterns", "regex"]);
  const values = listed(patterns ?? statement.take(VALUE_NAMES)).flatMap((value) => textOf(value) ?? []);
  if (values.length === 0 || (isReversed && values.length > 1)) return [];

  const negated = Boolean(groups.negated ?? groups.none) !== isReversed;
  const isRegex = Boolean(patterns ?? groups.regex ?? groups.pattern);
  const takeFlags = () => textOf(statement.take(["flags"], ({ value }) => /^[gmi]*$/.test(String(value))));
  const ignoreCase =
    groups.loose !== undefined ||
    takeFlags()?.includes("i") ||
    statement.flag(["ignore_case", "case_insensitive"]) === true ||
    statement.flag(["case_sensitive"]) === false;
  const scope = statement.text(["in"]) ?? "work";
  const searches = negated || groups.any ? [values] : values.map((value) => [value]);
  return searches.map((each) => ({
    ...search(each, isRegex, negated),
    in: scope,
    ignore_case: ignoreCase || undefined,
    label: label && searches.length > 1 ? `${label}: ${each[0]}` : label,
  }));
}

function checksOfText(text: string | undefined): RawCheck[] {
  if (text === undefined) return [];
  if (/^(output )?is valid json$/i.test(text)) {
    return [{ kind: "json_schema", label: text, schema: { type: ["object", "array"] } }];
  }
  const check = miniLanguageCheck(text);
  // An agent may give its answer, do one more thing and then sign off.
  const scope = /^(starts|ends) /i.test(text) ? "final" : "messages";
  return [check ? { ...check, in: scope, label: text } : judged(text)];
}

/** Statements such as `contains 'date'`, which are about what the agent says and ignore letter case. */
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

/** A search for any one of `values`. */
function search(values: string[], isRegex: boolean, negated = false): RawCheck {
  const kind = negated ? "output_not_contains" : "output_contains";
  if (!isRegex && values.length === 1) return { kind, value: values[0] };
  return { kind, value: (isRegex ? values : values.map(escapeRegex)).join("|"), regex: true };
}

function phraseAfter(verb: string, text: string): string | undefined {
  if (!text.toLowerCase().startsWith(`${verb} `)) return undefined;
  const [, single, double] = /^(?:'([^']+)'|"([^"]+)")$/.exec(text.slice(verb.length + 1)) ?? [];
  return single ?? double;
}

function escapeRegex(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}
