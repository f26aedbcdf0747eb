import { createInterface } from "node:readline";
import { unlessAborted } from "../../../system/process/timing.ts";
import type { CallReply, CallReport } from "../../turn.ts";

/** Begins a line of the server's output that is for the harness, which replies on the server's input. */
export const REPORT_MARK = "eval-harness-call ";

/** An attempt needs its network now, or a process of its agent's has run beside a file tool. */
export type AttemptNews = "connect" | "raced";
export type PluginReport = CallReport | { directory: string; news: AttemptNews };

export const RACED =
  "A process of the agent's woke from its pause while a file tool ran, so the tool may have left the sandbox. " +
  "Its result and the attempt's evidence are withheld.";

const waiting = new Map<number, (reply: CallReply) => void>();
let count = 0;

export function listenToHarness(): void {
  createInterface({ input: process.stdin }).on("line", (line) => {
    const { id, ...reply } = JSON.parse(line);
    waiting.get(id)?.(reply);
  });
}

export function tellHarness(report: PluginReport): number {
  process.stdout.write(`\n${REPORT_MARK}${JSON.stringify({ ...report, id: ++count })}\n`);
  return count;
}

/** Resolves once the harness has acted on the report. */
export function askHarness(report: PluginReport, signal?: AbortSignal): Promise<CallReply> {
  const id = tellHarness(report);
  const replied = new Promise<CallReply>((resolve) => waiting.set(id, resolve));
  return unlessAborted(replied, signal).finally(() => waiting.delete(id));
}
