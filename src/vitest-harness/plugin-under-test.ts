import { isJsonObject } from "../system/json-values.ts";

export type Hooks = Record<string, unknown>;
type Plugin = (input: unknown) => Hooks | Promise<Hooks>;

export const LOADER_VARIABLE = "EVAL_HARNESS_PLUGIN";

/** What the harness tells the loader, as JSON in that variable. */
export interface LoaderConfig {
  plugin: string;
  /** The loader writes `{ error }` there, with null once the plugin has loaded. */
  statusFile: string;
}

/** By OpenCode's rule: a default export with `server` is the one plugin. Otherwise each export must be a plugin. */
export function pluginsIn(module: Record<string, unknown>): Plugin[] {
  const { default: main } = module;
  const isDeclared = isJsonObject(main) && "server" in main;
  if (isDeclared && !main.id) throw new Error("Its default export needs an `id`.");
  const plugins = Object.entries(isDeclared ? { default: main } : module).map(([name, value]) => {
    const plugin = isJsonObject(value) ? value.server : value;
    if (typeof plugin !== "function") throw new Error(`Its export \`${name}\` is not a function.`);
    return plugin as Plugin;
  });
  if (plugins.length === 0) throw new Error("It exports nothing.");
  return [...new Set(plugins)];
}

/** Hooks of one name run in turn, and the tools of all are offered. */
export function mergeHooks(all: readonly Hooks[]): Hooks {
  const merged: Hooks = {};
  for (const hooks of all) {
    if (!isJsonObject(hooks)) throw new Error("It must return an object of hooks.");
    for (const [name, hook] of Object.entries(hooks)) {
      const earlier = merged[name];
      if (typeof hook === "function") {
        merged[name] = async (...parameters: unknown[]) => {
          if (typeof earlier === "function") await earlier(...parameters);
          await hook.apply(hooks, parameters);
        };
      } else if (isJsonObject(hook)) {
        merged[name] = name === "tool" && isJsonObject(earlier) ? { ...earlier, ...hook } : hook;
      }
    }
  }
  return merged;
}
