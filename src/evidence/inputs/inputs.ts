import { statSync } from "node:fs";
import { sep } from "node:path";
import type { Case, Fixture, Sight, Skill } from "../../model/case.ts";
import { groupBy } from "../../model/collections.ts";
import { unlessThrown } from "../../model/problem.ts";
import { readText } from "../../system/files.ts";
import { memoize } from "../../system/memo.ts";
import { canonicalDigest, fileDigest, sha256 } from "../digest.ts";
import { splitSkillText } from "./skill-text.ts";
import { fixtureFiles, type InputFile, visibleSkillFiles } from "./visible-files.ts";

export const SKILL_FILE = "SKILL.md";
/** No agent obeys these keys of the front matter. */
const INERT_KEYS = ["version", "metadata", "license", "author", "compatibility"];
const EMPTY = sha256("");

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

interface FileListing {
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

const topFolderOf = (path: string) => path.replace(/\/.*/s, "/");
const wholeOf = (path: string) => (path === "SKILL.md" ? path : "./");

function shorten(entries: ListedFile[]): ListedFile[] {
  if (entries.length <= MOST_ENTRIES) return entries;
  const byFolder = merge(entries, topFolderOf);
  return byFolder.length <= MOST_ENTRIES ? byFolder : merge(entries, wholeOf);
}

/** Two listings' entries, each as short as the shorter, so that they compare. */
export function shortenAlike(...listings: Record<string, string>[]): Record<string, string>[] {
  const names = listings.flatMap(Object.keys);
  if (!names.some((name) => name.endsWith("/"))) return listings;
  const nameOf = names.includes("./") ? wholeOf : topFolderOf;
  return listings.map((entries) => Object.fromEntries(merge(Object.entries(entries), nameOf)));
}

function merge(entries: ListedFile[], nameOf: (path: string) => string): ListedFile[] {
  const groups = groupBy(entries, ([path]) => [nameOf(path)]);
  return [...groups].map(([name, group]) => (group[0]?.[0] === name ? group[0] : [name, canonicalDigest(group)]));
}

/** Reads a case's skills, as far as its agent can tell one version from another. */
export function createNoticeReader(read: InputReader) {
  const withSight = (sight: Sight) => {
    const ofSkill = memoize(
      (skill: Skill) => noticeSkill(skill, sight, read(skillInput(skill))),
      ({ name, dir }) => `${name} ${dir}`,
    );
    // A skill's trigger cases share one list of skills, which is as long as the repository is large.
    return memoize((skills: Skill[]) => {
      const digestOf = (key: "digest" | "outline") =>
        canonicalDigest(Object.fromEntries(skills.map((skill) => [skill.name, ofSkill(skill)[key]])));
      const files = skills.flatMap((skill) =>
        ofSkill(skill).files.map(([path, sha]) => [`${skill.name}/${path}`, sha] as const),
      );
      return {
        /** Of all that it is shown or may open, less front matter that it is not shown. */
        digest: digestOf("digest"),
        /** Of what it learns without opening a file: the text that it is shown, and the files' names and modes. */
        outline: digestOf("outline"),
        /** The digest of each file that it may open, by `skill/path`. */
        files: Object.fromEntries(files),
      };
    });
  };
  const readerFor = memoize(withSight, (sight) => JSON.stringify(sight));
  return ({ skillsLoaded, sight = {} }: Pick<Case, "skillsLoaded" | "sight">) => readerFor(sight)(skillsLoaded);
}

function noticeSkill(skill: Skill, { picksBy, hidesFrontMatter }: Sight, { files }: FileListing) {
  const isShown = picksBy || hidesFrontMatter;
  const hasText = isShown && files.some(([path]) => path === SKILL_FILE);
  const { fields, body } = splitSkillText(hasText ? readText(`${skill.dir}/${SKILL_FILE}`) : "");
  if (picksBy) {
    const digest = canonicalDigest(fields ? picksBy.map((key) => fields[key]) : body);
    return { digest, outline: digest, files: [] };
  }
  const shown = [Object.entries(fields ?? {}).filter(([key]) => !INERT_KEYS.includes(key)), body];
  const others = files.filter(([path]) => !(isShown && path === SKILL_FILE));
  const names = files.map(([path, sha]) => [path, sha.endsWith("+x"), sha.startsWith(EMPTY)]);
  return { digest: canonicalDigest([shown, names, others]), outline: canonicalDigest([shown, names]), files };
}

/** Whether two sides hold the same content. Each input is read once, however many cases share it. */
export function createInputComparison(read = createInputReader()) {
  const isSame = (a: Input, b: Input | undefined) =>
    a.area === b?.area && a.name === b.name && unlessThrown(() => read(a).digest === read(b).digest) === true;
  const areSame = (a: Input[], b: Input[]) => a.length === b.length && a.every((each, index) => isSame(each, b[index]));
  const notice = createNoticeReader(read);
  return {
    skill: (a: Skill, b: Skill) => isSame(skillInput(a), skillInput(b)),
    inputs: (a: CaseFiles, b: CaseFiles) => areSame(inputsOf(a), inputsOf(b)),
    /** As far as their agent can tell. */
    toAgent: (a: Case, b: Case) =>
      areSame(ownInputsOf(a), ownInputsOf(b)) && unlessThrown(() => notice(a).digest === notice(b).digest) === true,
  };
}
