import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { Model, Provider } from "@opencode-ai/sdk/v2/client";
import { sha256 } from "../../../evidence/digest.ts";
import { groupBy } from "../../../model/collections.ts";
import { nearestKey } from "../../../system/nearest-key.ts";
import { unlessAborted } from "../../../system/process/timing.ts";
import { createTempFolder } from "../../../system/temp-folder.ts";
import { remember } from "../../install/versions.ts";
import type { Runtime } from "../../runtime.ts";
import { type ConfigObject, objectAt } from "../config-object.ts";
import type { Tools } from "../install.ts";
import { prepareServerHome } from "../server/home.ts";
import { startServer } from "../server/server.ts";

/** What OpenCode's built-in catalogue says of one provider. */
export type CatalogueEntry = NonNullable<Awaited<ReturnType<typeof probe>>>;

/** Null for a provider that is not in the catalogue. OpenCode is asked once for each version and provider. */
export function catalogueEntry(providerID: string, tools: Tools, runtime: Runtime): Promise<CatalogueEntry | null> {
  const name = `catalogue-1-${tools.version}-${sha256(providerID).slice(0, 12)}.json`;
  return remember(join(runtime.settings.toolCacheDir, name), () => probe(providerID, tools, runtime));
}

/** `env` names the variables that hold its key. `small` is the provider alone, in the shape of models.dev. */
async function probe(providerID: string, tools: Tools, runtime: Runtime) {
  const whole = await askOpenCode(providerID, tools, runtime);
  if (!whole) return null;
  const small = toCatalogueShape(whole);
  const rebuilt = await askOpenCode(providerID, tools, runtime, { [providerID]: small });
  const models = Object.entries(whole.models).map(([id, model]) => {
    // Whether OpenCode makes the same model of `small` as of its whole catalogue.
    // Variants cannot be rebuilt. They count only where a config names one, and then the whole catalogue is used.
    const exact = isDeepStrictEqual({ ...model, variants: {} }, { ...rebuilt?.models[id], variants: {} });
    return [id, { exact, temperature: model.capabilities.temperature }] as const;
  });
  return { env: whole.env, models: Object.fromEntries(models), small };
}

async function askOpenCode(providerID: string, tools: Tools, { host, password }: Runtime, catalogue?: ConfigObject) {
  const { signal } = host;
  const scratch = createTempFolder(host.env);
  try {
    const config = { enabled_providers: [providerID] };
    const env = prepareServerHome(scratch.dir, { tools, catalogue, config }, host.env);
    const server = await startServer({ program: tools.opencode, cwd: scratch.dir, env, password, signal });
    const listing = server.client.provider.list({ directory: scratch.dir });
    const { data } = await unlessAborted(listing, signal).finally(server.stop);
    return data?.all.find((provider) => provider.id === providerID);
  } finally {
    await scratch.remove();
  }
}

function toCatalogueShape({ id, name, env, models }: Provider): ConfigObject {
  // A model that the user's config adds takes the provider's package and address, which most of its models share.
  const apis = Object.values(models).map(({ api }) => api);
  const [npm, api] = [commonest(apis.map(({ npm }) => npm)), commonest(apis.map(({ url }) => url))];
  const entries = Object.entries(models).map(([key, model]) => [key, toModelShape(model)]);
  return { id, name, env, npm, api: api || undefined, models: Object.fromEntries(entries) };
}

function toModelShape({ id, name, family, api, status, cost, limit, release_date, capabilities }: Model): ConfigObject {
  const { temperature, reasoning, attachment, toolcall, interleaved, input, output } = capabilities;
  const enabled = (flags: Record<string, boolean>) => Object.keys(flags).filter((flag) => flags[flag]);
  const sameInBoth = { id, name, family, status, limit, release_date, temperature, reasoning, attachment, interleaved };
  return {
    ...sameInBoth,
    tool_call: toolcall,
    provider: { npm: api.npm, api: api.url },
    modalities: { input: enabled(input), output: enabled(output) },
    cost: {
      ...toPriceShape(cost),
      tiers: cost.tiers?.map((tier) => ({ ...toPriceShape(tier), tier: tier.tier })),
      context_over_200k: cost.experimentalOver200K && toPriceShape(cost.experimentalOver200K),
    },
  };
}

function toPriceShape({ input, output, cache }: Pick<Model["cost"], "input" | "output" | "cache">) {
  return { input, output, cache_read: cache.read, cache_write: cache.write };
}

function commonest(values: string[]): string | undefined {
  return [...groupBy(values, (value) => [value]).values()].sort((left, right) => right.length - left.length)[0]?.[0];
}

const withoutVersion = (id: string) => id.replace(/[\d._-]/g, "");

/** A new model differs from its forerunner in a number or a word. A difference of a letter or two is a slip. */
export function isSlip(modelID: string, known: readonly string[]): boolean {
  const nearest = nearestKey(modelID, known);
  return Boolean(nearest?.nearMiss) && !known.some((id) => withoutVersion(id) === withoutVersion(modelID));
}

/** A model that is newer than the catalogue gets the abilities of the newest of its line, and that line's highest price. */
export function assumeModel(modelID: string, { small }: CatalogueEntry) {
  const models = Object.keys(objectAt(small, "models")).map((id) => objectAt(small, "models", id));
  const words = new Set(modelID.match(/[a-z]+/gi));
  const likeness = ({ id }: ConfigObject) => {
    const own = new Set(String(id).match(/[a-z]+/gi));
    const shared = [...own].filter((word) => words.has(word)).length;
    return shared / (words.size + own.size - shared || 1);
  };
  const best = Math.max(...models.map(likeness));
  const line = models.filter((model) => likeness(model) === best);
  const [newest = {}] = line.toSorted((a, b) => String(b.release_date).localeCompare(String(a.release_date)));
  const { id: _id, name: _name, status: _status, cost: _cost, ...abilities } = newest;
  const highest = (key: string) => Math.max(0, ...line.map((model) => Number(objectAt(model, "cost")[key]) || 0));
  const [input, output] = [highest("input"), highest("output")];
  return {
    // Its entry under a provider's `models` has no price, since its cost is not known.
    // Newer models tend to refuse a temperature, so none is sent unless a case asks for one.
    declaration: { ...abilities, temperature: false },
    /** What it counts for against a budget. */
    assumedPrice:
      output > 0
        ? { input, output, cacheRead: highest("cache_read") || input, cacheWrite: highest("cache_write") || input }
        : undefined,
  };
}
