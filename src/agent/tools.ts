import { existsSync, mkdirSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import manifest from "../../package.json" with { type: "json" };
import { sha256 } from "../evidence/digest.ts";
import type { Host } from "../model/host.ts";
import { Refusal } from "../model/problem.ts";
import { readText } from "../system/files.ts";
import { packageRoot } from "../system/package-root.ts";
import { realPath } from "../system/paths.ts";
import { findProgram, isProgram, runProcess } from "../system/process.ts";
import { lastWords } from "./fault.ts";
import { createScratch } from "./scratch.ts";
import { installPackage, remember, resolveVersion } from "./tool-cache.ts";

export interface ToolOptions extends Pick<Host, "env">, Partial<Pick<Host, "signal" | "notify">> {
  toolCacheDir: string;
  /** The pinned OpenCode version, or an npm tag. */
  version?: string;
}

export interface Tools {
  opencode: string;
  version: string;
  ripgrep: string;
}

export interface OpenCodeChoice {
  version: string;
  /** Absent if it has to be installed. */
  file?: string;
}

const OLDEST_OPENCODE = "1.15.10";
const TESTED_OPENCODE = manifest.devDependencies["opencode-ai"];
const RIPGREP_VERSION = "1.18.0";
const EXACT_VERSION = /^\d+\.\d+\.\d+(-[\w.-]+)?$/;

/** Finds OpenCode and `rg`, installing what is missing. */
export async function provideTools(options: ToolOptions, choice = chooseOpenCode(options)): Promise<Tools> {
  const chosen = await choice;
  const [opencode, ripgrep] = await Promise.all([provideOpenCode(chosen, options), provideRipgrep(options)]);
  return { opencode, version: chosen.version, ripgrep };
}

export async function provideOpenCode({ version, file }: OpenCodeChoice, options: ToolOptions): Promise<string> {
  return file ?? installPackage("opencode-ai", version, opencodeIn, options);
}

export async function provideRipgrep(options: ToolOptions): Promise<string> {
  const found = findProgram("rg", options.env.PATH) ?? ripgrepIn(packageRoot());
  return found ?? installPackage("@vscode/ripgrep", RIPGREP_VERSION, ripgrepIn, options);
}

/** Which OpenCode will run. Installs nothing. */
export async function chooseOpenCode(options: ToolOptions): Promise<OpenCodeChoice> {
  const asked = options.version?.replace(/^v(?=\d)/, "");
  const pinned = !asked || EXACT_VERSION.test(asked) ? asked : await resolveVersion("opencode-ai", asked, options);
  for (const file of [findProgram("opencode", options.env.PATH), opencodeIn(packageRoot())]) {
    if (file === undefined) continue;
    const version = await versionOf(file, options);
    if (!pinned || version === pinned) return { version: supported(version), file };
  }
  return { version: supported(pinned || TESTED_OPENCODE) };
}

function opencodeIn(prefix: string): string | undefined {
  const file = join(prefix, "node_modules/.bin/opencode");
  return isProgram(file) ? realPath(file) : undefined;
}

function ripgrepIn(prefix: string): string | undefined {
  try {
    const request = `@vscode/ripgrep-${process.platform}-${process.arch}/bin/rg`;
    return createRequire(join(prefix, "package.json")).resolve(request);
  } catch {
    return undefined;
  }
}

/** Asking the program takes most of a second, so its npm package is asked first and its own answer is kept. */
async function versionOf(file: string, options: ToolOptions): Promise<string> {
  const real = realPath(file) ?? file;
  const packageFile = join(dirname(real), "../package.json");
  const { name, version } = existsSync(packageFile) ? JSON.parse(readText(packageFile)) : { name: "", version: "" };
  if (/^opencode-(ai|linux|darwin)/.test(name) && EXACT_VERSION.test(version)) return version;

  const { size, mtimeMs } = statSync(real);
  // A small file is a launcher, which stays the same when the program behind it changes.
  if (size < 2 ** 24) return askVersion(file, options);
  const record = join(options.toolCacheDir, `version-1-${sha256(`${real} ${size} ${mtimeMs}`).slice(0, 16)}.json`);
  return remember(record, () => askVersion(file, options));
}

async function askVersion(file: string, { env, signal }: ToolOptions): Promise<string> {
  const scratch = createScratch(env);
  const home = join(scratch.dir, "home");
  mkdirSync(home);
  const run = { cwd: home, env: { PATH: env.PATH, HOME: home, TMPDIR: home }, signal, timeoutMs: 60_000 };
  const { stdout, stderr } = await runProcess(file, ["--version"], run).finally(scratch.remove);
  const version = stdout.match(/\d+\.\d+\.\d+(-[\w.-]+)?/)?.[0];
  if (version) return version;
  const fix = "Reinstall OpenCode, or take it off PATH to have one installed for you.";
  throw new Refusal({ file, message: `It does not tell its version${lastWords(stderr)}`, fix });
}

function supported(version: string): string {
  const isPreview = version.startsWith("0.0.0-");
  if (isPreview || version.localeCompare(OLDEST_OPENCODE, "en", { numeric: true }) >= 0) return version;
  throw new Refusal({
    message: `OpenCode ${version} is too old: ${OLDEST_OPENCODE} or later is needed.`,
    fix: `Upgrade it, or set \`opencode.version: ${TESTED_OPENCODE}\` in the config to have that installed.`,
  });
}
