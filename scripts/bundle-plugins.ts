import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Plugin } from "esbuild";

/** `@actions/core` imports an HTTP client and a process runner for features that we never call, and would load both. */
const leanActionsCore: Plugin = {
  name: "lean-actions-core",
  setup(build) {
    build.onResolve({ filter: /^\.\/(oidc-utils|platform)\.js$/ }, ({ path, resolveDir }) =>
      /@actions[/\\]core/.test(resolveDir) ? { path: join(resolveDir, path), sideEffects: false } : undefined,
    );
  },
};

/** The cache client tells its errors apart by class name. `keepNames` would do, at a tenth of all start-up time. */
const cacheErrorNames: Plugin = {
  name: "cache-error-names",
  setup(build) {
    build.onLoad({ filter: /@actions[/\\]cache[/\\]lib[/\\]cache\.js$/ }, ({ path }) => ({
      contents: readFileSync(path, "utf8").replace(/=== ([A-Z]\w+Error)\.name\b/g, '=== "$1"'),
    }));
  },
};

export const START_UP_PLUGINS = [leanActionsCore, cacheErrorNames];
