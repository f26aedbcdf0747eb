import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import type { Socket } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { unlessThrown } from "../../model/problem.ts";
import { type RunningProcess, sendSignal, startProcess } from "./process.ts";

/** Descendants inherit this variable, so it finds those that have left their process group. */
export const MARK_VARIABLE = "EVAL_HARNESS_PROCESS";

const ROUNDS = 100;

/** Kills each process whose mark starts with this one, and waits until they have gone. A mark is a random name. */
export async function endMarkedProcesses(mark: string): Promise<void> {
  for (let round = 0; round < ROUNDS && killMarkedProcesses(mark) > 0; round++) await sleep(10);
}

/** Gives how many there were. */
export function killMarkedProcesses(mark: string): number {
  const pids = markedProcesses(mark);
  for (const pid of pids) sendSignal(pid, "SIGKILL");
  return pids.length;
}

export function markedProcesses(mark: string): number[] {
  const entry = `${MARK_VARIABLE}=${mark}`;
  if (process.platform === "linux") {
    const pids = readdirSync("/proc").map(Number).filter(Number.isInteger);
    return pids.filter((pid) => hasVariable(pid, entry));
  }
  const lines = execFileSync("/bin/ps", ["-xwwE", "-o", "pid=,command="], { encoding: "utf8", maxBuffer: 2 ** 28 });
  return lines.split("\n").flatMap((line) => (line.includes(entry) ? [Number.parseInt(line, 10)] : []));
}

function hasVariable(pid: number, entry: string): boolean {
  // It may have ended, or be another user's.
  return unlessThrown(() => readFileSync(`/proc/${pid}/environ`).includes(entry)) ?? false;
}

/** The second `read` returns only when our end of the pipe closes. */
const JANITOR_SCRIPT = `
IFS= read -r dir && test -d "$dir" || exit
read -r _
marked() {
  if test -d /proc/self; then grep -lsF "$1" /proc/[0-9]*/environ | cut -d/ -f3
  else ps -xwwE -o pid=,command= | MARK=$1 awk 'index($0, ENVIRON["MARK"]) { print $1 }'; fi
}
for _ in 1 2 3; do kill -KILL $(marked "${MARK_VARIABLE}=$dir"); done
chmod -R u+rwX "$dir"
rm -rf "$dir"`;

/**
 * Nothing of ours runs after a SIGKILL. This shell outlives us, then ends the processes marked with a temporary folder
 * and deletes it. Stop it once that has been done in the usual way.
 */
export function startJanitor(dir: string): RunningProcess {
  const janitor = startProcess("/bin/sh", ["-c", JANITOR_SCRIPT], {
    cwd: "/",
    env: { PATH: "/usr/bin:/bin" },
    stdio: ["pipe", "ignore", "ignore"],
    outlivesUs: true,
  });
  const pipe = janitor.child.stdin as Socket | null;
  // With a line break in the path, the shell would take a part of it for the folder.
  if (!dir.includes("\n")) pipe?.write(`${dir}\n`);
  pipe?.unref();
  janitor.child.unref();
  return janitor;
}
