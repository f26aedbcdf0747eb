import { statSync } from "node:fs";
import { canonicalDigest, fileDigest, sha256 } from "../digest.ts";
import type { InputFile } from "./visible-files.ts";

/** Every case's result and baseline carries a listing, so it must stay short however many files there are. */
const MOST_ENTRIES = 40;

type ListedFile = [path: string, digest: string];

export interface FileListing {
  /** Changes when any file does. */
  digest: string;
  /** Every file, sorted. */
  files: ListedFile[];
  /** The digest of each file by its path; of many files, that of each top folder. */
  entries: Record<string, string>;
}

export function listDigests(files: readonly InputFile[]): FileListing {
  const entries = files.map((file): ListedFile => [file.path, digestWithMode(file)]);
  return { digest: canonicalDigest(entries), files: entries, entries: Object.fromEntries(shorten(entries)) };
}

/** A script that may no longer be run has changed, although its bytes have not. */
function digestWithMode(file: InputFile): string {
  return file.from !== undefined && statSync(file.from).mode & 0o100 ? `${contentDigest(file)}+x` : contentDigest(file);
}

export function contentDigest(file: InputFile): string {
  return file.from === undefined ? sha256(file.content) : fileDigest(file.from);
}

function shorten(entries: ListedFile[]): ListedFile[] {
  if (entries.length <= MOST_ENTRIES) return entries;
  const byFolder = merge(entries, (path) => path.replace(/\/.*/s, "/"));
  return byFolder.length <= MOST_ENTRIES ? byFolder : merge(entries, (path) => (path === "SKILL.md" ? path : "./"));
}

function merge(entries: ListedFile[], nameOf: (path: string) => string): ListedFile[] {
  const groups = new Map<string, ListedFile[]>();
  for (const entry of entries) {
    const name = nameOf(entry[0]);
    if (!groups.has(name)) groups.set(name, []);
    groups.get(name)?.push(entry);
  }
  return [...groups].map(([name, group]) => (group[0]?.[0] === name ? group[0] : [name, canonicalDigest(group)]));
}
