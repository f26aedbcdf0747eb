import type { Tally } from "../model/sampling.ts";
import { logSequenceChance } from "./intervals.ts";
import { NO_ATTEMPTS, sizeOf } from "./sequential.ts";

/** An account of a failure: the case breaks when `all` of these changes are applied, or when `any` is. */
export interface Suspect {
  /** Changes are numbered from 0. */
  changes: number[];
  breaksWith: "all" | "any";
}

export interface Belief {
  suspect: Suspect;
  probability: number;
}

const MOST_SUSPECTS_OF_A_SIZE = 5000;
/** Each further change that a failure needs makes that account this much less likely. */
const SIZE_PENALTY = 0.1;
const INDEPENDENT_PAIR_WEIGHT = 0.04;
/** A right account predicts about nine attempts in ten. */
const AGREEMENT_PRIOR = { passes: 13.5, failures: 1.5 };
const NEGLIGIBLE_SHARE = 0.002;

export function openTrials(changeCount: number) {
  // `broken` counts the attempts that the suspect expected to fail.
  const accounts = listSuspects(changeCount).map((entry) => ({ ...entry, broken: { ...NO_ATTEMPTS } }));
  const totalWeight = accounts.reduce((sum, account) => sum + account.weight, 0);
  const all = { ...NO_ATTEMPTS };
  return {
    /** Notes an attempt made with these changes applied and the others put back. */
    record(applied: ReadonlySet<number>, passed: boolean): void {
      const side = passed ? "passes" : "failures";
      all[side]++;
      for (const { suspect, broken } of accounts) if (predictsFailure(suspect, applied)) broken[side]++;
    },
    /**
     * `beliefs`: likeliest first, on the assumption that the changes do matter.
     * `oddsAgainstNoise`: how much likelier the attempts are under the suspects than under the best fixed pass rate. When
     * the changes do nothing, the chance that this ever reaches x is at most 1/x, however attempts were chosen (Ville).
     */
    assess(): { beliefs: Belief[]; oddsAgainstNoise: number } {
      // Thousands of suspects share a handful of counts.
      const oddsByCounts = new Map<number, number>();
      const weighed = accounts.map(({ suspect, weight, broken }) => {
        const counts = broken.passes * (all.failures + 1) + broken.failures;
        const odds = oddsByCounts.get(counts) ?? oddsOf(broken, all);
        oddsByCounts.set(counts, odds);
        return { suspect, probability: (odds * weight) / totalWeight };
      });
      const oddsAgainstNoise = weighed.reduce((sum, belief) => sum + belief.probability, 0);
      for (const belief of weighed) belief.probability /= oddsAgainstNoise;
      return { beliefs: weighed.sort((a, b) => b.probability - a.probability), oddsAgainstNoise };
    },
  };
}

function oddsOf(broken: Tally, all: Tally): number {
  const agreedBroken = { passes: broken.failures, failures: broken.passes };
  const agreedHealthy = { passes: all.passes - broken.passes, failures: all.failures - broken.failures };
  const atBestRate = (count: number) => (count === 0 ? 0 : count * Math.log(count / sizeOf(all)));
  return Math.exp(
    logSequenceChance(agreedBroken, AGREEMENT_PRIOR) +
      logSequenceChance(agreedHealthy, AGREEMENT_PRIOR) -
      atBestRate(all.passes) -
      atBestRate(all.failures),
  );
}

/** Every set of changes up to the size at which there would be too many, and each pair of independent culprits. */
function listSuspects(changeCount: number): { suspect: Suspect; weight: number }[] {
  const listed: { suspect: Suspect; weight: number }[] = [];
  const add = (sets: number[][], breaksWith: Suspect["breaksWith"], weight: number) => {
    for (const changes of sets) listed.push({ suspect: { changes, breaksWith }, weight: weight / sets.length });
  };
  let sets = Array.from({ length: changeCount }, (_, change) => [change]);
  for (let size = 1; sets.length > 0; size++) {
    add(sets, "all", SIZE_PENALTY ** (size - 1));
    if (size === 2) add(sets, "any", INDEPENDENT_PAIR_WEIGHT);
    if ((sets.length * (changeCount - size)) / (size + 1) > MOST_SUSPECTS_OF_A_SIZE) break;
    sets = sets.flatMap((set) => {
      const first = Math.max(...set) + 1;
      return Array.from({ length: changeCount - first }, (_, offset) => [...set, first + offset]);
    });
  }
  return listed;
}

function predictsFailure({ changes, breaksWith }: Suspect, applied: ReadonlySet<number>): boolean {
  return breaksWith === "all"
    ? changes.every((change) => applied.has(change))
    : changes.some((change) => applied.has(change));
}

/** The changes to apply next: a set on which the likely suspects are split as evenly as a local search can find. */
export function mostTellingTrial(beliefs: readonly Belief[], changeCount: number): Set<number> {
  const floor = (beliefs[0]?.probability ?? 0) * NEGLIGIBLE_SHARE;
  const likely = beliefs.filter((belief) => belief.probability >= floor);
  const half = likely.reduce((sum, belief) => sum + belief.probability, 0) / 2;
  const rate = (applied: Set<number>) => {
    const failing = likely.reduce((sum, b) => sum + (predictsFailure(b.suspect, applied) ? b.probability : 0), 0);
    return { applied, imbalance: Math.abs(failing - half) };
  };
  const evenest = (trials: ReturnType<typeof rate>[]) => trials.reduce((a, b) => (b.imbalance < a.imbalance ? b : a));
  const everything = Array.from({ length: changeCount }, (_, change) => change);

  const improve = (start: readonly number[]) => {
    for (let current = rate(new Set(start)); ; ) {
      const neighbours = everything.map((change) => {
        const applied = new Set(current.applied);
        if (!applied.delete(change)) applied.add(change);
        return rate(applied);
      });
      const best = evenest([current, ...neighbours]);
      if (best === current) return best;
      current = best;
    }
  };
  // Starting from the head as well finds the changes that only break the case together.
  return evenest([improve(beliefs[0]?.suspect.changes ?? []), improve(everything)]).applied;
}
