import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import { messageOf } from "../../model/problem.ts";
import { hasCode } from "../files.ts";
import { startTimer } from "../process/timing.ts";
import { outputOf, type TaskLimits, type TaskReply, type TaskRequest, type TaskRunner } from "./tasks.ts";

/** Node cannot load TypeScript, so code that runs from source uses the built worker too. */
const WORKER = new URL(import.meta.url.endsWith(".ts") ? "../../../dist/worker.js" : "worker.js", import.meta.url);

/** Most tasks take less time than a worker takes to start, so one is added only when the others stay busy this long. */
const GROW_AFTER_MS = 300;
const RETIRE_AFTER_MS = 60_000;
const MEMORY_WATCH_MS = 50;
const TASK_MS = 30 * 60_000;
/** As deep as the main thread's, so that nested data is graded alike on both. */
const STACK_MB = 1.15;
/** Node lends a full worker 16 MB to stop in. One collection of a larger young heap can outgrow that, which ends the process. */
const YOUNG_MB = 48;

interface QueuedTask {
  request: TaskRequest;
  limits: TaskLimits;
  settle(reply: TaskReply): void;
}

interface Thread {
  worker: Worker;
  heapMb?: number;
  job?: QueuedTask;
  stopTimer?(): void;
}

/** A worker has one task at a time, so its death costs that task alone. An idle pool keeps no process alive. */
export function createWorkerPool(file: URL, size: number) {
  const threads = new Set<Thread>();
  const waiting: QueuedTask[] = [];
  let growth: NodeJS.Timeout | undefined;

  function start(heapMb: number | undefined): Thread {
    const resourceLimits = {
      stackSizeMb: STACK_MB,
      maxYoungGenerationSizeMb: YOUNG_MB,
      maxOldGenerationSizeMb: heapMb,
    };
    const thread: Thread = { worker: new Worker(file, { execArgv: [], resourceLimits }), heapMb };
    const broke = (error: unknown) =>
      end(thread, hasCode(error, "ERR_WORKER_OUT_OF_MEMORY") ? "ran out of memory" : `broke: ${messageOf(error)}`);
    thread.worker.on("message", (reply) => finish(thread, reply));
    thread.worker.on("error", broke).on("messageerror", broke);
    thread.worker.on("exit", (code) => end(thread, `ended with code ${code}`));
    threads.add(thread);
    return thread;
  }

  function end(thread: Thread, how: string): void {
    if (!threads.delete(thread)) return;
    thread.stopTimer?.();
    const reply = failure(`The worker thread for "${thread.job?.request.name}" ${how}.`);
    const { job } = thread;
    // Until it has stopped, it may still write what the caller is about to delete.
    void thread.worker.terminate().then(() => job?.settle(reply));
    dispatch();
  }

  function finish(thread: Thread, reply: TaskReply): void {
    if (!threads.has(thread)) return;
    thread.stopTimer?.();
    thread.job?.settle(reply);
    thread.job = undefined;
    const retirement = setTimeout(() => end(thread, "was idle"), RETIRE_AFTER_MS).unref();
    thread.stopTimer = () => clearTimeout(retirement);
    thread.worker.unref();
    clearTimeout(growth);
    growth = undefined;
    dispatch();
  }

  function assign(job: QueuedTask, thread: Thread): void {
    const { ms = TASK_MS, growthMb } = job.limits;
    thread.stopTimer?.();
    const stopClock = startTimer(ms, () => end(thread, `was stopped at the limit of ${ms / 1000} s`));
    const mostBytes = growthMb && process.memoryUsage.rss() + growthMb * 2 ** 20;
    const watch = mostBytes
      ? setInterval(() => process.memoryUsage.rss() > mostBytes && end(thread, "ran out of memory"), MEMORY_WATCH_MS)
      : undefined;
    thread.stopTimer = () => {
      stopClock();
      clearInterval(watch);
    };
    thread.job = job;
    thread.worker.ref();
    try {
      thread.worker.postMessage(job.request);
    } catch (error) {
      queueMicrotask(() => finish(thread, failure(messageOf(error))));
    }
  }

  function dispatch(mayGrow = false): void {
    for (let job = waiting[0], grow = mayGrow; job; job = waiting[0], grow = false) {
      const { heapMb } = job.limits;
      const idle = [...threads].filter((thread) => !thread.job);
      const busy = threads.size - idle.length;
      if (busy >= size) return;
      const ready = idle.find((thread) => thread.heapMb === heapMb);
      if (!ready && busy > 0 && !grow) {
        growth ??= setTimeout(() => {
          growth = undefined;
          dispatch(true);
        }, GROW_AFTER_MS);
        return;
      }
      waiting.shift();
      try {
        assign(job, ready ?? start(heapMb));
      } catch (error) {
        job.settle(failure(`A worker thread could not be started: ${messageOf(error)}`));
      }
    }
  }

  const run: TaskRunner = async ({ name, limits = {} }, input) => {
    const reply = await new Promise<TaskReply>((settle) => {
      waiting.push({ request: { name, input }, limits, settle });
      dispatch();
    });
    return outputOf(reply) as never;
  };
  const startAhead = () => void (threads.size === 0 && finish(start(undefined), { output: undefined }));
  return Object.assign(run, { startAhead });
}

function failure(message: string): TaskReply {
  return { error: { fields: { message } } };
}

/** Keeps the main thread free to watch the agents: their time limits run on while it is busy. */
export const runInWorker = createWorkerPool(WORKER, Math.min(availableParallelism() + 1, 8));
