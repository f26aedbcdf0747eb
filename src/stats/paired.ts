import { sumOf } from "../model/collections.ts";
import type { AbShift } from "../model/results/ab.ts";

/** One thing measured on both sides, between 0 and 1: how often a statement held, or a score. */
type PairedValues = Pick<AbShift, "before" | "after">;

const Z = 1.959964;

/**
 * The mean difference of paired values, which come grouped by case. The values of one case share its attempts, so the
 * interval is Student's on cases, not on values. One case gives none, since nothing shows how cases differ.
 * With `outcomes`, the values are shares of a few passes and failures.
 */
export function pairedShift(groups: PairedValues[][], { outcomes = false } = {}): AbShift | undefined {
  const cases = groups.filter((group) => group.length > 0);
  const values = cases.flat();
  if (values.length === 0) return undefined;
  const before = meanOf(values, (value) => value.before);
  const after = meanOf(values, (value) => value.after);
  const difference = after - before;
  const shift = { count: values.length, cases: cases.length, before, after, difference };
  if (cases.length === 1) return { ...shift, interval: null };

  const residuals = cases.map((group) => sumOf(group, (value) => value.after - value.before - difference));
  const variance = (sumOf(residuals, (residual) => residual ** 2) * cases.length) / (cases.length - 1);
  const margin = (studentQuantile(cases.length - 1) * Math.sqrt(variance)) / values.length;
  const ends = [difference - margin, difference + margin, ...(outcomes ? endsIfIndependent(values) : [])];
  return { ...shift, interval: { lower: Math.max(-1, Math.min(...ends)), upper: Math.min(1, Math.max(...ends)) } };
}

/** Which way the interval lies from no difference: 1, -1, or 0 if chance cannot be ruled out. */
export function directionOf({ interval }: Pick<AbShift, "interval">): number {
  return interval ? Number(interval.lower > 0) - Number(interval.upper < 0) : 0;
}

/** A few outcomes can agree by luck, and then show no spread. Bonett and Price's interval adds a win and a loss. */
function endsIfIndependent(values: PairedValues[]): number[] {
  const differences = [1, -1, ...values.map(({ before, after }) => after - before)];
  const centre = meanOf(differences, (each) => each);
  const margin = Z * Math.sqrt(meanOf(differences, (each) => (each - centre) ** 2) / differences.length);
  return [centre - margin, centre + margin];
}

/** The 97.5% point, by Fisher's expansion. That is too rough for one or two degrees of freedom. */
function studentQuantile(freedom: number): number {
  const terms = [Z, 2.37227, 2.8225, 2.55585, 1.58953];
  return [12.706, 4.303][freedom - 1] ?? sumOf(terms.entries(), ([power, term]) => term / freedom ** power);
}

function meanOf<T>(items: T[], part: (item: T) => number): number {
  return sumOf(items, part) / items.length;
}

/**
 * The exact two-sided sign test, which on pass-or-fail pairs is McNemar's: the chance of a split at least this
 * uneven if each side were as likely to win. Ties say nothing and are left out.
 */
export function signTest(wins: number, losses: number): number {
  const pairs = wins + losses;
  // In logarithms, because 2 ** -pairs is 0 past about a thousand pairs.
  let logChance = -pairs * Math.LN2;
  let tail = Math.exp(logChance);
  for (let count = 1; count <= Math.min(wins, losses); count++) {
    logChance += Math.log((pairs - count + 1) / count);
    tail += Math.exp(logChance);
  }
  return Math.min(1, 2 * tail);
}
