import type * as z from "zod";
import { sha256 } from "../evidence/digest.ts";
import type { CaseDefinition, Check } from "../model/case.ts";
import { messageOf } from "../model/problem.ts";
import type { CheckResult } from "../model/results/check-result.ts";
import { isJsonObject, type JsonObject } from "../system/json-values.ts";
import { nearestKey, suggestKey } from "../system/nearest-key.ts";
import { type CheckKind, quoted } from "./check-kind.ts";
import type { SharedFields } from "./fields.ts";
import { fileExists } from "./kinds/file-exists.ts";
import { humanReview } from "./kinds/human-review.ts";
import { jqPathContains, metricScore } from "./kinds/jq-query.ts";
import { jsonSchema } from "./kinds/json-schema.ts";
import { llmJudge } from "./kinds/llm-judge.ts";
import { outputContains, outputNotContains } from "./kinds/output.ts";
import { shell } from "./kinds/shell.ts";
import { trajectory } from "./kinds/trajectory.ts";

const KINDS = new Map<string, CheckKind>(
  Object.entries({
    shell,
    jq_path_contains: jqPathContains,
    file_exists: fileExists,
    output_contains: outputContains,
    output_not_contains: outputNotContains,
    llm_judge: llmJudge,
    metric_score: metricScore,
    trajectory,
    human_review: humanReview,
    json_schema: jsonSchema,
  }),
);

export const CHECK_SCHEMAS: z.ZodObject[] = [...KINDS.values()].map(({ schema }) => schema);

interface CheckIssue {
  /** Within the check. */
  path: (string | number)[];
  message: string;
  fix?: string;
}

export function parseCheck(raw: unknown): { check: Check } | { issues: CheckIssue[] } {
  if (!isJsonObject(raw)) {
    const fix = "Write it as `- kind: file_exists` with its fields below.";
    return { issues: [{ path: [], message: "A check must be a mapping.", fix }] };
  }
  const name = typeof raw.kind === "string" ? raw.kind : "";
  const kind = KINDS.get(name);
  if (!kind) return { issues: [kindIssue(raw.kind)] };

  // A known key with nothing after it counts as left out.
  const given = Object.fromEntries(Object.entries(raw).filter(([key, value]) => value !== null || !knows(kind, key)));
  const parsed = kind.schema.safeParse(given);
  if (!parsed.success) return { issues: describeIssues(parsed.error.issues, given, kind) };
  const { label, required = true, dimension = name, weight = 1, ...spec } = parsed.data as SharedFields;
  const id = `${name}:${kind.subject(spec)}`;
  return { check: { kind: name, id, label: label ?? kind.describe(spec), required, dimension, weight, spec } };
}

function knows(kind: CheckKind, key: string): boolean {
  return Object.hasOwn(kind.schema.shape, key);
}

function kindIssue(kind: unknown): CheckIssue {
  const fix = suggestKey(typeof kind === "string" ? kind : "", [...KINDS.keys()]);
  if (kind === undefined) return { path: [], message: "This check has no `kind`.", fix };
  const typed = typeof kind === "string" ? kind : JSON.stringify(kind);
  return { path: ["kind"], message: `${quoted(typed)} is not a kind of check.`, fix };
}

function describeIssues(issues: z.core.$ZodIssue[], given: JsonObject, kind: CheckKind): CheckIssue[] {
  const name = `\`${given.kind}\``;
  const known = Object.keys(kind.schema.shape).filter((key) => key !== "kind");
  const unknown = Object.keys(given).filter((key) => !knows(kind, key));
  const missing = issues.flatMap(({ path: [key] }) => (typeof key === "string" && !(key in given) ? [key] : []));
  // `text:` for `value:` is one mistake, not an unknown key and a missing one.
  const meant = (key: string) => (nearestKey(key, known)?.nearMiss ? nearestKey(key, known) : nearestKey(key, missing));

  const unknownIssues = unknown.map((key) => ({
    path: [key],
    message: `${quoted(key)} is not a field of ${name} checks.`,
    fix: meant(key) ? `Did you mean \`${meant(key)?.key}\`?` : suggestKey(key, known),
  }));
  const otherIssues = issues.flatMap(({ code, path, message }): CheckIssue[] => {
    const key = String(path[0]);
    if (path.length === 0 && (code === "unrecognized_keys" || unknown.length > 0)) return [];
    if (path.length === 0) return [{ path: [], message: `This ${name} check ${message}.` }];
    if (missing.includes(key)) {
      if (unknown.some((typed) => meant(typed)?.key === key)) return [];
      const fix = `Add it. ${kind.schema.shape[key]?.description}.`;
      return [{ path: [], message: `This ${name} check has no \`${key}\`.`, fix }];
    }
    const subject = path.length > 1 ? `Each item of \`${key}\`` : `\`${key}\``;
    const fix = message === "must be text" ? "Put it in quotes." : undefined;
    return [{ path: path.filter((part) => typeof part !== "symbol"), message: `${subject} ${message}.`, fix }];
  });
  return [...unknownIssues, ...otherIssues];
}

export function kindOf(check: Check): CheckKind {
  const kind = KINDS.get(check.kind);
  if (!kind) throw new Error(`\`${check.kind}\` is not a kind of check.`);
  return kind;
}

/** Of a check, or of a check's result. */
export function needsJudge({ kind }: { kind: string }): boolean {
  return KINDS.get(kind)?.needs?.judge !== undefined;
}

export function needsReview({ kind }: { kind: string }): boolean {
  return KINDS.get(kind)?.needs?.review === true;
}

export function judgeNamedBy(check: Check): string | undefined {
  return kindOf(check).needs?.judge?.(check.spec);
}

export function shellCommandOf(check: Check, allowUnsafeShell: boolean): string | undefined {
  return kindOf(check).needs?.shell?.(check.spec, allowUnsafeShell);
}

/** The workdir paths that checks read. */
export function namedFiles(checks: readonly Check[]): string[] {
  const sources = new Set(checks.flatMap((check) => kindOf(check).reads(check.spec)));
  return [...sources].flatMap((source) => (source.startsWith("workdir/") ? [source.slice("workdir/".length)] : []));
}

/** Tells what a check tests from what any other does. Its label, weight and the like play no part. */
export function checkDigest(check: Check): string {
  return sha256(JSON.stringify(check.spec)).slice(0, 32);
}

/** The same for a check on the base and on the head, unless it was reworded. */
export function checkKey(check: Check): string {
  return `${check.kind}:${checkDigest(check).slice(0, 16)}`;
}

/** An id names only part of a check, so two can share one. Each after the first gets a suffix. */
export function withDistinctIds(checks: readonly Check[]): Check[] {
  const taken = new Set<string>();
  return checks.map((check, index) => {
    let { id } = check;
    if (taken.has(id)) id += suffixOf(check);
    if (taken.has(id)) id += `-${index + 1}`;
    taken.add(id);
    return id === check.id ? check : { ...check, id };
  });
}

/** A check's result in an earlier grade. A like check that was added since may have changed which one has the suffix. */
export function earlierResultOf(check: Check, results: readonly CheckResult[]): CheckResult | undefined {
  const plain = `${check.kind}:${kindOf(check).subject(check.spec)}`;
  const withId = (id: string) =>
    results.find(({ failed_check_id, label = check.label }) => failed_check_id === id && label === check.label);
  return withId(`${plain}${suffixOf(check)}`) ?? withId(check.id) ?? withId(plain);
}

function suffixOf(check: Check): string {
  return `#${checkDigest(check).slice(0, 8)}`;
}

/** Faults that only show with jq, the pattern engine or the schema compiler loaded, and that no evidence can mend. */
export async function compileProblems(check: Check, options: { allowUnsafeShell?: boolean } = {}): Promise<string[]> {
  try {
    await kindOf(check).compile?.(check.spec, options);
    return [];
  } catch (error) {
    return [messageOf(error)];
  }
}

/** Whether the case asks nothing but whether the agent picks its skill. */
export function isTriggerQuery({ trigger, checks }: Pick<CaseDefinition, "trigger" | "checks">): boolean {
  return trigger !== undefined && checks.every((check) => kindOf(check).onlyAsksLoadOf?.(check.spec, trigger.skill));
}
