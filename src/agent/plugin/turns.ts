import { execFile } from "node:child_process";
import { readdirSync } from "node:fs";
import { promisify } from "node:util";
import type { AttemptOrders } from "./orders.ts";

type Kind = "shell" | "files";

/**
 * Keeps the agent's processes from running while a file tool does, since one could swap a link between the check of a
 * path and its use. Commands and file tools take turns, and background jobs pause for the file tools' turn.
 */
export function createTurns({ shell, sandboxPid }: AttemptOrders) {
  const running = new Map<string, () => void>();
  let current: { kind: Kind; begun: Promise<unknown>; calls: Promise<void>[] } | undefined;
  let paused = false;

  const signalJobs = (signal: string) =>
    promisify(execFile)(shell, ["-c", `kill -${signal} -1; true`], { cwd: "/", env: {} });
  const hasJobs = () => readdirSync(`/proc/${sandboxPid}/root/proc`).some((name) => Number(name) > 1);

  async function pauseJobs() {
    if (paused || !hasJobs()) return;
    paused = true;
    await signalJobs("STOP");
  }

  async function resumeJobs() {
    if (!paused) return;
    paused = false;
    await signalJobs("CONT");
  }

  function beginTurn(kind: Kind) {
    const earlier = Promise.allSettled([current?.begun, ...(current?.calls ?? [])]);
    return { kind, begun: earlier.then(kind === "files" ? pauseJobs : resumeJobs), calls: [] };
  }

  return {
    /** Waits until a call may run. */
    async take(key: string, kind: Kind): Promise<void> {
      if (sandboxPid === undefined || running.has(key)) return;
      if (current?.kind !== kind) current = beginTurn(kind);
      current.calls.push(new Promise((finish) => running.set(key, finish)));
      await current.begun;
    },
    finish(key: string): void {
      running.get(key)?.();
      running.delete(key);
      if (running.size > 0 || current?.kind !== "files") return;
      current = beginTurn("shell");
      // The sandbox may have been closed by now.
      current.begun.catch(() => {});
    },
  };
}
