import { statSync } from "node:fs";
import { sep } from "node:path";
import type { Case, Fixture, Skill } from "../../model/case.ts";
import { memoize } from "../../system/memo.ts";
import { canonicalDigest, fileDigest, sha256 } from "../digest.ts";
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

/** Every case's result and baseline carries a listing, so it must stay short however many files there are. */
const MOST_ENTRIES = 40;

type ListedFile = [path: string, digest: string];

export interface FileListing {
  /** Changes when any file does. */
  digest: string;
  /** Every file, sorted. */
  files: ListedFile[];
  /** The digest of each file by its path; of many files, that of each top folder. */
  entries: Record<string, string>;
}

export function listDigests(files: readonly InputFile[]): FileListing {
  const entries = files.map((file): ListedFile => [file.path, digestWithMode(file)]);
  return { digest: canonicalDigest(entries), files: entries, entries: Object.fromEntries(shorten(entries)) };
}

/** A script that may no longer be run has changed, although its bytes have not. */
function digestWithMode(file: InputFile): string {
  return file.from !== undefined && statSync(file.from).mode & 0o100 ? `${contentDigest(file)}+x` : contentDigest(file);
}

export function contentDigest(file: InputFile): string {
  return file.from === undefined ? sha256(file.content) : fileDigest(file.from);
}

function shorten(entries: ListedFile[]): ListedFile[] {
  if (entries.length <= MOST_ENTRIES) return entries;
  const byFolder = merge(entries, (path) => path.replace(/\/.*/s, "/"));
  return byFolder.length <= MOST_ENTRIES ? byFolder : merge(entries, (path) => (path === "SKILL.md" ? path : "./"));
}

function merge(entries: ListedFile[], nameOf: (path: string) => string): ListedFile[] {
  const groups = new Map<string, ListedFile[]>();
  for (const entry of entries) {
    const name = nameOf(entry[0]);
    if (!groups.has(name)) groups.set(name, []);
    groups.get(name)?.push(entry);
  }
  return [...groups].map(([name, group]) => (group[0]?.[0] === name ? group[0] : [name, canonicalDigest(group)]));
}
