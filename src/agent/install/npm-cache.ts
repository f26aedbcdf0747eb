import { mkdirSync, mkdtempSync, realpathSync, renameSync, symlinkSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { messageOf, Refusal, succeeds } from "../../model/problem.ts";
import { isWithin } from "../../system/files.ts";
import { findProgram, isProgram, runProcess } from "../../system/process/process.ts";
import { removeFolder } from "../../system/remove-folder.ts";
import { NETWORK_VARIABLE, pickVariables } from "../../system/sandbox/host.ts";
import { lastWords } from "../fault.ts";
import { askVersion, EXACT_VERSION, firstThatRuns, type ToolOptions } from "./versions.ts";

const NPM_LIMIT_MS = 600_000;

/** In an installation, the link to the program that was seen to run. */
const TRIED_PROGRAM = "program";

/**
 * Gives a package's program from the tool cache, installing it first if need be. An installation is made and tried aside,
 * then renamed into place, so one that is there works, and two processes may race.
 */
export async function installPackage(
  name: string,
  version: string,
  buildsIn: (prefix: string) => string[],
  options: ToolOptions,
): Promise<string> {
  const target = join(options.toolCacheDir, `${name.split("/").at(-1)}-${version}-${process.platform}-${process.arch}`);
  const program = join(target, TRIED_PROGRAM);
  if (isProgram(program)) return realpathSync(program);

  options.notify?.({ type: "info", message: `Installing ${name} ${version} into ${options.toolCacheDir}.` });
  mkdirSync(options.toolCacheDir, { recursive: true });
  const staging = realpathSync(mkdtempSync(`${target}.partial-`));
  try {
    writeFileSync(join(staging, "package.json"), '{ "private": true }\n');
    // npm 12 and many settings block install scripts, so nothing here may need them.
    const flags = ["--no-audit", "--no-fund", "--include=optional", "--ignore-scripts", "--loglevel=error"];
    await runNpm(["install", `${name}@${version}`, `--prefix=${staging}`, ...flags], staging, options);
    const { file: tried } = await firstThatRuns(buildsIn(staging), (build) => askVersion(build, options)).catch(
      (error) => {
        options.signal?.throwIfAborted();
        const message = `${name} ${version} was fetched, but does not run on this machine. ${messageOf(error)}`;
        throw new Refusal({ message, fix: "Put a build that does on PATH." });
      },
    );
    // A relative link lasts through the rename. A program that lies elsewhere stays where it is.
    symlinkSync(isWithin(staging, tried) ? relative(staging, tried) : tried, join(staging, TRIED_PROGRAM));
    const moveIn = () => succeeds(() => renameSync(staging, target));
    if (!moveIn() && !isProgram(program)) {
      await removeFolder(target);
      moveIn();
    }
  } finally {
    await removeFolder(staging);
  }
  return realpathSync(program);
}

/** The exact version that was asked for, or the newest that a tag or range stands for. */
export async function resolveVersion(name: string, asked: string | undefined, options: ToolOptions) {
  const range = asked?.replace(/^v(?=\d)/, "");
  if (!range || EXACT_VERSION.test(range)) return range;
  // Anything else would make npm take it for an address or a folder.
  if (/^[\w^~][\w.*-]*$/.test(range)) {
    const answer = await runNpm(["view", `${name}@${range}`, "version", "--json"], "/", options);
    const versions: string[] = [JSON.parse(answer || "[]")].flat();
    const newest = versions.sort((left, right) => left.localeCompare(right, "en", { numeric: true })).at(-1);
    if (newest) return newest;
  }
  throw new Refusal({ message: `${name} has no version "${range}".`, fix: "Give one such as 1.19.5, or `latest`." });
}

async function runNpm(args: string[], cwd: string, { env, signal }: ToolOptions): Promise<string> {
  const fix = "Check the version and the network, or put the program on PATH yourself.";
  const npm = findProgram("npm", env.PATH);
  if (!npm) throw new Refusal({ message: `There is no npm on PATH to fetch ${args[1]} with.`, fix });
  const variables = pickVariables(env, /^(PATH|HOME|TMPDIR|NODE_AUTH_TOKEN|npm_config_\w+)$/i, NETWORK_VARIABLE);
  const result = await runProcess(npm, args, { cwd, env: variables, signal, timeoutMs: NPM_LIMIT_MS });
  signal?.throwIfAborted();
  if (result.exitCode === 0) return result.stdout;
  throw new Refusal({ message: `npm could not fetch ${args[1]}${lastWords(result.stderr)}`, fix });
}
