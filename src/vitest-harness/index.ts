import type { Harness } from "vitest-evals/harness";
import { type OpenCodeHarnessOptions, resolveOptions } from "./options.ts";
import { runPrompt } from "./run-prompt.ts";

export type { Availability, ChangedFile, Diagnostic, OpenCodeEvidence } from "./evidence.ts";
export { type FailureStage, OpenCodeHarnessError } from "./evidence.ts";
export type { ModelRef, OpenCodeHarnessOptions } from "./options.ts";

/** A vitest-evals harness that gives each prompt a new copy of the fixture and an OpenCode server of its own. */
export function createOpenCodeHarness(options: OpenCodeHarnessOptions): Harness<string, string> {
  const resolved = resolveOptions(options);
  return { name: "opencode", run: (prompt, context) => runPrompt(prompt, context, resolved) };
}
