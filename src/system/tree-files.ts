import { spawnSync } from "node:child_process";
import { type Dirent, readdirSync } from "node:fs";
import { join } from "node:path";
import type { Environment } from "../model/host.ts";
import { statOf } from "./files.ts";

const BY_PRODUCTS = [".git", ".DS_Store", "__pycache__"];

export const readFolder = (dir: string): Dirent[] => readdirSync(dir, { withFileTypes: true });

/**
 * Each folder at any depth, as `""` or `a/b/`, with those of its entries that `read` gives. Follows no link and opens no
 * file, so a loop or a FIFO is just an entry.
 */
export function* walkFolders(root: string, read = readFolder): Generator<[folder: string, entries: Dirent[]]> {
  const pending = [""];
  for (let folder = pending.pop(); folder !== undefined; folder = pending.pop()) {
    const entries = read(`${root}/${folder}`);
    yield [folder, entries];
    for (const entry of entries) if (entry.isDirectory()) pending.push(`${folder}${entry.name}/`);
  }
}

/** The relative path of each regular file, in no order. */
export function* walkFiles(root: string): Generator<string> {
  for (const [folder, entries] of walkFolders(root))
    for (const entry of entries) if (entry.isFile()) yield folder + entry.name;
}

/** Absolute. Links are listed and not followed. */
export function filesBelow(root: string, skipped: string[] = []): string[] {
  const isKept = ({ name }: Dirent) => !BY_PRODUCTS.includes(name) && !skipped.includes(name);
  return [...walkFolders(root, (dir) => readFolder(dir).filter(isKept))].flatMap(([folder, entries]) =>
    entries.flatMap((entry) => (entry.isDirectory() ? [] : join(root, folder, entry.name))),
  );
}

/** Of a clone, what Git tracks, so that it compares with a commit's copy. Of another folder, everything. */
export function versionedFiles(top: string, { PATH }: Environment): string[] {
  if (!statOf(join(top, ".git"))) return filesBelow(top);
  const args = ["-c", `safe.directory=${top}`, "-c", "core.fsmonitor=false", "ls-files", "-z", "--recurse-submodules"];
  const { status, stdout } = spawnSync("git", args, { cwd: top, env: { PATH }, maxBuffer: Infinity });
  if (status !== 0) return filesBelow(top);
  const paths = stdout.toString().split("\0").filter(Boolean);
  return paths.map((path) => join(top, path));
}
