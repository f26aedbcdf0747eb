import { canonicalDigest } from "../evidence/digest.ts";
import { caseName } from "../model/case.ts";
import { type CaseResult, isKnownFailure } from "../model/results/case-result.ts";
import type { CheckResult } from "../model/results/check-result.ts";
import type { GateChange } from "../model/results/pull-request.ts";

export interface GateRecord {
  file: string;
  digest: string;
}

export interface GateCheck {
  label: string;
  digest: string;
  /** The digest of the case's `unsafe_shell` commands before this check. They may change the files that it reads. */
  commands?: string;
}

export interface GateCase {
  file: string;
  /** The digest of each field but the checks, by its name in a case file. Undefined for a malformed case. */
  fields: Record<string, string> | undefined;
  checks: GateCheck[];
  /** A workflow may select by one, so without it the case would drop out of that gate. */
  tags?: string[];
  /** The folders of its own skill and of those that it loads, by name. A copy elsewhere does not stand in for one. */
  skillPaths?: ReadonlyMap<string, string>;
  /** The case brings plugins, tools or servers. They run beside the key, so they are a setting wherever they stand. */
  extendsOpenCode: boolean;
  /** Its `network` reaches something that the config's does not. */
  opensNetwork?: boolean;
  /** `isLenient`: it would excuse a failure that is a regression without it. */
  baseline?: GateRecord & { isLenient(): boolean };
  review?: GateRecord;
}

export interface GateSetting {
  file: string;
  value: unknown;
  /** Why a change to it counts, where its name does not say. */
  reason?: string;
}

/** A case as the default branch last saw it. */
export interface KnownCase {
  passes: boolean;
  /** Those of its last PASS. */
  checks: readonly CheckResult[];
}

const SHOWN_VALUE_LENGTH = 60;

export function settingChanges(base: Map<string, GateSetting>, head: Map<string, GateSetting>): GateChange[] {
  return [...new Map([...base, ...head])].flatMap(([key, { file, reason }]) => {
    const sides = [base.get(key)?.value ?? null, head.get(key)?.value ?? null];
    if (canonicalDigest(sides[0]) === canonicalDigest(sides[1])) return [];
    const [before, after] = sides.map(showValue);
    const description = before && after ? `changed from ${before} to ${after}` : "changed";
    return [gateChange("settings_changed", key, file, reason ? `${description}; ${reason}` : description, sides)];
  });
}

/** New cases, and new checks that leave the others' evidence alone, can only make the gate harder to pass. */
export function caseChanges(base: Map<string, GateCase>, head: Map<string, GateCase>): GateChange[] {
  const removed = [...base]
    .filter(([name]) => !head.has(name))
    .map(([name, before]) => gateChange("case_removed", name, before.file, "removed or renamed", definitionOf(before)));
  const kept = [...head].flatMap(([name, after]) => {
    const before = base.get(name);
    const baselineCounts = before && (before.baseline || after.baseline?.isLenient());
    return [
      editOf(name, before, after),
      baselineCounts ? recordChange("baseline_changed", name, "baseline", before.baseline, after.baseline) : undefined,
      recordChange("review_changed", name, "recorded review", before?.review, after.review),
    ];
  });
  return [...removed, ...kept.filter((change) => change !== undefined)];
}

/** For cases that are known only by their evidence: those of the default branch that are gone, or that require less. */
export function evidenceChanges(known: Map<string, KnownCase>, results: readonly CaseResult[]): GateChange[] {
  const graded = new Map(results.map((result) => [caseName(result), result]));
  return [...known].flatMap(([name, before]) => {
    const result = graded.get(name);
    if (!result) return [gateChange("case_removed", name, "", "no longer in the evidence", null)];
    const edits = result.status === "ERROR" ? [] : describeWeakening(before, result);
    return edits.length > 0 ? [gateChange("case_changed", name, result.source.file, edits.join("; "), edits)] : [];
  });
}

function describeWeakening(before: KnownCase, result: CaseResult): string[] {
  const requiredIds = (checks: readonly CheckResult[]) =>
    checks.filter(({ required }) => required).map((check) => check.failed_check_id);
  const kept = new Set(requiredIds(result.checks));
  const lost = requiredIds(before.checks).filter((id) => !kept.has(id));
  return [
    ...(lost.length > 0 ? [`no longer requires ${lost.join(", ")}`] : []),
    ...(before.passes && isKnownFailure(result) ? ["`known_failure` excuses a case that passes"] : []),
  ];
}

function editOf(name: string, before: GateCase | undefined, after: GateCase): GateChange | undefined {
  // A malformed case is ERROR, which no acceptance should be able to hide or be needed to show.
  if (!after.fields) return undefined;
  const edits = before
    ? describeEdits(before, after)
    : [
        ...(after.extendsOpenCode ? ["new, and brings its own OpenCode set-up"] : []),
        ...(after.opensNetwork ? ["new, and opens the `network` further than the config"] : []),
      ];
  if (edits.length === 0) return undefined;
  // The new checks count only beside a lost one, as its replacement. Otherwise adding one would void an acceptance.
  const lost = before ? lostChecks(before, after).map((check) => check.digest) : [];
  const content: unknown[] = [before?.fields ?? null, after.fields, lost, lost.length > 0 ? definitionOf(after) : null];
  if (before) content.push(...describeMoves(before, after), ...describeLostTags(before, after));
  return gateChange("case_changed", name, after.file, edits.join("; "), content);
}

function describeEdits(before: GateCase, after: GateCase): string[] {
  const [old, now] = [before.fields, after.fields ?? {}];
  if (!old) return ["rewritten, and malformed on the base"];
  const fields = Object.keys({ ...old, ...now })
    .filter((key) => old[key] !== now[key])
    .map((key) => `\`${key}\` ${key in old ? (key in now ? "changed" : "removed") : "added"}`);
  const written = new Set(after.checks.map((check) => check.digest));
  const checks = lostChecks(before, after).map(({ digest, label }) =>
    written.has(digest) ? `other commands run before the check: ${label}` : `check changed or removed: ${label}`,
  );
  return [...describeMoves(before, after), ...fields, ...describeLostTags(before, after), ...checks];
}

function describeLostTags({ tags = [] }: GateCase, after: GateCase): string[] {
  return tags.filter((tag) => !after.tags?.includes(tag)).map((tag) => `tag removed: ${tag}`);
}

function describeMoves(before: GateCase, after: GateCase): string[] {
  return [...(before.skillPaths ?? [])].flatMap(([name, path]) => {
    const now = after.skillPaths?.get(name) ?? path;
    return now === path ? [] : [`now runs on the skill in ${now}, not the one in ${path}`];
  });
}

function lostChecks(before: GateCase, after: GateCase): GateCheck[] {
  const kept = new Set(after.checks.map(identityOf));
  return before.checks.filter((check) => !kept.has(identityOf(check)));
}

function identityOf({ digest, commands = "" }: GateCheck): string {
  return `${digest}${commands}`;
}

function recordChange(kind: GateChange["kind"], name: string, noun: string, before?: GateRecord, after?: GateRecord) {
  const record = after ?? before;
  if (!record || before?.digest === after?.digest) return undefined;
  const description = `${noun} ${before ? (after ? "changed" : "removed") : "added"}`;
  return gateChange(kind, name, record.file, description, [before?.digest ?? null, after?.digest ?? null]);
}

function definitionOf({ fields, checks }: GateCase): unknown {
  return [fields ?? null, checks.map(identityOf).sort()];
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
