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
