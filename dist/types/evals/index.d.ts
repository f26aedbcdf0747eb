import type { Harness } from "vitest-evals/harness";
import { type OpenCodeHarnessOptions } from "./options.ts";
export type { Availability, ChangedFile, Diagnostic, OpenCodeEvidence } from "./evidence.ts";
export { type FailureStage, OpenCodeHarnessError } from "./harness-error.ts";
export type { ModelRef, OpenCodeHarnessOptions } from "./options.ts";
/** A vitest-evals harness that gives each prompt a new copy of the fixture and an OpenCode server of its own. */
export declare function createOpenCodeHarness(options: OpenCodeHarnessOptions): Harness<string, string>;
