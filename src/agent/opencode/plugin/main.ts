// OpenCode loads this file into its own process, and calls each of its exports once for each directory.
import { readFileSync } from "node:fs";
import { type ConfigObject, mergeConfigs, objectAt, permissionsOf, pluginFiles } from "../config-object.ts";
import { attemptHooks } from "./attempt-hooks.ts";
import { type DirectoryConfig, directoryConfigFile } from "./directory-config.ts";
import { listenToHarness } from "./harness-line.ts";
import { holdProviderCall } from "./provider-calls.ts";
import { createRepeatGuard } from "./repeats.ts";
import { collectGarbage, endWithHarness } from "./watchdog.ts";
import { routeWebFetch } from "./web-fetch.ts";

endWithHarness();
collectGarbage();
listenToHarness();

const send = globalThis.fetch;
const intercept: typeof fetch = (input, init) =>
  routeWebFetch(input, init) ?? holdProviderCall(() => send(input, init), init) ?? send(input, init);
globalThis.fetch = Object.assign(intercept, send);

export async function applyDirectoryConfig({ directory }: { directory: string }) {
  const { attempt, ...own }: DirectoryConfig = JSON.parse(readFileSync(directoryConfigFile(directory), "utf8"));
  const repeats = createRepeatGuard();
  return {
    ...(attempt && attemptHooks(attempt, repeats)),
    async config(config: ConfigObject) {
      const inherited = attempt && Array.isArray(config.instructions) ? config.instructions : [];
      const permission = mergeConfigs(own.permission, permissionsOf(config), permissionsOf(own.config));
      Object.assign(config, mergeConfigs(config, own.config), {
        permission,
        instructions: [...inherited, ...own.instructions],
        enabled_providers: Object.keys(objectAt(config, "provider")),
        ...(attempt ? { shell: attempt.shell } : { mcp: {} }),
      });
      repeats.takeOver(config);
      for (const file of pluginFiles(config)) {
        // Newer versions do not even log a plugin that cannot be imported. The harness looks for these words.
        await import(file).catch((error) => console.error(`failed to load plugin ${file}: ${error.message}`));
      }
    },
  };
}
