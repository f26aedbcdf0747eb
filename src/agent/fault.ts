import type { Fault, TurnOutcome } from "../model/agent.ts";
import { messageOf, Refusal } from "../model/problem.ts";
import { hasCode } from "../system/files.ts";
import type { Exit } from "../system/process/process.ts";

export const CANCELLED: Fault = { kind: "cancelled", message: "The run was interrupted." };
export const DISK_FULL = "The disk of the temporary folder is full. Free some space, or set TMPDIR to another.";

/** Carries a fault from wherever it is found to the attempt that it breaks. */
export class FaultError extends Error {
  readonly fault: Fault;

  constructor(kind: Fault["kind"], message: string) {
    super(message);
    this.fault = { kind, message };
  }
}

export function faultOf(error: unknown, signal?: AbortSignal): Fault {
  if (signal?.aborted) return CANCELLED;
  if (error instanceof FaultError) return error.fault;
  if (error instanceof Refusal) return { kind: "configuration", message: error.message };
  if (hasCode(error, "ENOSPC", "EDQUOT")) return { kind: "infrastructure", message: DISK_FULL };
  return { kind: "infrastructure", message: messageOf(error) };
}

/** Of an aborted signal. Its reason may carry a fault. */
export function faultOfAbort(signal: AbortSignal | undefined): Fault {
  return signal?.reason?.fault ?? CANCELLED;
}

export function failure(kind: Fault["kind"], message: string): TurnOutcome {
  return { fault: { kind, message } };
}

export function mcpError(server: unknown, words: string): FaultError {
  const fix = "Correct its entry under `mcp`, or install what it needs.";
  return new FaultError("configuration", `The MCP server "${server}" did not start${lastWords(words)}\n${fix}`);
}

export function timeoutFault(timeoutMs: number): Fault {
  return { kind: "timeout", message: `It timed out: there was no end after ${timeoutMs / 1000} s.` };
}

/** The end of a program's output, for a message. */
export function lastWords(output: string): string {
  const whole = output.trim();
  const tail = whole.slice(-600);
  // The redactor knows a cut by its ellipsis, and masks a part of a secret that touches one.
  return tail ? `: ${tail === whole ? "" : "…"}${tail}` : ".";
}

export function describeExit(exitCode: number | null, { signal, error }: Partial<Exit> = {}) {
  if (error) return `could not be started (${error.message})`;
  if (exitCode !== null) return `exited with code ${exitCode}`;
  return signal ? `was ended by ${signal}` : "was killed";
}
