import { openCodeJudge } from "./opencode/judge.ts";
import type { Runtime } from "./runtime.ts";

export type { UserSetup } from "./opencode/providers/user-config.ts";

/** What calls a model for the harness itself, whichever runner is under test. It knows the providers and their prices. */
export const judgeService = openCodeJudge;

export async function installTools(runtime: Runtime): Promise<void> {
  await Promise.all(Object.values(judgeService.tools).map((provide) => runtime.kept(provide(runtime))));
}
