import { type Context, createContext, Script } from "node:vm";
import { LIMITS } from "../../model/limits.ts";

let runner: { script: Script; context: Context } | undefined;

/**
 * Gives a function that runs synchronous work which a case's author or an agent could make endless, and throws once
 * the time is up. All its calls share the limit, and the time between them does not count.
 */
export function timeLimit(what: string, limitMs: number = LIMITS.queryMs) {
  let spentMs = 0;
  return <T>(task: () => T): T => {
    runner ??= { script: new Script("task()"), context: createContext({}) };
    runner.context.task = task;
    const started = performance.now();
    try {
      return runner.script.runInContext(runner.context, { timeout: Math.max(1, Math.ceil(limitMs - spentMs)) });
    } catch (error) {
      // The error comes from the other context, so it is no instance of our Error.
      if (Object(error).code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
      throw new Error(`${what} was stopped at the limit of ${limitMs / 1000} s`);
    } finally {
      spentMs += performance.now() - started;
      runner.context.task = undefined;
    }
  };
}
