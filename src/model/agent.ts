import * as z from "zod";
import type { Case, Fixture, RunnerChoice, Skill, UserPart } from "./case.ts";
import type { Evidence, Observation } from "./evidence.ts";
import type { Network } from "./network.ts";
import type { Settings } from "./settings.ts";
import type { Usage } from "./usage.ts";

type AsWritten = "runner" | "prompt" | "temperature" | "fixtures" | "scripts" | "sight" | "opencode" | "env" | "mcp";

/** All that an agent may learn of a case. Checks are deliberately not part of it. */
export interface AgentRequest extends Pick<Case, AsWritten> {
  /** `provider/model`; `none` for a command that was given no model. */
  model: string;
  skills: Skill[];
  /** These two are for the harness, and no runner reads them. `model` plays a user who has a brief. */
  checkFiles?: Fixture[];
  user?: UserPart & { model: string };
  timeoutMs: number;
  /** End the attempt as soon as this skill has loaded. */
  stopOnSkill?: string;
  /** End it after this many model steps. That is no fault. */
  stopAfterSteps?: number;
  /** The case's, or else the config's. */
  network?: Network;
  pacing?: Pacing;
}

/** Why an attempt cannot be graded. Only `rate_limit`, `provider` and `infrastructure` are tried again. */
export const Fault = z.object({
  kind: z.enum([
    "authentication",
    "credit",
    "unknown_model",
    "rejected",
    "rate_limit",
    "provider",
    "infrastructure",
    "timeout",
    "permission",
    "skill_load",
    "crash",
    "limit",
    "configuration",
    "budget",
    "cancelled",
  ]),
  message: z.string(),
});
export type Fault = z.infer<typeof Fault>;

/** No later call to the same model would fare better. */
export function isPermanent({ kind }: Fault): boolean {
  return kind === "authentication" || kind === "credit" || kind === "unknown_model";
}

/** A call that a provider did not take, and how long it asked to be left alone. */
export interface Setback {
  fault: Fault;
  retryAfterMs?: number;
}

/** Lets an attempt wait out a provider's trouble between two of its calls, and so keep its work. */
export interface Pacing {
  /** Tells of a rate limit or an outage. */
  setBack(model: string, setback: Setback): void;
  answered(model: string): void;
  /** Tells what one request cost, in US dollars. */
  charge(usd: number): void;
  /** The time that the run's other attempts have taken from this one. It does not count against the time limit. */
  lostMs(): number;
  /** Waits until the model may be called. Gives a fault if the run has stopped, or if the call would pass the budget. */
  turn(model: string, signal: AbortSignal): Promise<Fault | undefined>;
}

/** What decides the code that a runner's server runs. */
export type SetupSource = Pick<Settings, "root" | "configRoot" | "opencode" | "env">;

export type TurnOutcome = { ending: Observation["ending"] } | { fault: Fault; retryAfterMs?: number };

export type Attempt = {
  usage: Usage;
  durationMs: number;
  /** After a fault: how long the provider asked to be left alone. */
  retryAfterMs?: number;
  /** Deletes the attempt's temporary folder. Its evidence is unredacted and can be read until then. */
  release(): Promise<void>;
} & ({ status: "finished"; evidence: Evidence } | { status: "broken"; fault: Fault; evidence?: Evidence });

export interface JudgeImage {
  /** In the workdir. */
  path: string;
  /** A `data:` URL. */
  url: string;
}

export interface JudgeRequest {
  model: string;
  system: string;
  prompt: string;
  images?: JudgeImage[];
  pacing?: Pacing;
}

export type JudgeReply = { usage: Usage } & ({ status: "answered"; text: string } | { status: "failed"; fault: Fault });

/** One call to a model that has no tools. */
export type Judge = (request: JudgeRequest, signal: AbortSignal) => Promise<JudgeReply>;

export const Isolation = z.object({ kind: z.enum(["bubblewrap", "none"]), reason: z.string().optional() });
export type Isolation = z.infer<typeof Isolation>;

/** Runs attempts. Nothing is started or installed until a method needs it. */
export interface Agent {
  /** Never rejects: whatever goes wrong is a broken attempt. */
  attempt(request: AgentRequest, signal: AbortSignal): Promise<Attempt>;
  judge: Judge;
  /** Runs a check's `unsafe_shell` command in a workdir: confined, with a scrubbed environment and a timeout. */
  shell(command: string, workdir: string, signal: AbortSignal, network?: Network): Promise<ShellOutput>;
  version(runner: RunnerChoice): Promise<string>;
  /** Why the runner can make no attempt with this model. Calls no model. */
  preflight(runner: RunnerChoice, model: string): Promise<Fault | undefined>;
  /** The model of the user's own set-up. */
  defaultModel(): string | undefined;
  /** A digest of the provider settings and other set-up that shape a model's attempts, without secrets. */
  setupDigest(model: string): string;
  /** Why the judge cannot call the model at all, such as a missing key. Calls no model. */
  unusableReason(model: string): Promise<Fault | undefined>;
  /** Whether the model is newer than the judge's catalogue, or misspelt. */
  isUnlisted(model: string): Promise<boolean>;
  takesImages(model: string): Promise<boolean>;
  isolation(): Promise<Isolation>;
  /** Values to redact from all that is stored or shown. They are the same throughout a run. */
  secrets(): string[];
  /** Resolves once no process and no temporary folder is left. */
  close(): Promise<void>;
}

export interface ShellOutput {
  stdout: string;
  stderr: string;
  /** Null when it was killed. */
  exitCode: number | null;
  timedOut: boolean;
}
