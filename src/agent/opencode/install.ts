import { join } from "node:path";
import manifest from "../../../package.json" with { type: "json" };
import { messageOf, Refusal } from "../../model/problem.ts";
import { realPath } from "../../system/files.ts";
import { packageRoot } from "../../system/package-root.ts";
import { findProgram, isProgram } from "../../system/process/process.ts";
import { installPackage, resolveVersion } from "../install/npm-cache.ts";
import { firstThatRuns, isOlder, packageOf, resolveFrom, type ToolOptions, versionOf } from "../install/versions.ts";

export type Tools = Awaited<ReturnType<typeof provideTools>>;

export interface OpenCodeChoice {
  version: string;
  /** Absent if it has to be installed. */
  file?: string;
}

const OLDEST_OPENCODE = "1.15.10";
const TESTED_OPENCODE = manifest.devDependencies["opencode-ai"];
const RIPGREP_VERSION = "1.18.0";
/** The fastest first. The others are for older processors, and for musl. */
const BUILDS = ["", "-baseline", "-musl", "-baseline-musl"];

/** Finds OpenCode and `rg`, installing what is missing. */
export async function provideTools(options: ToolOptions, choice = chooseOpenCode(options)) {
  const chosen = await choice;
  const [opencode, ripgrep] = await Promise.all([provideOpenCode(chosen, options), provideRipgrep(options)]);
  return { opencode, version: chosen.version, ripgrep };
}

export async function provideOpenCode({ version, file }: OpenCodeChoice, options: ToolOptions): Promise<string> {
  return file ?? installPackage("opencode-ai", version, (prefix) => buildsOf(opencodeIn(prefix)), options);
}

export async function provideRipgrep(options: ToolOptions): Promise<string> {
  const found = findProgram("rg", options.env.PATH) ?? ripgrepIn(packageRoot())[0];
  return found ?? installPackage("@vscode/ripgrep", RIPGREP_VERSION, ripgrepIn, options);
}

/** Which OpenCode will run. Installs nothing. */
export async function chooseOpenCode(options: ToolOptions): Promise<OpenCodeChoice> {
  const pinned = await resolveVersion("opencode-ai", options.version, options);
  const onPath = findProgram("opencode", options.env.PATH);
  for (const file of [onPath, opencodeIn(packageRoot())]) {
    const found = await firstThatRuns(buildsOf(file), (build) => versionOf(build, options)).catch((error) => {
      options.signal?.throwIfAborted();
      // With no pin, the one on PATH is the user's choice, and no other takes its place in silence.
      if (pinned || !onPath) return undefined;
      const fix = "Reinstall OpenCode, or take it off PATH to have one installed for you.";
      throw new Refusal({ file, message: messageOf(error), fix });
    });
    if (found && (!pinned || found.version === pinned)) return { ...found, version: supported(found.version) };
  }
  return { version: supported(pinned || TESTED_OPENCODE) };
}

function opencodeIn(prefix: string): string | undefined {
  const file = join(prefix, "node_modules/.bin/opencode");
  return isProgram(file) ? realPath(file) : undefined;
}

/**
 * The program, then the builds that came with it. Where npm has blocked the install script that picks one of them,
 * the program is only a stub.
 */
function buildsOf(file: string | undefined): string[] {
  if (file === undefined) return [];
  const real = realPath(file) ?? file;
  if (packageOf(real).name !== "opencode-ai") return [file];
  const builds = BUILDS.map((build) => `opencode-${process.platform}-${process.arch}${build}/bin/opencode`);
  return [file, ...builds.flatMap((build) => resolveFrom(real, build))];
}

function ripgrepIn(prefix: string): string[] {
  return resolveFrom(join(prefix, "package.json"), `@vscode/ripgrep-${process.platform}-${process.arch}/bin/rg`);
}

function supported(version: string): string {
  const isPreview = version.startsWith("0.0.0-");
  if (isPreview || !isOlder(version, OLDEST_OPENCODE)) return version;
  throw new Refusal({
    message: `OpenCode ${version} is too old: ${OLDEST_OPENCODE} or later is needed.`,
    fix: `Upgrade it, or set \`opencode.version: ${TESTED_OPENCODE}\` in the config to have that installed.`,
  });
}
