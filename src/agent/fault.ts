import type { Fault } from "../model/agent.ts";
import { messageOf, Refusal } from "../model/problem.ts";
import { hasCode } from "../system/files.ts";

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
