import * as z from "zod";
import { Fault } from "../../model/agent.ts";
import { GradingRecord, Observation } from "../../model/evidence.ts";
import { SamplingPolicy } from "../../model/sampling.ts";
import { Usage } from "../../model/usage.ts";
import { formatJson } from "../../system/files.ts";
import type { JsonObject } from "../../system/json-values.ts";
import { canonicalDigest } from "../digest.ts";

/** The names of the files in an attempt's folder. */
export const SEALED = {
  manifest: "grading-manifest.json",
  case: "case.yaml",
  workdir: "workdir",
  transcript: "transcript.jsonl",
  environment: "env-manifest.json",
  checks: "checks.json",
  record: "grading-record.json",
  trajectory: "trajectory.jsonl",
} as const;

export const RECORD_ROLE = "grading_record";

const digest = z.string().regex(/^[0-9a-f]{64}$/i, "must be a SHA-256 digest of 64 hex characters");
const bound = { path: z.string(), sha256: digest };
const id = z.union([z.string(), z.number().transform(String)]);

const OptionalFile = z.object({
  role: z.string().nullish(),
  status: z.enum(["available", "unavailable"]).nullish(),
  path: z.string().nullish(),
  sha256: z.string().nullish(),
  reason: z.string().nullish(),
});
export type OptionalFile = z.infer<typeof OptionalFile>;

/** Where an attempt stands among those of its case. */
export const SealedAttempt = z.object({
  skill: z.string().optional(),
  sample: z.int().positive(),
  /** Only a `sample` counts toward its case's status. An `external` one was made by another producer. */
  role: z.enum(["sample", "stability", "side", "external"]),
  policy: SamplingPolicy.optional(),
  /** It belongs to the full tier of a `2tier` run, which replaces the smoke tier. */
  escalated: z.boolean().optional(),
  /** The case file in its repository, of which the sealed one is a copy. */
  source_file: z.string().optional(),
  usage: Usage.optional(),
  duration_ms: z.number().nullish(),
  /** Makes the manifest regrade to ERROR. */
  fault: Fault.optional(),
});
export type SealedAttempt = z.infer<typeof SealedAttempt>;

/** Schema 1. `attempt` and `seal` are our additions, which a reader of 0.5 ignores. */
export const GradingManifest = z.object({
  schema_version: z.literal(1),
  case_id: id,
  run_id: id.nullish(),
  mode: z.string().nullish(),
  eval_type: z.unknown().optional(),
  case_file: z.object(bound),
  evidence: z.object({
    workdir: z.object({ ...bound, status: z.literal("available").nullish() }),
    transcript: OptionalFile.nullish(),
    environment_manifest: OptionalFile.nullish(),
    artifacts: z.array(OptionalFile).nullish(),
  }),
  provenance: z.unknown().optional(),
  attempt: SealedAttempt.optional(),
  seal: z.object({ sha256: digest }).optional(),
});
export type GradingManifest = z.infer<typeof GradingManifest>;

/** `grading-record.json`. */
export const SealedRecord = GradingRecord.extend({
  schema_version: z.literal(1),
  observation: Observation.optional(),
  /** For each file whose name an artifact cannot carry: its name in the workdir, by its sealed name. */
  renamed: z.record(z.string(), z.string()),
});
export type SealedRecord = z.infer<typeof SealedRecord>;

/** Covers every field but the seal itself, so ids and provenance too. Layout and key order play no part. */
export function sealOf({ seal: _seal, ...fields }: JsonObject): string {
  return canonicalDigest(fields);
}

export function formatManifest(manifest: GradingManifest): string {
  return formatJson({ ...manifest, seal: { sha256: sealOf(manifest) } });
}

export function modeOf(caseDocument: JsonObject): string {
  return String(caseDocument.mode ?? "deterministic");
}
