import type { Dirent } from "node:fs";
import { join } from "node:path";
import { Refusal } from "../../model/problem.ts";
import { ancestorsOf, realPath, statOf, unlessCode } from "../../system/files.ts";
import { readFolder } from "../../system/tree-files.ts";

const SKILL_PLACES = [
  ".opencode/skills",
  ".claude/skills",
  ".agents/skills",
  "skills",
  "plugins",
  ".opencode/skill",
  ".github/skills",
];
export const PLUGIN_MANIFEST = ".claude-plugin/plugin.json";
export const SKILL_FILE_NAME = /^(SKILL|skill)\.md$/;
/** As in `plugins/<plugin>/skills/<group>/<skill>`. */
const GROUP_DEPTH = 4;

/** The project's own folder is last: it may be a skill, or hold skills directly. */
export function usualSkillRoots(home: string): string[] {
  return [...SKILL_PLACES.map((place) => join(home, place)), home];
}

/** Where a project has no skills, a person's own: those of a folder above, or of their OpenCode set-up. */
export function personalSkillRoots(home: string, userHome: string): string[] {
  const usual = usualSkillRoots(home);
  if (findSkillFolders(usual).length > 0) return usual;
  const above = ancestorsOf(home).map((dir) => join(dir, ".opencode/skills"));
  const personal = [...above, join(userHome, ".config/opencode/skills")].find((dir) => statOf(dir));
  return personal === undefined || usual.includes(personal) ? usual : [personal];
}

/** A root that holds other roots is a whole project, and only its top and the plugins there are searched. */
export function isProjectRoot(root: string, roots: string[]): boolean {
  return SKILL_PLACES.every((place) => roots.includes(join(root, place)));
}

/** The skills in the usual places, in the order of the roots, then by name. A folder that links make reachable twice is given twice. */
export function findSkillFolders(roots: string[]): string[] {
  const searched = new Set<string | undefined>();
  const search = (dir: string, depth: number): string[] => {
    if (isSkillFolder(dir)) return [dir];
    const real = realPath(dir);
    // skill-creator keeps snapshots of a skill in `<skill>-workspace`. The survey tells them from skills.
    if (depth === 0 || searched.has(real) || dir.endsWith("-workspace")) return [];
    searched.add(real);
    return subfoldersOf(dir).flatMap((child) => search(child, depth - 1));
  };
  return roots.flatMap((root) => {
    if (hasSkillFile(root)) return [root];
    const isProject = isProjectRoot(root, roots);
    return subfoldersOf(root).flatMap((child) => {
      // A project holds much besides skills, such as a database's own folder. The survey weighs those that are closed.
      if (isProject && !entriesIn(child)) return [];
      if (!isProject || hasSkillFile(child)) return search(child, GROUP_DEPTH - 1);
      return statOf(join(child, PLUGIN_MANIFEST)) ? search(join(child, "skills"), GROUP_DEPTH - 1) : [];
    });
  });
}

/** Cases without a SKILL.md still count, so that they are reported and not lost. */
function isSkillFolder(dir: string): boolean {
  if (hasSkillFile(dir)) return true;
  return ["evals/cases", "evals/evals.json"].some((path) => statOf(join(dir, path))) && !statOf(join(dir, "skills"));
}

function hasSkillFile(dir: string): boolean {
  return namesIn(dir).some((name) => SKILL_FILE_NAME.test(name));
}

function subfoldersOf(dir: string): string[] {
  return namesIn(dir)
    .filter((name) => !/^(\.(?!curated|experimental|system)|node_modules$|evals$)/.test(name))
    .map((name) => join(dir, name))
    .filter((path) => statOf(path)?.isDirectory());
}

/** Refuses a folder that is closed to us, since what it holds would be missed. */
export function namesIn(dir: string): string[] {
  return (entriesIn(dir) ?? refuseClosed(dir)).map(({ name }) => name);
}

export function refuseClosed(dir: string): never {
  // What lies below a closed folder cannot even be seen to exist.
  const file = ancestorsOf(dir).find((path) => unlessCode(["EACCES"], () => statOf(path)));
  const message = "This folder cannot be read, so what it holds cannot be evaluated.";
  throw new Refusal({ file, message, fix: "Make it readable, or move it away." });
}

/** Sorted. A folder that is absent is empty, and one that is closed to us gives nothing. */
export function entriesIn(dir: string): Dirent[] | undefined {
  const read = () => unlessCode(["ENOENT", "ENOTDIR", "ELOOP"], () => readFolder(dir)) ?? [];
  return unlessCode(["EACCES", "EPERM"], read)?.sort((a, b) => (a.name < b.name ? -1 : 1));
}
