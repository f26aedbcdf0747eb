// OpenCode loads this file in the place of the plugin under test, because it would skip a broken one in silence.
// It calls each export of this file, so there must be no other.
import { writeFileSync } from "node:fs";
import { endWithHarness } from "../agent/opencode/plugin/watchdog.ts";
import { messageOf } from "../model/problem.ts";
import { type Hooks, LOADER_VARIABLE, type LoaderConfig, mergeHooks, pluginsIn } from "./plugin-under-test.ts";

const HIDDEN_FROM_SHELL = ["OPENCODE_SERVER_PASSWORD", "OPENCODE_AUTH_CONTENT", "OPENCODE_CONFIG_CONTENT"];

endWithHarness();

export async function loadPluginUnderTest(input: unknown): Promise<Hooks> {
  const { plugin, statusFile }: LoaderConfig = JSON.parse(process.env[LOADER_VARIABLE] ?? "");
  const report = (error: string | null) => writeFileSync(statusFile, JSON.stringify({ error }));
  const own = {
    async "shell.env"(_: unknown, { env }: { env: Record<string, string | undefined> }) {
      for (const name of HIDDEN_FROM_SHELL) env[name] = undefined;
    },
  };

  try {
    const loaded: Hooks[] = [];
    for (const start of pluginsIn(await import(plugin))) loaded.push(await start(input));
    const hooks = mergeHooks([own, ...loaded]);
    return {
      ...hooks,
      // OpenCode calls this hook last in loading, and swallows its error too.
      async config(config: unknown) {
        try {
          if (typeof hooks.config === "function") await hooks.config(config);
          report(null);
        } catch (error) {
          report(`Its config hook threw: ${messageOf(error)}`);
        }
      },
    };
  } catch (error) {
    report(messageOf(error));
    return {};
  }
}
