import { join } from "node:path";
import { parse } from "jsonc-parser";
import { isJsonObject } from "../evidence/json-values.ts";
import { readText } from "../system/files.ts";
import { statOf } from "../system/paths.ts";
import { OPENCODE_CONFIG_PATHS } from "./config-file.ts";

const KEYS_THAT_REACH_AN_ATTEMPT = ["model", "provider", "enabled_providers"];

/** What a project's own OpenCode config says about models, as written. */
export function projectProviderSettings(root: string): [key: string, value: unknown][] {
  const files = OPENCODE_CONFIG_PATHS.map((path) => join(root, path)).filter((file) => statOf(file)?.isFile());
  return files
    .map((file): unknown => parse(readText(file)))
    .filter(isJsonObject)
    .flatMap((config) => Object.entries(config).filter(([key]) => KEYS_THAT_REACH_AN_ATTEMPT.includes(key)));
}
