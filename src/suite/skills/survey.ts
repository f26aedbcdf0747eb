import { dirname, join, relative, sep } from "node:path";
import { LIMITS } from "../../model/limits.ts";
import { type Problem, Refusal } from "../../model/problem.ts";
import type { Settings } from "../../model/settings.ts";
import { nameList } from "../../model/text.ts";
import { ancestorsOf, displayPath, isWithin, readTextIfAny, realPath, statOf } from "../../system/files.ts";
import { evalFilesIn, mayHoldCases } from "./eval-files.ts";
import { entriesIn, isProjectRoot, refuseClosed, SKILL_FILE_NAME } from "./folders.ts";

/** All that looks like a skill or an eval file, at any depth. Paths are absolute, with links resolved. */
export interface Survey {
  /** Those below a skill root that are no copy or test data. */
  skillFolders: string[];
  evalFiles: string[];
  /** Checkouts, builds and snapshots, whose files are for no skill outside them. */
  copies: string[];
  /** Where skills may be, but nothing is. */
  gaps: Problem[];
}

const NOT_THE_PROJECTS = /^(\.git|node_modules|\.?venv|site-packages|__pycache__|\.cache|\.tox)$/;
/** A skill in such a folder is test data or a template. */
const TEST_DATA = /(^|\/)(evals|_*(tests?|fixtures?)_*|testdata|templates?)\//i;
const COPY = /(^|\/)(vendor|third[-_]party|dist|build|target)\/|-workspace\/[^/]*(snapshot|iteration-)/i;
const SKILLS_FOLDER = /(^|\/)skills?(\/|$)/;
const MOST_NAMED = 10;

/** `claimed` files are known to hold cases, and need no look. */
export function surveyProject(settings: Settings, claimed: Set<string>): Survey {
  const { root, skillRoots, stateDir, toolCacheDir } = settings;
  const roots = skillRoots.flatMap((each) => realPath(each) ?? []);
  const ofSkills = skillRoots.filter((each) => !isProjectRoot(each, skillRoots));
  const isChosen = ofSkills.length === skillRoots.length;
  const gitModules = readTextIfAny(join(root, ".gitmodules"));
  const modules = new Set([...gitModules.matchAll(/^\s*path\s*=\s*(.*\S)/gm)].map(([, path]) => path));
  const survey: Survey = { skillFolders: [], evalFiles: [], copies: [], gaps: [] };
  const noteGap = (path: string, message: string, fix?: string) =>
    survey.gaps.push({ file: displayPath(root, path), message, fix });
  const listed = new Set(Object.values(settings.evalFiles).flat());
  const foreign = new Set<string>();
  const closed: string[] = [];
  const isInUse = (dir: string) =>
    roots.some((top) => {
      const steps = ancestorsOf(dir).filter((step) => step !== top && isWithin(top, step));
      const path = relative(top, dir).split(sep).join("/");
      return isWithin(top, dir) && !TEST_DATA.test(path) && !COPY.test(path) && !steps.some((at) => foreign.has(at));
    });

  // A set is walked in the order of insertion, so shallow folders come first.
  const folders = new Set(isChosen ? [...roots, root] : roots);
  for (const dir of folders) {
    if (folders.size > LIMITS.workdirFiles) {
      if (isChosen) break;
      const message = `The project is over the limit of ${LIMITS.workdirFiles.toLocaleString("en")} folders to search for skills.`;
      throw new Refusal({ message, fix: "Set `skills_root` in the config to the folder of your skills." });
    }
    const entries = entriesIn(dir);
    if (!entries) {
      closed.push(dir);
      continue;
    }
    const shown = displayPath(root, dir);
    const isSubmodule = modules.has(shown);
    if (isSubmodule && entries.length === 0 && ofSkills.some((top) => isWithin(top, dir) || isWithin(dir, top))) {
      const fix = "Run `git submodule update --init`, or give `actions/checkout` the input `submodules: true`.";
      noteGap(dir, "This submodule is not checked out, so nothing in it is run.", fix);
    }
    // Another checkout, such as a work tree, is in no commit of this one.
    if (entries.some(({ name }) => name === ".git") && !isSubmodule) foreign.add(dir);
    if (foreign.has(dir) || (COPY.test(shown) && !TEST_DATA.test(shown))) survey.copies.push(dir);
    if (entries.some(({ name }) => SKILL_FILE_NAME.test(name)) && isInUse(dir)) survey.skillFolders.push(dir);
    for (const entry of entries) {
      const path = join(dir, entry.name);
      if (entry.isSymbolicLink() && (ofSkills.includes(dir) || ofSkills.includes(path)) && !statOf(path)) {
        noteGap(path, "This link leads nowhere, so no skill is run from it.");
      } else if (entry.isSymbolicLink() && entry.name === "evals") survey.evalFiles.push(...evalFilesIn(path));
      else if (!entry.isDirectory()) {
        if (/\.(jsonl?|ya?ml)$/i.test(path) && !claimed.has(path) && mayHoldCases(path, root, listed.has(dir)))
          survey.evalFiles.push(path);
      } else if (!NOT_THE_PROJECTS.test(entry.name) && path !== stateDir && path !== toolCacheDir) folders.add(path);
    }
  }
  for (const dir of closed) {
    const file = displayPath(root, dir);
    // A folder within a skill stops that skill's cases, when its files are listed.
    const isInSkill = survey.skillFolders.some((skill) => isWithin(skill, dir));
    const isAmongSkills =
      SKILLS_FOLDER.test(file) || survey.skillFolders.some((skill) => dirname(skill) === dirname(dir));
    if (isInUse(dir) && isAmongSkills && !isInSkill) refuseClosed(dir);
    noteGap(dir, "This folder cannot be read, so no skill or case is looked for in it.");
  }
  return survey;
}

/** Names the eval files that no skill runs. `read` have their links resolved. */
export function unreadEvalFiles({ evalFiles }: Survey, read: Set<string>, root: string): Problem[] {
  const files = evalFiles.filter((file) => !read.has(realPath(file) ?? file)).map((file) => displayPath(root, file));
  const fix =
    "Move it into a skill's `evals/` (YAML cases into `evals/cases/`), list it under `eval_files` in the config, or add its skill's folder to `skills_root`.";
  const message = "This looks like an eval file, but is not run.";
  const named = files.splice(0, MOST_NAMED).map((file) => ({ file, message, fix }));
  return files.length > 0 ? [...named, { message: `These are not run either: ${nameList(files)}.` }] : named;
}
