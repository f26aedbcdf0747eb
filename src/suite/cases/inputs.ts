import { dirname } from "node:path";
import { runnerOf } from "../../agent/runners.ts";
import { listFixture, listSkill } from "../../evidence/inputs/visible-files.ts";
import { isTriggerQuery } from "../../grading/checks.ts";
import { type Case, type Fixture, loadNameOf, type Skill, type SuiteEntry } from "../../model/case.ts";
import type { Problem } from "../../model/problem.ts";
import type { Settings } from "../../model/settings.ts";
import { isWithin, statOf } from "../../system/files.ts";
import { memoize } from "../../system/memo.ts";
import { suggestKey } from "../../system/nearest-key.ts";
import type { FoundSkill } from "../skills/found-skill.ts";
import { listingProblems, problemOf } from "../skills/link-problems.ts";
import { createSiblingFinder } from "../skills/links.ts";
import { skillNamed } from "../skills/skills.ts";
import { type KeyPath, lineAt } from "../syntax/source-node.ts";
import { createFixtureResolver, fixtureOfContent, fixtureTarget, type PathProbe } from "./fixtures.ts";
import { type ParsedCase, RETIRED_RUNNER } from "./parse.ts";

type Defined = Extract<ParsedCase, { definition: unknown }>;
type Complain = (path: KeyPath, message: string, fix?: string) => void;

/** Turns definitions into cases. Each skill and each fixture is walked once, however many cases use it. */
export function createInputResolver(settings: Settings, found: FoundSkill[], warnings: Problem[], locate: PathProbe) {
  const linksOfSkill = memoize((skill: Skill) => {
    const listed = listingProblems(() => listSkill(skill), settings.root);
    // No case may need the picture or font that was not fetched, and one that does will fail.
    warnings.push(...listed.warnings, ...listed.unfetched);
    return listed.problems;
  });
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

  const findSiblings = createSiblingFinder(found);
  const siblingsOf = memoize((each: FoundSkill) => (linksOfSkill(each.skill).length > 0 ? [] : findSiblings(each)));

  /** The skill first, then those that it names, and those that they name. */
  const withSiblings = memoize((owner: FoundSkill) => {
    const skills = new Map([[loadNameOf(owner.skill), owner]]);
    for (const each of skills.values()) {
      for (const sibling of siblingsOf(each)) {
        if (!skills.has(loadNameOf(sibling.skill))) skills.set(loadNameOf(sibling.skill), sibling);
      }
    }
    return [...skills.values()];
  });

  const fixtureResolver = memoize((owner: FoundSkill) =>
    memoize((caseFolder: string) => createFixtureResolver(owner, caseFolder, settings, locate)),
  );
  const linksOfFixture = memoize(
    (fixture: Fixture) => {
      if (fixture.from === undefined) return [];
      const listed = listingProblems(() => listFixture(fixture), settings.root);
      warnings.push(...listed.warnings);
      return [...listed.problems, ...listed.unfetched];
    },
    ({ from }) => from,
  );

  function resolveSkills({ fields, definition }: Defined, owner: FoundSkill, complain: Complain, problems: Problem[]) {
    const names = [fields.skills_loaded ?? []].flat();
    // In an `evals.json`, the listed skills come on top of the usual ones.
    const isReplaced = names.length > 0 && definition.source.format === "yaml";
    const usual = isReplaced ? [] : definition.trigger ? [owner] : withSiblings(owner);
    const loaded = new Set(usual);
    names.forEach((name, index) => {
      const match = [owner, ...usual].find(({ skill }) => loadNameOf(skill) === name) ?? named(name);
      const known = () => found.map(({ skill }) => skill.name);
      if (match) loaded.add(match);
      else complain(["skills_loaded", index], `There is no skill \`${name}\` to load.`, suggestKey(name, known()));
    });
    for (const each of loaded) {
      // A command reads the skill's files in its own way, so front matter is its own business.
      const needsFrontMatter = runnerOf(definition.runner).callsModel || each.refused;
      problems.push(...(needsFrontMatter ? problemsOf(each) : linksOfSkill(each.skill)));
    }
    return definition.trigger && names.length === 0 ? withRivals(owner) : [...loaded].map(({ skill }) => skill);
  }

  function resolveFixtures({ fields }: Defined, owner: FoundSkill, file: string, complain: Complain) {
    type Resolve = (to: string, given: string) => Fixture | Problem;
    const resolveAll = (key: string[], all: Record<string, string> | undefined, resolve: Resolve) =>
      Object.entries(all ?? {}).flatMap(([destination, given]) => {
        try {
          const resolved = resolve(destination, given);
          if ("to" in resolved) return [resolved];
          complain([...key, destination], resolved.message, resolved.fix);
        } catch (error) {
          const { message, fix } = problemOf(error, settings.root);
          complain([...key, destination], `The fixture for \`${destination}\`: ${message}`, fix);
        }
        return [];
      });
    const fromSource = fixtureResolver(owner)(dirname(file));
    return {
      fixtures: [
        ...resolveAll(["setup", "fixtures"], fields.setup?.fixtures, fromSource),
        ...resolveAll(["setup", "files"], fields.setup?.files, fixtureOfContent),
      ],
      ...(fields.check_files && { checkFiles: resolveAll(["check_files"], fields.check_files, fromSource) }),
    };
  }

  return (written: Defined, owner: FoundSkill, file: string): SuiteEntry => {
    const parsed = withDefaultRunner(written, settings);
    const { definition, node } = parsed;
    const problems: Problem[] = [];
    const complain: Complain = (path, message, fix) =>
      problems.push({ file: definition.source.file, line: lineAt(node, path), message, fix });
    checkRunnable(parsed, settings, complain);
    const skillsLoaded = resolveSkills(parsed, owner, complain, problems);
    const files = resolveFixtures(parsed, owner, file, complain);
    const { fixtures, checkFiles = [] } = files;
    problems.push(...[...fixtures, ...checkFiles].flatMap(linksOfFixture));
    for (const { to, from } of fixtures) {
      if (!fixtures.some((other) => other.to.startsWith(`${to}/`)) || (from && statOf(from)?.isDirectory())) continue;
      complain(["setup"], `The fixtures make \`${to}\` both a file and a folder.`, "Give the file a name of its own.");
    }
    for (const { to, from = "" } of checkFiles) {
      if (!fixtures.some((given) => given.from && given.from !== from && isWithin(given.from, from))) continue;
      const message = `The agent can read the check file \`${to}\`, because it lies in a folder of \`setup.fixtures\`.`;
      const place = { file: definition.source.file, line: lineAt(node, ["check_files"]) };
      warnings.push({ ...place, message, fix: "Move it out of that folder if it is to be hidden." });
    }
    const { skill } = owner;
    return problems.length > 0
      ? { skill, id: definition.id, source: definition.source, problems }
      : withSight({ ...definition, skill, skillsLoaded, ...files });
  };
}

function withDefaultRunner(parsed: Defined, { runner, defaultRunner }: Settings): Defined {
  const name = runner ?? defaultRunner;
  if (name === undefined || parsed.fields.runner || !runnerOf({ name }).callsModel) return parsed;
  return { ...parsed, definition: { ...parsed.definition, runner: { name } } };
}

function withSight(testCase: Case): Case {
  const { sight } = runnerOf(testCase.runner);
  const hidesFrontMatter = sight?.hidesFrontMatter ?? testCase.runner.hides_front_matter === true;
  return { ...testCase, sight: { hidesFrontMatter, ...(isTriggerQuery(testCase) && sight) } };
}

export function withRunner(testCase: Case, name: string): Case {
  return withSight({ ...testCase, runner: { name } });
}

function checkRunnable({ definition }: Defined, settings: Settings, complain: Complain): void {
  const { runner, prompt, model, toolManifestFile, document } = definition;
  const { callsModel } = runnerOf(runner);
  if (document.runner === RETIRED_RUNNER) {
    const fix = "Use `runner: command`, with the line that starts your graph as `runner_config.command`.";
    complain(["runner"], `There is no \`${RETIRED_RUNNER}\` runner.`, fix);
  } else if (callsModel && prompt.trim() === "") {
    complain(["prompt"], "The case has no `prompt`.", "Add what the agent is to be asked.");
  }
  if (callsModel && model !== undefined && !/^[^/]+\/./.test(model)) {
    complain(["model"], `The model \`${model}\` names no provider.`, "Write it as `provider/model`.");
  }
  if (settings.runner !== undefined && settings.runner !== runner.name) {
    const message = `The case's runner is \`${runner.name}\`, but \`${settings.runner}\` was asked for.`;
    complain(["runner"], message, "Leave out `--runner`.");
  }
  if (toolManifestFile !== undefined && fixtureTarget(toolManifestFile) === undefined) {
    const message = "`tool_manifest_file` is not inside the workdir.";
    complain(["tool_manifest_file"], message, "Give a relative path without `..`.");
  }
}
