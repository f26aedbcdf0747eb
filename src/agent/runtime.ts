import { randomBytes } from "node:crypto";
import type { Host } from "../model/host.ts";
import type { Settings } from "../model/settings.ts";
import { once } from "../system/memo.ts";
import { createTempFolder } from "../system/temp-folder.ts";

export type Runtime = ReturnType<typeof createRuntime>;

/** For what a runner keeps for a whole run: `make` is called once for each. */
export function oncePerRun<Part>(make: (runtime: Runtime) => Part): (runtime: Runtime) => Part {
  const parts = new WeakMap<Runtime, Part>();
  return (runtime) => {
    if (!parts.has(runtime)) parts.set(runtime, make(runtime));
    return parts.get(runtime) as Part;
  };
}

/** All that the attempts of one run share. Each part is made when it is first needed. */
export function createRuntime(settings: Settings, host: Host) {
  const unfinished = new Set<Promise<unknown>>();
  const closers: (() => Promise<void>)[] = [];

  function closedAtEnd<T>(part: T, close: (part: T) => Promise<void>): T {
    closers.unshift(() => close(part));
    return part;
  }

  return {
    settings,
    host,
    closedAtEnd,
    scratch: once(() => closedAtEnd(createTempFolder(host.env), (part) => part.remove())),
    /** Guards the servers that this run starts. It is redacted like a key. */
    password: randomBytes(24).toString("hex"),

    /** Closing waits for this work, which nobody else need await. */
    kept<T>(work: Promise<T>): Promise<T> {
      const settled: Promise<unknown> = Promise.allSettled([work]).then(() => unfinished.delete(settled));
      unfinished.add(settled);
      return work;
    },

    async close(): Promise<void> {
      while (unfinished.size > 0) await Promise.all(unfinished);
      for (const close of closers.splice(0)) await close();
    },
  };
}

export function withRuntime<T>(settings: Settings, host: Host, use: (runtime: Runtime) => Promise<T>): Promise<T> {
  const runtime = createRuntime(settings, host);
  return use(runtime).finally(runtime.close);
}
