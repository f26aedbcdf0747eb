import { AsyncLocalStorage } from "node:async_hooks";
import type { Environment } from "../model/host.ts";

const listeners = new AsyncLocalStorage<string[]>();
let diverted = false;

/**
 * Runs a call of the cache or artifact client, and collects what it logs instead of printing it.
 * The cache client reports a failure in no other way, and both fill the job's log with progress lines.
 */
export async function withToolkitLog<T>(env: Environment, call: () => Promise<T>) {
  divertStandardOutput(env.RUNNER_DEBUG === "1" ? /^::(add-mask|debug)::/ : /^::add-mask::/);
  const log: string[] = [];
  return { value: await listeners.run(log, call), log };
}

/** Only writes made on behalf of such a call are diverted; work that runs beside it prints as usual. */
function divertStandardOutput(forTheRunner: RegExp): void {
  if (diverted) return;
  diverted = true;
  const print = process.stdout.write;
  process.stdout.write = (...parameters: unknown[]) => {
    const log = listeners.getStore();
    const [text] = parameters;
    if (!log || typeof text !== "string" || forTheRunner.test(text)) {
      return Reflect.apply(print, process.stdout, parameters);
    }
    log.push(text.trim());
    return true;
  };
}
