import { readFileSync } from "node:fs";
import { availableParallelism, freemem, loadavg, totalmem } from "node:os";
import { unlessThrown } from "../model/problem.ts";

export interface MachineLoad {
  cores: number;
  /** The share of processor time that was used since the last reading. */
  busy: number;
  /** Threads that have a core or wait for one. */
  runnable: number;
  freeBytes: number;
}

/** Linux tells the load of the moment. Elsewhere the last minute's average stands in for it. */
export function createLoadReader(): () => MachineLoad {
  const cores = availableParallelism();
  let before = { idle: 0, total: 0 };
  return () => {
    const stat = readProcessorTimes();
    if (!stat) {
      const [runnable = 0] = loadavg();
      // macOS counts its file cache as used, so its figure for free memory says nothing.
      return { cores, busy: Math.min(1, runnable / cores), runnable, freeBytes: totalmem() / 2 };
    }
    const busy = 1 - (stat.idle - before.idle) / (stat.total - before.total || 1);
    before = stat;
    // A container's use counts its file cache too, so half of its limit is taken to be free.
    const freeBytes = Math.min(freemem(), (process.constrainedMemory() || Number.POSITIVE_INFINITY) / 2);
    return { cores, busy, runnable: stat.runnable, freeBytes };
  };
}

export function readProcessorTimes() {
  const text = unlessThrown(() => readFileSync("/proc/stat", "latin1"));
  if (!text) return undefined;
  const ticks = text.split(/\s+/, 9).slice(1).map(Number);
  const [, , , idle = 0, waiting = 0] = ticks;
  // This thread is one of those running.
  const runnable = Number(/^procs_running (\d+)/m.exec(text)?.[1] ?? 1) - 1;
  return { idle: idle + waiting, total: ticks.reduce((sum, each) => sum + each), runnable };
}
