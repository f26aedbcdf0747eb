import { canonicalDigest } from "../evidence/digest.ts";
import { caseName } from "../model/case.ts";
import type { CaseResult } from "../model/case-result.ts";
import type { CheckResult } from "../model/check-result.ts";
import type { GateChange } from "../model/pull-request.ts";

export interface GateRecord {
  file: string;
  digest: string;
}

export interface GateCase {
  file: string;
  /** The digest of each field but the checks, by its name in a case file. Undefined for a malformed case. */
  fields: Record<string, string> | undefined;
  checks: { label: string; digest: string }[];
  /** The case brings plugins, tools or servers. They run beside the key, so they are a setting wherever they stand. */
  extendsOpenCode: boolean;
  /** `isLenient`: it would excuse a failure that is a regression without it. */
  baseline?: GateRecord & { isLenient(): boolean };
  review?: GateRecord;
}

export interface GateSetting {
  file: string;
  value: unknown;
}

const SHOWN_VALUE_LENGTH = 60;

export function settingChanges(base: Map<string, GateSetting>, head: Map<string, GateSetting>): GateChange[] {
  return [...new Map([...base, ...head])].flatMap(([key, { file }]) => {
    const sides = [base.get(key)?.value ?? null, head.get(key)?.value ?? null];
    if (canonicalDigest(sides[0]) === canonicalDigest(sides[1])) return [];
    const [before, after] = sides.map(showValue);
    const description = before && after ? `changed from ${before} to ${after}` : "changed";
    return [gateChange("settings_changed", key, file, description, sides)];
  });
}

/** New cases and new checks are no gate change: they can only make the gate harder to pass. */
export function caseChanges(base: Map<string, GateCase>, head: Map<string, GateCase>): GateChange[] {
  const removed = [...base]
    .filter(([name]) => !head.has(name))
    .map(([name, before]) => gateChange("case_removed", name, before.file, "removed or renamed", definitionOf(before)));
  const kept = [...head].flatMap(([name, after]) => {
    const before = base.get(name);
    return [editOf(name, before, after), baselineChange(name, before, after), reviewChange(name, before, after)];
  });
  return [...removed, ...kept.filter((change) => change !== undefined)];
}

/** For cases that are known only by their evidence: those of the default branch that are gone, or that require less. */
export function evidenceChanges(known: readonly string[], results: readonly CaseResult[]): GateChange[] {
  const graded = new Set(results.map(caseName));
  const gone = known.filter((name) => !graded.has(name));
  const removed = gone.map((name) => gateChange("case_removed", name, "", "no longer in the evidence", null));
  return [...removed, ...lostCheckChanges(results)];
}

function lostCheckChanges(results: readonly CaseResult[]): GateChange[] {
  const requiredIds = (checks: readonly CheckResult[]) =>
    checks.filter(({ required }) => required).map((check) => check.failed_check_id);
  return results.flatMap((result) => {
    if (result.baseline?.source.kind !== "snapshot" || result.status === "ERROR") return [];
    const kept = new Set(requiredIds(result.checks));
    const lost = requiredIds(result.baseline.checks).filter((id) => !kept.has(id));
    const description = `no longer requires ${lost.join(", ")}`;
    return lost.length > 0 ? [gateChange("case_changed", caseName(result), result.source.file, description, lost)] : [];
  });
}

function editOf(name: string, before: GateCase | undefined, after: GateCase): GateChange | undefined {
  // A malformed case is ERROR, which no acceptance should be able to hide or be needed to show.
  if (!after.fields) return undefined;
  const edits = before
    ? describeEdits(before, after)
    : after.extendsOpenCode
      ? ["new, and brings its own OpenCode set-up"]
      : [];
  if (edits.length === 0) return undefined;
  // The new checks count only beside a lost one, as its replacement. Otherwise adding one would void an acceptance.
  const lost = before ? lostChecks(before, after).map((check) => check.digest) : [];
  const content = [before?.fields ?? null, after.fields, lost, lost.length > 0 ? definitionOf(after) : null];
  return gateChange("case_changed", name, after.file, edits.join("; "), content);
}

function describeEdits(before: GateCase, after: GateCase): string[] {
  const [old, now] = [before.fields, after.fields ?? {}];
  if (!old) return ["rewritten, and malformed on the base"];
  const fields = Object.keys({ ...old, ...now })
    .filter((key) => old[key] !== now[key])
    .map((key) => `\`${key}\` ${key in old ? (key in now ? "changed" : "removed") : "added"}`);
  return [...fields, ...lostChecks(before, after).map((check) => `check changed or removed: ${check.label}`)];
}

function lostChecks(before: GateCase, after: GateCase): GateCase["checks"] {
  const kept = new Set(after.checks.map((check) => check.digest));
  return before.checks.filter((check) => !kept.has(check.digest));
}

function baselineChange(name: string, before: GateCase | undefined, after: GateCase): GateChange | undefined {
  if (!before || (!before.baseline && !after.baseline?.isLenient())) return undefined;
  return recordChange("baseline_changed", name, "baseline", before.baseline, after.baseline);
}

function reviewChange(name: string, before: GateCase | undefined, after: GateCase): GateChange | undefined {
  return recordChange("review_changed", name, "recorded review", before?.review, after.review);
}

function recordChange(kind: GateChange["kind"], name: string, noun: string, before?: GateRecord, after?: GateRecord) {
  const record = after ?? before;
  if (!record || before?.digest === after?.digest) return undefined;
  const description = `${noun} ${before ? (after ? "changed" : "removed") : "added"}`;
  return gateChange(kind, name, record.file, description, [before?.digest ?? null, after?.digest ?? null]);
}

function definitionOf({ fields, checks }: GateCase): unknown {
  return [fields ?? null, checks.map((check) => check.digest).sort()];
}

/** Mappings are never shown: they may hold a key. */
function showValue(value: unknown): string | undefined {
  if (value === null) return "unset";
  if (typeof value === "object" && !Array.isArray(value)) return undefined;
  const text = JSON.stringify(value);
  return text.length > SHOWN_VALUE_LENGTH || /[`{]/.test(text) ? undefined : `\`${text}\``;
}

function gateChange(kind: GateChange["kind"], subject: string, file: string, description: string, content: unknown) {
  return { kind, subject, file, description, digest: canonicalDigest([kind, subject, content]) };
}
