import { lstatSync, readFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import type { TranscriptFile } from "../../model/evidence.ts";
import { LIMITS, refuseOver, workdirMeter } from "../../model/limits.ts";
import { messageOf, Refusal } from "../../model/problem.ts";
import { unknownUsage } from "../../model/usage.ts";
import { plainRelativePath, resolveConfined } from "../../system/confined-path.ts";
import { decodeText, hasCode, PIECE_BYTES, readBytes } from "../../system/files.ts";
import { isJsonObject } from "../../system/json-values.ts";
import { parseShape, parseStoredJson } from "../../system/stored-json.ts";
import { walkFiles } from "../../system/tree-files.ts";
import { defineTask } from "../../system/workers/tasks.ts";
import { compareBytewise, fileDigest, sha256, treeDigestOf } from "../digest.ts";
import { GradingManifest, type OptionalFile, RECORD_ROLE, SealedRecord, sealOf } from "./format.ts";

export type OpenedManifest = ReturnType<typeof openManifest>;

/** A manifest that cannot be trusted, with what its refusal document shows. */
export class ManifestRefusal extends Refusal {
  caseId: string | null = null;
  expected = "a valid grading manifest";
  actual = "invalid";
}

const UNREPORTED_USAGE = unknownUsage("the manifest records no usage");
const EMPTY_TREE = treeDigestOf([]);

/** Verifies every digest that a manifest holds, and gives its evidence. Throws a `ManifestRefusal`. */
export function openManifest(file: string) {
  let caseId: string | null = null;
  try {
    const bytes = readBytes(file);
    const json = parseStoredJson(decodeText(bytes), "manifest", {});
    if (isJsonObject(json) && typeof json.case_id === "string") caseId = json.case_id;
    const manifest = parseShape(GradingManifest, json, "manifest", {});
    const isOurs = manifest.seal ?? manifest.attempt ?? manifest.evidence.artifacts?.find(isRecord);
    if (isOurs && isJsonObject(json)) expectDigest("manifest itself", manifest.seal?.sha256 ?? "no seal", sealOf(json));
    // The digest is of the manifest's own bytes.
    return { manifest, sha256: sha256(bytes), ...openEvidence(dirname(resolve(file)), manifest) };
  } catch (error) {
    const refusal = new ManifestRefusal({ ...problemOf(error), file });
    const { expected, actual } = error instanceof ManifestRefusal ? error : refusal;
    throw Object.assign(refusal, { caseId, expected, actual });
  }
}

function problemOf(error: unknown) {
  if (error instanceof Refusal) return error.problem;
  return { message: hasCode(error, "ENOENT") ? `A file is missing (${messageOf(error)}).` : messageOf(error) };
}

function isRecord({ role }: OptionalFile): boolean {
  return role === RECORD_ROLE;
}

function openEvidence(dir: string, { case_file, evidence, attempt }: GradingManifest) {
  const testCase = readBound(dir, case_file, "case file");
  const { workdir, digests } = openWorkdir(dir, evidence.workdir);
  const { environment_manifest: entry } = evidence;
  const environment = isAvailable(entry) ? readBound(dir, entry, "environment manifest") : undefined;

  let sealed: SealedRecord | undefined;
  for (const artifact of (evidence.artifacts ?? []).filter(isAvailable)) {
    if (isRecord(artifact)) {
      const { text } = readBound(dir, artifact, "grading record", LIMITS.transcriptBytes);
      sealed = parseShape(SealedRecord, parseStoredJson(text, "grading record", {}), "grading record", {});
    } else verifyBound(dir, artifact, "artifact", LIMITS.workdirBytes);
  }

  const files = new Map(digests.map(([path]) => [originalName(path, sealed), `${workdir}/${path}`]));
  const transcript = openTranscript(dir, evidence.transcript);
  return {
    caseFile: testCase.path,
    caseText: testCase.text,
    evidence: { workdir, files, transcript, observation: sealed?.observation },
    /** Absent unless we sealed it. */
    record: sealed,
    environmentText: environment?.text,
    usage: attempt?.usage ?? UNREPORTED_USAGE,
    durationMs: attempt?.duration_ms ?? null,
  };
}

function originalName(path: string, sealed: SealedRecord | undefined): string {
  if (!sealed || !Object.hasOwn(sealed.renamed, path)) return path;
  const original = sealed.renamed[path] ?? path;
  if (plainRelativePath(original) !== original) throw outside("renamed file", original);
  return original;
}

function isAvailable(entry: OptionalFile | null | undefined): entry is OptionalFile {
  return entry?.status === "available";
}

function openTranscript(dir: string, entry: OptionalFile | null | undefined): TranscriptFile {
  const reason = entry?.reason ?? "the manifest does not mark one as available";
  if (!isAvailable(entry)) return { status: "unavailable", reason };
  return { status: "available", path: verifyBound(dir, entry, "transcript", LIMITS.transcriptBytes) };
}

function openWorkdir(dir: string, entry: { path: string; sha256: string }) {
  const found = resolveConfined(dir, entry.path);
  if (found.status === "outside") throw outside("workdir", entry.path);
  if (found.status !== "found" || !found.stats.isDirectory()) {
    // Artifacts, archives and Git all drop empty folders.
    const wasEmpty = found.status === "missing" && entry.sha256.toLowerCase() === EMPTY_TREE;
    if (wasEmpty) return { workdir: resolve(dir, entry.path), digests: [] };
    throw new Refusal({ message: `The workdir "${entry.path}" is missing, or is not a folder.` });
  }
  const digests = digestWorkdir(found.path);
  const tree = treeDigestOf(digests);
  if (tree !== entry.sha256 && treeDigestOf(digests.map(asGnuPrintsIt)) !== entry.sha256) {
    expectDigest(`workdir "${entry.path}"`, entry.sha256, tree);
  }
  return { workdir: found.path, digests };
}

/** 0.5 takes digests from `sha256sum`, which on Linux marks that of a name with a backslash or a line break. */
function asGnuPrintsIt([path, digest]: [string, string]): [string, string] {
  return [path, /[\\\n]/.test(path) ? `\\${digest}` : digest];
}

/** Each file's path and digest, in bytewise order. Refuses a workdir past a limit before it reads any file. */
export function digestWorkdir(dir: string): [string, string][] {
  const measure = workdirMeter();
  const paths: string[] = [];
  for (const path of walkFiles(dir)) {
    measure(lstatSync(`${dir}/${path}`).size);
    paths.push(path);
  }
  return paths.sort(compareBytewise).map((path) => [path, fileDigest(`${dir}/${path}`)]);
}

function findBound(dir: string, { path, sha256: digest }: OptionalFile, what: string, limit: number) {
  if (!path || !digest) throw new Refusal({ message: `An available ${what} needs a "path" and a "sha256".` });
  const found = resolveConfined(dir, path);
  if (found.status === "outside") throw outside(what, path);
  if (found.status !== "found" || !found.stats.isFile()) {
    throw new Refusal({ message: `The ${what} "${path}" is missing, or is not a regular file.` });
  }
  refuseOver(limit, found.stats.size, what);
  return {
    path: found.path,
    size: found.stats.size,
    expect: (actual: string) => expectDigest(`${what} "${path}"`, digest, actual),
  };
}

function verifyBound(dir: string, entry: OptionalFile, what: string, limit: number): string {
  const { path, size, expect } = findBound(dir, entry, what, limit);
  // Setting up a hash that takes pieces costs more than a small file does to read.
  expect(size <= PIECE_BYTES ? sha256(readFileSync(path)) : fileDigest(path));
  return path;
}

function readBound(dir: string, entry: OptionalFile, what: string, limit: number = LIMITS.documentBytes) {
  const { path, expect } = findBound(dir, entry, what, limit);
  const bytes = readFileSync(path);
  expect(sha256(bytes));
  return { path, text: decodeText(bytes) };
}

function expectDigest(what: string, expected: string, actual: string): void {
  if (expected.toLowerCase() === actual) return;
  const refusal = new ManifestRefusal({
    message: `The ${what} does not match its digest, so it has changed since it was sealed.`,
    fix: "Restore it byte for byte (Git may have changed line endings), or seal the evidence again.",
  });
  throw Object.assign(refusal, { expected, actual });
}

function outside(what: string, path: string): Refusal {
  return new Refusal({
    message: `The path of the ${what}, "${path}", is not inside the manifest's folder.`,
    fix: "Use a relative path with no `..` and no link that leads out.",
  });
}

export const openManifestTask = defineTask("open stored evidence", openManifest);
