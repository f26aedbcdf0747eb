import type { RunnerChoice } from "../model/case.ts";
import { command } from "./command/runner.ts";
import { opencode } from "./opencode/runner.ts";
import { claudeCode } from "./program/claude-code.ts";
import { codex } from "./program/codex.ts";
import { programRunner } from "./program/runner.ts";
import type { Runner } from "./runner.ts";

// Only OpenCode runs or reads a repository's files outside the sandbox, beside the key.
export { configFiles, readLayers } from "./opencode/config-files.ts";
export { bringsServerCode, namedByCase, namedBySetup } from "./opencode/server-inputs.ts";

/** By the name that a case gives as `runner`. */
export const RUNNERS: Record<string, Runner> = {
  opencode,
  "claude-code": programRunner(claudeCode),
  codex: programRunner(codex),
  command,
};
export const DEFAULT_RUNNER = "opencode";
/** Those that can take any case. */
export const AGENTS = runnersWhere(({ callsModel }) => callsModel);

export function runnersWhere(holds: (runner: Runner) => unknown): string[] {
  return Object.keys(RUNNERS).filter((name) => holds(runnerOf({ name })));
}

export function runnerOf({ name }: RunnerChoice): Runner {
  const runner = RUNNERS[name];
  if (!runner) throw new Error(`There is no \`${name}\` runner.`);
  return runner;
}
