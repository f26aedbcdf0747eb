import { createRequire as __createRequire } from "node:module";
const require = __createRequire(import.meta.url);

// src/vitest-harness/plugin-loader.ts
import { writeFileSync } from "node:fs";

// src/agent/opencode/plugin/watchdog.ts
function endWithHarness() {
  const harness = process.ppid;
  setInterval(() => process.ppid !== harness && process.kill(-process.pid, "SIGKILL"), 1e3).unref();
}

// src/model/problem.ts
function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

// src/system/json-values.ts
function isJsonObject(value) {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

// src/vitest-harness/plugin-under-test.ts
var LOADER_VARIABLE = "EVAL_HARNESS_PLUGIN";
function pluginsIn(module) {
  const { default: main } = module;
  const isDeclared = isJsonObject(main) && "server" in main;
  if (isDeclared && !main.id) throw new Error("Its default export needs an `id`.");
  const plugins = Object.entries(isDeclared ? { default: main } : module).map(([name, value]) => {
    const plugin = isJsonObject(value) ? value.server : value;
    if (typeof plugin !== "function") throw new Error(`Its export \`${name}\` is not a function.`);
    return plugin;
  });
  if (plugins.length === 0) throw new Error("It exports nothing.");
  return [...new Set(plugins)];
}
function mergeHooks(all) {
  const merged = {};
  for (const hooks of all) {
    if (!isJsonObject(hooks)) throw new Error("It must return an object of hooks.");
    for (const [name, hook] of Object.entries(hooks)) {
      const earlier = merged[name];
      if (typeof hook === "function") {
        merged[name] = async (...parameters) => {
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

// src/vitest-harness/plugin-loader.ts
var HIDDEN_FROM_SHELL = ["OPENCODE_SERVER_PASSWORD", "OPENCODE_AUTH_CONTENT", "OPENCODE_CONFIG_CONTENT"];
endWithHarness();
async function loadPluginUnderTest(input) {
  const { plugin, statusFile } = JSON.parse(process.env[LOADER_VARIABLE] ?? "");
  const report = (error) => writeFileSync(statusFile, JSON.stringify({ error }));
  const own = {
    async "shell.env"(_, { env }) {
      for (const name of HIDDEN_FROM_SHELL) env[name] = void 0;
    }
  };
  try {
    const loaded = [];
    for (const start of pluginsIn(await import(plugin))) loaded.push(await start(input));
    const hooks = mergeHooks([own, ...loaded]);
    return {
      ...hooks,
      // OpenCode calls this hook last in loading, and swallows its error too.
      async config(config) {
        try {
          if (typeof hooks.config === "function") await hooks.config(config);
          report(null);
        } catch (error) {
          report(`Its config hook threw: ${messageOf(error)}`);
        }
      }
    };
  } catch (error) {
    report(messageOf(error));
    return {};
  }
}
export {
  loadPluginUnderTest
};
