import { setMaxListeners } from "node:events";
import { textsUnder } from "../../system/json-values.ts";
import { endMarkedProcesses } from "../../system/process/marks.ts";
import { endsWithin } from "../../system/process/timing.ts";
import { removeFolder } from "../../system/remove-folder.ts";
import type { Runtime } from "../runtime.ts";
import { type ConfigObject, mergeConfigs, objectAt, permissionsOf } from "./config-object.ts";
import type { Tools } from "./install.ts";
import type { ProviderAccess } from "./providers/access.ts";
import type { UserSetup } from "./providers/user-config.ts";
import { loginVariables, prepareServerHome } from "./server/home.ts";
import { type Server, startServer } from "./server/server.ts";

/** What makes a server one case's own. */
export interface PrivateSetup {
  config: ConfigObject;
  variables: Record<string, string>;
}

interface Slot {
  server: Promise<Server>;
  dir: string;
  providers: ProviderAccess[];
  active: number;
  uses: number;
  retired: boolean;
  /** Directories whose attempts have ended, and which it still holds. */
  vacated: string[];
  /** Called once its server has stopped. */
  onGone?(): void;
}

/** OpenCode keeps some memory for each directory that it has seen, for up to an hour. */
const USES_PER_SERVER = 250;

/** How long a replacement waits for the old server's last attempts, so that the two do not take memory side by side. */
const HANDOVER_MS = 10_000;

const PLUGIN = new URL(import.meta.url.endsWith(".ts") ? "plugin/main.ts" : "opencode-plugin.js", import.meta.url).href;

/** One shared server at a time. It is replaced when it dies, has served its turn, or lacks a provider. */
export function createServerPool(tools: Tools, setup: UserSetup, { scratch, host, password }: Runtime) {
  const slots = new Set<Slot>();
  let shared: Slot | undefined;

  function open(providers: ProviderAccess[], own?: PrivateSetup, after?: Promise<unknown>): Slot {
    const dir = scratch().folder("server");
    const server = Promise.resolve(after).then(() => launch(dir, providers, own));
    const slot = { server, dir, providers, active: 0, uses: 0, retired: !!own, vacated: [] };
    const retireSlot = () => void retire(slot);
    slot.server.then(({ lost }) => lost.addEventListener("abort", retireSlot), retireSlot);
    slots.add(slot);
    return slot;
  }

  async function launch(dir: string, providers: ProviderAccess[], own?: PrivateSetup) {
    const layers = [setup.config, own?.config ?? {}];
    const config = {
      ...mergeConfigs(...layers.map((layer) => ({ ...layer, permission: permissionsOf(layer) }))),
      provider: mergeConfigs(
        ...providers.flatMap(({ providerID, modelID, unlisted, options }) => [
          { [providerID]: mergeConfigs({ options }, objectAt(setup.providers, providerID)) },
          unlisted ? { [providerID]: { models: { [modelID]: unlisted.declaration } } } : {},
        ]),
      ),
      plugin: [PLUGIN, ...layers.flatMap((layer) => layer.plugin ?? [])],
      instructions: layers.flatMap((layer) => layer.instructions ?? []),
      // Our plugin turns the providers on. OpenCode skips a broken plugin silently, and then no agent must run.
      enabled_providers: [],
    };
    const parts = providers.map((access) => access.catalogue);
    const needsWhole = parts.includes("whole") || textsUnder(layers, /^variant$/).length > 0;
    const catalogue: ConfigObject | undefined = needsWhole ? undefined : Object.assign({}, ...parts);
    const providerIDs = providers.map((access) => access.providerID);
    const env = {
      ...Object.assign({}, ...providers.map((access) => access.variables)),
      ...prepareServerHome(dir, { tools, config, catalogue }, host.env),
      ...loginVariables(dir, providerIDs, setup),
      // The server runs Git in a workdir, whose own config must not name a program for it.
      GIT_CONFIG_COUNT: "1",
      GIT_CONFIG_KEY_0: "core.fsmonitor",
      GIT_CONFIG_VALUE_0: "false",
      ...own?.variables,
    };
    const setupMustLoad = own !== undefined || Object.values(setup.config).flat().length > 0;
    const { signal } = host;
    const server = await startServer({ program: tools.opencode, cwd: dir, env, password, signal, setupMustLoad });
    setMaxListeners(0, server.lost);
    return server;
  }

  async function retire(slot: Slot): Promise<void> {
    slot.retired = true;
    if (slot.active > 0) return;
    try {
      await slot.server.then((server) => server.stop());
      await endMarkedProcesses(slot.dir);
      await removeFolder(slot.dir);
    } catch {
      // Whoever used it has the fault, and removing the scratch folder ends whatever is left.
    }
    slots.delete(slot);
    slot.onGone?.();
  }

  function share(providers: ProviderAccess[]): Slot {
    const known = shared?.providers ?? [];
    const lacking = providers.filter((wanted) => !known.some((access) => serves(access, wanted)));
    if (shared && !shared.retired && lacking.length === 0 && shared.uses < USES_PER_SERVER) return shared;
    const worn = shared && !shared.retired && shared.uses >= USES_PER_SERVER ? shared : undefined;
    const gone = worn && new Promise<void>((onGone) => Object.assign(worn, { onGone }));
    if (shared) void retire(shared);
    shared = open([...known, ...lacking], undefined, gone && endsWithin(gone, HANDOVER_MS));
    return shared;
  }

  return {
    lease(providers: ProviderAccess[], own?: PrivateSetup) {
      const slot = own ? open(providers, own) : share(providers);
      slot.active++;
      slot.uses++;
      // Letting go of a directory takes the server some time, which is wasted if no other attempt follows.
      for (const directory of slot.vacated.splice(0)) {
        slot.server.then(({ client }) => client.instance.dispose({ directory })).catch(() => {});
      }
      /** Resolves once the server has stopped, if this was the last use of one that is no longer needed. */
      const release = async (directory?: string) => {
        slot.active--;
        if (directory) slot.vacated.push(directory);
        if (slot.retired) await retire(slot);
      };
      return { server: slot.server, home: slot.dir, release };
    },
    async close(): Promise<void> {
      await Promise.all([...slots].map((slot) => retire(Object.assign(slot, { active: 0 }))));
    },
  };
}

function serves(access: ProviderAccess, wanted: ProviderAccess): boolean {
  if (access.providerID !== wanted.providerID) return false;
  if (wanted.unlisted && access.modelID !== wanted.modelID) return false;
  if (access.catalogue === "whole" || wanted.catalogue === "whole") return access.catalogue === "whole";
  return Object.keys(wanted.catalogue).every((id) => Object.hasOwn(access.catalogue as ConfigObject, id));
}
