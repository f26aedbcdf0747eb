import { cpSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { treeDigest } from "../../evidence/digest.ts";
import { listCaches, restoreCache, saveCache } from "../../github/cache.ts";
import { type JobContext, tolerate } from "../job/context.ts";
import { fingerprint } from "./artifacts.ts";

// A pull request can plant cache entries for its own later runs. So an entry is named after its content, and is only
// ever a copy of something that a more trusted record vouches for.

/** The path is part of an entry's identity, so it is relative: the same on every runner. It exists only for a moment. */
const TRANSIT = ".eval-harness-transit";

export function contentFingerprint(dir: string): string {
  return fingerprint(treeDigest(dir));
}

/** Gives whether the copy was saved. */
export async function saveCopy(context: JobContext, what: string, dir: string, digest: string): Promise<boolean> {
  const saved = await withTransit(context, (transit) => {
    cpSync(dir, transit, { recursive: true });
    return saveCache(context.github, { paths: [TRANSIT], key: keyOf(what, digest) });
  });
  if (saved.outcome === "not_saved") context.note("info", `The ${what} was not cached: ${saved.reason}`);
  return saved.outcome === "saved";
}

/** Gives whether `dir` now holds the content with this fingerprint. */
export function restoreCopy(context: JobContext, what: string, dir: string, digest: string): Promise<boolean> {
  return withTransit(context, async (transit) => {
    const found = await restoreCache(context.github, { paths: [TRANSIT], key: keyOf(what, digest) });
    if (found.outcome === "unavailable") context.note("warning", `The cache is unavailable: ${found.reason}`);
    if (found.outcome !== "hit") return false;
    if (contentFingerprint(transit) !== digest) {
      context.note("warning", `The cached ${what} does not match its digest, and was ignored.`);
      return false;
    }
    cpSync(transit, dir, { recursive: true });
    return true;
  });
}

/**
 * The keys with this prefix that the default branch saved, and that no other branch's entry could stand in for.
 * Unpacking an entry can write to any path, so one that a pull request may have planted must not even be opened.
 */
export async function defaultBranchKeys(context: JobContext, prefix: string): Promise<string[]> {
  const entries = (await tolerate(context, "The cache is not used.", () => listCaches(context.github, prefix))) ?? [];
  const isTrusted = ({ ref }: { ref: string }) => ref === `refs/heads/${context.run.defaultBranch}`;
  const others = entries.filter((entry) => !isTrusted(entry));
  const keys = entries.filter(isTrusted).map(({ key }) => key);
  return keys.filter((key) => !others.some((other) => other.key.startsWith(key))).sort();
}

export function keyOf(what: string, digest: string): string {
  return `eval-harness-${what}-${digest}`;
}

async function withTransit<T>({ host }: JobContext, use: (transit: string) => Promise<T>): Promise<T> {
  const transit = join(host.cwd, TRANSIT);
  const clear = () => rmSync(transit, { recursive: true, force: true });
  clear();
  mkdirSync(transit);
  try {
    return await use(transit);
  } finally {
    clear();
  }
}
