import { statSync } from "node:fs";
import { canonicalDigest, fileDigest } from "./digest.ts";
import type { VisibleFile } from "./visible-files.ts";

/** Every case's result and baseline carries a listing, so it must stay short however many files there are. */
const MOST_ENTRIES = 40;

type Entry = [path: string, digest: string];

export interface FileListing {
  /** Changes when any file does. */
  digest: string;
  /** The digest of each file by its path; of many files, that of each top folder. */
  entries: Record<string, string>;
}

export function listDigests(files: readonly VisibleFile[]): FileListing {
  const entries = files.map(({ path, from }): Entry => [path, digestWithMode(from)]);
  return { digest: canonicalDigest(entries), entries: Object.fromEntries(shorten(entries)) };
}

/** A script that may no longer be run has changed, although its bytes have not. */
function digestWithMode(file: string): string {
  return statSync(file).mode & 0o100 ? `${fileDigest(file)}+x` : fileDigest(file);
}

function shorten(entries: Entry[]): Entry[] {
  if (entries.length <= MOST_ENTRIES) return entries;
  const byFolder = merge(entries, (path) => path.replace(/\/.*/s, "/"));
  return byFolder.length <= MOST_ENTRIES ? byFolder : merge(entries, (path) => (path === "SKILL.md" ? path : "./"));
}

function merge(entries: Entry[], nameOf: (path: string) => string): Entry[] {
  const groups = new Map<string, Entry[]>();
  for (const entry of entries) {
    const name = nameOf(entry[0]);
    const group = groups.get(name) ?? [];
    group.push(entry);
    groups.set(name, group);
  }
  return [...groups].map(([name, group]) => (group[0]?.[0] === name ? group[0] : [name, canonicalDigest(group)]));
}
