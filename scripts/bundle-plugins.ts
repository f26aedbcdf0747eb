import { readFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { join, relative } from "node:path";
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

/**
 * Importing one of Node's own modules evaluates each of its lazy exports: `node:http` loads all of undici.
 * Requiring it does not. Each importer gets a shim of its own, so that the shims add no shared chunks.
 */
const requireBuiltins: Plugin = {
  name: "require-builtins",
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^[a-z_/:]+$/ }, ({ path, kind, importer }) =>
      kind === "import-statement" && isBuiltin(path)
        ? { namespace: "builtin", path, suffix: `?${relative(".", importer)}`, sideEffects: false }
        : undefined,
    );
    onLoad({ namespace: "builtin", filter: /./ }, ({ path }) => ({ contents: `module.exports = require("${path}");` }));
  },
};

export const START_UP_PLUGINS = [requireBuiltins, leanActionsCore, cacheErrorNames];
