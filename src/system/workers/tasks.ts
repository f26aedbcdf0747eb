import { parentPort } from "node:worker_threads";
import { messageOf, type Problem, Refusal } from "../../model/problem.ts";

/** Work that can keep a thread busy for long. Its input and output are plain data, so that it can run on any thread. */
export interface Task<Input, Output> {
  /** Unique among the tasks that `engine/worker.ts` lists. */
  name: string;
  run(input: Input): Output | Promise<Output>;
  limits?: TaskLimits;
}

/** They hold in a worker only. */
export interface TaskLimits {
  ms?: number;
  /** Of JavaScript's heap. Buffers and WebAssembly's memory lie outside it. */
  heapMb?: number;
  /** How much the whole process may grow while the task runs, which bounds those too. */
  growthMb?: number;
}

export type TaskRunner = <Input, Output>(task: Task<Input, Output>, input: Input) => Promise<Output>;

export interface TaskRequest {
  name: string;
  input: unknown;
}

export type TaskReply = { output: unknown } | { error: SentError };

/** A cloned error would lose its class and its code. */
interface SentError {
  fields: Partial<NodeJS.ErrnoException> & { message: string };
  refusal?: { problem: Problem; exitCode: number };
}

export function defineTask<Input, Output>(name: string, run: Task<Input, Output>["run"], limits?: TaskLimits) {
  return { name, run, limits };
}

/** For a caller with nothing else under way, which need not wait for a worker to start. */
export const runHere: TaskRunner = async (task, input) => task.run(input);

/** Makes this thread a worker of the pool. */
export function serveTasks(tasks: readonly Task<never, unknown>[]): void {
  const reply = (message: TaskReply) => parentPort?.postMessage(message);
  parentPort?.on("message", async ({ name, input }: TaskRequest) => {
    try {
      const task = tasks.find((known) => known.name === name);
      if (!task) throw new Error(`The worker has no task "${name}".`);
      reply({ output: await task.run(input as never) });
    } catch (error) {
      const { code, syscall, stack }: Partial<NodeJS.ErrnoException> = Object(error);
      const refusal = error instanceof Refusal ? { problem: error.problem, exitCode: error.exitCode } : undefined;
      reply({ error: { fields: { message: messageOf(error), code, syscall, stack }, refusal } });
    }
  });
}

export function outputOf(reply: TaskReply): unknown {
  if ("output" in reply) return reply.output;
  const { fields, refusal } = reply.error;
  throw Object.assign(refusal ? new Refusal(refusal.problem, refusal.exitCode) : new Error(), fields);
}
