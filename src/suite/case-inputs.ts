import { dirname, isAbsolute, join, posix, resolve } from "node:path";
import { memoize } from "../evidence/memo.ts";
import { listFixture, listSkill, whyOutOfBounds } from "../evidence/visible-files.ts";
import { type Bounds, type Fixture, loadNameOf, type Skill, type SuiteEntry } from "../model/case.ts";
import type { Problem } from "../model/problem.ts";
import type { Settings } from "../model/settings.ts";
import { suggestKey } from "../system/nearest-key.ts";
import { displayPath, isWithin, realPath, statOf } from "../system/paths.ts";
import { type ParsedCase, RETIRED_RUNNER } from "./case-file.ts";
import { fixForBounds, linkProblems } from "./link-problems.ts";
import { boundsOf, type FoundSkill, skillNamed } from "./skills.ts";
import { type KeyPath, lineAt } from "./source-node.ts";

type Defined = Extract<ParsedCase, { definition: unknown }>;
type Complain = (path: KeyPath, message: string, fix: string) => void;

/** Whether a path that a case names exists. A revision uses the calls to learn which files it needs. */
export type PathProbe = (path: string) => boolean;

/** Turns definitions into cases. Each skill and each fixture is walked once, however many cases use it. */
export function createInputResolver(settings: Settings, found: FoundSkill[], warnings: Problem[], exists: PathProbe) {
  const shown = (path: string) => displayPath(settings.root, path);
  const checked = (list: Parameters<typeof linkProblems>[0]) => {
    const links = linkProblems(list, settings.root);
    warnings.push(...links.warnings);
    return links.problems;
  };
  const linksOfSkill = memoize((skill: Skill) => checked(() => listSkill(skill)));
  const problemsOf = ({ skill, problem }: FoundSkill) => (problem ? [problem] : linksOfSkill(skill));
  const named = memoize((name: string) => skillNamed(found, name));

  /** The skill first, then one usable skill of every other name. */
  const withRivals = memoize((owner: FoundSkill) => {
    const skills = new Map<string, Skill>();
    for (const { skill } of [owner, ...found.filter((rival) => problemsOf(rival).length === 0)]) {
      if (!skills.has(loadNameOf(skill))) skills.set(loadNameOf(skill), skill);
    }
    return [...skills.values()];
  });

  const fixtureRules = memoize((owner: FoundSkill) =>
    memoize((evalFolder: string) => {
      const bounds = fixtureBounds(owner, evalFolder, settings);
      return { bounds, linksOf: memoize((from: string) => checked(() => listFixture({ from, to: "", bounds }))) };
    }),
  );

  function resolveSkills({ fields, definition }: Defined, owner: FoundSkill, complain: Complain, problems: Problem[]) {
    const names = [fields.skills_loaded ?? []].flat();
    const loaded = new Set(names.length > 0 ? [] : [owner]);
    names.forEach((name, index) => {
      const match = name === loadNameOf(owner.skill) ? owner : named(name);
      const known = () => found.map(({ skill }) => skill.name);
      if (match) loaded.add(match);
      else complain(["skills_loaded", index], `There is no skill \`${name}\` to load.`, suggestKey(name, known()));
    });
    for (const each of loaded) {
      // A command reads the skill's files in its own way, so front matter is its own business.
      const needsFrontMatter = definition.runner.name === "opencode" || each.refused;
      problems.push(...(needsFrontMatter ? problemsOf(each) : linksOfSkill(each.skill)));
    }
    return definition.trigger && names.length === 0 ? withRivals(owner) : [...loaded].map(({ skill }) => skill);
  }

  function resolveFixtures(
    { fields }: Defined,
    owner: FoundSkill,
    file: string,
    complain: Complain,
    problems: Problem[],
  ) {
    const { bounds, linksOf } = fixtureRules(owner)(dirname(file));
    const evals = join(owner.skill.dir, "evals");
    return Object.entries(fields.setup?.fixtures ?? {}).flatMap(([destination, source]): Fixture[] => {
      const refuse = (message: string, fix: string) => {
        complain(["setup", "fixtures", destination], message, fix);
        return [];
      };
      const to = workdirPath(destination);
      if (to === undefined) {
        return refuse(
          `The fixture's destination \`${destination}\` is not inside the workdir.`,
          "Write `destination: source`, with a relative destination.",
        );
      }
      const candidates = [evals, dirname(dirname(file))].flatMap((base) =>
        spellingsOf(source).map((path) => resolve(base, path)),
      );
      const existing = candidates.find(exists);
      const from = existing === undefined ? undefined : realPath(existing);
      if (from === undefined) {
        return refuse(
          `The fixture ${shown(resolve(evals, source))} does not exist.`,
          `Add it, or correct its path, which starts from ${shown(evals)}.`,
        );
      }
      const reason = whyOutOfBounds(from, settings.root, bounds);
      if (reason) return refuse(`The fixture \`${source}\` ${reason}.`, fixForBounds(reason));
      const kind = statOf(from);
      if (kind?.isDirectory()) problems.push(...linksOf(from));
      else if (!kind?.isFile())
        return refuse(`The fixture \`${source}\` is neither a file nor a folder.`, "Name a regular file.");
      else if (to === "." || destination.endsWith("/"))
        return [{ to: posix.join(to, posix.basename(source)), from, bounds }];
      return [{ to, from, bounds }];
    });
  }

  return (parsed: Defined, owner: FoundSkill, file: string): SuiteEntry => {
    const { definition, node } = parsed;
    const problems: Problem[] = [];
    const complain: Complain = (path, message, fix) =>
      problems.push({ file: definition.source.file, line: lineAt(node, path), message, fix });
    checkRunnable(parsed, settings, complain);
    const skillsLoaded = resolveSkills(parsed, owner, complain, problems);
    const fixtures = resolveFixtures(parsed, owner, file, complain, problems);
    const { skill } = owner;
    return problems.length > 0
      ? { skill, id: definition.id, source: definition.source, problems }
      : { ...definition, skill, skillsLoaded, fixtures };
  };
}

function checkRunnable({ definition }: Defined, settings: Settings, complain: Complain): void {
  const { runner, prompt, model, toolManifestFile, document } = definition;
  if (document.runner === RETIRED_RUNNER) {
    const fix = "Use `runner: command`, with the line that starts your graph as `runner_config.command`.";
    complain(["runner"], `There is no \`${RETIRED_RUNNER}\` runner.`, fix);
  } else if (runner.name === "opencode" && prompt.trim() === "") {
    complain(["prompt"], "The case has no `prompt`.", "Add what the agent is to be asked.");
  }
  if (runner.name === "opencode" && model !== undefined && !/^[^/]+\/./.test(model)) {
    complain(["model"], `The model \`${model}\` names no provider.`, "Write it as `provider/model`.");
  }
  if (settings.runner !== undefined && document.runner && settings.runner !== runner.name) {
    complain(
      ["runner"],
      `The case's runner is \`${runner.name}\`, but \`${settings.runner}\` was asked for.`,
      "Leave out `--runner`.",
    );
  }
  if (toolManifestFile !== undefined && workdirPath(toolManifestFile) === undefined) {
    complain(
      ["tool_manifest_file"],
      "`tool_manifest_file` is not inside the workdir.",
      "Give a relative path without `..`.",
    );
  }
}

/** Fixtures may come from anywhere in bounds but the skill's own cases, baselines and reviews. */
function fixtureBounds(owner: FoundSkill, evalFolder: string, settings: Settings): Bounds {
  const evals = join(owner.skill.dir, "evals");
  const records = ["baselines", "reviews"].map((name) => join(evals, name));
  const state = isWithin(settings.stateDir, settings.root) ? [] : [settings.stateDir];
  const hidden = [...owner.evalFiles, ...records, ...state].map((path) => realPath(path) ?? path);
  const testData = isWithin(evals, evalFolder) || isWithin(evalFolder, owner.skill.dir) ? evals : evalFolder;
  return { ...boundsOf(settings), hidden: new Set(hidden), testData };
}

function workdirPath(path: string): string | undefined {
  const normal = posix.normalize(path.replaceAll("\\", "/")).replace(/(?<=.)\/$/, "");
  const leaves = isAbsolute(normal) || normal.split("/").includes("..") || normal.includes("\0");
  return leaves || path === "" ? undefined : normal;
}

/** As written, with Windows' separators turned, and with accents encoded either way. */
export function spellingsOf(path: string): string[] {
  const turned = path.replaceAll("\\", "/");
  return [...new Set([path, turned, turned.normalize("NFC"), turned.normalize("NFD")])];
}
