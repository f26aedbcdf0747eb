import type { Circumstances } from "../grading/sampling/policy.ts";
import { type Case, caseName, isMalformed, type Suite, type SuiteEntry } from "../model/case.ts";
import type { Review } from "../model/evidence.ts";
import type { BaselineLookup } from "../model/results/baseline.ts";
import type { GatePolicy } from "../model/results/report.ts";
import type { CheckRule } from "../model/sampling.ts";
import type { Settings } from "../model/settings.ts";
import { finishBaselineWrites } from "../store/baseline-writes.ts";
import { findBaseline } from "../store/baselines.ts";
import { findReview } from "../store/reviews.ts";

export interface Job extends Pick<Circumstances, "record" | "wasRed" | "mustHold"> {
  entry: SuiteEntry;
  baseline?: BaselineLookup;
  /** The case as the base has it, to be attempted where the verdict needs that. `model` beats the case's own. */
  base?: { entry: Case; model?: string; description: string; name?: string; revision?: string };
  /** It is tested to the end even when the run is already red. */
  provesAll?: boolean;
  /** It counts if the case's inputs and rubric are still those that it names. */
  review?: Review;
  /** An A/B side's model, which beats the case's own. */
  model?: string;
  /** A subfolder of the run, for attempts that are not the run's own samples. */
  folder?: string;
  /** Part of the key under which evidence is reused: raise it to get fresh attempts. */
  generation?: number;
}

/** `folder` is the case's, relative to the run's. */
export interface Placement {
  folder: string;
  rule: CheckRule;
  aside: boolean;
  gate: GatePolicy;
  /** Another case has already failed the run. */
  runIsRed: boolean;
}

/** Each case with the baseline and the review that are recorded beside it. */
export function jobsFor(entries: readonly SuiteEntry[], { stateDir }: Pick<Settings, "stateDir">): Job[] {
  finishBaselineWrites(stateDir);
  return entries.map((entry) => ({
    entry,
    baseline: findBaseline(entry.skill, entry.id),
    review: findReview(entry.skill, entry.id),
  }));
}

/** Gives each job its case on the base commit, where that has a usable one. `settings` are the head's. */
export function withBases(
  jobs: Job[],
  base: { commit: string; suite: Suite; settings: Settings } | undefined,
  settings: Settings,
  /** The base's name for a reader, and for the user's own Git. */
  naming?: { name?: string; revision?: string },
): Job[] {
  if (!base) return jobs;
  const originals = new Map(base.suite.entries.map((entry) => [caseName(entry), entry]));
  const description = `the base commit \`${base.commit.slice(0, 7)}\`, run now`;
  // Where the change is one of model, the base is run on the model that it had.
  const { flag, smoke, full, configured } = base.settings.models;
  const model =
    (flag ?? smoke ?? full) === undefined && configured !== settings.models.configured ? configured : undefined;
  return jobs.map((job) => {
    const entry = originals.get(caseName(job.entry));
    return entry && !isMalformed(entry)
      ? { ...job, base: { entry, model: entry.model ?? model, description, ...naming } }
      : job;
  });
}
