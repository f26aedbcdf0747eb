import * as z from "zod";
import { canonicalDigest } from "../../evidence/digest.ts";
import type { Artifact } from "../../github/artifacts.ts";
import { caseName, type SuiteEntry } from "../../model/case.ts";
import { Report } from "../../model/results/report.ts";
import { downloadDocuments, fingerprint, keepArtifact, readDocument, writeDocuments } from "../artifacts/artifacts.ts";
import type { JobContext } from "../job/context.ts";
import { SnapshotFacts } from "../snapshot/snapshot.ts";

const RESULTS_FILE = "results.json";
export const HANDOVER_FILE = "part.json";

/** A shard, a dot, and the fingerprint of its cached evidence. */
export const CACHE_DIGEST = /^\w{1,8}\.[\w-]{22}$/;

const PlannedCase = z.object({
  skill: z.string(),
  case_id: z.string(),
  source: z.object({ file: z.string(), format: z.string().optional(), line: z.number() }),
});
export type PlannedCase = z.infer<typeof PlannedCase>;

/** What a job knows besides its report. A shard hands it to `merge`, and a fork's run to `report`. */
export const Handover = z.object({
  schema_version: z.literal(1),
  /** The commit that the workflow ran on. */
  sha: z.string(),
  /** The cases of all shards, in the order of an unsharded run. Undefined if the job broke before it had a plan. */
  planned: z.array(PlannedCase).optional(),
  snapshot: SnapshotFacts.optional(),
  vouchers: z.array(z.string().regex(CACHE_DIGEST)).max(1000),
});
export type Handover = z.infer<typeof Handover>;

export function planFingerprint(planned: readonly (SuiteEntry | PlannedCase)[]): string {
  return fingerprint(canonicalDigest(planned.map(caseName)));
}

export async function uploadResults(context: JobContext, report: Report, handover: Handover): Promise<void> {
  const { github, inputs } = context;
  if (!inputs.shard && !github.hasArtifacts) return;
  const dir = writeDocuments(context, { [RESULTS_FILE]: report, [HANDOVER_FILE]: handover });
  const consequence = inputs.shard
    ? "The merge job will miss this shard."
    : "`/eval` commands cannot refer to this result.";
  const uploaded = await keepArtifact(context, "results", consequence, { dir, retentionDays: inputs.retentionDays });
  // Red, so that "re-run failed jobs" takes this shard too.
  if (!uploaded && inputs.shard) context.note("error", "This shard could not hand over its result.");
}

export type JobResults = Awaited<ReturnType<typeof downloadResults>>;

export async function downloadResults(context: JobContext, artifact: Artifact, origin: string) {
  const dir = await downloadDocuments(context, artifact);
  const handover = readDocument(dir, HANDOVER_FILE, Handover, origin);
  return { handover, report: readDocument(dir, RESULTS_FILE, Report, origin) };
}
