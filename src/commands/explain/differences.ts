import { isUtf8 } from "node:buffer";
import { chmodSync, copyFileSync, mkdirSync, mkdtempSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { listDigests, nestingOf, ownInputsOf } from "../../evidence/inputs/inputs.ts";
import { visibleSkillFiles } from "../../evidence/inputs/visible-files.ts";
import type { Case, Skill } from "../../model/case.ts";
import type { Change } from "../../model/results/attribution.ts";
import { displayPath } from "../../system/files.ts";
import { findHunks, formatHunk, type Hunk, linesOfHunk, revertHunks } from "./hunks.ts";

/** A case with the model that it runs on. */
export type RunnableCase = Case & { model: string };

/** One thing that differs between base and head, with what it takes to put it back. */
export type Difference = { change: Change } & (
  | { kind: "fields"; fields: Partial<RunnableCase> }
  /** A skill that only the base or the head loads. */
  | { kind: "skill"; skill: string; base?: Skill }
  /** A file that the base or the head lacks, or that is not text. `from` is the base's. */
  | { kind: "file"; skill: string; path: string; from?: string }
  /** What a diff does not show. The values are the base's. */
  | { kind: "mode"; skill: string; path: string; mode: number }
  | { kind: "endings"; skill: string; path: string; ending: string }
  | { kind: "hunk"; skill: string; path: string; hunk: Hunk }
);

type Field = keyof RunnableCase;

const SETTINGS: (keyof Case)[] = ["temperature", "runner", "opencode", "env", "network", "mcp", "maxSeconds"];
/** As text, because the order of variables and of permission rules matters. */
const settingsOf = (version: Case) => JSON.stringify(SETTINGS.map((key) => version[key]));

/** One list for each input that changed. Skills come first, because they are the likeliest cause. */
export function findDifferences(base: RunnableCase, head: RunnableCase, root: string): Difference[][] {
  const names = new Set([...head.skillsLoaded, ...base.skillsLoaded].map((skill) => skill.name));
  const loaded = (version: RunnableCase, name: string) => version.skillsLoaded.find((skill) => skill.name === name);
  const skills = [...names].map((name) => skillDifferences(name, loaded(base, name), loaded(head, name), root));

  /** An input is these fields of the case. `view` gives what is compared, if not their values. */
  function input(name: Change["input"], description: string, keys: Field[], view?: (version: Case) => unknown) {
    const fieldsOf = (version: RunnableCase) => Object.fromEntries(keys.map((key) => [key, version[key]]));
    if (isDeepStrictEqual((view ?? fieldsOf)(base), (view ?? fieldsOf)(head))) return [];
    return [{ kind: "fields", fields: fieldsOf(base), change: { input: name, description } } satisfies Difference];
  }
  const fixturesOf = (version: Case) => ownInputsOf(version).map((own) => [own.name, listDigests(own.files()).digest]);
  const orSetup = [base, head].some((version) => ownInputsOf(version).length > 1) ? " or set-up" : "";
  return [
    ...skills,
    input("model", `the model, ${base.model} → ${head.model}`, ["model"]),
    input("prompt", `the case's prompt${base.user || head.user ? " or turns" : ""}`, ["prompt", "user"]),
    input("fixtures", `the case's fixtures${orSetup}`, ["fixtures", "scripts", "checkFiles"], fixturesOf),
    input("checks", "the case's checks", ["checks", "document", "text"], (version) => version.document.checks),
    input(
      "settings",
      "the case's runner, temperature, timeout, network, MCP servers, `opencode` or `env`",
      SETTINGS,
      settingsOf,
    ),
  ].filter((differences) => differences.length > 0);
}

function skillDifferences(skill: string, base: Skill | undefined, head: Skill | undefined, root: string): Difference[] {
  if (!base || !head) {
    const description = head ? `loading the skill ${skill}` : `no longer loading the skill ${skill}`;
    return [{ kind: "skill", skill, base, change: { input: "skill", description } }];
  }
  const filesOf = (version: Skill) => new Map(visibleSkillFiles(version).map(({ path, from }) => [path, from]));
  const [before, after] = [filesOf(base), filesOf(head)];
  return [...new Set([...after.keys(), ...before.keys()])].flatMap((path) =>
    fileDifferences({ skill, path }, displayPath(root, join(head.dir, path)), before.get(path), after.get(path)),
  );
}

/** `file` is the name to show; `from` and `to` are the base's and the head's copy. */
function fileDifferences(place: { skill: string; path: string }, file: string, from?: string, to?: string) {
  const { path } = place;
  const changeOf = (description: string): Change => ({ input: "skill", description, file });
  const whole = (what: string): Difference[] => [
    { kind: "file", ...place, from, change: changeOf(`${path} was ${what}`) },
  ];
  if (!from || !to) return whole(to ? "added" : "removed");
  const [old, now] = [readFileSync(from), readFileSync(to)];
  const differences: Difference[] = [];
  if (!old.equals(now)) {
    if (!isUtf8(old) || !isUtf8(now)) return whole("changed");
    const [ending, endingNow] = [endingOf(old), endingOf(now)];
    if (ending !== endingNow) {
      const diff = `-line endings: ${ENDING_NAMES[ending]}\n+line endings: ${ENDING_NAMES[endingNow]}`;
      const change = { ...changeOf(`the line endings of ${path}`), diff };
      differences.push({ kind: "endings", ...place, ending, change });
    }
    for (const hunk of findHunks(old.toString(), now.toString())) {
      const description = hunk.added.length === 0 ? `lines removed from ${path}` : `lines of ${path}`;
      const change = { ...changeOf(description), ...linesOfHunk(hunk), diff: formatHunk(hunk) };
      differences.push({ kind: "hunk", ...place, hunk, change });
    }
    // Such as the loss of its last line end.
    if (differences.length === 0) return whole("changed");
  }
  const [{ mode }, { mode: modeNow }] = [statSync(from), statSync(to)];
  if ((mode ^ modeNow) & 0o100) {
    const diff = mode & 0o100 ? "-executable\n+not executable" : "-not executable\n+executable";
    differences.push({ kind: "mode", ...place, mode, change: { ...changeOf(`the mode of ${path}`), diff } });
  }
  return differences;
}

const ENDING_NAMES = { "\n": "LF", "\r\n": "CRLF" };

function endingOf(text: Buffer): keyof typeof ENDING_NAMES {
  return text.includes("\r\n") ? "\r\n" : "\n";
}

type FileEdit = Extract<Difference, { path: string }>;

/** The head with some differences put back. Edited skills are written below `scratch`. */
export function buildVariant(base: RunnableCase, head: RunnableCase, reverted: Difference[], scratch: string) {
  const variant = { ...head };
  const skills = new Map(head.skillsLoaded.map((skill) => [skill.name, skill]));
  for (const difference of reverted) {
    if (difference.kind === "fields") Object.assign(variant, difference.fields);
    else if (difference.kind === "skill" && difference.base) skills.set(difference.skill, difference.base);
    else if (difference.kind === "skill") skills.delete(difference.skill);
  }
  variant.skillsLoaded = [...skills.values()].map((skill) => {
    const own = reverted.filter((edit) => "path" in edit).filter((edit) => edit.skill === skill.name);
    if (own.length === 0) return skill;
    const renamed = own.some((edit) => edit.kind === "hunk" && edit.path === "SKILL.md" && setsName(edit.hunk.removed));
    const { loadName } = (renamed && base.skillsLoaded.find(({ name }) => name === skill.name)) || skill;
    return { ...writeSkill(skill, own, scratch), loadName };
  });
  // The sealed case must say what was run. JSON is YAML.
  const { turns, user, max_turns } = (variant.user === head.user ? head : base).document;
  variant.document = { ...variant.document, prompt: variant.prompt, turns, user, max_turns };
  variant.text = JSON.stringify(variant.document, null, 2);
  return variant;
}

function setsName(lines: readonly string[]): boolean {
  return lines.some((line) => line.startsWith("name:"));
}

function writeSkill(skill: Skill, edits: FileEdit[], scratch: string): Skill {
  const root = mkdtempSync(join(scratch, "variant-"));
  const files = new Map<string, string | undefined>(visibleSkillFiles(skill).map(({ path, from }) => [path, from]));
  for (const edit of edits) if (edit.kind === "file") files.set(edit.path, edit.from);
  const outer = [...files.keys(), ...(skill.linked ?? []).map(({ to }) => to)].filter((path) => path.startsWith("../"));
  const dir = join(root, nestingOf(skill.dir, outer) || skill.name);
  for (const [path, from] of files) {
    if (from === undefined) continue;
    const file = join(dir, path);
    mkdirSync(dirname(file), { recursive: true });
    const own = edits.filter((edit) => edit.path === path);
    writeFile(from, file, own);
  }
  return { name: skill.name, dir, root, linked: outer.map((to) => ({ to, from: join(dir, to) })) };
}

function writeFile(from: string, to: string, edits: FileEdit[]): void {
  const hunks = edits.flatMap((edit) => (edit.kind === "hunk" ? [edit.hunk] : []));
  const ending = edits.find((edit) => edit.kind === "endings")?.ending;
  if (hunks.length === 0 && ending === undefined) copyFileSync(from, to);
  else {
    const text = revertHunks(readFileSync(from, "utf8"), hunks);
    writeFileSync(to, ending === undefined ? text : text.replace(/\r?\n/g, ending));
  }
  chmodSync(to, edits.find((edit) => edit.kind === "mode")?.mode ?? statSync(from).mode);
}
