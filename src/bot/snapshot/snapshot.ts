import * as z from "zod";
import { caseName } from "../../model/case.ts";
import { Review } from "../../model/evidence.ts";
import { Baseline } from "../../model/results/baseline.ts";
import type { AttemptRecord, CaseResult } from "../../model/results/case-result.ts";
import type { CheckResult } from "../../model/results/check-result.ts";
import type { Report } from "../../model/results/report.ts";
import type { Tally } from "../../model/sampling.ts";
import { Status } from "../../model/status.ts";
import { clip } from "../../model/text.ts";
import { shortCommit } from "../../report/figures.ts";
import { mostlyHolds, NO_ATTEMPTS } from "../../stats/sequential.ts";
import { toBaseline } from "../../store/baselines.ts";
import { growRecord, StoredRecord, totalsOf } from "./record.ts";

/**
 * A check that does not hold on the default branch. From the next commit on it is no worse than on the base, so without
 * this it would drop out of the gate.
 */
const LostCheck = z.object({
  key: z.string(),
  label: z.string(),
  /** Where it was first seen not to hold. */
  commit: z.string(),
  held_before: z.boolean(),
  /** It made a run red, and must hold again. Otherwise it is only reported. */
  blocks: z.boolean(),
});
type LostCheck = z.infer<typeof LostCheck>;

const LONGEST_LABEL = 120;

/** `record` is what was known of each check before this result. A check is lost until it holds, or leaves the case. */
function lostAfter(before: LostCheck[], record: Record<string, Tally>, { checks, status }: CaseResult, commit: string) {
  if (!checks.some(({ ruling }) => ruling)) return status === "PASS" ? [] : before;
  return checks.flatMap((check) => {
    const { key, ruling, label = check.failed_check_id } = check;
    if (key === undefined || ruling === "holds") return [];
    const earlier = before.find((each) => each.key === key);
    const isRed = status === "FAIL" && (ruling === "broke" || (ruling === "fails" && check.required));
    if (earlier) return { ...earlier, blocks: earlier.blocks || isRed };
    const held =
      ruling === "broke" || (isRed ? mostlyHolds(record[key] ?? NO_ATTEMPTS) : hasFallen(record[key], check));
    return isRed || held ? { key, label: clip(label, LONGEST_LABEL), commit, held_before: held, blocks: isRed } : [];
  });
}

/** As when the model drifts: the base, attempted now, fails as well, so no change is proved to be at fault. */
function hasFallen(before: Tally | undefined, { tally }: CheckResult): boolean {
  const leads = (most = 0, least = 0) => most >= 3 && most >= 6 * least;
  return leads(before?.passes, before?.failures) && leads(tally?.failures, tally?.passes);
}

export function describeLost(name: string, { label, commit, held_before }: LostCheck, branch = "HEAD"): string {
  const [word, how] = held_before ? ["Lost", "was steady, and has not held"] : ["Failing", "has not held"];
  return `${word} on \`${branch}\`: “${label}” of \`${name}\` ${how} since \`${shortCommit(commit)}\`.`;
}

const SnapshotCase = z.object({
  /** Its last PASS. A red run never replaces it. */
  passed: z.object({ baseline: Baseline, commit: z.string() }).optional(),
  /** Its last result, and the workflow run whose artifact holds the evidence. */
  latest: z.object({
    status: Status,
    run: z.number(),
    model: z.string().optional(),
    runner: z.string().optional(),
    inputs_sha: z.string().optional(),
  }),
  /** A review given on a pull request, which must outlast that pull request. */
  review: Review.optional(),
  /** One of its last attempts opened a SKILL.md as a file. */
  reads_skill_file: z.boolean().optional(),
  record: StoredRecord.optional(),
  lost: z.array(LostCheck).optional(),
});
export type SnapshotCase = z.infer<typeof SnapshotCase>;

/** What the default branch's runs have seen so far, by case name. A case that is not in it was never measured. */
export const Snapshot = z.object({
  schema_version: z.literal(1),
  /** Every case is up to date as of this commit. Undefined while only some cases have been run. */
  commit: z.string().optional(),
  /** The same for the cases that a workflow names, where its pushes have run only those since. */
  commit_of_named: z.string().optional(),
  cases: z.record(z.string(), SnapshotCase),
});
export type Snapshot = z.infer<typeof Snapshot>;

/** What a run knows, besides its report, that the next snapshot needs. */
export const SnapshotFacts = z.object({
  /** Every case at this commit, run or not. */
  suite: z.array(z.string()),
  /** The run took every case that may have changed, and not only those that a workflow names. */
  complete: z.boolean(),
  reviews: z.record(z.string(), Review),
  /** The cases that the change affects. Left out where the run has no base. */
  changed: z.array(z.string()).optional(),
  /** The model of the judge, where the settings name one. */
  judge: z.string().optional(),
});
export type SnapshotFacts = z.infer<typeof SnapshotFacts>;

export function advanceSnapshot(
  previous: Snapshot | undefined,
  report: Report,
  facts: SnapshotFacts,
  run: { id: number; sha: string },
): Snapshot {
  const existing = new Set(facts.suite);
  const cases = new Map(Object.entries(previous?.cases ?? {}).filter(([name]) => existing.has(name)));
  const changed = new Set(facts.changed);
  for (const result of report.cases) {
    const name = caseName(result);
    // A budget that ran out leaves a debt only where a change is still to be measured.
    if (result.not_run !== undefined && !changed.has(name)) continue;
    const before = cases.get(name);
    const { model_id, inputs_sha, runner: used } = result.env_manifest;
    // They say what to run the base on, which stays behind a change that is still to be measured.
    const { model, runner } = before && isUndecided(result) ? before.latest : { model: model_id, runner: used };
    const lost = lostAfter(before?.lost ?? [], totalsOf(before?.record), result, run.sha);
    const hasEvidence = result.attempts.some(({ grading_manifest }) => grading_manifest);
    const evidenceRun = hasEvidence ? run.id : (before?.latest.run ?? run.id);
    const passing = result.passed ? result : before?.passed ? undefined : asOnBase(result);
    const baseline = passing && toBaseline(passing, { runId: report.run_id, trigger: report.trigger });
    const commit = (!result.passed && report.change?.base_commit) || run.sha;
    cases.set(name, {
      passed: baseline ? { baseline, commit } : before?.passed,
      latest: { status: result.status, run: evidenceRun, model, runner, inputs_sha },
      review: facts.reviews[name] ?? before?.review,
      reads_skill_file: hasEvidence ? result.attempts.some(readsSkillFile) || undefined : before?.reads_skill_file,
      record: growRecord(before?.record, result, facts.judge),
      lost: lost.length > 0 ? lost : undefined,
    });
  }
  // Without a base it is not known whether a case that was left out has changed.
  const isWhole = facts.complete && (facts.changed !== undefined || report.summary.not_run === 0);
  const isOwed = report.cases.some((result) => changed.has(caseName(result)) && isUndecided(result));
  const reached = isOwed ? report.change?.base_commit : run.sha;
  const commit_of_named = report.trigger === "push" ? reached : previous?.commit_of_named;
  const commits = isWhole ? { commit: reached } : { commit: previous?.commit, commit_of_named };
  return { schema_version: 1, ...commits, cases: Object.fromEntries(cases) };
}

function readsSkillFile({ opened = [] }: AttemptRecord): boolean {
  return opened.some((path) => /^[^/]+\/SKILL\.md$/.test(path));
}

/** Its change must stay ahead of the base, or the next run would find the case no worse. A malformed one has no inputs. */
function isUndecided({ status, not_run, env_manifest }: CaseResult): boolean {
  return (status === "ERROR" || status === "INDETERMINATE") && (not_run ?? env_manifest.inputs_sha) !== undefined;
}

/** A case that broke when it was first measured has passed only on the base. That keeps it a regression. */
function asOnBase(result: CaseResult): CaseResult | undefined {
  const { regression, baseline, base_run } = result;
  if (!regression || !baseline || !base_run) return undefined;
  const { env_manifest } = base_run;
  return { ...result, status: "PASS", passed: true, checks: baseline.checks, env_manifest, grading_manifest: null };
}
