import * as z from "zod";
import { canonicalDigest } from "../../evidence/digest.ts";
import { caseName, type SuiteEntry } from "../../model/case.ts";
import { fingerprint } from "../artifacts/artifacts.ts";
import { SnapshotFacts } from "../snapshot/snapshot.ts";

export const RESULTS_FILE = "results.json";
export const HANDOVER_FILE = "part.json";

/** A shard, a dot, and the fingerprint of its cached evidence. */
export const CACHE_DIGEST = /^\w{1,8}\.[\w-]{22}$/;

/** What a job knows besides its report. A shard hands it to `merge`, and a fork's run to `report`. */
export const Handover = z.object({
  schema_version: z.literal(1),
  /** The commit that the workflow ran on. */
  sha: z.string(),
  /** The cases of all shards, in the order of an unsharded run. Undefined if the job broke before it had a plan. */
  planned: z
    .array(
      z.object({
        skill: z.string(),
        case_id: z.string(),
        source: z.object({ file: z.string(), format: z.string().optional(), line: z.number() }),
      }),
    )
    .optional(),
  snapshot: SnapshotFacts.optional(),
  vouchers: z.array(z.string().regex(CACHE_DIGEST)).max(1000),
});
export type Handover = z.infer<typeof Handover>;

export function planFingerprint(planned: readonly (SuiteEntry | { skill: string; case_id: string })[]): string {
  return fingerprint(canonicalDigest(planned.map(caseName)));
}
