import { sep } from "node:path";
import type { Case, Fixture, Skill } from "../../model/case.ts";
import { memoize } from "../../system/memo.ts";
import { type FileListing, listDigests } from "./file-listing.ts";
import { fixtureFiles, type InputFile, visibleSkillFiles } from "./visible-files.ts";

/**
 * A group of files that a case gets. Staging, selection, reuse, attribution and gate changes all go by `inputsOf`, so
 * a file that an attempt can read cannot be unknown to one of them.
 */
export interface Input {
  /** Which of an attempt's folders holds it. */
  area: "skills" | "work" | "setup";
  /** Tells it from the area's other inputs, and is the same in every commit. */
  name: string;
  /** Where in the area the paths of its files start. */
  folder: string;
  /** Equal for two inputs that are read from the same place. */
  key: string;
  /** Lists them anew at each call. */
  files(): InputFile[];
}

export type CaseFiles = Pick<Case, "skillsLoaded" | "fixtures" | "scripts" | "checkFiles">;

export function inputsOf(files: CaseFiles): Input[] {
  return [...files.skillsLoaded.map(skillInput), ...ownInputsOf(files)];
}

/** What the case itself brings, each named as in a case file. Check files reach the workdir only after the agent. */
export function ownInputsOf({ fixtures, scripts, checkFiles = [] }: Omit<CaseFiles, "skillsLoaded">): Input[] {
  const commands = (scripts?.commands ?? []).map((content, index) => ({ to: `commands/${index + 1}`, content }));
  const stubs = Object.entries(scripts?.stubs ?? {}).map(([name, script]) => ({
    to: `stubs/${name}`,
    content: script.startsWith("#!") ? script : `#!/usr/bin/env bash\n${script}`,
  }));
  const inputs = [fixtureInput("fixtures", "work", fixtures)];
  if (commands.length + stubs.length > 0) inputs.push(fixtureInput("setup", "setup", [...commands, ...stubs]));
  if (checkFiles.length > 0) inputs.push(fixtureInput("check_files", "work", checkFiles));
  return inputs;
}

export function skillInput(skill: Skill): Input {
  const { name, dir, linked = [] } = skill;
  const targets = linked.map(({ to }) => to);
  const nesting = nestingOf(dir, targets);
  // Each skill that links upward has a tree of its own, so that two skills may mean different files by one path.
  const folder = nesting ? `.linked/${name}/${nesting}` : name;
  return { area: "skills", name, folder, key: dir, files: () => visibleSkillFiles(skill) };
}

function fixtureInput(name: string, area: Input["area"], fixtures: readonly Fixture[]): Input {
  const key = JSON.stringify(fixtures.map(({ to, from, content }) => [to, from, content]));
  return { area, name, folder: "", key, files: () => fixtureFiles(fixtures) };
}

/** As many of the last folders of `dir` as these paths climb out of. */
export function nestingOf(dir: string, paths: readonly string[]): string {
  const depth = paths.reduce((most, path) => Math.max(most, path.split("/").lastIndexOf("..") + 1), 0);
  return depth === 0 ? "" : dir.split(sep).slice(-depth).join("/");
}

export type InputReader = (input: Input) => FileListing;

/** A reader takes each input as it first finds it. To see an edit, make a new reader. */
export function createInputReader(): InputReader {
  return memoize(
    (input: Input) => listDigests(input.files()),
    ({ key }) => key,
  );
}
