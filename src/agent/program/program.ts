import type { AgentRequest } from "../../model/agent.ts";
import type { JsonObject } from "../../system/json-values.ts";
import type { FaultError } from "../fault.ts";
import type { ModelApi } from "../gateway/apis.ts";
import type { Runner } from "../runner.ts";
import type { Sandbox } from "../workspace/sandbox.ts";
import type { Workspace } from "../workspace/workspace.ts";

/** An agent that is one program, runs whole inside the sandbox, and speaks JSON lines on its input and output. */
export interface AgentProgram extends Pick<Runner, "sight"> {
  /** Its runner's name, which is its decoder's too. */
  name: string;
  title: string;
  api: ModelApi;
  /** Its name on PATH. */
  command: string;
  package: string;
  /** The version that is tested, and installed where there is none as new. */
  version: string;
  /** Where its package's dependencies keep the builds for this machine. */
  builds: string[];
  /** The file or folder that this build needs to see. */
  installationOf(build: string): string;
  /** Where it looks for skills, below HOME. */
  skillsFolder: string;
  /** Stands in a request to the model once a prompt that names this skill as a command has loaded it. */
  injectionOf(skill: string): string;
  drive(link: ProgramLink): ProgramDriver;
}

/** What the driver of one attempt is given. */
export interface ProgramLink {
  request: AgentRequest;
  workspace: Workspace;
  sandbox: Sandbox;
  modelID: string;
  gateway: { url: string; token: string };
  /** To the program's input. */
  write(line: object): void;
  /** To the transcript. */
  keep(line: object): void;
  ask(question: string): Promise<string>;
  /** It has read its skills, and can take a turn. */
  ready(): void;
  /** The turn is over. With an error, the agent gave up. */
  done(error?: string): void;
  fail(error: FaultError): void;
}

export interface ProgramDriver {
  args: string[];
  variables: Record<string, string>;
  /** Begins a turn. */
  say(text: string): void;
  hear(line: JsonObject): void | Promise<void>;
}

/** Longer than the run waits for a provider, so that an agent never gives up on a request that the gateway holds. */
export const PATIENCE_MS = 30 * 60_000;
