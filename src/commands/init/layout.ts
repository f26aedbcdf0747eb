import { basename, dirname, join } from "node:path";
import type { Settings } from "../../model/settings.ts";
import type { Config } from "../../suite/settings/config-schema.ts";
import { isEvalJson } from "../../suite/skills/eval-files.ts";
import { usualSkillRoots } from "../../suite/skills/folders.ts";
import type { FoundSkill } from "../../suite/skills/found-skill.ts";
import { declaredSkill } from "../../suite/skills/project-evals.ts";
import { boundsOf, findSkills, skillNamed } from "../../suite/skills/skills.ts";
import { displayPath, isWithin, realPath, statOf } from "../../system/paths.ts";

const NOT_THE_PROJECTS_OWN = [
  "**/node_modules/**",
  "**/.git/**",
  "**/.venv/**",
  "**/vendor/**",
  "**/fixtures/**",
  "**/files/**",
];

/**
 * Searches the whole repository, which loading a suite is too frequent to do. Gives what the `config` must say for the
 * skills and eval files that the usual places miss, and the `settings` as they will be with it.
 */
export async function surveyLayout(current: Settings) {
  const { root } = current;
  const search = { cwd: root, absolute: true, dot: true, followSymbolicLinks: false, ignore: NOT_THE_PROJECTS_OWN };
  // As it loads, this library searches the disk for an optional package.
  const { glob } = await import("tinyglobby");
  const files = (await glob(["**/SKILL.md", "**/*{eval,trigger}*.json"], search)).sort();
  const config: Pick<Config, "skills_root" | "eval_files"> = {};

  let settings = current.skillRoots.some((each) => isWithin(root, each))
    ? current
    : { ...current, skillRoots: usualSkillRoots(root) };
  if (findSkills(settings).found.length === 0) {
    const skillFiles = files.filter((file) => basename(file) === "SKILL.md");
    const skillRoots = [...new Set(skillFiles.map((file) => dirname(dirname(file))))];
    settings = { ...settings, skillRoots };
    if (skillRoots.length > 0) config.skills_root = skillRoots.map((each) => displayPath(root, each));
  }

  const { found } = findSkills(settings);
  const claimed = new Set(found.flatMap(({ evalFiles }) => evalFiles.map(realPath)));
  const outside = new Map<string, string[]>();
  const notes: string[] = [];
  for (const file of files.filter((each) => isEvalJson(basename(each)) && !claimed.has(realPath(each)))) {
    const [shown, name] = [displayPath(root, file), ownerOf(file, found, settings)?.skill.name];
    if (isInSkillOfItsOwn(file)) notes.push(`${shown} is not run. To run it, add its skill to \`skills_root\`.`);
    else if (name === undefined) notes.push(`${shown} is not run. To run it, list it under \`eval_files\`.`);
    else outside.set(name, [...(outside.get(name) ?? []), file]);
  }
  if (outside.size === 0) return { config, settings, notes };
  config.eval_files = Object.fromEntries(
    [...outside].map(([name, paths]) => [name, paths.map((path) => displayPath(root, path))]),
  );
  const evalFiles = { ...settings.evalFiles, ...Object.fromEntries(outside) };
  return { config, settings: { ...settings, evalFiles }, notes };
}

/** The skill that the file or the `evals.json` beside it names; else the nearest folder with a skill's name; else the only skill. */
function ownerOf(file: string, found: FoundSkill[], settings: Settings): FoundSkill | undefined {
  const { root } = settings;
  const declaredIn = (path: string) => declaredSkill(path, root, boundsOf(settings));
  const declared = declaredIn(file) ?? declaredIn(join(dirname(file), "evals.json"));
  const folders = displayPath(root, dirname(file)).split("/").reverse();
  const named = [declared ?? [], folders].flat().map((name) => skillNamed(found, name.replace(/-workspace$/, "")));
  return named.find(Boolean) ?? (found.length === 1 && declared === undefined ? found[0] : undefined);
}

/** An example or a snapshot, which brings its own eval files. */
function isInSkillOfItsOwn(file: string): boolean {
  return basename(dirname(file)) === "evals" && statOf(join(dirname(file), "../SKILL.md")) !== undefined;
}
