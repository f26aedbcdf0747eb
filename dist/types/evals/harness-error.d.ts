import type { HarnessRun } from "vitest-evals/harness";
export type FailureStage = "execution" | "observation" | "evidence" | "cancellation" | "shutdown" | "cleanup";
/** `errors` holds each failure, redacted. vitest-evals' `getHarnessRunFromError()` gives the partial run. */
export declare class OpenCodeHarnessError extends AggregateError {
    readonly name = "OpenCodeHarnessError";
    /** The stage of each of `errors`. */
    readonly stages: FailureStage[];
    readonly vitestEvalsRun: HarnessRun;
    constructor(failures: readonly {
        stage: FailureStage;
        error: Error;
    }[], run: HarnessRun);
}
