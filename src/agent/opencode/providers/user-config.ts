import { existsSync } from "node:fs";
import { extname, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { SCRIPT } from "../../../evidence/inputs/program-references.ts";
import type { Environment } from "../../../model/host.ts";
import { messageOf, Refusal } from "../../../model/problem.ts";
import type { Settings } from "../../../model/settings.ts";
import { isWithin, readText, statOf } from "../../../system/files.ts";
import { mapTexts } from "../../../system/json-values.ts";
import { parseConfig, REFERENCE, readLayers, referencedFile, type Trees, takenFrom } from "../config-files.ts";
import { type ConfigObject, mergeConfigs, objectAt, pluginsOf } from "../config-object.ts";

/** What an attempt takes from the user's own OpenCode set-up and from our config, with references filled in. */
export type UserSetup = ReturnType<typeof readUserSetup>;

/** Every report names the model, and a prompt that is kept in a file is evidence. */
const MODEL_KEY = /^(model|small_model|(en|dis)abled_providers)$/;
const PROSE_KEY = /^(model|small_model|prompt|template|description)$/;

export function readUserSetup(settings: Settings, env: Environment) {
  const layers = readLayers(settings, env);
  for (const { problem } of layers) if (problem) throw new Refusal(problem);
  layers.push({ config: takenFrom(settings.opencode.config), dir: settings.configRoot });
  const files = layers.flatMap(({ file }) => file ?? []);

  const gaps: Record<string, string> = {};
  const referenced: string[] = [];
  const fill = <T>(value: T, dir: string, onGap: (reason: string) => void = () => {}) =>
    mapTexts(value, (text, key) =>
      text.replace(REFERENCE, (_, kind: string, name: string) => {
        const file = kind === "file" ? referencedFile(name, dir, settings, env) : undefined;
        if (file) files.push(file);
        const found = file ? existsSync(file) && readText(file).trim() : env[name];
        if (found && !(file ? PROSE_KEY : MODEL_KEY).test(key)) referenced.push(found);
        if (!found) onGap(file ? `${file} is missing or empty` : `${name} is not set or is empty`);
        return found || "";
      }),
    );
  const merged = mergeConfigs(
    ...layers.map(({ config, dir }) => {
      const providers = Object.entries(objectAt(config, "provider")).map(([id, provider]) => [
        id,
        fill(provider, dir, (reason) => Object.assign(gaps, { [id]: reason })),
      ]);
      return { ...fill({ ...config, provider: null }, dir), provider: Object.fromEntries(providers) };
    }),
  );
  const { provider, enabled_providers, disabled_providers, ...ownConfig } = settings.opencode.config;
  const filled = withPathsInForce(fill(withProjectScripts(ownConfig, settings), settings.configRoot), settings);
  const authFile = authFiles(env).find(existsSync);
  return {
    model: typeof merged.model === "string" && merged.model ? merged.model : undefined,
    providers: withPathsInForce(objectAt(merged, "provider"), settings),
    enabledProviders: Array.isArray(merged.enabled_providers) ? merged.enabled_providers : undefined,
    disabledProviders: Array.isArray(merged.disabled_providers) ? merged.disabled_providers : undefined,
    /** Logins, by provider. */
    auth: readAuth(authFile, env),
    /** Set only if the logins come from it. */
    authFile: env.OPENCODE_AUTH_CONTENT ? undefined : authFile,
    /** The rest of our config's `opencode:`. */
    config: { ...filled, plugin: pluginsOf(filled, settings.configRoot) } as ConfigObject,
    /** Our config's `env:`. */
    variables: fill(settings.env, settings.configRoot),
    /** Why a reference gave nothing, by provider. */
    gaps,
    /** What the references gave that may be secret. */
    referenced,
    /** The files that were read, which the agent must not see. */
    files: authFile ? [...files, authFile] : files,
  };
}

/** OpenCode starts programs in the workdir, where a script of the project is not, or a fixture would stand in for it. */
function withProjectScripts(config: ConfigObject, { configRoot }: Trees): ConfigObject {
  return mapTexts(config, (text, key) => {
    const file = resolve(configRoot, text);
    const isCandidate = key === "command" && isWithin(configRoot, file) && statOf(file)?.isFile();
    return isCandidate && (SCRIPT.test(file) || (text.includes("/") && extname(file) === "")) ? file : text;
  });
}

/** While the base is in force, a program that is named by its absolute path is the base's too. */
function withPathsInForce(config: ConfigObject, { root, configRoot }: Trees): ConfigObject {
  if (root === configRoot) return config;
  const paths = [root, pathToFileURL(root).pathname].map((path) => path.replace(/[^\w/]/g, "\\$&"));
  const intoRoot = new RegExp(`(?:${paths.join("|")})(?![\\w.-])`, "g");
  return mapTexts(config, (text) => text.replace(intoRoot, () => configRoot));
}

function authFiles({ OPENCODE_AUTH_FILE, XDG_DATA_HOME, HOME }: Environment): string[] {
  const folders = [XDG_DATA_HOME, HOME && join(HOME, ".local/share"), HOME && join(HOME, ".config")];
  const usual = folders.flatMap((folder) => (folder ? [join(folder, "opencode/auth.json")] : []));
  return OPENCODE_AUTH_FILE ? [resolve(OPENCODE_AUTH_FILE), ...usual] : usual;
}

function readAuth(file: string | undefined, env: Environment): ConfigObject {
  if (env.OPENCODE_AUTH_CONTENT) return parseConfig(env.OPENCODE_AUTH_CONTENT, "OPENCODE_AUTH_CONTENT");
  try {
    return file ? parseConfig(readText(file), file) : {};
  } catch (error) {
    throw error instanceof Refusal ? error : new Refusal({ file, message: messageOf(error) });
  }
}
