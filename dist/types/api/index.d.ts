import type { GradeOptions, Report, RunOptions } from "./types.ts";
export type { CaseResult, CheckResult, GradeOptions, Report, RunOptions, Status } from "./types.ts";
/** Does what `eval-harness run` does. A failing case is in the report; only bad input rejects. */
export declare function run(options?: RunOptions): Promise<Report>;
/** Does what `eval-harness grade` does, and calls no model. */
export declare function grade(options: GradeOptions): Promise<Report>;
