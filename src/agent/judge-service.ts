import type { JudgeReply, JudgeRequest } from "../model/agent.ts";
import type { Environment } from "../model/host.ts";
import type { Settings } from "../model/settings.ts";
import { openCodeJudge } from "./opencode/judge.ts";
import type { UserSetup } from "./opencode/providers/user-config.ts";
import type { Runtime } from "./runtime.ts";
import type { ListedPrice } from "./usage.ts";

export type { UserSetup };

/** What calls a model for the harness itself, whichever runner is under test. It knows the providers and their prices. */
interface JudgeService {
  title: string;
  ask(request: JudgeRequest, runtime: Runtime, signal: AbortSignal): Promise<JudgeReply>;
  takesImages(model: string, runtime: Runtime, signal: AbortSignal): Promise<boolean>;
  /** Throws why the model cannot be called at all. `unlisted` is set for one that is newer than the catalogue. */
  access(model: string, runtime: Runtime): Promise<{ unlisted?: object }>;
  /** Starts and installs nothing. */
  knownPrice(model: string, runtime: Runtime): ListedPrice | undefined;
  /** What the user declared, or else what the catalogue says, so that a model costs the same on every runner. */
  lookUpPrice(model: string, runtime: Runtime): Promise<ListedPrice | undefined>;
  readSetup(settings: Settings, env: Environment): UserSetup;
  /** Read once for the run. */
  setupOf(runtime: Runtime): UserSetup;
  /** What the project's own files name, without the user's. */
  projectModel(root: string): unknown;
  /** The names of the variables that a provider needs in a workflow. */
  variableNames(providerID: string, runtime: Runtime): Promise<string[]>;
  /** Those of the host's variables that reach a provider. */
  providerVariables(providerID: string, env: Environment): Record<string, string>;
  /** Which version will run. It has no `file` if it has to be installed. */
  choose(runtime: Runtime): Promise<{ version: string; file?: string }>;
  /** Its programs by name. Each finds or installs one, and says where it is. */
  tools: Record<string, (runtime: Runtime) => Promise<string>>;
}

export const judgeService: JudgeService = openCodeJudge;

export async function installTools(runtime: Runtime): Promise<void> {
  await Promise.all(Object.values(judgeService.tools).map((provide) => runtime.kept(provide(runtime))));
}
