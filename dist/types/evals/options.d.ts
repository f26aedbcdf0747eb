/** OpenCode's way to name a model. */
export interface ModelRef {
    providerID: string;
    id: string;
    variant?: string;
}
export interface OpenCodeHarnessOptions {
    /** A committed folder. Each run works on a copy of it, made into a Git repository. */
    fixture: URL;
    /** The plugin's entry module. */
    plugin: URL;
    /** The OpenCode agent that gets the prompt, such as `build`. */
    agent: string;
    model: ModelRef;
    /** Laid over `process.env`. Every value is redacted from the evidence. */
    environment: Record<string, string>;
    /** For each of the fixture's Git commands. Default: 5,000. */
    commandTimeoutMs?: number;
    /** For the server to be ready, then for execution, then for collecting the evidence. Default: 15,000. */
    readinessTimeoutMs?: number;
    /** The wait after each signal to the server. Default: 2,000. */
    shutdownGraceMs?: number;
    /** The characters kept of each of the server's output streams. Default: 1,048,576. */
    diagnosticsLimit?: number;
}
export type ResolvedOptions = Required<OpenCodeHarnessOptions>;
/** Checks the options and copies them, so that later changes by the caller have no effect. */
export declare function resolveOptions(options: OpenCodeHarnessOptions): ResolvedOptions;
