import { join } from "node:path";
import type { WorkflowRun } from "../../github/workflow-runs.ts";
import { runsDir } from "../../store/runs.ts";
import { contentFingerprint, defaultBranchKeys, keyOf, restoreCopy, saveCopy } from "../artifacts/verified-cache.ts";
import type { JobContext } from "../job/context.ts";
import { readOwnMarker } from "./comment.ts";
import { CACHE_DIGEST } from "./handover.ts";

// Artifacts do not outlive a re-run of all jobs, and some servers have none. So a run's folder is also kept in the
// cache. On a pull request our comment vouches for that copy.

export type RunAttempt = Pick<WorkflowRun, "id" | "attempt">;

/** More than the latest, because a cancelled attempt may hold less than the one before it. */
const CACHE_DIGESTS_KEPT = 3;

/** Gives the cache digests that the comment should now hold for this job. */
export async function cacheEvidence(context: JobContext, runDir: string): Promise<string[]> {
  if (!context.run.pull && !context.run.landing) return [];
  const digest = contentFingerprint(runDir);
  const saved = await saveCopy(context, copyName(context), runDir, digest);
  const own = saved ? [`${shardNameOf(context)}.${digest}`] : [];
  return [...own, ...(await readCacheDigests(context))].slice(0, CACHE_DIGESTS_KEPT);
}

/** The cache digests for this job that our comment holds. Where there are artifacts, only if this run wrote them. */
export async function readCacheDigests(context: JobContext, run: RunAttempt = context.run): Promise<string[]> {
  const { github } = context;
  if (!context.run.pull || (run.attempt === 1 && github.hasArtifacts)) return [];
  const marker = await readOwnMarker(context);
  if (!marker || (marker.stamp.runId !== run.id && github.hasArtifacts)) return [];
  return marker.state.filter((word) => word.startsWith(`${shardNameOf(context)}.`) && CACHE_DIGEST.test(word));
}

/** Gives whether any was restored. */
export async function restoreCachedEvidence(context: JobContext, run: RunAttempt = context.run): Promise<boolean> {
  const vouched = (await readCacheDigests(context, run)).map((word) => word.slice(word.indexOf(".") + 1));
  const own = run.id === context.run.id ? await digestsOnDefaultBranch(context) : [];
  let found = false;
  for (const digest of [...vouched, ...own]) {
    const dir = join(runsDir(context.stateDir), `cached-${digest}`);
    found = (await restoreCopy(context, copyName(context), dir, digest)) || found;
  }
  return found;
}

/** Nothing but the default branch's own runs can write to its cache, so there an entry needs no digest. */
async function digestsOnDefaultBranch(context: JobContext): Promise<string[]> {
  const { run } = context;
  if (!run.isOnDefaultBranch || run.attempt === 1) return [];
  const prefix = keyOf(copyName(context), "");
  return (await defaultBranchKeys(context, prefix)).map((key) => key.slice(prefix.length));
}

function copyName(context: JobContext): string {
  const { run, inputs } = context;
  return run.pull ? "evidence" : `evidence.${run.id}.${inputs.key}.${shardNameOf(context)}`;
}

function shardNameOf({ inputs: { shard } }: JobContext): string {
  return shard ? `${shard.index}of${shard.count}` : "all";
}
