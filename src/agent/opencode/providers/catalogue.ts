import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { Model, Provider } from "@opencode-ai/sdk/v2/client";
import { sha256 } from "../../../evidence/digest.ts";
import type { Environment } from "../../../model/host.ts";
import { unlessAborted } from "../../../system/process/timing.ts";
import { createTempFolder } from "../../../system/temp-folder.ts";
import { remember } from "../../install/versions.ts";
import type { ConfigObject } from "../config-object.ts";
import type { Tools } from "../install.ts";
import { prepareServerHome } from "../server/home.ts";
import { startServer } from "../server/server.ts";

/** What OpenCode's built-in catalogue says of one provider. */
export interface CatalogueEntry {
  /** The variables that hold its key. */
  env: string[];
  /** `exact`: OpenCode makes the same model of `small` as of its whole catalogue. */
  models: Record<string, { exact: boolean; temperature: boolean }>;
  /** The provider alone, in the shape of models.dev. */
  small: ConfigObject;
}

export interface CatalogueOptions {
  tools: Tools;
  toolCacheDir: string;
  env: Environment;
  signal?: AbortSignal;
}

/** Null for a provider that is not in the catalogue. OpenCode is asked once for each version and provider. */
export function catalogueEntry(providerID: string, options: CatalogueOptions): Promise<CatalogueEntry | null> {
  const name = `catalogue-1-${options.tools.version}-${sha256(providerID).slice(0, 12)}.json`;
  return remember(join(options.toolCacheDir, name), () => probe(providerID, options));
}

async function probe(providerID: string, options: CatalogueOptions): Promise<CatalogueEntry | null> {
  const whole = await askOpenCode(providerID, undefined, options);
  if (!whole) return null;
  const small = toCatalogueShape(whole);
  const rebuilt = await askOpenCode(providerID, { [providerID]: small }, options);
  const models = Object.entries(whole.models).map(([id, model]) => {
    // Variants cannot be rebuilt. They count only where a config names one, and then the whole catalogue is used.
    const exact = isDeepStrictEqual({ ...model, variants: {} }, { ...rebuilt?.models[id], variants: {} });
    return [id, { exact, temperature: model.capabilities.temperature }];
  });
  return { env: whole.env, models: Object.fromEntries(models), small };
}

async function askOpenCode(providerID: string, catalogue: ConfigObject | undefined, options: CatalogueOptions) {
  const { tools, signal } = options;
  const scratch = createTempFolder(options.env);
  try {
    const env = prepareServerHome(
      scratch.dir,
      { tools, catalogue, config: { enabled_providers: [providerID] } },
      options.env,
    );
    const server = await startServer({ program: tools.opencode, cwd: scratch.dir, env, signal });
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
  return {
    id,
    name,
    family,
    status,
    limit,
    release_date,
    temperature,
    reasoning,
    attachment,
    interleaved,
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
  const counts = new Map<string, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].sort(([, left], [, right]) => right - left)[0]?.[0];
}
