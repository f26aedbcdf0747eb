import type { Host } from "../model/host.ts";
import type { Price, Settings } from "../model/settings.ts";
import { memoize } from "../system/memo.ts";
import { type ConfigObject, objectAt, splitModel } from "./opencode/config-object.ts";
import { assumeModel } from "./opencode/providers/unlisted-model.ts";
import { openCodeOf } from "./opencode/service.ts";
import { createRuntime, oncePerRun, type Runtime } from "./runtime.ts";
import type { ListedPrice } from "./usage.ts";

/** For the gateway, so that a model costs the same on every runner. */
export const pricesOf = oncePerRun((runtime) => memoize((model: string) => lookUpPrice(model, runtime)));

export function findPrice(model: string, settings: Settings, host: Host) {
  const runtime = createRuntime(settings, host);
  return lookUpPrice(model, runtime).finally(runtime.close);
}

/** What the user declared, or else what OpenCode's catalogue says. */
async function lookUpPrice(model: string, runtime: Runtime): Promise<ListedPrice | undefined> {
  try {
    const { providerID, modelID } = splitModel(model);
    const provider = objectAt(runtime.setup().providers, providerID);
    const declared = runtime.priceOf(model) ?? priceIn(objectAt(provider, "models", modelID));
    if (declared || provider.npm) return declared;
    const entry = await openCodeOf(runtime).lookUp(providerID);
    if (!entry) return undefined;
    const { assumedPrice } = assumeModel(modelID, entry);
    return priceIn(objectAt(entry.small, "models", modelID)) ?? (assumedPrice && { ...assumedPrice, assumed: true });
  } catch {
    // Whatever is wrong with the set-up, the attempts say so.
    return undefined;
  }
}

function priceIn(model: ConfigObject): Price | undefined {
  const { input, output, cache_read, cache_write } = objectAt(model, "cost");
  if (typeof input !== "number" || typeof output !== "number") return undefined;
  return { input, output, cacheRead: Number(cache_read) || undefined, cacheWrite: Number(cache_write) || undefined };
}
