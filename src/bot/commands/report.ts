import { buildReport } from "../../compare/report.ts";
import { artifactUrl, listRunArtifacts } from "../../github/artifacts.ts";
import { type Pull, pullRequestsByHead } from "../../github/pull-requests.ts";
import { getRun, type WorkflowRun } from "../../github/workflow-runs.ts";
import { Refusal } from "../../model/problem.ts";
import type { Report } from "../../model/results/report.ts";
import { renderComment } from "../../report/formats/comment.ts";
import { ownArtifacts } from "../artifacts/artifacts.ts";
import { decisionsInForce, markAccepted } from "../decisions/apply.ts";
import { readRunReports } from "../decisions/pull-runs.ts";
import { readDecisionsOn } from "../decisions/read.ts";
import type { JobContext, JobOutcome } from "../job/context.ts";
import { commentOnPull } from "../publish/comment.ts";
import { isUneventful } from "../publish/publish.ts";
import { redsForMarker } from "../reuse/earlier-reds.ts";

const OWN_CLAIM = "This result comes from a fork's run, which the fork controls. It is run again when it is merged.";

/** Posts the comment that a run's own token could not. The artifact only picks among its branch's pull requests. */
export async function reportRun(context: JobContext): Promise<JobOutcome> {
  const { github, inputs } = context;
  const { triggeringRunId } = context.run;
  if (triggeringRunId === undefined) {
    const fix = "Start its workflow on that event.";
    throw new Refusal({ message: "`command: report` works only on `workflow_run`.", fix });
  }
  const run = await getRun(github, triggeringRunId);
  if (run.event !== "pull_request") return { exitCode: 0, headline: `Run ${run.id} is not of a pull request.` };
  const candidates = await pullRequestsByHead(github, { owner: run.headOwner, branch: run.headBranch });
  const pulls = candidates.filter(({ head }) => head.sha === run.headSha && head.repositoryId === run.headRepositoryId);
  for (const pull of pulls) {
    const { count, url } = await commentForRun(context, run, pull, { key: inputs.key || undefined });
    const headline = `Reported run ${run.id} on #${pull.number}.`;
    if (count > 0) return { exitCode: 0, headline, outputs: { "comment-url": url } };
  }
  return { exitCode: 0, headline: `Run ${run.id} left no result for an open pull request at its commit.` };
}

/** Posts a run's results under today's decisions. Without a key, those of every use of the Action. */
export async function commentForRun(
  context: JobContext,
  run: WorkflowRun,
  pull: Pull,
  { key, onlyUpdate = false }: { key?: string; onlyUpdate?: boolean },
) {
  const shown = await readRunReports(context, run, key);
  const found = shown.filter(({ report }) => report.change?.pull_request === pull.number);
  let url: string | undefined;
  for (const { report: claimed, handover, artifact } of found) {
    const report = await restate(context, claimed, run, pull, artifact.key);
    url = await commentOnPull(context, pull, {
      render: (limit) => renderComment(report, { limit }),
      key: artifact.key,
      stamp: { commit: run.headSha, runId: run.id, attempt: artifact.attempt },
      vouchers: handover.vouchers,
      reds: redsForMarker(report),
      onlyUpdate: onlyUpdate || isUneventful(report),
    });
  }
  return { count: found.length, url };
}

/** Links, decisions and totals come from GitHub and from the cases, so that a run cannot make our comment lie about them. */
async function restate(context: JobContext, claimed: Report, run: WorkflowRun, pull: Pull, key: string) {
  const { commands } = await readDecisionsOn(context, [pull]);
  const evidence = ownArtifacts(await listRunArtifacts(context.github, run.id), "run", key).find(({ shard }) => !shard);
  const { base_commit, gate_changes = [], gate_changes_block = true, earlier_reds } = claimed.change ?? {};
  const unaccepted = gate_changes.map(({ accepted_by: _, ...rest }) => rest);
  const change = {
    commit: run.headSha,
    base_commit,
    pull_request: pull.number,
    run_url: run.url,
    artifact_url: evidence && artifactUrl(context.github, evidence),
    gate_changes: pull.fromFork ? markAccepted(unaccepted, commands) : gate_changes,
    gate_changes_block,
    decisions: [],
    earlier_reds,
  };
  const notices = pull.fromFork
    ? [...claimed.notices, { level: "info" as const, message: OWN_CLAIM }]
    : claimed.notices;
  const undecided = buildReport({ ...claimed, notices, change }, claimed.cases);
  const decisions = decisionsInForce(undecided, commands);
  return buildReport({ ...undecided, change: { ...change, decisions } }, claimed.cases);
}
