import { join } from "node:path";
import { planRebaseline, type RebaselinePlan, runRebaseline } from "../../commands/baselines/rebaseline.ts";
import { commitFiles } from "../../github/commits.ts";
import { upsertPullRequest } from "../../github/pull-requests.ts";
import { Refusal } from "../../model/problem.ts";
import { counted } from "../../report/figures.ts";
import { renderRebaselineTable } from "../../report/formats/rebaseline.ts";
import { markdownCode, markdownFence, markdownText } from "../../report/markup/escape.ts";
import { formatBaseline } from "../../store/baselines.ts";
import { runsDir } from "../../store/runs.ts";
import { displayPath, formatJson } from "../../system/files.ts";
import { keepRecord, rebaselineBranch, runTrailer } from "../change/rebaseline-record.ts";
import type { JobContext, JobOutcome } from "../job/context.ts";
import { verdictOfRefusal } from "../job/outcome.ts";
import { evaluatorOptionsOf, loadActionSettings } from "../job/settings.ts";
import { publish } from "../publish/publish.ts";
import { withToolCache } from "../reuse/agent-cache.ts";
import { snapshotBaseline } from "../reuse/jobs.ts";
import { findSnapshot } from "../snapshot/store.ts";

const MOST_FAILURES_LISTED = 50;

/** Records today's results as baselines, and proposes them in a pull request. The workspace is left as it is. */
export async function rebaseline(context: JobContext): Promise<JobOutcome> {
  const { run, inputs, host } = context;
  if (run.event !== "workflow_dispatch" || run.branch === undefined) {
    const fix = "Start its workflow on `workflow_dispatch`, on a branch.";
    throw new Refusal({ message: "`command: rebaseline` needs a person with write permission to ask for it.", fix });
  }
  const settings = { ...loadActionSettings(context), reuse: false };
  const selection = typeof inputs.selection === "object" ? inputs.selection : { skills: [], cases: [] };
  const snapshot = await findSnapshot(context, run.sha);
  const { gate: _, ...evaluator } = evaluatorOptionsOf(context);
  const request = {
    ...selection,
    acceptModelChange: inputs.acceptModelChange,
    trigger: "rebaseline",
    evaluator,
    recorded: (name: string) => snapshotBaseline(context, name, snapshot),
  };
  const measured = await withToolCache(context, settings, () => runRebaseline(settings, host, request));
  const runDir = join(runsDir(settings.stateDir), measured.report.run_id);
  const evaluated = await publish(context, { report: measured.report, runDir });

  try {
    const plan = planRebaseline(measured, request);
    const branch = rebaselineBranch([inputs.key, run.branch, ...Object.values(selection).flat()]);
    const { headline, body, url } = await propose(context, plan, settings.root, branch, run.branch);
    const summary = `### ${markdownText(headline)}\n\n${url}\n\n${body}`;
    return { exitCode: 0, headline, summary, outputs: { ...evaluated.outputs, "pull-request-url": url } };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const { verdict, exitCode } = verdictOfRefusal(error);
    const headline = `No baseline was recorded. ${error.message}`;
    const summary = `### ${markdownText(headline)}\n\n${evaluated.summary}`;
    return { ...evaluated, exitCode, headline, summary, outputs: { ...evaluated.outputs, verdict } };
  }
}

async function propose(context: JobContext, plan: RebaselinePlan, root: string, branch: string, base: string) {
  const { github, run } = context;
  if (plan.writes.length === 0) throw new Refusal({ message: "Each of these cases is a known failure." });
  const texts = plan.writes.map(({ file, baseline }) => [displayPath(root, file), formatBaseline(baseline)] as const);
  const audit = { ...plan.audit, by: run.actor, commit: run.sha, workflow_run: run.url };
  // Before the push, which may start the check that looks for it.
  await keepRecord(context, texts, audit);

  const title = `Rebaseline ${counted(plan.writes.length, "case")}${audit.override ? " for a new model" : ""}`;
  const message = `${title}\n\n${formatJson(audit)}\n${runTrailer(run.id)}`;
  await commitFiles(github, { branch, parent: run.sha, message, files: Object.fromEntries(texts) });
  const shownAudit = { ...audit, failing_cases: audit.failing_cases.slice(0, MOST_FAILURES_LISTED) };
  const body = [
    `${markdownCode(run.actor)} asked for these baselines in [run ${run.id}](${run.url}). ` +
      "The check compares them with that run's record, and calls no agent.",
    renderRebaselineTable(plan.writes.map(({ name, before, baseline }) => ({ name, before, after: baseline }))),
    `Audit record:\n\n${markdownFence(formatJson(shownAudit).trim(), "json")}`,
  ].join("\n\n");

  const opened = await upsertPullRequest(github, { branch, base, title, body });
  if (opened.outcome !== "not_allowed") {
    const { number, url } = opened.pullRequest;
    return { headline: `Pull request ${number} is ${opened.outcome}.`, body, url };
  }
  const headline = `Pushed the branch \`${branch}\`. Actions may not open pull requests here, so open it yourself.`;
  context.note("warning", `${headline} ${opened.compareUrl}`);
  return { headline, body, url: opened.compareUrl };
}
