import type { Skill } from "../../model/case.ts";
import type { Price } from "../../model/settings.ts";
import { memoize, once } from "../../system/memo.ts";
import { splitModel } from "../provider.ts";
import { oncePerRun } from "../runtime.ts";
import type { ListedPrice } from "../usage.ts";
import { objectAt } from "./config-object.ts";
import { chooseOpenCode, provideTools } from "./install.ts";
import { resolveAccess } from "./providers/access.ts";
import { catalogueEntry } from "./providers/catalogue.ts";
import { readUserSetup } from "./providers/user-config.ts";
import { createServerPool, type PrivateSetup } from "./server-pool.ts";

/** The user's set-up, the installation and the servers, which a run's attempts and its judge share. */
export const openCodeOf = oncePerRun((runtime) => {
  const { settings, host, kept } = runtime;
  const { env, signal } = host;
  const setup = once(() => readUserSetup(settings, env));
  const toolOptions = { ...host, toolCacheDir: settings.toolCacheDir, version: settings.opencode.version };
  const choice = once(() => kept(chooseOpenCode(toolOptions)));
  const tools = once(() => kept(provideTools(toolOptions, choice())));
  const lookUp = memoize(async (providerID: string) => kept(catalogueEntry(providerID, await tools(), runtime)));
  const access = memoize(async (model: string) => resolveAccess(model, setup(), env, lookUp, settings.skipAuthCheck));
  const pool = once(async () =>
    runtime.closedAtEnd(createServerPool(await tools(), setup(), runtime), (part) => part.close()),
  );
  const loadableSkills = new WeakMap<Skill, Promise<boolean>>();
  const assumedPrices = new Map<string, Price | undefined>();

  /** A server that can call these models. */
  async function lease(models: string[], own?: PrivateSetup) {
    const providers = await Promise.all(models.map((model) => access(model)));
    for (const { providerID, modelID, unlisted } of providers) {
      assumedPrices.set(`${providerID}/${modelID}`, unlisted?.assumedPrice);
    }
    const servers = await pool();
    signal.throwIfAborted();
    return servers.lease(providers, own);
  }

  const startAhead = memoize(async (models: string[]) => (await lease(models)).release(), String);

  /** For a step that OpenCode gives no cost. */
  function priceOf(model: string): ListedPrice | undefined {
    const { providerID, modelID } = splitModel(model);
    const { input, output } = objectAt(setup().providers, providerID, "models", modelID, "cost");
    const assumed = assumedPrices.get(model);
    const isFree = input === 0 && output === 0;
    return settings.prices[model] ?? (isFree ? { input, output } : assumed && { ...assumed, assumed: true });
  }

  return { setup, toolOptions, choice, tools, lookUp, access, lease, startAhead, priceOf, loadableSkills };
});
