import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import type { Environment } from "../../../model/host.ts";
import { MARK_VARIABLE } from "../../../system/process/marks.ts";
import { NETWORK_VARIABLE, pickVariables } from "../../../system/sandbox/host.ts";
import { type ConfigObject, objectAt } from "../config-object.ts";
import type { Tools } from "../install.ts";
import type { UserSetup } from "../providers/user-config.ts";
import { dataFolderOf } from "./data-folder.ts";

/** Nothing that fetches, uploads or runs a program of the workdir's choosing. */
const QUIET_CONFIG = { autoupdate: false, share: "disabled", lsp: false, formatter: false, snapshot: false };

const SWITCHES = [
  "OPENCODE_DISABLE_MODELS_FETCH",
  "OPENCODE_DISABLE_AUTOUPDATE",
  "OPENCODE_DISABLE_LSP_DOWNLOAD",
  "OPENCODE_DISABLE_DEFAULT_PLUGINS",
  "OPENCODE_DISABLE_EXTERNAL_SKILLS",
  "OPENCODE_DISABLE_CLAUDE_CODE",
  "OPENCODE_DISABLE_PROJECT_CONFIG",
  "OPENCODE_DISABLE_FFF",
  "OPENCODE_EXPERIMENTAL_DISABLE_FILEWATCHER",
];

export interface ServerHome {
  tools: Tools;
  config: ConfigObject;
  /** In the shape of models.dev. Left out, OpenCode uses its own, which slows each new directory by half a second. */
  catalogue?: ConfigObject;
}

/** Lays out a home for a server in `dir`, and gives an environment with which it reads nothing of the user's. */
export function prepareServerHome(dir: string, home: ServerHome, hostEnv: Environment): Record<string, string> {
  const temporary = join(dir, "tmp");
  mkdirSync(temporary, { recursive: true });
  skipPackageInstall(join(dir, ".config/opencode"));
  const catalogueFile = join(dir, "models.json");
  if (home.catalogue) writeFileSync(catalogueFile, JSON.stringify(home.catalogue));
  // Left alone, a refused permission or question ends the turn.
  const experimental = { ...objectAt(home.config, "experimental"), continue_loop_on_deny: true };
  const proxies = pickVariables(hostEnv, NETWORK_VARIABLE);
  return {
    ...pickVariables(hostEnv, /^(LANG|LC_\w+|TZ|npm_config_registry)$/i),
    ...proxies,
    ...Object.fromEntries(SWITCHES.map((name) => [name, "1"])),
    ...(home.catalogue && { OPENCODE_MODELS_PATH: catalogueFile }),
    PATH: [dirname(home.tools.ripgrep), hostEnv.PATH].join(delimiter),
    HOME: dir,
    TMPDIR: temporary,
    [MARK_VARIABLE]: dir,
    AWS_EC2_METADATA_DISABLED: "true",
    OPENCODE_DB: ":memory:",
    // The last tier of the compiler costs a server more processor time than it ever saves.
    BUN_JSC_useFTLJIT: "0",
    OPENCODE_TEST_MANAGED_CONFIG_DIR: join(dir, "managed"),
    OPENCODE_CONFIG_CONTENT: JSON.stringify({ ...QUIET_CONFIG, ...home.config, experimental }),
  };
}

/** Gives a server the user's logins for these providers. */
export function loginVariables(home: string, providerIDs: string[], { auth, authFile }: UserSetup): Environment {
  const logins = providerIDs.filter((id) => auth[id]).map((id) => [id, objectAt(auth, id)] as const);
  const content = { OPENCODE_AUTH_CONTENT: JSON.stringify(Object.fromEntries(logins)) };
  if (!logins.some(([, login]) => login.type === "oauth")) return content;
  const builtInPlugins = { OPENCODE_DISABLE_DEFAULT_PLUGINS: "0" };
  if (!authFile) return { ...content, ...builtInPlugins };
  // Renewing a subscription's token voids the old one, so the new one has to reach the user's own file.
  const dataDir = dataFolderOf(home);
  mkdirSync(dataDir, { recursive: true });
  symlinkSync(authFile, join(dataDir, "auth.json"));
  return builtInPlugins;
}

/** OpenCode installs its plugin package into each config folder, unless a lock file there says that it has. */
export function skipPackageInstall(configDir: string): void {
  mkdirSync(join(configDir, "node_modules"), { recursive: true });
  const lock = { packages: { "": { dependencies: { "@opencode-ai/plugin": "*" } } } };
  writeFileSync(join(configDir, "package-lock.json"), JSON.stringify(lock));
}
