import { isUtf8 } from "node:buffer";
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { listDigests } from "../../evidence/inputs/file-listing.ts";
import { ownInputsOf } from "../../evidence/inputs/inputs.ts";
import { visibleSkillFiles } from "../../evidence/inputs/visible-files.ts";
import type { Case, Skill } from "../../model/case.ts";
import type { Change } from "../../model/results/attribution.ts";
import { displayPath } from "../../system/paths.ts";
import { findHunks, formatHunk, type Hunk, linesOfHunk } from "./hunks.ts";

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

const SETTINGS: Field[] = ["temperature", "runner", "opencode", "env", "network", "mcp", "maxSeconds"];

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
    input("settings", "the case's runner, temperature, timeout, network, MCP servers, `opencode` or `env`", SETTINGS),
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
