import { readdirSync } from "node:fs";
import { basename, dirname, join, posix, relative, sep } from "node:path";
import type { Bounds, Fixture, Skill } from "../model/case.ts";
import { LIMITS } from "../model/limits.ts";
import { Refusal } from "../model/problem.ts";
import { ancestorsOf, isWithin, realPath, statOf } from "../system/paths.ts";

export interface VisibleFile {
  /** Relative, with `/`. */
  path: string;
  /** An absolute regular file, with links resolved. */
  from: string;
}

export interface Listing {
  /** Sorted by path. */
  files: VisibleFile[];
  /** Links that were left out because they lead nowhere, or where an agent may not look. */
  refused: { link: string; reason: string }[];
}

/** `evals.json` and the usual names of trigger files. */
export const EVAL_FILE_NAME = /^(evals|.*trigger[-_]?(eval|quer|test).*|eval[-_](queries|set|triggers?))\.json$/i;

export const DANGLING = "leads nowhere";
export const OUTSIDE = "leads outside the project";
const HIDDEN = "leads to files that an agent may not see";

const CLUTTER = new Set([".git", ".DS_Store", "__pycache__"]);
const CREDENTIAL =
  /^(\.(git|git-credentials|ssh|aws|azure|gnupg|kube|docker|netrc|npmrc|pypirc|envrc|credentials.*)|\.env(\.(?!example|sample|template).*)?|auth\.json|credentials(\.json)?|hosts\.yml|gha-creds-.*|id_(rsa|ecdsa|ed25519))$/i;
const SYSTEM_FOLDERS = ["/proc", "/sys", "/dev"];

/** Exactly the files of a skill that an agent gets. */
export function visibleSkillFiles(skill: Skill): VisibleFile[] {
  return listSkill(skill).files;
}

/** Exactly the files that a workdir starts with. Where two fixtures give the same path, the later one stands. */
export function fixtureFiles(fixtures: readonly Fixture[]): VisibleFile[] {
  const files = fixtures.flatMap((fixture) => listFixture(fixture).files);
  return [...new Map(files.map((file) => [file.path, file])).values()].sort(byPath);
}

export function listSkill(skill: Skill): Listing {
  const isHidden = (name: string, folder: string, top: string) =>
    CREDENTIAL.test(name) ||
    EVAL_FILE_NAME.test(name) ||
    (name === "evals" && (folder === top || statOf(join(folder, "SKILL.md")) !== undefined));
  return list(skill.dir, "", skill.bounds, isHidden);
}

export function listFixture(fixture: Fixture): Listing {
  const testData = fixture.bounds ? fixture.bounds.testData : realPath(fixture.from);
  const isHidden = (name: string, folder: string) => CREDENTIAL.test(name) && !(testData && isWithin(testData, folder));
  return list(fixture.from, fixture.to, fixture.bounds, isHidden);
}

/** Why an agent may not be given `target`, reached from the folder `home`. Both have their links resolved. */
export function whyOutOfBounds(target: string, home: string, bounds: Bounds): string | undefined {
  const steps = relative(home, target).split(sep);
  const isTestData = bounds.testData !== undefined && isWithin(bounds.testData, target);
  if (steps.includes(".git")) return "leads into Git's own folder";
  if (ancestorsOf(target).some((path) => bounds.hidden.has(path))) return HIDDEN;
  if (!isTestData && steps.some((step) => CREDENTIAL.test(step))) return "leads to a credential file";
  if (isWithin(home, target)) return undefined;
  const allowed = bounds.within.some((folder) => isWithin(folder, target));
  return allowed && !SYSTEM_FOLDERS.some((folder) => isWithin(folder, target)) ? undefined : OUTSIDE;
}

type NameRule = (name: string, folder: string, top: string) => boolean;

function list(source: string, prefix: string, bounds: Bounds | undefined, isHidden: NameRule): Listing {
  const listing: Listing = { files: [], refused: [] };
  const top = realPath(source);
  if (top === undefined || bounds?.hidden.has(top)) return listing;
  const limits = bounds ?? { within: [], hidden: new Set() };
  let visited = 0;

  const add = (from: string, path: string, kind: { isFile(): boolean; isDirectory(): boolean }, open: string[]) => {
    if (kind.isFile()) listing.files.push({ path, from });
    if (!kind.isDirectory()) return;
    for (const entry of readdirSync(from, { withFileTypes: true })) {
      if (++visited > LIMITS.workdirFiles) throw tooManyFiles(source);
      const child = join(from, entry.name);
      if (CLUTTER.has(entry.name) || limits.hidden.has(child) || isHidden(entry.name, from, top)) continue;
      if (entry.isSymbolicLink()) follow(child, posix.join(path, entry.name), [...open, from]);
      else add(child, posix.join(path, entry.name), entry, [...open, from]);
    }
  };

  const follow = (link: string, path: string, open: string[]) => {
    const target = realPath(link);
    const kind = target === undefined ? undefined : statOf(target);
    if (target === undefined || kind === undefined) return listing.refused.push({ link, reason: DANGLING });
    const reason = whyOutOfBounds(target, top, limits) ?? whyHidden(target, top, isHidden);
    if (reason) return listing.refused.push({ link, reason });
    // A link to a folder that holds it would repeat without end, and adds nothing.
    if (!open.some((folder) => isWithin(target, folder))) add(target, path, kind, open);
  };

  const kind = statOf(top);
  if (kind) add(top, prefix === "." ? "" : prefix, kind, []);
  listing.files.sort(byPath);
  return listing;
}

/** A link may not reach what a plain walk would leave out. */
function whyHidden(target: string, top: string, isHidden: NameRule): string | undefined {
  for (let path = target; !isWithin(path, top); path = dirname(path)) {
    if (isHidden(basename(path), dirname(path), top)) return HIDDEN;
  }
  return undefined;
}

function tooManyFiles(file: string): Refusal {
  const message = `This folder is over the limit of ${LIMITS.workdirFiles.toLocaleString("en")} files.`;
  return new Refusal({ file, message, fix: "Keep only what the agent needs in it." });
}

function byPath(a: VisibleFile, b: VisibleFile): number {
  return a.path < b.path ? -1 : Number(a.path > b.path);
}
