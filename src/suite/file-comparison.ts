import { fileDigest } from "../evidence/digest.ts";
import { memoize } from "../evidence/memo.ts";
import { fixtureFiles, type VisibleFile, visibleSkillFiles } from "../evidence/visible-files.ts";
import type { Fixture, Skill } from "../model/case.ts";
import { Refusal } from "../model/problem.ts";
import { statOf } from "../system/paths.ts";

/** Whether two sides hold the same content. Each pair is compared once, however many cases share it. */
export interface FileComparison {
  /** Two files that are both absent are the same. */
  file(a: string, b: string): boolean;
  skill(a: Skill, b: Skill): boolean;
  skills(a: Skill[], b: Skill[]): boolean;
  fixtures(a: Fixture[], b: Fixture[]): boolean;
}

export function createFileComparison(): FileComparison {
  const skill = memoizePairs((a: Skill, b: Skill) => sameListing(() => [visibleSkillFiles(a), visibleSkillFiles(b)]));
  const fixture = memoize(
    ([a, b]: [Fixture, Fixture]) => sameListing(() => [fixtureFiles([a]), fixtureFiles([b])]),
    (pair) => JSON.stringify(pair.map(({ from, to }) => [from, to])),
  );
  return {
    file: sameFile,
    skill,
    skills: memoizePairs((a: Skill[], b: Skill[]) => pairwise(a, b, (x, y) => x.name === y.name && skill(x, y))),
    fixtures: (a, b) => pairwise(a, b, (x, y) => fixture([x, y])),
  };
}

function sameListing(list: () => [VisibleFile[], VisibleFile[]]): boolean {
  try {
    return pairwise(...list(), (a, b) => a.path === b.path && sameFile(a.from, b.from));
  } catch (error) {
    if (error instanceof Refusal) return false;
    throw error;
  }
}

function sameFile(a: string, b: string): boolean {
  const [statsA, statsB] = [statOf(a), statOf(b)];
  if (!statsA?.isFile() || !statsB?.isFile()) return statsA?.isFile() === statsB?.isFile();
  const isExecutable = (mode: number) => (mode & 0o100) !== 0;
  return (
    statsA.size === statsB.size &&
    isExecutable(statsA.mode) === isExecutable(statsB.mode) &&
    fileDigest(a) === fileDigest(b)
  );
}

function pairwise<T>(a: T[], b: T[], same: (x: T, y: T) => boolean): boolean {
  return a.length === b.length && a.every((item, index) => b[index] !== undefined && same(item, b[index]));
}

function memoizePairs<T>(compare: (a: T, b: T) => boolean): (a: T, b: T) => boolean {
  const against = memoize((a: T) => memoize((b: T) => compare(a, b)));
  return (a, b) => against(a)(b);
}
