import { AsyncLocalStorage } from "node:async_hooks";

const listeners = new AsyncLocalStorage<string[]>();
/** The runner must still be told what to mask, and debug lines are hidden unless asked for. */
const FOR_THE_RUNNER = /^::(add-mask|debug)::/;
let diverted = false;

/**
 * Runs a call of the cache or artifact client, and collects what it logs instead of printing it.
 * The cache client reports a failure in no other way, and both fill the job's log with progress lines.
 */
export async function withToolkitLog<T>(call: () => Promise<T>): Promise<{ value: T; log: string[] }> {
  divertStandardOutput();
  const log: string[] = [];
  return { value: await listeners.run(log, call), log };
}

/** Only writes made on behalf of such a call are diverted; work that runs beside it prints as usual. */
function divertStandardOutput(): void {
  if (diverted) return;
  diverted = true;
  const print = process.stdout.write;
  process.stdout.write = (...parameters: unknown[]) => {
    const log = listeners.getStore();
    const [text] = parameters;
    if (!log || typeof text !== "string" || FOR_THE_RUNNER.test(text)) {
      return Reflect.apply(print, process.stdout, parameters);
    }
    log.push(text.trim());
    return true;
  };
}
