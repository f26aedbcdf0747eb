import { existsSync, mkdirSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { sha256 } from "../../evidence/digest.ts";
import type { Host } from "../../model/host.ts";
import { unlessThrown } from "../../model/problem.ts";
import { readText, realPath, writeAtomically } from "../../system/files.ts";
import { runProcess } from "../../system/process/process.ts";
import { createTempFolder } from "../../system/temp-folder.ts";
import { lastWords } from "../fault.ts";

export interface ToolOptions extends Pick<Host, "env">, Partial<Pick<Host, "signal" | "notify">> {
  toolCacheDir: string;
  /** The pinned OpenCode version, or an npm tag. */
  version?: string;
}

export const EXACT_VERSION = /^\d+\.\d+\.\d+(-[\w.-]+)?$/;
/** A smaller file is a stub, or a launcher, which stays the same when the program behind it changes. */
export const LEAST_BUILD_BYTES = 2 ** 24;

export function isOlder(version: string, other: string): boolean {
  return version.localeCompare(other, "en", { numeric: true }) < 0;
}

export function resolveFrom(file: string, request: string): string[] {
  return unlessThrown(() => [createRequire(file).resolve(request)]) ?? [];
}

export function packageOf(program: string): { name?: string; version?: string } {
  const file = join(dirname(program), "../package.json");
  return existsSync(file) ? JSON.parse(readText(file)) : {};
}

export async function firstThatRuns(files: string[], versionOf: (file: string) => Promise<string>) {
  let failure: unknown = new Error("It has no program for this platform.");
  for (const file of files) {
    try {
      return { file, version: await versionOf(file) };
    } catch (error) {
      failure = error;
    }
  }
  throw failure;
}

/** Asking the program takes most of a second, so its answer is kept. */
export async function versionOf(file: string, options: ToolOptions): Promise<string> {
  const real = realPath(file) ?? file;
  const { size, mtimeMs } = statSync(real);
  if (size < LEAST_BUILD_BYTES) return askVersion(file, options);
  // The install script that put it in this package has tried it.
  const { name, version = "" } = packageOf(real);
  if (name === "opencode-ai" && EXACT_VERSION.test(version)) return version;
  const record = join(options.toolCacheDir, `version-1-${sha256(`${real} ${size} ${mtimeMs}`).slice(0, 16)}.json`);
  return remember(record, () => askVersion(file, options));
}

/** The JSON value kept in a file, or else a new one. A cache that cannot be read or written only costs time. */
export async function remember<T>(file: string, compute: () => Promise<T>): Promise<T> {
  try {
    return JSON.parse(readText(file));
  } catch {
    const value = await compute();
    unlessThrown(() => writeAtomically(file, JSON.stringify(value)));
    return value;
  }
}

export async function askVersion(file: string, { env, signal }: ToolOptions): Promise<string> {
  const scratch = createTempFolder(env);
  const home = join(scratch.dir, "home");
  mkdirSync(home);
  const run = { cwd: home, env: { PATH: env.PATH, HOME: home, TMPDIR: home }, signal, timeoutMs: 60_000 };
  const { exitCode, stdout, stderr } = await runProcess(file, ["--version"], run).finally(scratch.remove);
  const version = stdout.match(/\d+\.\d+\.\d+(-[\w.-]+)?/)?.[0];
  // A crash can print the version of the runtime.
  if (version && exitCode === 0) return version;
  throw new Error(`It does not tell its version${lastWords(stderr)}`);
}
