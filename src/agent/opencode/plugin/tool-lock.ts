import { execFile } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import type { AttemptConfig } from "./directory-config.ts";
import { askHarness, RACED } from "./harness-line.ts";

type Kind = "shell" | "files";

const PAUSE = { rounds: 10, looks: 100, lookMs: 5 };

/**
 * Keeps the agent's processes from running while a file tool does, since one could swap a link between the check of a
 * path and its use. Commands and file tools take turns, and background jobs pause for the file tools' turn. A process
 * can arrange to be woken, so a result counts only if none has run meanwhile.
 */
export function createToolLock({ shell, sandboxPid, work }: AttemptConfig) {
  const running = new Map<string, () => void>();
  let current: { kind: Kind; begun: Promise<unknown>; calls: Promise<void>[] } | undefined;
  let paused = false;
  let rest: string | undefined;
  let raced: Promise<unknown> | undefined;

  const signalJobs = (signal: string) =>
    promisify(execFile)(shell, ["-c", `kill -${signal} -1; true`], { cwd: "/", env: {} });
  const look = () => (sandboxPid === undefined ? "" : restOf(sandboxPid));

  /** A signal does not stop a process in the middle of a system call, and that call could be the swap. */
  async function pauseJobs() {
    for (let round = 0; round < PAUSE.rounds; round++) {
      if (sandboxPid !== undefined && jobsIn(sandboxPid).length > 0) {
        paused = true;
        await signalJobs("STOP");
      }
      for (let count = 0; count < PAUSE.looks; count++) {
        const seen = look();
        // A thread says that it has stopped a moment before it leaves the processor.
        if (paused || seen === undefined) await sleep(PAUSE.lookMs);
        if (seen === undefined || seen !== look()) continue;
        rest = seen;
        return;
      }
      // A process can be waiting for one that has stopped, as after vfork.
      await resumeJobs();
    }
    throw new Error("A background job could not be paused, so this file cannot be used now. Stop the job first.");
  }

  /** Throws from the moment that a process is known to have run in the file tools' turn. */
  async function verify() {
    if (rest !== undefined && look() !== rest) raced ??= askHarness({ directory: work, news: "raced" });
    if (!raced) return;
    await raced;
    throw new Error(RACED);
  }

  async function resumeJobs() {
    rest = undefined;
    if (!paused) return;
    paused = false;
    await signalJobs("CONT");
  }

  function beginTurn(kind: Kind) {
    const earlier = Promise.allSettled([current?.begun, ...(current?.calls ?? [])]);
    return { kind, begun: earlier.then(kind === "files" ? pauseJobs : resumeJobs), calls: [] };
  }

  return {
    verify,
    /** Waits until a call may run. */
    async take(key: string, kind: Kind): Promise<void> {
      if (sandboxPid === undefined || running.has(key)) return;
      if (current?.kind !== kind) current = beginTurn(kind);
      current.calls.push(new Promise((finish) => running.set(key, finish)));
      await current.begun;
      await verify();
    },
    /** Throws if the call's result must be withheld. */
    async finish(key: string): Promise<void> {
      const verified = verify();
      running.get(key)?.();
      running.delete(key);
      if (running.size === 0 && current?.kind === "files") {
        current = beginTurn("shell");
        // The sandbox may have been closed by now.
        current.begun.catch(() => {});
      }
      await verified;
    },
  };
}

/** The processes of a sandbox besides its first, which only holds it open. */
function jobsIn(sandboxPid: number): string[] {
  const proc = `/proc/${sandboxPid}/root/proc`;
  return readdirSync(proc).flatMap((name) => (Number(name) > 1 ? [`${proc}/${name}`] : []));
}

/**
 * How often each thread has left a processor, which it cannot run without changing. Nothing unless all are at rest.
 * The first process cannot be stopped, so it must be asleep.
 */
function restOf(sandboxPid: number): string | undefined {
  const first = `/proc/${sandboxPid}/root/proc/1`;
  try {
    const threads = [first, ...jobsIn(sandboxPid)]
      .flatMap((job) => readdirSync(`${job}/task`).map((thread) => `${job}/task/${thread}`))
      .map((path) => ({ path, status: readFileSync(`${path}/status`, "utf8") }))
      .map(({ path, status }) => ({
        path,
        state: /\nState:\s+(\w)/.exec(status)?.[1] ?? "",
        runs: status.match(/ctxt_switches:.*/g),
      }))
      .filter(({ state }) => !/[ZX]/.test(state));
    const rests = threads.every(({ path, state }) => (path.startsWith(`${first}/`) ? /S/ : /[Tt]/).test(state));
    return rests ? JSON.stringify(threads) : undefined;
  } catch {
    // A thread has just ended. The next look will tell.
    return undefined;
  }
}
