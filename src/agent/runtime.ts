import type { Host } from "../model/host.ts";
import type { Price, Settings } from "../model/settings.ts";
import { once } from "../system/memo.ts";
import { findRegistries } from "../system/network/registries.ts";
import { findProgram } from "../system/process/process.ts";
import { shareHost } from "../system/sandbox/host.ts";
import { findConfinementTools } from "../system/sandbox/sandbox.ts";
import { createTempFolder } from "../system/temp-folder.ts";
import { establishIsolation } from "./isolation.ts";
import { objectAt, splitModel } from "./opencode/config-object.ts";
import { newPassword } from "./opencode/server/server.ts";
import { openSetup } from "./setup.ts";
import type { ListedPrice } from "./usage.ts";
import type { ShellHost } from "./workspace/sandbox.ts";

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
  const { env } = host;
  const user = openSetup(settings, env);
  const setup = user.read;
  const unfinished = new Set<Promise<unknown>>();
  const closers: (() => Promise<void>)[] = [];
  const closedAtEnd = <T>(part: T, close: (part: T) => Promise<void>) => {
    closers.unshift(() => close(part));
    return part;
  };

  const scratch = once(() => closedAtEnd(createTempFolder(env), (part) => part.remove()));
  const isolation = once(() => kept(establishIsolation(settings, host)));
  const assumedPrices = new Map<string, Price | undefined>();

  const shellHost = once(async (): Promise<ShellHost> => {
    const found = (await isolation()).kind === "bubblewrap" ? findConfinementTools(env) : undefined;
    const confinement = typeof found === "object" ? found : undefined;
    const { root, configRoot, stateDir, skillRoots, outsideFolders, evalFiles } = settings;
    const projectPaths = [
      root,
      configRoot,
      stateDir,
      ...skillRoots,
      ...outsideFolders,
      ...Object.values(evalFiles).flat(),
    ];
    const share = shareHost(env, [...projectPaths, ...setup().files, scratch().dir], confinement !== undefined);
    const registries = findRegistries({ ...share.variables, ...setup().variables });
    const uplink = { env: { ...env, ...setup().variables }, registries };
    return { ...share, confinement, uplink, bash: findProgram("bash", share.variables.PATH) ?? "/bin/sh" };
  });

  /** Closing waits for this work. The promise given back never rejects. */
  function finishLater(work: Promise<unknown>): Promise<unknown> {
    const settled: Promise<unknown> = Promise.allSettled([work]).then(() => unfinished.delete(settled));
    unfinished.add(settled);
    return settled;
  }

  function kept<T>(work: Promise<T>): Promise<T> {
    void finishLater(work);
    return work;
  }

  return {
    ...{ settings, host, user, setup, scratch, isolation, shellHost, assumedPrices, finishLater, kept, closedAtEnd },
    /** Guards the servers that this run starts. It is redacted like a key. */
    password: newPassword(),

    priceOf(model: string): ListedPrice | undefined {
      const { providerID, modelID } = splitModel(model);
      const { input, output } = objectAt(setup().providers, providerID, "models", modelID, "cost");
      const assumed = assumedPrices.get(model);
      const isFree = input === 0 && output === 0;
      return settings.prices[model] ?? (isFree ? { input, output } : assumed && { ...assumed, assumed: true });
    },

    async close(): Promise<void> {
      while (unfinished.size > 0) await Promise.all(unfinished);
      for (const close of closers.splice(0)) await close();
    },
  };
}
