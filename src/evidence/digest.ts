import { createHash, hash } from "node:crypto";
import { closeSync, openSync, readdirSync, readSync } from "node:fs";

export function sha256(data: string | Uint8Array): string {
  return hash("sha256", data, "hex");
}

const chunk = Buffer.allocUnsafe(256 * 1024);

/** Reads in pieces, so that memory does not grow with the file. */
export function fileDigest(path: string): string {
  const digest = createHash("sha256");
  const descriptor = openSync(path, "r");
  try {
    for (let size = readSync(descriptor, chunk); size > 0; size = readSync(descriptor, chunk)) {
      digest.update(chunk.subarray(0, size));
    }
  } finally {
    closeSync(descriptor);
  }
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

/** The relative path of each regular file at any depth, in no order. Links are neither listed nor followed. */
export function* walkFiles(dir: string): Generator<string> {
  const folders = [""];
  for (let folder = folders.pop(); folder !== undefined; folder = folders.pop()) {
    for (const entry of readdirSync(`${dir}/${folder}`, { withFileTypes: true })) {
      if (entry.isDirectory()) folders.push(`${folder}${entry.name}/`);
      else if (entry.isFile()) yield `${folder}${entry.name}`;
    }
  }
}

/** Relative paths with `/` and no leading `./`, sorted bytewise. */
export function listFiles(dir: string): string[] {
  return [...walkFiles(dir)].sort(compareBytewise);
}

export function fileDigests(dir: string): Record<string, string> {
  return Object.fromEntries(listFiles(dir).map((path) => [path, fileDigest(`${dir}/${path}`)]));
}

/** The tree digest of files whose own digests are known, given as `[path, digest]` in bytewise order. */
export function treeDigestOf(files: readonly (readonly [string, string])[]): string {
  return sha256(files.map(([path, digest]) => `./${path}\0${digest}\0`).join(""));
}

export function treeDigest(dir: string): string {
  return treeDigestOf(listFiles(dir).map((path) => [path, fileDigest(`${dir}/${path}`)]));
}

/** The digest of what `sha256sum` prints for a folder's files. `keep` gets paths as `listFiles` gives them. */
export function listingDigest(dir: string, keep: (path: string) => boolean = () => true): string {
  const lines = listFiles(dir)
    .filter(keep)
    .map((path) => `${fileDigest(`${dir}/${path}`)}  ./${path}\n`);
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
  if (typeof value !== "object" || value === null) return JSON.stringify(value) ?? "null";
  const inner = `${indent}  `;
  const enclose = (open: string, members: string[], close: string) =>
    members.length === 0 ? open + close : `${open}\n${inner}${members.join(`,\n${inner}`)}\n${indent}${close}`;
  if (Array.isArray(value)) {
    const items = value.map((item) => formatSorted(item, inner));
    return enclose("[", items, "]");
  }
  const members = Object.entries(value)
    .filter(([, member]) => member !== undefined)
    .sort(([left], [right]) => compareBytewise(left, right))
    .map(([key, member]) => `${JSON.stringify(key)}: ${formatSorted(member, inner)}`);
  return enclose("{", members, "}");
}
