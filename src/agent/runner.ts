import type * as z from "zod";
import type { AgentRequest, TurnOutcome } from "../model/agent.ts";
import type { Sight } from "../model/case.ts";
import type { Usage } from "../model/usage.ts";
import type { Runtime } from "./runtime.ts";
import type { Sandbox } from "./workspace/sandbox.ts";
import type { Workspace } from "./workspace/workspace.ts";

/** One kind of agent: a row of `runners.ts`. What its attempts share is made by `oncePerRun`. */
export interface Runner<Config = unknown> {
  /** Its keys of a case's `runner_config`. */
  config: z.ZodObject & z.ZodType<Config>;
  /** A whole `runner_config`, shown to a case that lacks a key. */
  example?: string;
  /** It needs a prompt, a `provider/model`, and skills whose front matter can be read. */
  callsModel: boolean;
  /** Left out, any edit of a SKILL.md may be noticed. */
  sight?: Sight;
  /** Recorded with each attempt. Evidence from another version is not reused. */
  version(runtime: Runtime): Promise<string>;
  /** Finds or installs an agent that runs inside the sandbox. `shared` is what of it the sandbox must show. */
  install?(runtime: Runtime): Promise<{ title: string; file: string; shared: string }>;
  /** Throws why no attempt could be made with this model. Calls no model. */
  preflight?(model: string, runtime: Runtime): Promise<unknown>;
  /** Starts what `open` would wait for, while the workspace and the sandbox are made. `open` reports any failure. */
  prepare?(request: AgentRequest, runtime: Runtime): Promise<unknown>;
  /** What it throws breaks the attempt, and it must then leave nothing running outside the sandbox. */
  open(attempt: OpenAttempt<Config>, signal: AbortSignal): Promise<Conversation>;
}

/** What a runner is given. The workspace is filled, and all of it is closed for the runner. */
export interface OpenAttempt<Config = unknown> {
  request: AgentRequest & { runner: Config };
  workspace: Workspace;
  sandbox: Sandbox;
  /** Appends to the transcript. Throws past its limit. */
  record(data: string | Buffer): void;
  /** What the user says to the agent's question tool: the next turn, or that it must decide for itself. May throw a fault. */
  answer(question: string, signal: AbortSignal): Promise<string>;
  /** For a runner that reads its skills ahead, and calls the result once it has. Any other read of a SKILL.md is the agent's. */
  beginLoading(): () => void;
  runtime: Runtime;
}

export interface Conversation {
  /** Called after the case's set-up commands, which come after `open` so that it meets no link of theirs. */
  start?(signal: AbortSignal): Promise<void>;
  /**
   * One turn, which continues those before it. The signal is aborted at the time limit of all turns together, at a
   * limit of the workspace, and on an interruption.
   */
  send(text: string, signal: AbortSignal): Promise<TurnOutcome>;
  /**
   * The time spent waiting for a provider, which does not count. A conversation that has this keeps the time limit
   * itself, and says itself how an aborted turn ended.
   */
  waitedMs?(): number;
  /** Called once the sandbox is closed, so no process of the agent's is left. Gives the usage of all turns. */
  close(): Promise<Usage>;
}
