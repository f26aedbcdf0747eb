import { dirname, isAbsolute, join, posix, resolve } from "node:path";
import { whyOutOfBounds } from "../../evidence/inputs/visible-files.ts";
import type { Bounds, Fixture } from "../../model/case.ts";
import type { Problem } from "../../model/problem.ts";
import type { Settings } from "../../model/settings.ts";
import { displayPath, isWithin, realPath, statOf } from "../../system/files.ts";
import type { FoundSkill } from "../skills/found-skill.ts";
import { fixForBounds } from "../skills/link-problems.ts";

/** Where a path that a case or a skill names is, if it exists. A revision learns from the calls which files it needs. */
export type PathProbe = (path: string) => string | undefined;

export const ifPresent: PathProbe = (path) => statOf(path) && path;

/** Resolves the fixtures of the cases that a skill keeps in one folder. */
export function createFixtureResolver(owner: FoundSkill, caseFolder: string, settings: Settings, locate: PathProbe) {
  const evals = join(owner.skill.dir, "evals");
  const bounds = fixtureBounds(owner, caseFolder);
  const shown = (path: string) => displayPath(settings.root, path);

  return (destination: string, source: string): Fixture | Problem => {
    const to = fixtureTarget(destination);
    if (to === undefined) return notInWorkdir(destination);
    // The second base differs only for cases that are kept outside their skill.
    const existing = findPath(source, [evals, dirname(caseFolder)], locate);
    const from = existing && realPath(existing);
    if (!from) {
      const message = `The fixture ${shown(resolve(evals, source))} does not exist.`;
      return { message, fix: `Add it, or correct its path, which starts from ${shown(evals)}.` };
    }
    const reason = whyOutOfBounds(from, settings.root, bounds);
    if (reason) return { message: `The fixture \`${source}\` ${reason}.`, fix: fixForBounds(reason) };

    const kind = statOf(from);
    if (kind?.isDirectory()) return { to, from, bounds };
    if (!kind?.isFile()) return { message: `The fixture \`${source}\` is not a file or folder.`, fix: "Name one." };
    const isIntoFolder = to === "." || destination.endsWith("/");
    return { to: isIntoFolder ? posix.join(to, posix.basename(source)) : to, from, bounds };
  };
}

export function fixtureOfContent(destination: string, content: string): Fixture | Problem {
  const to = fixtureTarget(destination);
  if (to !== undefined && destination.endsWith("/"))
    return { message: `\`${destination}\` names a folder.`, fix: `Name a file, such as \`${to}/.gitkeep\`.` };
  return to === undefined || to === "." ? notInWorkdir(destination) : { to, content };
}

function notInWorkdir(destination: string): Problem {
  const message = `The fixture's destination \`${destination}\` is not inside the workdir.`;
  return { message, fix: "Give a relative path without `..`, before the colon." };
}

/** Under the first base that has it: as written, with Windows' separators turned, or with accents encoded the other way. */
export function findPath(path: string, bases: string[], locate: PathProbe): string | undefined {
  const turned = path.replaceAll("\\", "/");
  const spellings = [...new Set([path, turned, turned.normalize("NFC"), turned.normalize("NFD")])];
  for (const candidate of bases.flatMap((base) => spellings.map((spelling) => resolve(base, spelling)))) {
    const found = locate(candidate);
    if (found) return found;
  }
  return undefined;
}

/** Nothing if it leaves the workdir. `.` is the workdir itself. */
export function fixtureTarget(path: string): string | undefined {
  const normal = posix.normalize(path.replaceAll("\\", "/")).replace(/(?<=.)\/$/, "");
  const leaves = isAbsolute(normal) || normal.split("/").includes("..") || normal.includes("\0");
  return leaves || path === "" ? undefined : normal;
}

/** Fixtures may come from anywhere in bounds but cases, baselines and reviews. */
function fixtureBounds({ skill }: FoundSkill, caseFolder: string): Bounds {
  const evals = join(skill.dir, "evals");
  const testData = isWithin(evals, caseFolder) || isWithin(caseFolder, skill.dir) ? evals : caseFolder;
  // A link could make the whole project count as test data.
  const real = realPath(testData) ?? testData;
  return { ...skill.bounds, hidden: new Set(), testData: isWithin(real, skill.dir) ? testData : real };
}
