import { basename, dirname, join, resolve } from "node:path";
import { whyOutOfBounds } from "../../evidence/inputs/visible-files.ts";
import type { Bounds, Skill } from "../../model/case.ts";
import type { Problem } from "../../model/problem.ts";
import type { Settings } from "../../model/settings.ts";
import { ancestorsOf, displayPath, isWithin, realPath, statOf } from "../../system/files.ts";
import { suggestKey } from "../../system/nearest-key.ts";
import { slugOf } from "../case-id.ts";
import { ifPresent, type PathProbe } from "../cases/fixtures.ts";
import { claimProjectEvals, claimScenarios, evalFilesIn, evalFilesOf, holdsScenarios } from "./eval-files.ts";
import { findSkillFolders, isProjectRoot } from "./folders.ts";
import type { FoundSkill } from "./found-skill.ts";
import { readFrontMatter } from "./front-matter.ts";
import { outOfBounds, problemOf } from "./link-problems.ts";
import { followLinks } from "./links.ts";
import { type Survey, surveyProject, unreadEvalFiles } from "./survey.ts";

/** What the top of a project holds besides the skill, when the project is itself one. */
const PROJECT_PARTS = [
  ".github",
  ".opencode",
  ".claude",
  ".agents",
  "node_modules",
  ".venv",
  "opencode.json",
  "opencode.jsonc",
];
const RECORDS = ["evals/cases", "evals/baselines", "evals/reviews"];

/** Every skill with its eval files, what it links to and what it must not show. */
export function findSkills(settings: Settings, locate: PathProbe = ifPresent) {
  const usual = distinctFolders(settings).map((folder) => describeSkill(folder, settings));
  const survey = surveyProject(settings, new Set(usual.flatMap(({ evalFiles }) => evalFiles)));
  const found = [...usual, ...furtherSkills(survey, usual, settings)];
  claimScenarios(survey.evalFiles, survey.copies, found, settings.root);
  const warnings = [
    ...claimProjectEvals(found, settings.root, boundsOf(settings)),
    ...renameNamesakes(found, settings),
    ...unknownSkillsInConfig(found, settings),
  ];
  const named = warnings.flatMap(({ file }) => (file ? resolved(resolve(settings.root, file)) : []));
  const read = found.flatMap(({ evalFiles }) => evalFiles).map(resolved);
  warnings.push(...survey.gaps, ...unreadEvalFiles(survey, new Set([...read, ...named]), settings.root));
  hideFromAgents(found, usual, read, survey, settings);
  const skillDirs = new Set(found.map(({ skill }) => skill.dir));
  for (const each of found) each.warnings = linkSkill(each, settings.root, skillDirs, locate);
  return { found, warnings };
}

/** Beyond the usual places, a SKILL.md counts if it has cases, or if it stands in a folder of skills and in no other skill. */
function furtherSkills(survey: Survey, usual: FoundSkill[], settings: Settings): FoundSkill[] {
  const known = new Set(usual.map(({ skill }) => skill.dir));
  const all = new Set([...known, ...survey.skillFolders]);
  const further = survey.skillFolders
    .filter((dir) => !known.has(dir))
    .map((dir) => describeSkill({ path: dir, dir }, settings));
  const holders = new Set(survey.evalFiles.filter(holdsScenarios).flatMap((file) => ancestorsOf(file).slice(1, 3)));
  const hasCases = ({ skill, evalFiles }: FoundSkill) =>
    evalFiles.length > 0 || holders.has(skill.dir) || evalFilesIn(join(settings.root, "evals", skill.name)).length > 0;
  const groups = new Set(further.filter(hasCases).map(({ skill }) => skill.root));
  const standsAlone = ({ skill: { dir, root } }: FoundSkill) =>
    /(^|\/)skills?\//.test(displayPath(settings.root, dir)) && !ancestorsOf(root).some((above) => all.has(above));
  return further.filter((each) => hasCases(each) || groups.has(each.skill.root) || standsAlone(each));
}

function linkSkill({ skill, refused }: FoundSkill, root: string, skillDirs: Set<string>, locate: PathProbe): Problem[] {
  // A skill from outside the project may link among its neighbours.
  const home = isWithin(root, skill.dir) ? root : dirname(skill.dir);
  try {
    return refused || skill.dir === root ? [] : followLinks(skill, home, skillDirs, locate);
  } catch (error) {
    return [problemOf(error, root)];
  }
}

/** By its own name, or else by the name in its front matter. */
export function skillNamed(found: FoundSkill[], name: string): FoundSkill | undefined {
  return found.find(({ skill }) => skill.name === name) ?? found.find(({ skill }) => skill.loadName === name);
}

export function boundsOf({ root, outsideFolders }: Settings): Bounds {
  return { within: [root, ...outsideFolders].map(resolved), hidden: new Set() };
}

/** One for each real folder. Of a folder and a link to it, the folder stands. */
function distinctFolders(settings: Settings): { path: string; dir: string }[] {
  const folders = new Map<string, string>();
  for (const path of findSkillFolders(settings.skillRoots)) {
    const dir = resolved(path);
    if (!folders.has(dir) || path === dir) folders.set(dir, path);
  }
  return [...folders].map(([dir, path]) => ({ path, dir }));
}

function describeSkill({ path, dir }: { path: string; dir: string }, settings: Settings): FoundSkill {
  const bounds = boundsOf(settings);
  const isProject = isProjectRoot(path, settings.skillRoots) || path === settings.root;
  const skill = { name: basename(path), dir, root: settings.skillRoots.includes(path) ? dir : dirname(path), bounds };
  const skillFile = join(dir, "SKILL.md");
  const reason = whyOutOfBounds(realPath(skillFile) ?? dir, settings.root, bounds);
  if (reason) {
    bounds.hidden.add(dir);
    return { skill, problem: outOfBounds(displayPath(settings.root, path), reason), refused: true, evalFiles: [] };
  }

  const { name: loadName, ...matter } = readFrontMatter(dir, displayPath(settings.root, skillFile));
  // A project's folder has another name in each clone.
  const name = isProject ? slugOf(loadName ?? "") || "skill" : skill.name;
  const outside = [...new Set([name, loadName ?? name])].flatMap((key) =>
    Object.hasOwn(settings.evalFiles, key) ? (settings.evalFiles[key] ?? []) : [],
  );
  for (const part of isProject ? PROJECT_PARTS : []) bounds.hidden.add(join(dir, part));
  return {
    skill: { ...skill, name, ...(loadName !== undefined && loadName !== name && { loadName }) },
    ...matter,
    evalFiles: evalFilesOf(dir, outside),
  };
}

/** Of several skills with one name, the first with cases keeps it. The others are named by their paths. */
function renameNamesakes(found: FoundSkill[], settings: Settings): Problem[] {
  const warnings: Problem[] = [];
  const taken = new Map<string, Skill>();
  const byCases = found.toSorted((a, b) => Number(b.evalFiles.length > 0) - Number(a.evalFiles.length > 0));
  for (const { skill, evalFiles } of byCases) {
    const first = taken.get(skill.name);
    if (first) {
      const file = displayPath(settings.root, skill.dir);
      skill.loadName ??= skill.name;
      skill.name = file.replace(/^[./]+/, "").replaceAll("/", ".") || `${skill.name}.top`;
      const message = `${displayPath(settings.root, first.dir)} has the same name, so this skill is called \`${skill.name}\`.`;
      if (evalFiles.length > 0)
        warnings.push({ file, message, fix: "If it is a copy, leave it out with `skills_root`." });
    }
    taken.set(skill.name, skill);
  }
  return warnings;
}

function unknownSkillsInConfig(found: FoundSkill[], settings: Settings): Problem[] {
  const names = found.map(({ skill }) => skill.name);
  return Object.keys(settings.evalFiles)
    .filter((name) => !skillNamed(found, name))
    .map((name) => ({
      file: settings.configFile && displayPath(settings.configRoot, settings.configFile),
      message: `\`eval_files\` names the skill \`${name}\`, which was not found, so those files are not run.`,
      fix: names.length > 0 ? suggestKey(name, names) : "Set `skills_root`.",
    }));
}

/** No agent sees a case or our state, by whatever path. A skill that holds one of the usual places comes without its skills. */
function hideFromAgents(found: FoundSkill[], usual: FoundSkill[], read: string[], survey: Survey, settings: Settings) {
  const holdsSkills = new Set([settings.root, ...found.map(({ skill }) => skill.dir)].flatMap(ancestorsOf));
  const hideable = (paths: string[]) => paths.filter((path) => !holdsSkills.has(path));
  // skill-creator keeps earlier answers and their statements in `<skill>-workspace`.
  const answers = found.flatMap(({ skill: { dir, name } }) =>
    [...RECORDS, `${name}-workspace`, `../${name}-workspace`].map((part) => resolved(join(dir, part))),
  );
  // Such as `eval.vally.yaml` beside `eval.yaml`: the same scenarios, for another tool.
  const twins = survey.evalFiles.filter((file) => read.includes(file.replace(/(?<=\beval)\.\w+(?=\.ya?ml$)/, "")));
  const cases = new Set(hideable([...read, ...twins, ...answers, resolved(settings.stateDir)]));
  const unread = new Set([...read, ...survey.evalFiles.map(resolved)]);
  for (const { skill } of found) {
    Object.assign(skill.bounds, { cases, unread });
    for (const evals of hideable([resolved(join(skill.dir, "evals"))])) skill.bounds.hidden.add(evals);
  }

  const outside = Object.values(settings.evalFiles).flat();
  const byDir = new Map(found.map(({ skill }) => [skill.dir, skill]));
  for (const other of [...usual.map(({ skill }) => skill.dir), ...outside, settings.toolCacheDir].map(resolved)) {
    for (const holder of ancestorsOf(dirname(other))) byDir.get(holder)?.bounds.hidden.add(other);
  }
}

/** Most of these paths do not exist, which `realPath` is slow to find out. */
function resolved(path: string): string {
  return (statOf(path) && realPath(path)) ?? path;
}
