import * as z from "zod";
import { Tally } from "../sampling.ts";

export const AttributionClass = z.enum([
  "SKILL_CHANGED",
  "CROSS_SKILL_CHANGE",
  "FIXTURE_STALE",
  "MODEL_CHANGED",
  "PROMPT_CHANGED",
  "RUBRIC_CHANGED",
  "ENVIRONMENT_CHANGED",
  "TOOL_MANIFEST_CHANGED",
  "EVIDENCE_AVAILABILITY_CHANGED",
  "NON_DETERMINISTIC_DRIFT",
  "NO_BASELINE",
  "UNKNOWN_DRIFT",
]);
export type AttributionClass = z.infer<typeof AttributionClass>;

export const EnvironmentDelta = z.object({
  keys_changed: z.array(z.string()),
  details: z.record(z.string(), z.object({ baseline: z.unknown(), current: z.unknown() })),
});
export type EnvironmentDelta = z.infer<typeof EnvironmentDelta>;

/** Which evidence changed. It is an observation; a cause is found by experiment. */
export const Attribution = z.object({
  top: z.enum([...AttributionClass.options, "NOT_COMPARED"]),
  also_observed: z.array(AttributionClass),
  evidence: z.record(z.string(), z.unknown()),
  evidence_strength: z.enum(["limited", "direct_hash_observation"]).optional(),
  explanation: z.string().optional(),
  next_step: z.string().optional(),
  suspected_skills: z.array(z.string()).optional(),
});
export type Attribution = z.infer<typeof Attribution>;

/** One difference between base and head that an experiment can put back. */
export const Change = z.object({
  input: z.enum(["model", "prompt", "fixtures", "checks", "settings", "skill"]),
  description: z.string(),
  /** Set for a part of a skill. `file` is relative to the project root, and the lines are the head's. */
  file: z.string().optional(),
  start_line: z.number().int().optional(),
  end_line: z.number().int().optional(),
  diff: z.string().optional(),
});
export type Change = z.infer<typeof Change>;

/** What an experiment showed about a regression. Its attempts are never samples and never change a status. */
export const Cause = z.object({
  outcome: z.enum(["found", "undecided", "base_fails", "not_reproduced", "nothing_changed"]),
  /** One sentence, with the counts observed. */
  summary: z.string(),
  /** The confirmed cause when `found`; the changes still in question when `undecided`. */
  changes: z.array(Change),
  with_changes: Tally,
  reverted: Tally,
  attempts: z.number().int(),
});
export type Cause = z.infer<typeof Cause>;
