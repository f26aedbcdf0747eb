import type { CaseResult } from "./results/case-result.ts";
import type { Notice } from "./results/report.ts";

export type Environment = Readonly<Record<string, string | undefined>>;

export type ProgressEvent =
  | { type: "run-started"; runId: string; total: number }
  | { type: "case-started"; name: string }
  /** `shortName` is the id alone, unless another skill in the run has it too. */
  | { type: "case-finished"; name: string; shortName: string; result: CaseResult; finished: number; total: number }
  | { type: "info" | "warning"; message: string };

/** What an entry point knows about its process. Nothing below the entry points reads `process.env`. */
export interface Host {
  cwd: string;
  env: Environment;
  /** Aborted on Ctrl-C or when the job is cancelled. */
  signal: AbortSignal;
  notify(event: ProgressEvent): void;
  /** Asks a question of yes or no. Absent unless a person is at a terminal. */
  confirm?(question: string): Promise<boolean>;
}

export type Notices = ReturnType<typeof collectNotices>;

export function collectNotices(host: Host) {
  const kept = new Map<string, Notice>();
  return {
    /** Tells the user now and keeps it for the report. A message counts once. */
    note(level: Notice["level"], message: string): void {
      if (kept.has(message)) return;
      kept.set(message, { level, message });
      host.notify({ type: level === "info" ? "info" : "warning", message });
    },
    notices: () => [...kept.values()],
  };
}
