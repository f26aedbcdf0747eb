import { lstatSync, type Stats, statSync } from "node:fs";
import { posix, win32 } from "node:path";
import { isWithin, realPath, unlessCode } from "./files.ts";

export type ConfinedPath = { status: "found"; path: string; stats: Stats } | { status: "missing" | "outside" };

/** A path that names something below a folder, in its plain form: no `./`, `//` or final `/`. Otherwise nothing. */
export function plainRelativePath(path: string): string | undefined {
  if (win32.isAbsolute(path) || path.includes("\0") || path.split(/[/\\]/).includes("..")) return undefined;
  const plain = posix.normalize(path).replace(/\/$/, "");
  return plain === "." ? undefined : plain;
}

/** Finds `path` below `root`. Links are followed only if they end strictly inside `root`. */
export function resolveConfined(root: string, path: string): ConfinedPath {
  const plain = plainRelativePath(path);
  if (plain === undefined) return { status: "outside" };
  // Most paths hold no link, and looking at their own parts is much cheaper than resolving them from the top.
  let reached = root;
  let stats: Stats | undefined;
  for (const part of plain.split("/")) {
    reached += `/${part}`;
    stats = unlessCode(["ENOTDIR", "ENAMETOOLONG"], () => lstatSync(reached, { throwIfNoEntry: false }));
    if (!stats) break;
    if (stats.isSymbolicLink()) return resolveLinks(root, plain);
  }
  return stats ? { status: "found", path: reached, stats } : { status: "missing" };
}

function resolveLinks(root: string, path: string): ConfinedPath {
  const [realRoot, real] = [realPath(root), realPath(`${root}/${path}`)];
  if (realRoot === undefined || real === undefined) return { status: "missing" };
  if (real === realRoot || !isWithin(realRoot, real)) return { status: "outside" };
  return { status: "found", path: real, stats: statSync(real) };
}
