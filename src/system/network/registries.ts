import { constants } from "node:fs";
import { dirname, join } from "node:path";
import type { Environment } from "../../model/host.ts";
import { mayAccess, readText, realPath, statOf } from "../files.ts";
import { findProgram } from "../process/process.ts";
import { endpointOf } from "./rule.ts";

const SYSTEM_FILES = ["pip.conf", "xdg/pip/pip.conf", "uv/uv.toml", "npmrc", "gitconfig", "gemrc", "conda/.condarc"];
const REGISTRY_VARIABLE = /registry|index|mirror|find_links|^GOPROXY$|^GIT_CONFIG_KEY_/i;
/** A comment, or a proxy, through which everything could be reached. */
const OTHER_LINE = /^\s*([#;]|[\w-]*proxy\s*[=:]).*/gim;

/** As `host:port`, the package sources that a sandbox's programs are told to use. A company's are often private. */
export function findRegistries(variables: Environment): string[] {
  const node = realPath(findProgram("node", variables.PATH) ?? process.execPath) ?? process.execPath;
  const files = [...SYSTEM_FILES.map((name) => join("/etc", name)), join(dirname(node), "../etc/npmrc")];
  const texts = [
    ...Object.entries(variables).flatMap(([name, value]) => (REGISTRY_VARIABLE.test(name) ? [value] : [])),
    ...files.filter((file) => statOf(file)?.isFile() && mayAccess(file, constants.R_OK)).map((file) => readText(file)),
  ];
  const sources = texts.join("\n").replace(OTHER_LINE, "");
  const urls = sources.match(/https?:\/\/[^\s"',|/]+/g) ?? [];
  return [...new Set(urls.filter((url) => URL.canParse(url)).map((url) => endpointOf(new URL(url))))];
}
