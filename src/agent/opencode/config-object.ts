import { isAbsolute, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { isJsonObject, type JsonObject } from "../../system/json-values.ts";

/** OpenCode's configuration is OpenCode's to validate. Here it is only merged and looked into. */
export type ConfigObject = JsonObject;

/** The object at a path of keys, or an empty one. */
export function objectAt(value: unknown, ...keys: string[]): ConfigObject {
  const found = keys.reduce((inner, key) => (isJsonObject(inner) ? inner[key] : undefined), value);
  return isJsonObject(found) ? found : {};
}

/** Later layers win. Their keys also come last, because of two permission rules that match, the last one counts. */
export function mergeConfigs(...layers: ConfigObject[]): ConfigObject {
  const merged = new Map<string, unknown>();
  for (const [key, value] of layers.flatMap((layer) => Object.entries(layer))) {
    const earlier = merged.get(key);
    merged.delete(key);
    merged.set(key, isJsonObject(earlier) && isJsonObject(value) ? mergeConfigs(earlier, value) : value);
  }
  return Object.fromEntries(merged);
}

/** OpenCode takes `permission: allow` for `permission: { "*": allow }`. */
export function permissionsOf(config: ConfigObject): ConfigObject {
  return typeof config.permission === "string" ? { "*": config.permission } : objectAt(config, "permission");
}

/** Its `plugin` list, with each relative path made absolute. An entry is a name, or a name and options. */
export function pluginsOf({ plugin = [] }: ConfigObject, dir: string): unknown[] {
  const locate = (name: unknown) => (typeof name === "string" && name.startsWith(".") ? resolve(dir, name) : name);
  return [plugin].flat().map((entry) => (Array.isArray(entry) ? entry.with(0, locate(entry[0])) : locate(entry)));
}

/** The plugins that are files rather than packages. */
export function pluginFiles({ plugin = [] }: ConfigObject): string[] {
  const names = [plugin].flat().map((entry) => String([entry].flat()[0]));
  return names.map((name) => (name.startsWith("file:") ? fileURLToPath(name) : name)).filter(isAbsolute);
}
