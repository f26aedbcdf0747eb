import { type Context, createContext, Script } from "node:vm";
import { LIMITS } from "../model/limits.ts";

let runner: { script: Script; context: Context } | undefined;

/** Runs synchronous work that a case's author or an agent could make endless, and throws once its time is up. */
export function withinTimeLimit<T>(what: string, task: () => T, timeout: number = LIMITS.queryMs): T {
  runner ??= { script: new Script("task()"), context: createContext({}) };
  runner.context.task = task;
  try {
    return runner.script.runInContext(runner.context, { timeout });
  } catch (error) {
    // The error comes from the other context, so it is no instance of our Error.
    if (Object(error).code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
    throw new Error(`${what} was stopped at the limit of ${timeout / 1000} s`);
  } finally {
    runner.context.task = undefined;
  }
}
