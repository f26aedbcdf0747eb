import { join } from "node:path";
import { createEnvironmentReader } from "../evidence/environment.ts";
import { memoize } from "../evidence/memo.ts";
import { downloadArtifact } from "../github/artifact-download.ts";
import { artifactsSupported } from "../github/artifact-service.ts";
import { listRunArtifacts } from "../github/artifacts.ts";
import { fileDigestAt } from "../github/commits.ts";
import { listRuns } from "../github/workflow-runs.ts";
import { caseName, isMalformed, type SuiteEntry } from "../model/case.ts";
import { runsDir } from "../store/runs.ts";
import { type NamedArtifact, ownArtifacts } from "./artifact-names.ts";
import { type Context, isOnDefaultBranch, type Pull, pullOf } from "./context.ts";
import { conversationOf } from "./decisions.ts";
import { restoreVouchedEvidence } from "./evidence-cache.ts";
import { notice, tolerate } from "./notices.ts";
import type { Plan } from "./plan.ts";
import { listPullRuns } from "./pull-runs.ts";
import { planPrint } from "./shard-part.ts";
import { WORKFLOWS } from "./workflow-change.ts";

const WEEK_MS = 7 * 24 * 60 * 60 * 1000;
const MOST_RUNS_LISTED = 20;
/** For each source. A run's shards are always taken together. */
const ENOUGH_ARTIFACTS = 5;
const WITHOUT = "Its evidence is not reused.";

/** Puts the run folders of verified earlier runs into the state folder, where the evaluator looks for evidence. */
export async function restoreEvidence(context: Context, plan: Plan, entries: SuiteEntry[]): Promise<void> {
  if (!artifactsSupported(context.github)) {
    await restoreVouchedEvidence(context);
    return;
  }
  const restored = new Set<number>();
  const restoreFrom = async (runIds: AsyncIterable<number> | Iterable<number>) => {
    let count = 0;
    for await (const id of runIds) {
      if (restored.has(id)) continue;
      const artifacts = await restoreRun(context, plan, id);
      if (artifacts > 0) restored.add(id);
      count += artifacts;
      if (count >= ENOUGH_ARTIFACTS) break;
    }
  };
  const { run } = context;
  if (run.attempt > 1) await restoreFrom([run.id]);
  // Re-running all jobs hides the artifacts of the attempts before.
  if (run.attempt > 1 && !restored.has(run.id) && !(await restoreVouchedEvidence(context))) {
    notice(context, "info", "No evidence of this run's earlier attempts could be verified, so none of it is reused.");
  }
  await tolerate(context, "Earlier evidence is not reused.", async () => {
    const { pulls } = await conversationOf(context);
    // A fork's evidence is its own claim. It serves that pull request, and nothing that comes after it.
    for (const pull of pulls.filter(({ fromFork }) => !fromFork || pullOf(run))) {
      await restoreFrom(verifiedRunsOf(context, pull));
    }
    if (isOnDefaultBranch(run)) await restoreFrom(await queueRuns(context));
  });
  await restoreFrom(await snapshotRuns(plan, entries));
}

/** Gives the number of artifacts restored. */
async function restoreRun(context: Context, plan: Plan, id: number): Promise<number> {
  const { github, inputs } = context;
  const listed = (await tolerate(context, WITHOUT, () => listRunArtifacts(github, id))) ?? [];
  // Under the same plan, the other shards had other cases.
  const isOfOtherShard = ({ shard, content }: NamedArtifact) =>
    shard?.count === inputs.shard?.count &&
    shard?.index !== inputs.shard?.index &&
    content === planPrint(plan.selected);
  const artifacts = ownArtifacts(listed, "run", inputs.key).filter((each) => !each.expired && !isOfOtherShard(each));
  for (const artifact of artifacts) {
    const dir = join(runsDir(context.stateDir), `artifact-${artifact.id}`);
    await tolerate(context, WITHOUT, () => downloadArtifact(github, artifact, dir));
  }
  return artifacts.length;
}

/** A commit that edited the workflow could upload anything, and a forced push would then leave no trace of it. */
async function* verifiedRunsOf(context: Context, pull: Pull): AsyncGenerator<number> {
  const { workflowFile: workflow, id: ownId, sha } = context.run;
  const workflowAt = memoize((commit: string) => fileDigestAt(context.github, commit, `${WORKFLOWS}/${workflow}`));
  const hasOurWorkflow = async (commit: string) =>
    commit === pull.head.sha ||
    (await workflowAt(commit)) === (await workflowAt(pull.head.sha)) ||
    (await workflowAt(commit)) === (await workflowAt(sha));
  for (const run of await listPullRuns(context, pull, { workflow, limit: MOST_RUNS_LISTED })) {
    const isRecent = Date.now() - Date.parse(run.createdAt) < WEEK_MS || run.attempt > 1;
    if (run.id !== ownId && isRecent && (await hasOurWorkflow(run.headSha))) yield run.id;
  }
}

/** The merge queue ran on the very commit that has now landed. */
async function queueRuns({ github, run }: Context): Promise<number[]> {
  const runs = await listRuns(github, { workflow: run.workflowFile, event: "merge_group", headSha: run.sha });
  return runs.filter(({ fromThisRepository }) => fromThisRepository).map(({ id }) => id);
}

/** The default branch's runs that made attempts with the very inputs that a case has now. Newest first. */
async function snapshotRuns(plan: Plan, entries: SuiteEntry[]): Promise<number[]> {
  const lookup = await plan.snapshot();
  if (lookup.status !== "found") return [];
  const readEnvironment = createEnvironmentReader(plan.head.settings);
  const ids = entries.flatMap((entry) => {
    const latest = lookup.snapshot.cases[caseName(entry)]?.latest;
    if (!latest?.model || isMalformed(entry)) return [];
    const { inputs_sha } = readEnvironment(entry, { model: latest.model, opencodeVersion: "" });
    return inputs_sha === latest.inputs_sha ? [latest.run] : [];
  });
  return [...new Set(ids)].sort((one, other) => other - one);
}
