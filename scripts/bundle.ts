import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { posix, relative, sep } from "node:path";
import { type BuildOptions, build, type Plugin } from "esbuild";
import { unicodeEscape } from "../src/model/text.ts";
import { licencesOf } from "./licences.ts";
import { declarationsOf } from "./types.ts";

/** Each holds its own few lines, and takes all that it imports from `core.cjs`. */
const ENTRIES = {
  cli: "src/cli/main.ts",
  action: "src/action/main.ts",
  index: "src/api/index.ts",
  evals: "src/vitest-harness/index.ts",
};

/** Other threads and processes load these, and need little of the core. */
const STANDALONE = {
  worker: "src/engine/worker.ts",
  "opencode-plugin": "src/agent/opencode/plugin/main.ts",
  "evals-plugin": "src/vitest-harness/plugin-loader.ts",
};

/**
 * Heavy libraries. A file is read when one of its packages is first imported, and only that package is run.
 * They arrive as CommonJS, so import an ES module's exports by name, not its default.
 */
const LIBRARIES: Record<string, { packages: string[]; keepNames?: boolean }> = {
  "lib-github.cjs": {
    packages: [
      "@actions/core",
      "@actions/github/lib/utils",
      "@octokit/plugin-retry",
      "@octokit/plugin-throttling",
      "undici",
    ],
  },
  // The cache client tells its errors apart by the names of their classes, which bundling would number.
  "lib-storage.cjs": { packages: ["@actions/artifact", "@actions/cache"], keepNames: true },
  "lib-checks.cjs": {
    packages: ["jq-wasm/inline", "re2js", "ajv", "ajv/dist/2019.js", "ajv/dist/2020.js", "ajv-formats"],
  },
  "lib-opencode.cjs": { packages: ["@opencode-ai/sdk/v2/client"] },
  "lib-tools.cjs": { packages: ["log-update", "tinyglobby"] },
  "lib-documents.cjs": { packages: ["unpdf", "fflate", "@rgrove/parse-xml", "numfmt"] },
};

const NODE: BuildOptions = {
  platform: "node",
  target: "node20.19",
  mainFields: ["module", "main"],
  // The same parser as its Node build, but that one reads process.env for every token and cannot be tree-shaken.
  alias: { yaml: "./node_modules/yaml/browser/index.js" },
};

const ES_MODULE: BuildOptions = {
  ...NODE,
  outdir: "dist",
  format: "esm",
  // write-file-atomic mixes this CommonJS name into the names of its temporary files.
  define: { __filename: "import.meta.filename" },
  banner: {
    js: 'import { createRequire as __createRequire } from "node:module";\nconst require = __createRequire(import.meta.url);',
  },
};

const bundled = new Set<string>();

async function bundle(options: BuildOptions): Promise<void> {
  // With links preserved, the paths in the output do not depend on where node_modules really is.
  const common = { bundle: true, preserveSymlinks: true, legalComments: "none", logLevel: "warning" } as const;
  const { metafile, outputFiles } = await build({ ...common, ...options, metafile: true, write: false });
  for (const { path, text } of outputFiles)
    writeFileSync(path, asAscii(text), { mode: text.startsWith("#!") ? 0o755 : 0o644 });
  for (const { inputs } of Object.values(metafile.outputs)) {
    for (const [path, { bytesInOutput }] of Object.entries(inputs)) if (bytesInOutput > 0) bundled.add(path);
  }
}

/** esbuild leaves patterns and comments as they are. One such character makes Node.js slow to read the whole file. */
function asAscii(code: string): string {
  return code.replace(/[\u0080-\uffff]/g, unicodeEscape);
}

/** A file that maps the name of each module to a function that loads it. */
function bundleShared(file: string, modules: string[], options: BuildOptions): Promise<void> {
  const loaders = modules.map((name) => `"${name}": () => require("${name}"),\n`);
  return bundle({
    ...NODE,
    stdin: { contents: `module.exports = {\n${loaders.join("")}};`, resolveDir: "." },
    outfile: `dist/${file}`,
    format: "cjs",
    define: { "import.meta.url": "__url", "import.meta.dirname": "__dirname", "import.meta.filename": "__filename" },
    banner: { js: '"use strict";\nconst __url = require("node:url").pathToFileURL(__filename).href;' },
    ...options,
  });
}

/** The loaders must use `require`, but some packages offer themselves only to `import`. */
const resolveAsImported: Plugin = {
  name: "resolve-as-imported",
  setup({ onResolve, resolve }) {
    onResolve({ filter: /^[^.]/ }, ({ path, importer, resolveDir }) =>
      importer === "<stdin>" ? resolve(path, { kind: "import-statement", resolveDir }) : undefined,
    );
  },
};

/** Leaves out each module for which `fileOf` names a shared file, and loads it from there. */
function sharing(fileOf: (module: string) => string | undefined): Plugin {
  return {
    name: "shared-files",
    setup({ onResolve, onLoad }) {
      onResolve({ filter: /./, namespace: "shared" }, ({ path }) => ({ path, external: true }));
      onResolve({ filter: /./ }, ({ path, kind, resolveDir }) => {
        if (kind === "entry-point") return undefined;
        const folder = relative(".", resolveDir).replaceAll(sep, "/");
        const module = path.startsWith(".") ? `./${posix.join(folder, path)}` : path;
        const file = fileOf(module);
        return file ? { namespace: "shared", path: module, pluginData: file } : undefined;
      });
      onLoad({ filter: /./, namespace: "shared" }, ({ path, pluginData: file }) => ({
        contents: `module.exports = require("./${file}")["${path}"]();`,
      }));
    },
  };
}

const libraries = sharing((name) => Object.entries(LIBRARIES).find(([, { packages }]) => packages.includes(name))?.[0]);

async function bundleEntriesAndCore(): Promise<void> {
  const modules = new Set<string>();
  const core = sharing((name) => (name.startsWith("./src/") && modules.add(name) ? "core.cjs" : undefined));
  await bundle({ ...ES_MODULE, entryPoints: ENTRIES, plugins: [core] });
  await bundleShared("core.cjs", [...modules].sort(), { plugins: [libraries] });
}

rmSync("dist", { recursive: true, force: true });
mkdirSync("dist");
await Promise.all([
  bundleEntriesAndCore(),
  bundle({ ...ES_MODULE, entryPoints: STANDALONE, plugins: [libraries] }),
  ...Object.entries(LIBRARIES).map(([file, { packages, keepNames }]) =>
    bundleShared(file, packages, { keepNames, minifyWhitespace: true, lineLimit: 200, plugins: [resolveAsImported] }),
  ),
  // The HTML report carries these two inside it.
  bundle({
    entryPoints: { "report-page": "src/report/browser/main.ts", "report-style": "src/report/browser/style.css" },
    outdir: "dist",
    target: "es2022",
    minifyWhitespace: true,
    lineLimit: 200,
  }),
]);
for (const name of ["index", "evals"] as const) writeFileSync(`dist/${name}.d.ts`, declarationsOf(ENTRIES[name]));
writeFileSync("dist/THIRD-PARTY-LICENSES.txt", licencesOf(bundled));
