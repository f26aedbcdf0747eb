import { createHash, hash } from "node:crypto";
import { readPieces } from "../system/files.ts";
import { isJsonObject } from "../system/json-values.ts";
import { walkFiles } from "../system/tree-files.ts";

export function sha256(data: string | Uint8Array): string {
  return hash("sha256", data, "hex");
}

export function fileDigest(path: string): string {
  const digest = createHash("sha256");
  for (const piece of readPieces(path)) digest.update(piece);
  return digest.digest("hex");
}

/** Orders text as its UTF-8 bytes are ordered. JavaScript's own order differs beyond U+FFFF. */
export function compareBytewise(left: string, right: string): number {
  const shared = Math.min(left.length, right.length);
  for (let index = 0; index < shared; index++) {
    const difference = (left.codePointAt(index) ?? 0) - (right.codePointAt(index) ?? 0);
    if (difference !== 0) return difference;
  }
  return left.length - right.length;
}

/** Relative paths with `/` and no leading `./`, sorted bytewise. */
export function listFiles(dir: string): string[] {
  return [...walkFiles(dir)].sort(compareBytewise);
}

type PathFilter = (path: string) => boolean;

/** Each file's path, as `listFiles` gives it, and digest. */
function digestPairs(dir: string, keep: PathFilter = () => true): [string, string][] {
  const paths = listFiles(dir).filter(keep);
  return paths.map((path) => [path, fileDigest(`${dir}/${path}`)]);
}

export function fileDigests(dir: string, keep?: PathFilter): Record<string, string> {
  return Object.fromEntries(digestPairs(dir, keep));
}

/** The tree digest of files whose own digests are known, given as `[path, digest]` in bytewise order. */
export function treeDigestOf(files: readonly (readonly [string, string])[]): string {
  return sha256(files.map(([path, digest]) => `./${path}\0${digest}\0`).join(""));
}

export function treeDigest(dir: string): string {
  return treeDigestOf(digestPairs(dir));
}

/** The digest of what `sha256sum` prints for a folder's files. */
export function listingDigest(dir: string, keep?: PathFilter): string {
  const lines = digestPairs(dir, keep).map(([path, digest]) => `${digest}  ./${path}\n`);
  return sha256(lines.join(""));
}

/** JSON as `jq --sort-keys` prints it. */
export function canonicalJson(value: unknown): string {
  return `${formatSorted(value, "").replaceAll("\u007f", "\\u007f")}\n`;
}

export function canonicalDigest(value: unknown): string {
  return sha256(canonicalJson(value));
}

// JSON.stringify cannot do this: it puts keys that look like integers first, whatever order it is given.
function formatSorted(value: unknown, indent: string): string {
  const inner = `${indent}  `;
  const enclose = (open: string, members: string[], close: string) =>
    members.length === 0 ? open + close : `${open}\n${inner}${members.join(`,\n${inner}`)}\n${indent}${close}`;
  if (Array.isArray(value)) {
    const items = value.map((item) => formatSorted(item, inner));
    return enclose("[", items, "]");
  }
  if (!isJsonObject(value)) return JSON.stringify(value) ?? "null";
  const keys = Object.keys(value).filter((key) => value[key] !== undefined);
  const members = keys.sort(compareBytewise).map((key) => `${JSON.stringify(key)}: ${formatSorted(value[key], inner)}`);
  return enclose("{", members, "}");
}
