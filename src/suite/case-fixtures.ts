import { dirname, isAbsolute, join, posix, resolve } from "node:path";
import { sha256 } from "../evidence/digest.ts";
import { whyOutOfBounds } from "../evidence/visible-files.ts";
import type { Bounds, Fixture } from "../model/case.ts";
import type { Problem } from "../model/problem.ts";
import type { Settings } from "../model/settings.ts";
import { writeAtomically } from "../system/files.ts";
import { displayPath, isWithin, realPath, statOf } from "../system/paths.ts";
import { fixForBounds } from "./link-problems.ts";
import { boundsOf, type FoundSkill } from "./skills.ts";

/** Whether a path that a case names exists. A revision uses the calls to learn which files it needs. */
export type PathProbe = (path: string) => boolean;

/** Resolves the fixtures of the cases that a skill keeps in one folder. */
export function createFixtureResolver(owner: FoundSkill, caseFolder: string, settings: Settings, exists: PathProbe) {
  const evals = join(owner.skill.dir, "evals");
  const bounds = fixtureBounds(owner, caseFolder, settings);
  const shown = (path: string) => displayPath(settings.root, path);

  return (destination: string, source: string): Fixture | Problem => {
    const to = workdirPath(destination);
    if (to === undefined) return notInWorkdir(destination);
    // The second base differs only for cases that are kept outside their skill.
    const existing = findPath(source, [evals, dirname(caseFolder)], exists);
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

/** Content that a case spells out is kept under its digest, so that it is copied, hashed and compared as any file is. */
export function fixtureOfContent(destination: string, content: string, settings: Settings): Fixture | Problem {
  const to = workdirPath(destination);
  if (to === undefined || to === ".") return notInWorkdir(destination);
  const from = join(settings.stateDir, "case-files", sha256(content));
  if (!statOf(from)) writeAtomically(from, content);
  return { to, from };
}

function notInWorkdir(destination: string): Problem {
  const message = `The fixture's destination \`${destination}\` is not inside the workdir.`;
  return { message, fix: "Give a relative path without `..`, before the colon." };
}

/** Under the first base that has it: as written, with Windows' separators turned, or with accents encoded the other way. */
export function findPath(path: string, bases: string[], exists: PathProbe): string | undefined {
  const turned = path.replaceAll("\\", "/");
  const spellings = [...new Set([path, turned, turned.normalize("NFC"), turned.normalize("NFD")])];
  return bases.flatMap((base) => spellings.map((spelling) => resolve(base, spelling))).find(exists);
}

/** Nothing if it leaves the workdir. `.` is the workdir itself. */
export function workdirPath(path: string): string | undefined {
  const normal = posix.normalize(path.replaceAll("\\", "/")).replace(/(?<=.)\/$/, "");
  const leaves = isAbsolute(normal) || normal.split("/").includes("..") || normal.includes("\0");
  return leaves || path === "" ? undefined : normal;
}

/** Fixtures may come from anywhere in bounds but the skill's own cases, baselines and reviews. */
function fixtureBounds(owner: FoundSkill, caseFolder: string, settings: Settings): Bounds {
  const evals = join(owner.skill.dir, "evals");
  const records = ["baselines", "reviews"].map((name) => join(evals, name));
  const state = isWithin(settings.stateDir, settings.root) ? [] : [settings.stateDir];
  const hidden = [...owner.evalFiles, ...records, ...state].map((path) => realPath(path) ?? path);
  const testData = isWithin(evals, caseFolder) || isWithin(caseFolder, owner.skill.dir) ? evals : caseFolder;
  return { ...boundsOf(settings), hidden: new Set(hidden), testData };
}
