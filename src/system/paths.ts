import { realpathSync, type Stats, statSync } from "node:fs";
import { dirname, isAbsolute, relative, sep } from "node:path";
import { unlessCode } from "./files.ts";

const ABSENT = ["ENOENT", "ENOTDIR", "ELOOP", "ENAMETOOLONG", "ERR_INVALID_ARG_VALUE"];

/** Whether `path` is `folder` or lies below it. Both are absolute and normalised; links are not resolved. */
export function isWithin(folder: string, path: string): boolean {
  return (
    path.startsWith(folder) && (path.length === folder.length || path[folder.length] === sep || folder.endsWith(sep))
  );
}

/** From `start` upward, nearest first. */
export function ancestorsOf(start: string): string[] {
  const paths = [start];
  for (let above = dirname(start); above !== paths.at(-1); above = dirname(above)) paths.push(above);
  return paths;
}

/** Relative to `root`, with `/`, when it is inside; otherwise as it is. */
export function displayPath(root: string, path: string): string {
  if (!isAbsolute(path) || !isWithin(root, path)) return path;
  return relative(root, path).split(sep).join("/") || ".";
}

/** The path with its links resolved, or nothing if it leads nowhere. */
export function realPath(path: string): string | undefined {
  return unlessCode(ABSENT, () => realpathSync.native(path));
}

/** Follows links. */
export function statOf(path: string): Stats | undefined {
  return unlessCode(ABSENT, () => statSync(path, { throwIfNoEntry: false }));
}

/** Those of `paths` that lie in `root`, relative to it. */
export function pathsInside(root: string, paths: string[]): string[] {
  return paths.filter((path) => isWithin(root, path)).map((path) => displayPath(root, path));
}
