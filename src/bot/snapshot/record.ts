import * as z from "zod";
import { canonicalDigest } from "../../evidence/digest.ts";
import type { EnvironmentManifest } from "../../model/environment.ts";
import type { CaseResult } from "../../model/results/case-result.ts";
import type { CheckResult } from "../../model/results/check-result.ts";
import { type BaseRecord, Tally } from "../../model/sampling.ts";
import { addTallies, NO_ATTEMPTS } from "../../stats/sequential.ts";
import { REUSE_MS } from "../../store/reusable-evidence.ts";

const Tallies = z.record(z.string(), Tally);
type Tallies = z.infer<typeof Tallies>;

/** The outcomes of a case's checks, by their keys, in all the default branch's attempts with one set of inputs. */
export const StoredRecord = z.object({
  /** See `conditionsOf`. */
  conditions: z.string(),
  /** The same, less the files that an agent has to open to see. */
  outline: z.string().optional(),
  samples: z.int(),
  /** No attempt is in two of them. `made_at` is that of the oldest. */
  batches: z.array(z.object({ made_at: z.iso.datetime(), tallies: Tallies })),
  /** The keys of the checks that were unsteady on both sides of the change that began it. */
  unsteady: z.array(z.string()).optional(),
});
export type StoredRecord = z.infer<typeof StoredRecord>;
type Batch = StoredRecord["batches"][number];

/** All that decides how likely a check is to hold. */
export function conditionsOf(environment: EnvironmentManifest, judge = ""): string {
  const { noticed_sha, inputs_sha, opencode_version, truth_sha } = environment;
  return canonicalDigest([noticed_sha ?? inputs_sha, opencode_version, judge, ...(truth_sha ? [truth_sha] : [])]);
}

export function toBaseRecord({ samples, batches, unsteady = [] }: StoredRecord): BaseRecord {
  const [proving, guarding] = [sum(batches.filter(isRecent)), sum(batches.filter((batch) => !isRecent(batch)))];
  const checks = Object.keys({ ...proving, ...guarding }).map((key) => [
    key,
    {
      proving: proving[key] ?? NO_ATTEMPTS,
      guarding: guarding[key] ?? NO_ATTEMPTS,
      ...(unsteady.includes(key) && { wasUnsteady: true }),
    },
  ]);
  return { samples, checks: Object.fromEntries(checks) };
}

/** Enters a result of the default branch. With other conditions it starts a new record. */
export function growRecord(before: StoredRecord | undefined, result: CaseResult, judge?: string) {
  const { attempts, checks, base_run: onBase } = result;
  const tallies: Tallies = Object.fromEntries(checks.flatMap(({ key, tally }) => (key && tally ? [[key, tally]] : [])));
  if (Object.keys(tallies).length === 0) return before;
  const conditions = conditionsOf(result.env_manifest, judge);
  const outline = conditionsOf({ ...result.env_manifest, noticed_sha: result.env_manifest.outline_sha }, judge);
  const kept = before?.conditions === conditions || servedAcrossEdit(before, outline, result) ? before : undefined;
  const known = kept?.batches ?? [];
  const batchOf = (made: typeof attempts, counted: Tallies): Batch => ({
    made_at: made.flatMap((attempt) => attempt.made_at ?? []).sort()[0] ?? new Date().toISOString(),
    tallies: counted,
  });
  // A reused attempt may be on record already. Only what the record cannot account for is surely new.
  const isNew = !attempts.some(({ reused }) => reused);
  const batches = [...known, batchOf(attempts, isNew ? tallies : beyond(tallies, sum(known)))];
  const samples = attempts.map(({ sample }) => sample);
  if (onBase && conditionsOf(onBase.env_manifest, judge) === conditions) {
    const last = Math.max(kept?.samples ?? 0, ...samples);
    // With the same inputs on both sides, a sample's number is one attempt.
    if (onBase.attempts.every(({ sample }) => sample > last)) {
      batches.push(batchOf(onBase.attempts, onBase.tallies));
      samples.push(...onBase.attempts.map(({ sample }) => sample));
    }
  }
  const unsteady = kept ? kept.unsteady : checks.filter(isUnsteadyOnBothSides).flatMap(({ key }) => key ?? []);
  return {
    conditions,
    outline,
    samples: Math.max(kept?.samples ?? 0, ...samples),
    batches: compact(batches),
    unsteady,
  };
}

export function isUnsteadyOnBothSides({ ruling, base_tally }: CheckResult): boolean {
  return ruling === "unsteady" && Boolean(base_tally?.failures);
}

/** The edit was to files that no attempt opened. Attempts later than the record are a pull request's, of other files. */
function servedAcrossEdit(record: StoredRecord | undefined, outline: string, { attempts }: CaseResult): boolean {
  const isOnRecord = (made_at = "") =>
    record?.batches.some((batch) => Date.parse(made_at) <= Date.parse(batch.made_at));
  return record?.outline === outline && attempts.some(({ unnoticed, made_at }) => unnoticed && isOnRecord(made_at));
}

export function totalsOf(record: StoredRecord | undefined): Tallies {
  return sum(record?.batches ?? []);
}

function isRecent({ made_at }: Batch): boolean {
  return Date.now() - Date.parse(made_at) < REUSE_MS;
}

function sum(batches: Batch[]): Tallies {
  const total: Tallies = {};
  for (const [key, tally] of batches.flatMap(({ tallies }) => Object.entries(tallies))) {
    total[key] = addTallies(total[key] ?? NO_ATTEMPTS, tally);
  }
  return total;
}

function beyond(tallies: Tallies, known: Tallies): Tallies {
  const rest = Object.entries(tallies).flatMap(([key, tally]) => {
    const more = (side: keyof Tally) => Math.max(0, tally[side] - (known[key] ?? NO_ATTEMPTS)[side]);
    return more("passes") + more("failures") > 0 ? [[key, { passes: more("passes"), failures: more("failures") }]] : [];
  });
  return Object.fromEntries(rest);
}

/** The old ones become one, so that years of scheduled runs do not swell the snapshot. */
function compact(batches: Batch[]): Batch[] {
  const old = batches.filter((batch) => !isRecent(batch));
  const joined = old[0] ? [{ made_at: old[0].made_at, tallies: sum(old) }] : [];
  return [...joined, ...batches.filter((batch) => isRecent(batch) && Object.keys(batch.tallies).length > 0)];
}
