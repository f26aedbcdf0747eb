import type * as z from "zod";
import type { Agent, Judge } from "../model/agent.ts";
import type { CaseDefinition } from "../model/case.ts";
import type { Evidence, GradingRecord, Review, Source } from "../model/evidence.ts";
import type { CheckStatus } from "../model/status.ts";
import { clip } from "../model/text.ts";
import type { Usage } from "../model/usage.ts";
import type { TempFolder } from "../system/temp-folder.ts";
import type { TaskRunner } from "../system/workers/tasks.ts";

const SHOWN_CHARACTERS = 2000;

export interface GradingServices {
  signal: AbortSignal;
  /** Runs all that can be slow. Left out, this thread does. */
  run?: TaskRunner;
  /** `model` is the default; a check's `judge_model` beats it. Without a judge, only sealed votes count. */
  judge?: { call: Judge; model: string; secrets?: string[]; takesImages?: Agent["takesImages"] };
  shell?: Agent["shell"];
  /** Treat each `shell` check as if it said `unsafe_shell: true`. */
  allowUnsafeShell?: boolean;
  /** A review that the caller found to hold for this case. */
  review?: Review;
  /** The record that was sealed with this evidence. */
  earlier?: GradingRecord;
  /** The record is our own, so its verdict stands where redaction keeps a check from being repeated. */
  keepsVerdicts?: boolean;
  /** False leaves `fix_proposal` out. */
  fixProposals?: boolean;
}

/** Stands in for the workdir's file at each path. `unkept` is a file whose content is not on record. */
export type CommandChanges = ReadonlyMap<string, { file: string } | { instead: string } | "unkept">;

/** For grading, which may be on any thread. */
export interface GradingContext {
  definition: CaseDefinition;
  evidence: Evidence;
  /** Checks add to it. */
  record: GradingRecord;
  changes: CommandChanges;
  review?: Review;
}

/** For asking the judge and the shell, on the main thread. Whatever can be slow goes through `services.run`. */
export interface GatheringContext extends Omit<GradingContext, "review"> {
  services: GradingServices & { run: TaskRunner };
  spent: Usage[];
  /** The copy of the workdir in which `unsafe_shell` commands run. Made on first use, removed after the last check. */
  scratch: { temp?: TempFolder; workdir?: string };
}

export function propose(kind: string, instruction: string, snippet: string, confidence: "high" | "medium" = "high") {
  return { kind, confidence, instruction, patch_snippet: snippet, auto_apply: kind === "missing_file" };
}

/** What a kind finds. The grader adds the fields that all results share. */
export interface Finding {
  status: CheckStatus;
  expected: unknown;
  actual: unknown;
  hint?: string;
  /** Left out, it is 1 for PASS, 0 for FAIL and otherwise null. */
  score?: number;
  proposal?: ReturnType<typeof propose>;
  /** The kind's own result fields. */
  details?: Record<string, unknown>;
}

export interface CheckKind<Spec = unknown, Gathered = unknown> {
  /** Parses a whole check, shared fields included. */
  schema: z.ZodObject & z.ZodType<Spec>;
  /** What follows `kind:` in the check's id. */
  subject(spec: NoInfer<Spec>): string;
  describe(spec: Spec): string;
  reads(spec: NoInfer<Spec>): Source[];
  /** It only forbids things, so an agent that does nothing passes it. */
  onlyForbids?(spec: Spec): boolean;
  /** It asks nothing but whether this skill is loaded, so the agent can be stopped once that is known. */
  onlyAsksLoadOf?(spec: NoInfer<Spec>, skill: string): boolean;
  forbidsLoadOf?(spec: NoInfer<Spec>, skill: string): boolean;
  /** For A/B: the check with the loading of `to` in place of that of `from`. Nothing, if without a skill it tests nothing. */
  withSkill?(spec: NoInfer<Spec>, from: string, to?: string): NoInfer<Spec> | undefined;
  /** What it needs besides the evidence. The rest of the program asks this, and never for a kind's name. */
  needs?: {
    /** Gives the judge that the check names, if it names one. */
    judge?(spec: Spec): string | undefined;
    review?: true;
    /** Gives the command that the check may run in a real shell, if there is one. */
    shell?(spec: Spec, allowUnsafeShell: boolean): string | undefined;
  };
  /** Throws what `grade` would throw on any evidence, such as a syntax error in a query. */
  compile?(spec: NoInfer<Spec>, options: { allowUnsafeShell?: boolean }): Promise<unknown>;
  /** Asks the services, and gives plain data for `grade`. What either throws makes the check ERROR. */
  gather?(spec: Spec, context: GatheringContext): Promise<Gathered>;
  grade(spec: Spec, context: GradingContext, gathered: Gathered): Finding | Promise<Finding>;
}

export function defineKind<Spec, Gathered>(kind: CheckKind<Spec, Gathered>): CheckKind<Spec, Gathered> {
  return kind;
}

/** The finding of a check whose transcript is unavailable. */
export function withoutTranscript(kind: string, expected: unknown, reason: string): Finding {
  const details = { failed_check_id: `unavailable:${kind}` };
  return { status: "UNAVAILABLE", expected, actual: "no transcript", hint: reason, details };
}

/** A text as part of a one-line message. */
export function inline(text: string, characters = 120): string {
  return clip(text, characters).replace(/\r?\n/g, "\\n");
}

export function quoted(text: string): string {
  return `\`${inline(text)}\``;
}

/** A value for a result's `actual`: itself, or the start of its JSON if it is long. */
export function clipValue(value: unknown): unknown {
  const json = typeof value === "string" ? value : JSON.stringify(value);
  return json.length <= SHOWN_CHARACTERS ? value : clip(json, SHOWN_CHARACTERS);
}
