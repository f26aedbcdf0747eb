import { lstatSync, mkdirSync } from "node:fs";
import { dirname } from "node:path";
import type { Evidence } from "../../model/evidence.ts";
import { hasCode, unlessCode } from "../../system/files.ts";
import { readFolder, walkFolders } from "../../system/tree-files.ts";
import { compareBytewise } from "../digest.ts";
import type { Redactor } from "../secrets/redaction.ts";
import { workdirMeter } from "../size-limits.ts";
import { findWorkdirFile } from "../workdir-files.ts";
import { copyRedacted } from "./redacted-copy.ts";

export type SealedWorkdir = ReturnType<typeof sealWorkdir>;

/** GitHub refuses a whole artifact for one of these in a name, or takes it for a separator. */
const UNPORTABLE = /["*:<>?\\|\r\n]/g;
/** A file that cannot be read or named is no evidence, but is no reason to lose the rest. */
const UNCOPYABLE = ["EACCES", "ENOENT", "ELOOP", "EEXIST", "ENOTDIR", "ENAMETOOLONG"];

/**
 * Copies the regular files of a workdir, redacted. A link that a check names becomes a copy of its file.
 * Gives each copy's path and digest in bytewise order, and as `altered` the paths that were redacted or left out.
 */
export function sealWorkdir(evidence: Evidence | undefined, namedFiles: string[], target: string, redactor: Redactor) {
  const { files, leftOut: altered, simplified } = surveyOf(evidence, namedFiles);
  const digests: [string, string][] = [];
  const renamed = new Map<string, string>();
  const folders = new Set([target]);
  mkdirSync(target, { recursive: true });
  for (const [path, file] of files) {
    const shown = redactor.text(path);
    const name = shown.replace(UNPORTABLE, percentEncoded);
    const copy = `${target}/${name}`;
    try {
      if (!folders.has(dirname(copy))) mkdirSync(dirname(copy), { recursive: true });
      folders.add(dirname(copy));
      const { sha256, redacted } = copyRedacted(file, copy, redactor);
      digests.push([name, sha256]);
      if (name !== shown) renamed.set(name, shown);
      if (redacted || shown !== path) altered.push(path);
    } catch (error) {
      if (!hasCode(error, ...UNCOPYABLE)) throw error;
      altered.push(path);
    }
  }
  digests.sort(([left], [right]) => compareBytewise(left, right));
  return { digests, renamed, altered, simplified };
}

function percentEncoded(character: string): string {
  return `%${character.charCodeAt(0).toString(16).toUpperCase().padStart(2, "0")}`;
}

/** `simplified`: it has what an artifact does not carry, which is a link, an empty folder or an executable bit. */
function surveyOf(evidence: Evidence | undefined, namedFiles: readonly string[]) {
  const survey = { files: new Map(evidence?.files), leftOut: [] as string[], simplified: false };
  if (!evidence || evidence.files) return survey;

  const measure = workdirMeter();
  const add = (path: string, file: string) => {
    const stats = unlessCode(UNCOPYABLE, () => lstatSync(file));
    measure(stats?.size ?? 0);
    survey.files.set(path, file);
    if (stats && stats.mode & 0o100) survey.simplified = true;
  };
  const read = (dir: string) => unlessCode(UNCOPYABLE, () => readFolder(dir)) ?? [];
  for (const [folder, entries] of walkFolders(evidence.workdir, read)) {
    if (entries.length === 0 && folder !== "") {
      measure(0);
      survey.simplified = true;
    }
    for (const entry of entries) {
      if (entry.isFile()) add(folder + entry.name, `${evidence.workdir}/${folder}${entry.name}`);
      else if (!entry.isDirectory()) {
        measure(0);
        survey.leftOut.push(folder + entry.name);
      }
    }
  }

  for (const path of namedFiles) {
    const found = survey.files.has(path) ? undefined : findWorkdirFile(evidence, path);
    if (found && "file" in found) add(path, found.file);
  }
  return survey;
}
