import { join } from "node:path";
import { downloadArtifact } from "../../github/artifact-transfer.ts";
import { listRunArtifacts } from "../../github/artifacts.ts";
import { fileDigestAt } from "../../github/commits.ts";
import type { Pull } from "../../github/pull-requests.ts";
import { listRuns } from "../../github/workflow-runs.ts";
import { caseName, type SuiteEntry } from "../../model/case.ts";
import { runsDir } from "../../store/runs.ts";
import { memoize } from "../../system/memo.ts";
import { type NamedArtifact, ownArtifacts } from "../artifacts/artifacts.ts";
import { entriesAhead } from "../change/merge-queue.ts";
import type { Plan } from "../change/selection.ts";
import { WORKFLOWS } from "../change/workflow-change.ts";
import { listPullRuns, workflowIdOf } from "../decisions/pull-runs.ts";
import { readDecisions } from "../decisions/read.ts";
import { type JobContext, tolerate } from "../job/context.ts";
import { type RunAttempt, restoreCachedEvidence } from "../publish/evidence-cache.ts";
import { planFingerprint } from "../publish/handover.ts";

const WEEK_MS = 7 * 24 * 60 * 60 * 1000;
const MOST_RUNS_LISTED = 20;
/** For each source. A run's shards are always taken together. */
const ENOUGH_ARTIFACTS = 5;
const WITHOUT = "Its evidence is not reused.";

/** Puts the run folders of verified earlier runs into the state folder, where the evaluator looks for evidence. */
export async function restoreEvidence(context: JobContext, plan: Plan, entries: SuiteEntry[]): Promise<void> {
  if (!context.github.hasArtifacts) {
    await restoreCachedEvidence(context);
    return;
  }
  const visited = new Set<number>();
  const restoreFrom = async (runs: AsyncIterable<RunAttempt> | Iterable<RunAttempt>) => {
    let count = 0;
    for await (const each of runs) {
      if (!visited.has(each.id)) count += await restoreRun(context, plan, each);
      visited.add(each.id);
      if (count >= ENOUGH_ARTIFACTS) break;
    }
    return count;
  };
  const { run } = context;
  if (run.attempt > 1 && (await restoreFrom([run])) === 0) {
    context.note("info", "No evidence of this run's earlier attempts could be verified, so none of it is reused.");
  }
  await tolerate(context, "Earlier evidence is not reused.", async () => {
    const { pulls } = await readDecisions(context);
    // A fork's evidence is its own claim. It serves that pull request, and nothing that comes after it.
    for (const pull of pulls.filter(({ fromFork }) => !fromFork || run.pull)) {
      await restoreFrom(verifiedRunsOf(context, pull));
    }
    for (const { runs } of await entriesAhead(context)) {
      const workflowId = await workflowIdOf(context);
      await restoreFrom(runs.filter((each) => each.workflowId === workflowId));
    }
    if (run.isOnDefaultBranch) await restoreFrom(await queueRuns(context));
  });
  await restoreFrom(await snapshotRuns(plan, entries));
}

/** Gives the number of run folders restored. */
async function restoreRun(context: JobContext, plan: Plan, run: RunAttempt): Promise<number> {
  const { github, inputs } = context;
  const listed = (await tolerate(context, WITHOUT, () => listRunArtifacts(github, run.id))) ?? [];
  // Under the same plan, the other shards had other cases.
  const isOfOtherShard = ({ shard, content }: NamedArtifact) =>
    shard?.count === inputs.shard?.count &&
    shard?.index !== inputs.shard?.index &&
    content === planFingerprint(plan.selected);
  const artifacts = ownArtifacts(listed, "run", inputs.key).filter((each) => !isOfOtherShard(each));
  for (const artifact of artifacts) {
    const dir = join(runsDir(context.stateDir), `artifact-${artifact.id}`);
    await tolerate(context, WITHOUT, () => downloadArtifact(github, artifact, dir));
  }
  // Re-running all jobs hides the artifacts of the attempts before, and the new attempt may never have ended.
  const mayBeHidden = run.attempt > 1 && !artifacts.some(({ attempt }) => attempt < run.attempt);
  return artifacts.length + Number(mayBeHidden && (await restoreCachedEvidence(context, run)));
}

/** A commit that edited the workflow could upload anything, and a forced push would then leave no trace of it. */
async function* verifiedRunsOf(context: JobContext, pull: Pull): AsyncGenerator<RunAttempt> {
  const { workflowFile, hasOutsideWorkflow, id: ownId, sha } = context.run;
  const workflow = await workflowIdOf(context);
  const workflowAt = memoize((commit: string) => fileDigestAt(context.github, commit, `${WORKFLOWS}/${workflowFile}`));
  const hasOurWorkflow = async (commit: string) =>
    hasOutsideWorkflow ||
    commit === pull.head.sha ||
    (await workflowAt(commit)) === (await workflowAt(pull.head.sha)) ||
    (await workflowAt(commit)) === (await workflowAt(pull.base.sha)) ||
    (await workflowAt(commit)) === (await workflowAt(sha));
  for (const run of await listPullRuns(context, pull, { workflow, limit: MOST_RUNS_LISTED })) {
    const isRecent = Date.now() - Date.parse(run.createdAt) < WEEK_MS || run.attempt > 1;
    if (run.id !== ownId && isRecent && (await hasOurWorkflow(run.headSha))) yield run;
  }
}

/** The merge queue ran on the very commit that has now landed. */
async function queueRuns({ github, run }: JobContext): Promise<RunAttempt[]> {
  const runs = await listRuns(github, { workflow: run.workflowFile, event: "merge_group", headSha: run.sha });
  return runs.filter(({ fromThisRepository }) => fromThisRepository);
}

/** The default branch's runs that hold these cases' attempts, which serve the base and often the head. Newest first. */
async function snapshotRuns(plan: Plan, entries: SuiteEntry[]): Promise<RunAttempt[]> {
  const { snapshot } = await plan.snapshot();
  const ids = entries.flatMap((entry) => snapshot?.cases[caseName(entry)]?.latest.run ?? []);
  return [...new Set(ids)].sort((one, other) => other - one).map((id) => ({ id, attempt: 1 }));
}
