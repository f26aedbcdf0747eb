import { join } from "node:path";
import * as z from "zod";
import { canonicalDigest } from "../evidence/digest.ts";
import type { Skill } from "../model/case.ts";
import { withoutLongSkillList } from "../model/environment.ts";
import { messageOf, Refusal } from "../model/problem.ts";
import { Baseline, type BaselineLookup, type BaselineSource } from "../model/results/baseline.ts";
import type { CaseOutcome } from "../model/results/case-result.ts";
import { type CheckResult, isFromJudge } from "../model/results/check-result.ts";
import { formatJson, readText, statOf } from "../system/files.ts";
import { parseShape, parseStoredJson } from "../system/stored-json.ts";
import { agreeingStatus, StoredCheck, StoredEnvironment, StoredStatus } from "./older-fields.ts";

const COMMITTED: BaselineSource = { kind: "committed", description: "the committed baseline" };
const FIX = "Restore it from Git, or record it again with `eval-harness baseline --force`.";

export function baselinePath(skill: Pick<Skill, "dir">, caseId: string): string {
  return join(skill.dir, "evals", "baselines", `${caseId}.baseline.json`);
}

/** The one resolver of baselines on disk, for every command. */
export function findBaseline(skill: Pick<Skill, "dir" | "name">, caseId: string): BaselineLookup {
  const file = baselinePath(skill, caseId);
  try {
    if (!statOf(file)) return { status: "absent" };
    return { status: "found", baseline: parseBaseline(readText(file)), source: COMMITTED };
  } catch (error) {
    const { message, fix = FIX } = error instanceof Refusal ? error.problem : { message: `${messageOf(error)}.` };
    const shown = `${skill.name}/evals/baselines/${caseId}.baseline.json`;
    return { status: "invalid", reason: `${shown}: ${message} ${fix}` };
  }
}

/** For a command that would replace it: a baseline that cannot be trusted is refused. */
export function trustedBaseline(skill: Pick<Skill, "dir" | "name">, caseId: string): Baseline | undefined {
  const lookup = findBaseline(skill, caseId);
  if (lookup.status === "invalid") throw new Refusal({ message: lookup.reason });
  return lookup.status === "found" ? lookup.baseline : undefined;
}

const Checksummed = z.object({
  schema_version: z.number(),
  passed: z.boolean(),
  checks: z.array(z.record(z.string(), z.unknown())).nullish(),
  checks_checksum: z.string().nullish(),
});

const { shape } = Baseline;

/** What only informs is dropped if it cannot be read: it decides no verdict. */
const StoredBaseline = z.object({
  case_id: z.string(),
  source_run_id: shape.source_run_id.catch(undefined),
  passed: z.boolean(),
  status: StoredStatus,
  eval_type: shape.eval_type.catch(undefined),
  compare_to_baseline: shape.compare_to_baseline.catch(undefined),
  checks: z.array(StoredCheck).nullish(),
  quality: shape.quality.catch(null),
  reliability: shape.reliability.catch(null),
  resources: shape.resources.catch(null),
  grading_manifest: shape.grading_manifest.catch(null),
  env_manifest: StoredEnvironment,
  last_seen_triggers: shape.last_seen_triggers.catch([]),
});

/** Reads schema 2 or 3. Throws a refusal if it is malformed or its checksum is wrong. */
export function parseBaseline(text: string): Baseline {
  const value = parseStoredJson(text, "baseline", { fix: FIX });
  const sealed = parseShape(Checksummed, value, "baseline", { fix: FIX });
  if (sealed.schema_version !== 2 && sealed.schema_version !== 3) {
    const message = `The baseline has schema ${sealed.schema_version}, and this release reads 2 and 3.`;
    throw new Refusal({ message, fix: sealed.schema_version > 3 ? "Upgrade eval-harness." : FIX });
  }
  if (sealed.checks_checksum && sealed.checks_checksum !== checksumOf(sealed)) {
    throw new Refusal({ message: "The baseline's checksum does not match its checks: it was edited.", fix: FIX });
  }
  const stored = parseShape(StoredBaseline, value, "baseline", { fix: FIX });
  const upgraded = { ...stored, status: agreeingStatus(stored.passed, stored.status), checks: stored.checks ?? [] };
  return { schema_version: 3, ...upgraded, checks_checksum: checksumOf(upgraded) };
}

export function toBaseline(
  result: CaseOutcome,
  options: { runId: string; trigger: string; portable?: boolean },
): Baseline {
  // A result without attempts is one of 0.5, which redacted nothing.
  const checks = result.checks.map((check) => compactCheck(check, result.attempts.length > 0));
  const { timestamp: _, ...environment } = withoutLongSkillList(result.env_manifest);
  return {
    schema_version: 3,
    case_id: result.case_id,
    source_run_id: options.runId,
    passed: result.passed,
    status: result.status,
    eval_type: result.evaluation_type,
    compare_to_baseline: result.compare_to_baseline,
    checks,
    quality: result.quality,
    reliability: result.reliability,
    resources: result.resources,
    grading_manifest: result.grading_manifest,
    env_manifest: { ...environment, ...(options.portable && { portable: true }) },
    last_seen_triggers: [options.trigger],
    checks_checksum: checksumOf({ passed: result.passed, checks }),
  };
}

export function formatBaseline(baseline: Baseline): string {
  return formatJson(baseline);
}

function checksumOf({ passed, checks }: { passed: boolean; checks?: Record<string, unknown>[] | null }): string {
  const covered = (checks ?? []).map((check) => ({
    kind: check.kind ?? null,
    passed: check.passed ?? null,
    failed_check_id: check.failed_check_id ?? null,
  }));
  return canonicalDigest({ passed, checks: covered });
}

/** Leaves out what changes from run to run, such as a judge's reasons, or belongs to this machine. */
function compactCheck(check: CheckResult, redacted: boolean): CheckResult {
  const { kind, failed_check_id, label, status, passed, score, dimension, weight, required, tally } = check;
  const stable = { kind, failed_check_id, label, status, passed, score, dimension, weight, required, tally };
  const observed = redacted && !isFromJudge(check) ? check : { actual: null, diff_hint: "" };
  return {
    ...stable,
    expected: check.expected ?? null,
    actual: isFitToCommit(observed.actual) ? (observed.actual ?? null) : null,
    diff_hint: isFitToCommit(observed.diff_hint) ? observed.diff_hint : "",
  };
}

const LONGEST_VALUE = 200;
const ABSOLUTE_PATH = /(?<![\w./-])\/[\w.-]+\/|(?<=\\[nt])\/|\b[A-Za-z]:\\\\/;

function isFitToCommit(value: unknown): boolean {
  const text = JSON.stringify(value ?? null);
  return text.length <= LONGEST_VALUE && !ABSOLUTE_PATH.test(text);
}
