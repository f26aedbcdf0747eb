import type { Price } from "../../../model/settings.ts";
import { splitModel } from "../../provider.ts";
import type { Runtime } from "../../runtime.ts";
import type { ListedPrice } from "../../usage.ts";
import { projectSettings } from "../config-files.ts";
import { type ConfigObject, objectAt } from "../config-object.ts";
import { openCodeOf } from "../service.ts";
import { assumeModel } from "./catalogue.ts";

/** The names of the variables that a provider needs in a workflow. */
export async function variableNames(providerID: string, runtime: Runtime): Promise<string[]> {
  const declared = objectAt(projectSettings(runtime.settings.root), "provider", providerID);
  const referenced = [...JSON.stringify(declared).matchAll(/\{env:(\w+)\}/g)].map(([, name = ""]) => name);
  const own = [...referenced, ...(Array.isArray(declared.env) ? declared.env.map(String) : [])];
  if (declared.env || objectAt(declared, "options").apiKey) return own;
  // The commonest providers are known even where OpenCode cannot be downloaded.
  if (["anthropic", "openai"].includes(providerID)) return [...own, `${providerID.toUpperCase()}_API_KEY`];
  const entry = await openCodeOf(runtime).lookUp(providerID);
  return [...own, ...(entry?.env ?? [])];
}

/** What the user declared, or else what the catalogue says, so that a model costs the same on every runner. */
export async function lookUpPrice(model: string, runtime: Runtime): Promise<ListedPrice | undefined> {
  const { setup, priceOf, lookUp } = openCodeOf(runtime);
  try {
    const { providerID, modelID } = splitModel(model);
    const provider = objectAt(setup().providers, providerID);
    const declared = priceOf(model) ?? priceIn(objectAt(provider, "models", modelID));
    if (declared || provider.npm) return declared;
    const entry = await lookUp(providerID);
    if (!entry) return undefined;
    const listed = priceIn(objectAt(entry.small, "models", modelID));
    if (listed) return listed;
    const { assumedPrice } = assumeModel(modelID, entry);
    return assumedPrice && { ...assumedPrice, assumed: true };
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
