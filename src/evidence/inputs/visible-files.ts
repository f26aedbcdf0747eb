import { readdirSync } from "node:fs";
import { basename, dirname, join, posix, relative, sep } from "node:path";
import type { Bounds, Fixture, Skill } from "../../model/case.ts";
import { LIMITS } from "../../model/limits.ts";
import { Refusal } from "../../model/problem.ts";
import { ancestorsOf, isWithin, readText, realPath, statOf } from "../../system/files.ts";

export interface VisibleFile {
  /** Relative, with `/`. That of a file which a skill links to may start with `../`. */
  path: string;
  /** An absolute regular file, with links resolved. */
  from: string;
}

/** A file to copy, or one whose content a case spells out. */
export type InputFile = VisibleFile | { path: string; content: string; from?: undefined };

export interface Listing {
  /** Sorted by path. */
  files: VisibleFile[];
  /** Links that were left out because they lead nowhere, or where an agent may not look. */
  refused: { link: string; reason: string }[];
  /** What was left out although its author may count on it. */
  withheld: { file: string; reason: string }[];
}

/** `evals.json` and the usual names of trigger files. */
export const EVAL_FILE_NAME = /^(evals|.*trigger[-_]?(eval|quer|test).*|eval[-_](queries|set|triggers?))\.json$/i;

export const DANGLING = "leads nowhere";
export const OUTSIDE = "leads outside the project";
const HIDDEN = "leads to files that an agent may not see";
const LIKE_A_CREDENTIAL = "looks like a credential";

const CLUTTER = new Set([".DS_Store", "__pycache__"]);
const SYSTEM_FOLDERS = ["/proc", "/sys", "/dev"];

/** Exactly the files of a skill that an agent gets, with those that it links to. */
export function visibleSkillFiles(skill: Skill): VisibleFile[] {
  return listSkill(skill).files;
}

/** Exactly the files that a workdir starts with. Where two fixtures give the same path, the later one stands. */
export function fixtureFiles(fixtures: readonly Fixture[]): InputFile[] {
  return lastOfEachPath(
    fixtures.flatMap((fixture): InputFile[] =>
      fixture.from === undefined ? [{ path: fixture.to, content: fixture.content }] : listFixture(fixture).files,
    ),
  );
}

export function listSkill(skill: Skill): Listing {
  const { dir, bounds, linked = [] } = skill;
  const parts = [...linked, { from: dir, to: "" }].map(({ from, to }) => list(from, to, bounds, skillRule(skill)));
  const leadsBack = ({ path }: VisibleFile) => path.startsWith("../") && isWithin(dir, join(dir, path));
  return {
    files: lastOfEachPath(parts.flatMap(({ files }) => files).filter((file) => !leadsBack(file))),
    refused: parts.flatMap(({ refused }) => refused),
    withheld: parts.flatMap(({ withheld }) => withheld),
  };
}

export function listFixture({ from, to, bounds }: { from: string; to: string; bounds?: Bounds }): Listing {
  const testData = bounds ? bounds.testData : realPath(from);
  return list(from, to, bounds, (path, top) => {
    if (basename(path) === ".git") return bounds ? whyNotHistory(path, bounds) : QUIETLY;
    if (path.slice(top.length).includes(`${sep}.git${sep}`) || (testData && isWithin(testData, path))) return undefined;
    return isCredential(path, bounds?.within.slice(0, 1) ?? []) ? LIKE_A_CREDENTIAL : undefined;
  });
}

/** Why an agent may not be given `target`, reached from the folder `home`. Both have their links resolved. */
export function whyOutOfBounds(target: string, home: string, bounds: Bounds): string | undefined {
  const isTestData = bounds.testData !== undefined && isWithin(bounds.testData, target);
  const homes = [...bounds.within.slice(0, 1), home];
  const steps = stepsTo(target, home);
  if (steps.some((path) => path.endsWith(`${sep}.git`))) return "leads into Git's own folder";
  if (ancestorsOf(target).some((path) => isHidden(path, bounds))) return HIDDEN;
  if (!isTestData && steps.some((path) => isCredential(path, homes))) return "leads to a credential file";
  if (isWithin(home, target)) return undefined;
  const allowed = bounds.within.some((folder) => isWithin(folder, target));
  return allowed && !SYSTEM_FOLDERS.some((folder) => isWithin(folder, target)) ? undefined : OUTSIDE;
}

/** Why a skill cannot come with `target`, which has its links resolved. */
export function whyNotForSkill(target: string, skill: Skill & { bounds: Bounds }): string | undefined {
  return whyUnreachable(target, skill.dir, skill.bounds, skillRule(skill));
}

/** Why a walk from `top` leaves a path out. Nothing if it keeps it. */
type ExclusionRule = (path: string, top: string) => string | undefined;
/** For what nobody expects an agent to get. */
const QUIETLY = "";

function skillRule({ dir, bounds }: Skill): ExclusionRule {
  return (path, top) => {
    const [name, folder] = [basename(path), dirname(path)];
    if (name === ".git" || (name === "evals" && (folder === top || statOf(join(folder, "SKILL.md"))))) return QUIETLY;
    if (EVAL_FILE_NAME.test(name)) return "is named like an eval file";
    return isCredential(path, [dir, ...(bounds?.within.slice(0, 1) ?? [])]) ? LIKE_A_CREDENTIAL : undefined;
  };
}

/** A fixture keeps a history of its own. The project's holds the cases. */
function whyNotHistory(git: string, { within, cases = new Set() }: Bounds): string | undefined {
  if ([...within.slice(0, 1), ...cases].some((path) => isWithin(dirname(git), path))) return QUIETLY;
  const config = join(git, "config");
  if (!statOf(git)?.isDirectory()) return "only points to a history that is kept elsewhere";
  return statOf(config)?.isFile() && holdsSecret(readText(config)) ? "has a credential in its `config`" : undefined;
}

function list(source: string, prefix: string, bounds: Bounds | undefined, whyLeftOut: ExclusionRule): Listing {
  const listing: Listing = { files: [], refused: [], withheld: [] };
  const top = realPath(source);
  const limits = bounds ?? { within: [], hidden: new Set() };
  if (top === undefined || isHidden(top, limits)) return listing;
  const unread = top === limits.within[0] ? bounds?.unread : undefined;
  let visited = 0;

  const add = (from: string, path: string, kind: { isFile(): boolean; isDirectory(): boolean }, open: string[]) => {
    if (kind.isFile()) listing.files.push({ path, from });
    if (!kind.isDirectory()) return;
    for (const entry of readdirSync(from, { withFileTypes: true })) {
      if (++visited > LIMITS.workdirFiles) throw tooManyFiles(source);
      const child = join(from, entry.name);
      const isExpected = !CLUTTER.has(entry.name) && !isHidden(child, limits) && !unread?.has(child);
      const reason = isExpected ? whyLeftOut(child, top) : QUIETLY;
      if (reason) listing.withheld.push({ file: child, reason });
      if (reason !== undefined) continue;
      if (entry.isSymbolicLink()) follow(child, posix.join(path, entry.name), [...open, from]);
      else add(child, posix.join(path, entry.name), entry, [...open, from]);
    }
  };

  const follow = (link: string, path: string, open: string[]) => {
    const target = realPath(link);
    const kind = target === undefined ? undefined : statOf(target);
    if (target === undefined || kind === undefined) return listing.refused.push({ link, reason: DANGLING });
    if (unread?.has(target)) return;
    const reason = whyUnreachable(target, top, limits, whyLeftOut);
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
function whyUnreachable(target: string, top: string, bounds: Bounds, whyLeftOut: ExclusionRule): string | undefined {
  const isLeftOut = () => stepsTo(target, top).some((path) => whyLeftOut(path, top) !== undefined);
  return whyOutOfBounds(target, top, bounds) ?? (isLeftOut() ? HIDDEN : undefined);
}

/** `target` and the folders above it, up to where it parts from `home`. */
function stepsTo(target: string, home: string): string[] {
  return ancestorsOf(target).filter((path) => !isWithin(path, home));
}

function isHidden(path: string, { hidden, cases }: Bounds): boolean {
  return hidden.has(path) || cases?.has(path) === true;
}

function tooManyFiles(file: string): Refusal {
  const message = `This folder is over the limit of ${LIMITS.workdirFiles.toLocaleString("en")} files.`;
  return new Refusal({ file, message, fix: "Keep only what the agent needs in it." });
}

function lastOfEachPath<File extends InputFile>(files: File[]): File[] {
  return [...new Map(files.map((file) => [file.path, file])).values()].sort(byPath);
}

function byPath(a: InputFile, b: InputFile): number {
  return a.path < b.path ? -1 : Number(a.path > b.path);
}

const CREDENTIAL =
  /^(\.(git|git-credentials|ssh|aws|azure|gnupg|kube|docker|netrc|npmrc|pypirc|envrc|credentials.*)|\.env(\.(?!example|sample|template).*)?|gha-creds-.*|id_(rsa|ecdsa|ed25519))$/i;
/** Tools keep keys under these names, and skills keep templates and references under them. */
const AMBIGUOUS = /^(auth\.json|credentials(\.json)?|hosts\.yml)$/i;
const TEACHING_FOLDER = /^(templates?|references?|assets|examples?|samples?|docs?|resources)$/i;
const SECRET_FIELD =
  /(?:token|secret|key|pass(?:word|wd)?|access|refresh|auth|cookie)s?["']?[ \t]*[:=][ \t]*["']?([^\s"',]+)/gi;
const PLACEHOLDER = /^([<{[$%]|\.\.\.|\*+$|x{3}|(null|true|false)$)|your|example|placeholder|change.?me|replace/i;
const LARGEST_READ = 2 ** 20;

/** Whether this file or folder is taken for a credential. Only inside one of `homes` can an ambiguous name be cleared. */
function isCredential(path: string, homes: readonly string[]): boolean {
  const name = basename(path);
  if (CREDENTIAL.test(name)) return true;
  if (!AMBIGUOUS.test(name) && !(AMBIGUOUS.test(basename(dirname(path))) && !name.endsWith(".md"))) return false;
  const home = homes.find((folder) => isWithin(folder, path));
  if (home === undefined) return true;
  const isTeaching = relative(home, dirname(path))
    .split(sep)
    .some((folder) => TEACHING_FOLDER.test(folder));
  // A key can be kept in any shape, but GitHub's `hosts.yml` has only one.
  if (!isTeaching && name.toLowerCase() !== "hosts.yml") return true;
  const stats = statOf(path);
  return stats?.isFile() === true && (stats.size > LARGEST_READ || holdsSecret(readText(path)));
}

function holdsSecret(text: string): boolean {
  if (/PRIVATE KEY-----|:\/\/[^\s/@:]+:[^\s/@]+@|https?:\/\/[\w-]{20,}@|extraheader\s*=/i.test(text)) return true;
  return [...text.matchAll(SECRET_FIELD)].some(([, value = ""]) => !PLACEHOLDER.test(value));
}
