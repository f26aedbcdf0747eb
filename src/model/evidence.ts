import * as z from "zod";

export type TranscriptFile = { status: "available"; path: string } | { status: "unavailable"; reason: string };

/** What the harness saw for itself. The agent cannot write any of it. */
export const Observation = z.object({
  runner: z.enum(["opencode", "command"]),
  /** `cut`: the reply hit the token limit. `stopped`: we ended a trigger attempt once the skill loaded. */
  ending: z.enum(["complete", "cut", "stopped"]),
  /** The digest of each file of the workdir before the agent started, by relative path. */
  initial_files: z.record(z.string(), z.string()),
});
export type Observation = z.infer<typeof Observation>;

export interface Evidence {
  /** Absolute. */
  workdir: string;
  transcript: TranscriptFile;
  /** Absent for evidence from another producer. */
  observation?: Observation;
}

/** A person's verdict, recorded outside the workdir. */
export const Review = z.object({
  schema_version: z.literal(1),
  verdict: z.enum(["PASS", "FAIL"]),
  reviewer: z.string(),
  rubric_version: z.string(),
  timestamp: z.string(),
  score: z.number().min(0).max(1).optional(),
  rationale: z.string().optional(),
  /** The case's `inputs_sha` and `rubric_sha` when it was reviewed. The review holds while both are unchanged. */
  inputs_sha: z.string(),
  rubric_sha: z.string(),
  /** The evidence that the reviewer saw. */
  evidence: z.object({ run_id: z.string(), manifest_sha256: z.string().optional(), commit: z.string().optional() }),
});
export type Review = z.infer<typeof Review>;
