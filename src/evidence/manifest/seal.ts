import { lstatSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, isAbsolute, join } from "node:path";
import type { CaseDefinition } from "../../model/case.ts";
import type { EnvironmentManifest } from "../../model/environment.ts";
import type { Evidence, GradingRecord } from "../../model/evidence.ts";
import { LIMITS, refuseOver, workdirMeter } from "../../model/limits.ts";
import type { Grade } from "../../model/results/check-result.ts";
import type { CheckStatus } from "../../model/status.ts";
import { formatJson, hasCode, realPath, statOf, unlessCode } from "../../system/files.ts";
import { readFolder, walkFolders } from "../../system/tree-files.ts";
import { defineTask } from "../../system/workers/tasks.ts";
import { compareBytewise, sha256, treeDigestOf } from "../digest.ts";
import { createRedactor, type Redactor } from "../secrets/redaction.ts";
import { findWorkdirFile } from "../workdir-files.ts";
import {
  formatManifest,
  modeOf,
  type OptionalFile,
  RECORD_ROLE,
  SEALED,
  type SealedAttempt,
  type SealedRecord,
} from "./format.ts";
import { copyRedacted } from "./redacted-copy.ts";

/** GitHub refuses a whole artifact for one of these in a name, or takes it for a separator. */
const UNPORTABLE = /["*:<>?\\|\r\n]/g;
/** A file that cannot be read or named is no evidence, but is no reason to lose the rest. */
const UNCOPYABLE = ["EACCES", "ENOENT", "ELOOP", "EEXIST", "ENOTDIR", "ENAMETOOLONG"];
/** The usual umasks differ in whether the group may write, so that bit says nothing of the agent. */
const TELLING_BITS = 0o757;

export interface Sealing extends Omit<SealedAttempt, "source_file" | "duration_ms"> {
  /** The attempt's own folder. It holds no earlier seal. */
  dir: string;
  runId: string;
  definition: CaseDefinition;
  evidence?: Evidence;
  record?: GradingRecord;
  /** The grade of the raw evidence. Without one, no `checks.json` is written. */
  grade?: Grade;
  environment?: EnvironmentManifest;
  durationMs?: number | null;
  redactor: Redactor;
  provenance: unknown;
}

/** Writes an attempt's evidence, redacted, and last of all the manifest that binds it. Refuses what is past a limit. */
export async function sealAttempt(sealing: Sealing): Promise<{ sha256: string }> {
  const { dir, definition, evidence, record, grade, environment, redactor } = sealing;
  const write = (path: string, text: string) => {
    writeFileSync(join(dir, path), text);
    return { path, sha256: sha256(text) };
  };
  const available = (path: string, text: string) => ({ status: "available" as const, ...write(path, text) });

  const workdir = sealWorkdir(evidence, record?.named_files ?? [], join(dir, SEALED.workdir), redactor);
  const transcript = sealTranscript(sealing);
  const testCase = redactCase(definition, redactor);
  const altered = [...(transcript.redacted ? ["transcript"] : []), ...(testCase.checksRedacted ? ["checks"] : [])];

  const artifacts: OptionalFile[] = namedArtifacts(record?.named_files ?? [], workdir, redactor);
  const sealedRecord: SealedRecord = recordToSeal(sealing, workdir, altered);
  artifacts.push({ role: RECORD_ROLE, ...available(SEALED.record, formatJson(sealedRecord)) });
  if (record?.trajectory) {
    const lines = redactor.json(record.trajectory).map((event) => `${JSON.stringify(event)}\n`);
    artifacts.push({ role: "trajectory", ...available(SEALED.trajectory, lines.join("")) });
  }
  if (grade) write(SEALED.checks, formatJson(checksDocument(definition, redactor.json(grade))));

  const { skill, sample, role, policy, escalated, usage, durationMs: duration_ms, fault } = sealing;
  const { file, format } = definition.source;
  const source_file = format === "yaml" && testCase.text === definition.text && !isAbsolute(file) ? file : undefined;
  const manifest = formatManifest({
    schema_version: 1,
    run_id: sealing.runId,
    case_id: definition.id,
    mode: modeOf(definition.document),
    eval_type: definition.evalType,
    case_file: write(SEALED.case, testCase.text),
    evidence: {
      workdir: { path: SEALED.workdir, status: "available", sha256: treeDigestOf(workdir.digests) },
      transcript: transcript.entry,
      environment_manifest: environment && available(SEALED.environment, formatJson(redactor.json(environment))),
      artifacts,
    },
    provenance: redactor.json(sealing.provenance),
    attempt: { skill, sample, role, policy, escalated, source_file, duration_ms, ...redactor.json({ usage, fault }) },
  });
  return { sha256: write(SEALED.manifest, manifest).sha256 };
}

function sealTranscript({ dir, evidence, redactor }: Sealing): { entry: OptionalFile; redacted: boolean } {
  const { transcript } = evidence ?? {};
  const file = transcript?.status === "available" ? realPath(transcript.path) : undefined;
  if (file === undefined) {
    const reason = transcript?.status === "unavailable" ? redactor.text(transcript.reason) : "the attempt left none";
    return { entry: { status: "unavailable", reason }, redacted: false };
  }
  refuseOver(LIMITS.transcriptBytes, statOf(file)?.size ?? 0, "transcript");
  const { sha256, redacted } = copyRedacted(file, join(dir, SEALED.transcript), redactor);
  return { entry: { status: "available", path: SEALED.transcript, sha256 }, redacted };
}

function redactCase({ id, text, document }: CaseDefinition, redactor: Redactor) {
  const redacted = { ...redactor.json(document), id };
  const checksRedacted = differs(redactor.json(document.checks), document.checks);
  if (redactor.text(text) === text && !differs(redacted, { ...document, id })) return { text, checksRedacted };
  // In YAML a bare marker would be a list. JSON quotes it, and is YAML too.
  return { text: formatJson(redacted), checksRedacted };
}

function differs(left: unknown, right: unknown): boolean {
  return JSON.stringify(left) !== JSON.stringify(right);
}

/** As in 0.5, the files that checks name are listed once more, so that a reader sees which were there. */
function namedArtifacts(paths: readonly string[], workdir: SealedWorkdir, redactor: Redactor): OptionalFile[] {
  const { digests, renamed } = workdir;
  const files = new Map(digests.map(([name, sha256]) => [renamed.get(name) ?? name, { name, sha256 }]));
  return paths.toSorted().map((typed) => {
    const path = redactor.text(typed);
    const file = files.get(path);
    return file
      ? { path: `${SEALED.workdir}/${file.name}`, status: "available", sha256: file.sha256 }
      : { path: `${SEALED.workdir}/${path}`, status: "unavailable", reason: "referenced evidence file missing" };
  });
}

function recordToSeal({ record, evidence, redactor }: Sealing, workdir: SealedWorkdir, altered: string[]) {
  const { ballots = [], commands = [], named_files = [], statuses = {}, review, sent_to_judge } = record ?? {};
  const { observation } = evidence ?? {};
  const commandsDiffer = differs(redactor.json(commands), commands) || workdir.altered.length > 0;
  const redactedByCommands = commands
    .flatMap(({ changed = {} }) => Object.entries(changed))
    .flatMap(([path, file]) => (differs(redactor.json(file), file) ? [path] : []));
  const sources = [
    ...(record?.altered ?? []),
    ...altered,
    ...[...workdir.altered, ...redactedByCommands].map((path) => `workdir/${path}`),
    ...(commandsDiffer || (observation && workdir.simplified) ? ["shell"] : []),
  ];
  const kept = { observation, ballots, commands, review, named_files, altered: [...new Set(sources)], sent_to_judge };
  return { schema_version: 1 as const, ...redactor.json(kept), statuses, renamed: Object.fromEntries(workdir.renamed) };
}

/** `checks.json`. The counts include optional checks. */
export function checksDocument(definition: CaseDefinition, { status, checks, quality }: Grade) {
  const count = (...statuses: CheckStatus[]) => checks.filter((check) => statuses.includes(check.status)).length;
  return {
    passed: status === "PASS",
    status,
    evaluation_type: definition.evalType,
    compare_to_baseline: definition.compareToBaseline,
    needs_review: status === "NEEDS_REVIEW",
    indeterminate: status === "INDETERMINATE",
    total: checks.length,
    pass_count: count("PASS"),
    fail_count: count("FAIL"),
    error_count: count("ERROR"),
    needs_review_count: count("PENDING"),
    unavailable_count: count("UNAVAILABLE", "ABSTAIN"),
    checks,
    quality,
  };
}

export const sealTask = defineTask(
  "seal the evidence",
  ({ secrets, ...sealing }: Omit<Sealing, "redactor"> & { secrets: Parameters<typeof createRedactor>[0] }) =>
    sealAttempt({ ...sealing, redactor: createRedactor(secrets) }),
);

type SealedWorkdir = ReturnType<typeof sealWorkdir>;

/**
 * Copies the regular files of a workdir, redacted. A link that a check names becomes a copy of its file.
 * Gives each copy's path and digest in bytewise order, and as `altered` the paths that were redacted or left out.
 */
function sealWorkdir(evidence: Evidence | undefined, namedFiles: string[], target: string, redactor: Redactor) {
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

/** `simplified`: it has what an artifact does not carry, which is a link, an empty folder or an unusual mode. */
function surveyOf(evidence: Evidence | undefined, namedFiles: readonly string[]) {
  const survey = { files: new Map(evidence?.files), leftOut: [] as string[], simplified: false };
  if (!evidence || evidence.files) return survey;

  const measure = workdirMeter();
  const add = (path: string, file: string) => {
    const stats = unlessCode(UNCOPYABLE, () => lstatSync(file));
    measure(stats?.size ?? 0);
    survey.files.set(path, file);
    if (stats && (stats.mode & TELLING_BITS) !== 0o644) survey.simplified = true;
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
      } else if (((statOf(join(evidence.workdir, folder, entry.name))?.mode ?? 0) & TELLING_BITS) !== 0o755) {
        survey.simplified = true;
      }
    }
  }

  for (const path of namedFiles) {
    const found = survey.files.has(path) ? undefined : findWorkdirFile(evidence, path);
    if (found && "file" in found) add(path, found.file);
  }
  return survey;
}
