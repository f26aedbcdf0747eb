import { DEFAULT_RUNNER, RUNNERS, runnerOf } from "../../agent/runners.ts";
import { parseCheck, withDistinctIds } from "../../grading/checks.ts";
import { withoutFinalNewlines } from "../../grading/fields.ts";
import type {
  CaseDefinition,
  CaseMarks,
  CaseSource,
  Check,
  RunnerChoice,
  Sampling,
  UserPart,
} from "../../model/case.ts";
import { type Problem, Refusal } from "../../model/problem.ts";
import { scalarIn } from "../../model/text.ts";
import { isJsonObject } from "../../system/json-values.ts";
import { nearestKey, suggestKey } from "../../system/nearest-key.ts";
import { idFromFileName } from "../case-id.ts";
import { parseYaml } from "../syntax/parse-text.ts";
import { readFields, readNode, unknownKeys } from "../syntax/read-schema.ts";
import { itemsOf, lineAt, membersOf, nodeAt, type SourceNode, withValues } from "../syntax/source-node.ts";
import { CASE_ID, CaseFields, MODES, StochasticFields } from "./schema.ts";

export type ParsedCase = { marks?: CaseMarks } & (
  | { definition: CaseDefinition; warnings: Problem[]; fields: CaseFields; node: SourceNode }
  | { id: string; line: number; problems: Problem[] }
);

/** Takes what is wrong with one top-level key of a case. */
type Complaints = Record<"problem" | "warning", (key: string, message: string, fix: string) => void>;

/** Its cases can still be graded, but no longer run. */
export const RETIRED_RUNNER = "langgraph-node";
const STOCHASTIC_KEYS = StochasticFields.keyof().options;
const DEFAULT_MAX_TURNS = 5;
const CaseFieldsOfRetiredRunner = CaseFields.omit({ runner: true, runner_config: true });

/** Reads no file. `file` only names the text in messages and in the case's source. */
export function parseCase(text: string, file: string): ParsedCase {
  try {
    const node = withExpectedNulls(parseYaml(text, file));
    return { ...defineCase(node, text, { file, format: "yaml" }), marks: marksOf((key) => nodeAt(node, [key])) };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return unreadableCase(file, error.problem);
  }
}

export function unreadableCase(file: string, problem: Problem): ParsedCase {
  return { id: idFromFileName(file), line: problem.line ?? 1, problems: [problem] };
}

/** Read apart from the other keys, so that a case that cannot be run can be selected and skipped too. */
export function marksOf(field: (key: string) => SourceNode | undefined): CaseMarks {
  const wordsOf = (node?: SourceNode) => (node?.children ? "" : String(node?.written ?? node?.value ?? "").trim());
  const [tags, skip] = [field("tags"), wordsOf(field("skip"))];
  return {
    tags: [tags, ...itemsOf(tags)].flatMap((tag) => wordsOf(tag).split(",")).flatMap((tag) => tag.trim() || []),
    skip: skip === "" || skip === "null" || scalarIn(skip) === false ? undefined : skip,
  };
}

/** `expect_exact: null` expects what jq prints for a missing value. In any other key, `null` leaves it out. */
function withExpectedNulls(node: SourceNode): SourceNode {
  const nulls = itemsOf(nodeAt(node, ["checks"]))
    .flatMap(membersOf)
    .filter(([key, { written }]) => /^expect_(exact|regex)$/.test(key) && written === "null");
  return withValues(node, new Map(nulls.map(([, scalar]) => [scalar, scalar.written])));
}

export function defineCase(node: SourceNode, text: string, origin: Omit<CaseSource, "line">): ParsedCase {
  const { file } = origin;
  const line = lineAt(node, ["id"]);
  const isRetired = nodeAt(node, ["runner"])?.value === RETIRED_RUNNER;
  const schema = isRetired ? CaseFieldsOfRetiredRunner : CaseFields;
  const unknown = unknownKeys(node, file, schema, isRetired ? ["runner", "runner_config"] : []);
  const { data: fields, ...reading } = readFields<CaseFields>(node, file, schema);
  const ofChecks = itemsOf(nodeAt(node, ["checks"])).map((item) => readCheck(item, file));
  const checks = ofChecks.flatMap(({ data }) => data ?? []);
  const { warnings } = unknown;
  const problems = [unknown, ...ofChecks].flatMap((each) => each.problems);

  if (!fields) {
    // With a key missing, an unknown one is probably meant for it.
    const fix = "The list of checks goes under `checks`.";
    const suspects = nodeAt(node, ["checks"]) ? [] : warnings.map((warning) => ({ ...warning, fix }));
    return { id: idOf(node, file), line, problems: [...problems, ...suspects, ...reading.problems] };
  }
  const complainTo = (list: Problem[]) => (key: string, message: string, fix: string) =>
    list.push({ file, line: lineAt(node, [key]), message, fix });
  const complain: Complaints = { problem: complainTo(problems), warning: complainTo(warnings) };
  const sampling = samplingOf(fields, complain);
  const runner = chooseRunner(fields, complain);
  const user = userPartOf(fields, complain);
  const { commands, stubs } = fields.setup ?? {};
  if (checks.length === fields.checks.length && !checks.some((check) => check.required)) {
    complain.problem("checks", "Every check is optional, so nothing decides the case.", "Make at least one required.");
  }
  const document = withValues(node, new Map([reading, ...ofChecks].flatMap((each) => each.respelled))).value;
  if (problems.length > 0 || !isJsonObject(document)) return { id: fields.id, line, problems };

  const evalType = fields.eval_type ?? "regression";
  const definition: CaseDefinition = {
    id: fields.id,
    source: { ...origin, line },
    description: fields.description?.trim(),
    prompt: withoutFinalNewlines(fields.prompt ?? ""),
    ...(user && { user }),
    ...((commands || stubs) && { scripts: { commands, stubs } }),
    evalType,
    compareToBaseline: evalType === "regression" || (fields.compare_to_baseline ?? false),
    sampling,
    ratchet: fields.ratchet ?? false,
    trigger: fields.trigger && { skill: fields.trigger.skill, shouldTrigger: fields.trigger.should_trigger },
    model: fields.model?.trim(),
    temperature: fields.temperature,
    runner,
    maxSeconds: fields.budget?.max_seconds,
    maxTokens: fields.budget?.max_tokens,
    toolManifestFile: fields.tool_manifest_file,
    knownFailure: knownFailureOf(fields),
    opencode: fields.opencode ?? {},
    env: fields.env ?? {},
    network: fields.network,
    mcp: fields.mcp,
    checks: withDistinctIds(checks),
    document,
    text,
  };
  return { definition, warnings, fields, node };
}

function readCheck(item: SourceNode, file: string) {
  return readNode<Check>(item, file, (value) => {
    const parsed = parseCheck(value);
    return "check" in parsed ? { data: { ...parsed.check, line: item.line } } : parsed;
  });
}

function chooseRunner({ runner: name = DEFAULT_RUNNER, runner_config = {} }: CaseFields, complain: Complaints) {
  const { config, example } = runnerOf({ name });
  const choice: RunnerChoice = { name };
  for (const [key, value] of Object.entries(runner_config)) {
    choice[key] = typeof value === "string" ? withoutFinalNewlines(value) : value;
    if (value === undefined || key in config.shape) continue;
    const owner = Object.keys(RUNNERS).find((name) => key in runnerOf({ name }).config.shape);
    complain.problem("runner_config", `This ${key} would not be run.`, `Add \`runner: ${owner}\`.`);
  }
  for (const { path } of config.safeParse(runner_config).error?.issues ?? []) {
    const message = `\`runner: ${name}\` has no ${path.join(".")} to run.`;
    complain.problem("runner", message, `Add \`runner_config: ${example}\`.`);
  }
  return choice;
}

function userPartOf({ turns, user, max_turns }: CaseFields, complain: Complaints): UserPart | undefined {
  if (turns && user) complain.problem("user", "The case has both `turns` and `user`.", "Remove one of them.");
  if (max_turns && !user) complain.warning("max_turns", "`max_turns` has no effect here.", "Add `user`, or remove it.");
  if (user) return { brief: user.trim(), maxTurns: max_turns ?? DEFAULT_MAX_TURNS };
  return turns && { turns: turns.map(withoutFinalNewlines) };
}

/** `known_failure: false` must not be read as a reason. */
function knownFailureOf(fields: CaseFields): string | undefined {
  const reason = fields.known_failure?.trim();
  return reason && scalarIn(reason) !== false ? reason : undefined;
}

function idOf(node: SourceNode, file: string): string {
  const id = nodeAt(node, ["id"]);
  const text = id?.written ?? id?.value;
  return typeof text === "string" && CASE_ID.test(text) ? text : idFromFileName(file);
}

function samplingOf(fields: CaseFields, complain: Complaints): Sampling {
  const { mode } = fields;
  if (fields.ratchet && mode !== "adaptive") {
    complain.problem("ratchet", "`ratchet` works only in an adaptive case.", "Add `mode: adaptive`.");
  }
  if (mode === "stochastic") return stochasticSampling(fields, complain);
  for (const key of STOCHASTIC_KEYS.filter((key) => fields[key] !== undefined)) {
    complain.warning(key, `\`${key}\` has no effect here.`, "Add `mode: stochastic`, or remove it.");
  }
  if (mode === undefined) return { mode: "unset" };
  if (mode === "adaptive") return { mode };
  // In 0.5 files any other word means one attempt, and `prose` is in use.
  if (mode !== "deterministic" && mode !== "prose") {
    const level = nearestKey(mode, MODES)?.nearMiss ? "problem" : "warning";
    complain[level]("mode", `Unknown mode \`${mode}\`.`, suggestKey(mode, MODES));
  }
  return { mode: "single" };
}

function stochasticSampling(fields: CaseFields, complain: Complaints): Sampling {
  const { samples = 5, ci_gate, ci_required_rate, reliability_gate: gate } = fields;
  for (const key of ["pass_threshold", "pass_k"] as const) {
    if ((fields[key] ?? 0) > samples) {
      const message = `\`${key}\` is ${fields[key]}, but there are only ${samples} samples.`;
      complain.problem(key, message, "Lower it, or raise `samples`.");
    }
  }
  if (ci_gate && ci_required_rate === undefined) {
    complain.problem("ci_gate", "`ci_gate` has no rate to reach.", "Add `ci_required_rate`, from 0 to 1.");
  }
  if (!ci_gate && ci_required_rate !== undefined) {
    complain.warning("ci_required_rate", "`ci_required_rate` has no effect here.", "Add `ci_gate: lower_bound`.");
  }
  return {
    mode: "stochastic",
    samples,
    passThreshold: fields.pass_threshold || samples,
    passK: fields.pass_k ?? Math.min(3, samples),
    ...(ci_gate && { requiredRate: ci_required_rate }),
    ...(gate && { reliabilityGate: { metric: gate.metric, minimum: gate.minimum } }),
  };
}
