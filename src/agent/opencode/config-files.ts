import { dirname, join, relative, resolve } from "node:path";
import { type ParseError, parse, printParseErrorCode } from "jsonc-parser";
import type { Environment } from "../../model/host.ts";
import { type Problem, Refusal } from "../../model/problem.ts";
import type { Settings } from "../../model/settings.ts";
import { isWithin, readText, statOf } from "../../system/files.ts";
import { isJsonObject } from "../../system/json-values.ts";
import type { ConfigObject } from "./config-object.ts";

// The one reader of `opencode.json`. Attempts, selection and the gate all see the same files and the same keys.

export type Trees = Pick<Settings, "root" | "configRoot">;

export interface Layer {
  /** Left out for a variable. */
  file?: string;
  /** What `{file:…}` is relative to. */
  dir: string;
  /** The keys that reach an attempt, as written. Of a broken file, as much as could be read. */
  config: ConfigObject;
  problem?: Problem;
}

const CONFIG_NAMES = ["opencode.json", "opencode.jsonc"];
const PROJECT_CONFIG_PATHS = [...CONFIG_NAMES, ...CONFIG_NAMES.map((name) => `.opencode/${name}`)];
export const REFERENCE = /\{(env|file):([^}]+)\}/g;
const TAKEN_KEYS = ["model", "provider", "enabled_providers", "disabled_providers"];

/** The user's OpenCode set-up in OpenCode's order, weakest first. */
export function readLayers(trees: Trees, env: Environment): Layer[] {
  const files = configFiles(trees, env).filter((file) => statOf(file)?.isFile());
  const layers = [
    ...files.map((file) => ({ file, dir: dirname(file), ...parseLeniently(readText(file), file) })),
    { dir: trees.configRoot, ...parseLeniently(env.OPENCODE_CONFIG_CONTENT ?? "", "OPENCODE_CONFIG_CONTENT") },
  ];
  return layers.map((layer) => ({ ...layer, config: takenFrom(layer.config) }));
}

export function takenFrom(config: ConfigObject): ConfigObject {
  return Object.fromEntries(Object.entries(config).filter(([key]) => TAKEN_KEYS.includes(key)));
}

/** Whether they exist or not. */
export function configFiles(trees: Trees, env: Environment): string[] {
  const { configRoot } = trees;
  const within = (dir: string | undefined, names = CONFIG_NAMES) => (dir ? names.map((name) => join(dir, name)) : []);
  const named = (path: string) => inConfigRoot(trees, resolve(configRoot, path));
  const configHome = env.XDG_CONFIG_HOME || (env.HOME && join(env.HOME, ".config"));
  return [
    ...within(configHome && named(join(configHome, "opencode")), ["config.json", ...CONFIG_NAMES]),
    ...(env.OPENCODE_CONFIG ? [named(env.OPENCODE_CONFIG)] : []),
    ...within(configRoot, PROJECT_CONFIG_PATHS),
    ...within(env.HOME && join(env.HOME, ".opencode")),
    ...within(env.OPENCODE_CONFIG_DIR && named(env.OPENCODE_CONFIG_DIR)),
  ];
}

/** An absolute path into the working tree must not lead around a base that is in force. */
export function inConfigRoot({ root, configRoot }: Trees, path: string): string {
  return isWithin(root, path) && !isWithin(configRoot, path) ? join(configRoot, relative(root, path)) : path;
}

/** What `{file:name}` means in a layer whose folder is `dir`. */
export function referencedFile(name: string, dir: string, trees: Trees, env: Environment): string {
  return inConfigRoot(trees, resolve(dir, name.replace(/^~(?=\/)/, env.HOME ?? "~")));
}

export function parseConfig(text: string, file: string): ConfigObject {
  const { config, problem } = parseLeniently(text, file);
  if (problem) throw new Refusal(problem);
  return config;
}

/** The message never quotes the text, which may hold a key. */
function parseLeniently(text: string, file: string): Pick<Layer, "config" | "problem"> {
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true }) ?? {};
  const [error] = errors;
  if (!error && isJsonObject(value)) return { config: value };
  const problem = {
    file,
    line: text.slice(0, error?.offset ?? 0).split("\n").length,
    message: `This is not a JSON object${error ? ` (${printParseErrorCode(error.error)})` : ""}.`,
    fix: "Correct it: the providers and their keys are read from here.",
  };
  return { config: isJsonObject(value) ? value : {}, problem };
}

/** What the project's own files say. Of each key, the strongest file's value counts whole. */
export function projectSettings(root: string): ConfigObject {
  return Object.assign({}, ...readLayers({ root, configRoot: root }, {}).map(({ config }) => config));
}
