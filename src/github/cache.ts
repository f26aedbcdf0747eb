import { messageOf } from "../model/problem.ts";
import type { GitHub } from "./client.ts";
import { withToolkitLog } from "./toolkit-log.ts";

export interface CacheEntry {
  /** Part of the entry's identity: restore with the very list that was saved. */
  paths: string[];
  key: string;
}

export type RestoreOutcome =
  /** A key matches by prefix too, so the one found may be longer than the one asked for. */
  { outcome: "hit"; key: string } | { outcome: "miss" } | { outcome: "unavailable"; reason: string };

export type SaveOutcome = { outcome: "saved" } | { outcome: "not_saved"; reason: string };

const NO_SERVICE = "this runner offers no cache service";
/** The client returns the same for an outage as for a miss. Only its log tells them apart. */
const COMPLAINT = /^(?:::(?:warning|error)::|(?=Failed to |Cache \w+ skipped))(?:Failed to (?:restore|save): )?(.*)/s;

/** Never throws: the cache only saves time. A pull request can plant entries for its own later runs. */
export async function restoreCache(github: GitHub, { paths, key }: CacheEntry): Promise<RestoreOutcome> {
  const { value: found, complaint } = await callCache(github, (cache) => cache.restoreCache(paths, key));
  if (found !== undefined) return { outcome: "hit", key: found };
  return complaint === undefined ? { outcome: "miss" } : { outcome: "unavailable", reason: complaint };
}

/** Never throws. An entry cannot be replaced, so a key that is taken is not saved. */
export async function saveCache(github: GitHub, { paths, key }: CacheEntry): Promise<SaveOutcome> {
  const { value: id = -1, complaint } = await callCache(github, (cache) => cache.saveCache(paths, key));
  if (id !== -1 && complaint === undefined) return { outcome: "saved" };
  return { outcome: "not_saved", reason: complaint ?? "the cache service refused the entry" };
}

/** Every entry whose key starts with `key`, with the ref that saved it. Throws as any other REST call does. */
export async function listCaches(github: GitHub, key: string): Promise<{ key: string; ref: string }[]> {
  const entries = await github.ask({ to: "list the caches", needs: "actions: read" }, (octokit, repository) =>
    octokit.paginate(octokit.rest.actions.getActionsCacheList, { ...repository, key, per_page: 100 }),
  );
  return entries.map((entry) => ({ key: entry.key ?? "", ref: entry.ref ?? "" }));
}

async function callCache<T>({ env }: GitHub, call: (cache: typeof import("@actions/cache")) => Promise<T>) {
  if (!env.ACTIONS_RUNTIME_TOKEN) return { complaint: NO_SERVICE };
  try {
    const cache = await import("@actions/cache");
    if (!cache.isFeatureAvailable()) return { complaint: NO_SERVICE };
    const { value, log } = await withToolkitLog(env, () => call(cache));
    return { value, complaint: log.map((line) => COMPLAINT.exec(line)?.[1]).findLast(Boolean) };
  } catch (error) {
    return { complaint: messageOf(error) };
  }
}
