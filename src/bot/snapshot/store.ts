import { listRunArtifacts } from "../../github/artifacts.ts";
import { failedWith, GitHubFailure } from "../../github/client.ts";
import { listAncestors } from "../../github/commits.ts";
import { listTrustedRuns } from "../../github/workflow-runs.ts";
import { Refusal } from "../../model/problem.ts";
import { type CaseResult, isKnownFailure } from "../../model/results/case-result.ts";
import type { Report } from "../../model/results/report.ts";
import { memoize } from "../../system/memo.ts";
import {
  downloadDocuments,
  keepArtifact,
  type NamedArtifact,
  newFolder,
  ownArtifacts,
  readDocument,
  writeDocuments,
} from "../artifacts/artifacts.ts";
import { contentFingerprint, defaultBranchKeys, keyOf, restoreCopy, saveCopy } from "../artifacts/verified-cache.ts";
import type { CurrentRun, JobContext } from "../job/context.ts";
import { advanceSnapshot, describeLost, Snapshot, type SnapshotFacts } from "./snapshot.ts";

export interface SnapshotLookup {
  /** Without one, no case is known to pass. */
  snapshot?: Snapshot;
  /** The commits after that of the snapshot's run, newest first, up to the one that was asked for. */
  since?: string[];
  /** There may be a snapshot behind it, which must not be replaced by one that knows less. Only an outage passes. */
  obstacle?: "outage" | "lasting";
  /** For a push without a snapshot: the conclusions of the default branch's earlier runs leave no red open. */
  hidesNoRed?: boolean;
  /** For a push without a snapshot: the commit up to which no change is left to measure. */
  settledAt?: string;
}

const FILE = "snapshot.json";
const MOST_ANCESTORS = 100;
const MOST_RUNS_OPENED = 30;
/** GitHub shortens it to what the repository allows. */
const RETENTION_DAYS = 90;
const WITHOUT = "Without a snapshot, a failing case is compared with the base commit's skill.";

const lookupsOf = memoize((context: JobContext) => memoize((commit: string) => lookUp(context, commit, true)));

/** The snapshot nearest to a commit, from a run that is verified to be this repository's, on its default branch. */
export function findSnapshot(context: JobContext, commit: string): Promise<SnapshotLookup> {
  return lookupsOf(context)(commit);
}

/** The one to build on, which may have appeared since the run's shards chose theirs. */
export const findNewestSnapshot = (context: JobContext) => lookUp(context, context.run.sha, false);

async function lookUp(context: JobContext, commit: string, isPlan: boolean): Promise<SnapshotLookup> {
  const branch = context.run.defaultBranch;
  if (branch === undefined) return { obstacle: "lasting" };
  try {
    if (!context.github.hasArtifacts) {
      return { obstacle: "lasting", ...(await earlierVerdicts(context, branch)) };
    }
    for (const { from, workflow } of searchesFor(context.run, commit)) {
      const found = await searchRuns(context, from, branch, isPlan, workflow);
      if (found) return found;
    }
    const verdicts = await earlierVerdicts(context, branch);
    // A workflow that has never run may be an old one under a new name.
    if (!verdicts.hidesNoRed || verdicts.settledAt) return verdicts;
    return (await searchRuns(context, commit, branch, isPlan)) ?? verdicts;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    context.note("warning", `${error.message} ${WITHOUT}`);
    const isLost = failedWith(error, "expired") || !(error instanceof GitHubFailure);
    const obstacle = isLost ? undefined : failedWith(error, "permission") ? "lasting" : "outage";
    const verdicts = await earlierVerdicts(context, branch).catch((failure) => {
      if (!(failure instanceof Refusal)) throw failure;
      if (obstacle === "outage")
        context.note("error", `It is not known whether \`${branch}\` was red. Run the job again.`);
      return {};
    });
    return { obstacle, ...verdicts };
  }
}

async function earlierVerdicts({ github, run }: JobContext, branch: string): Promise<SnapshotLookup> {
  if (!run.landing) return {};
  const runs = await listTrustedRuns(github, { workflow: run.workflowFile, branch, limit: MOST_ANCESTORS });
  const earlier = runs.filter(({ id }) => id < run.id);
  const latest = earlier.find(({ conclusion }) => conclusion === "success" || conclusion === "failure");
  const lastGreen = earlier.find(({ event, conclusion }) => event === "push" && conclusion === "success")?.headSha;
  return { hidesNoRed: latest?.conclusion !== "failure", settledAt: lastGreen ?? earlier.at(-1)?.headSha };
}

/** Without `strict` a plain FAIL only warns, so an outage that hides its last PASS would let a regression through. */
export function noteUnprovenFailures(context: JobContext, { obstacle }: SnapshotLookup, results: CaseResult[]): void {
  const { strict, failOnRegression } = context.inputs;
  const isOpen = (result: CaseResult) =>
    result.status === "FAIL" && result.compare_to_baseline && !result.regression && !isKnownFailure(result);
  if (obstacle !== "outage" || strict || !failOnRegression || !results.some(isOpen)) return;
  context.note("error", "Without the snapshot, it is not known whether a failure is a regression. Run the job again.");
}

export function noteLost(context: JobContext, cases: Snapshot["cases"] = {}, names = Object.keys(cases)): void {
  for (const name of names) {
    for (const lost of cases[name]?.lost ?? [])
      context.note("warning", describeLost(name, lost, context.run.defaultBranch));
  }
}

function searchesFor(run: CurrentRun, commit: string): { from: string; workflow?: string }[] {
  const { landing, workflowFile: workflow } = run;
  const own = { from: commit, workflow };
  // A scheduled or dispatched workflow is often a file of its own, and builds on the one that runs on each push.
  if (!run.isOfChange) return [{ from: commit }, own];
  // One push can bring more commits than a search goes back.
  return landing?.before ? [own, { from: landing.before, workflow }] : [own];
}

async function searchRuns(context: JobContext, commit: string, branch: string, isPlan: boolean, workflow?: string) {
  const { github, run, inputs } = context;
  const [ancestors, runs] = await Promise.all([
    listAncestors(github, commit, MOST_ANCESTORS),
    listTrustedRuns(github, { workflow, branch, limit: MOST_ANCESTORS }),
  ]);
  const candidates = runs
    .map(({ id, headSha }) => ({ id, distance: ancestors.indexOf(headSha) }))
    .filter(({ id, distance }) => distance >= 0 && (id !== run.id || run.attempt > 1))
    .sort((one, other) => one.distance - other.distance);
  // A push's plan rests on the snapshot, so all its shards must find the same one, whenever each of them starts.
  const isShared = isPlan && run.landing && (inputs.shard || inputs.command === "merge");
  const until = isShared && runs.find(({ id }) => id === run.id)?.createdAt;
  for (const { id, distance } of candidates.slice(0, MOST_RUNS_OPENED)) {
    const snapshots = ownArtifacts(await listRunArtifacts(github, id), "snapshot", inputs.key);
    const artifact = snapshots.find(({ created_at }) => !until || (created_at ?? "") <= until);
    if (artifact) return { snapshot: await openSnapshot(context, artifact), since: ancestors.slice(0, distance) };
  }
  return undefined;
}

/** Enters a default-branch run's results into the snapshot, for later runs to find. */
export async function publishSnapshot(
  context: JobContext,
  previous: SnapshotLookup,
  report: Report,
  facts: SnapshotFacts,
) {
  if (previous.obstacle || report.state !== "finished") return;
  const snapshot = advanceSnapshot(previous.snapshot, report, facts, context.run);
  noteLost(context, snapshot.cases);
  const dir = writeDocuments(context, { [FILE]: snapshot });
  const digest = contentFingerprint(dir);
  const upload = { dir, content: digest, retentionDays: RETENTION_DAYS };
  const consequence = "Pull requests will use the snapshot before this one.";
  if (await keepArtifact(context, "snapshot", consequence, upload)) await saveCopy(context, "snapshot", dir, digest);
}

/** The artifact's name holds the fingerprint, which vouches for the copy in the cache. */
async function openSnapshot(context: JobContext, artifact: NamedArtifact): Promise<Snapshot> {
  const digest = artifact.content ?? "";
  const copy = newFolder(context);
  const isCached =
    (await defaultBranchKeys(context, keyOf("snapshot", digest))).length > 0 &&
    (await restoreCopy(context, "snapshot", copy, digest));
  const dir = isCached ? copy : await downloadDocuments(context, artifact);
  context.host.notify({ type: "info", message: `Read the snapshot from the ${isCached ? "cache" : "artifact"}.` });
  return readDocument(dir, FILE, Snapshot, `run ${artifact.runId}`);
}
