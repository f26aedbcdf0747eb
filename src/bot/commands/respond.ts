import { sha256 } from "../../evidence/digest.ts";
import { failedWith, GitHubFailure } from "../../github/client.ts";
import { addReaction, canWrite, keepOurs, listComments, postComment, type Reaction } from "../../github/comments.ts";
import { getPullRequest } from "../../github/pull-requests.ts";
import { readMarker } from "../../github/sticky-comment.ts";
import type { WorkflowRun } from "../../github/workflow-runs.ts";
import { Refusal } from "../../model/problem.ts";
import { isCommand, parseCommands } from "../decisions/parse.ts";
import { openPullHistory, restartRun, waitForRun } from "../decisions/pull-runs.ts";
import { mayDecide, readReceipts } from "../decisions/read.ts";
import { helpReply, type Receipt, receiptReply, refusalReply } from "../decisions/replies.ts";
import { scopeOf } from "../decisions/scope.ts";
import { type CurrentRun, type JobContext, type JobOutcome, tolerate } from "../job/context.ts";
import { commentForRun } from "./report.ts";

type Given = NonNullable<CurrentRun["comment"]>;

/** Answers `/eval` comments. The event is privileged, so nothing of the pull request is checked out or run. */
export async function respond(context: JobContext): Promise<JobOutcome> {
  const { comment } = context.run;
  if (!comment || !isCommand(comment.body)) {
    return { exitCode: 0, headline: "This is no new /eval command on a pull request." };
  }
  try {
    return await answer(context, comment);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    await react(context, comment, "confused");
    const reply = refusalReply(comment.author, context.redactor.text(error.message));
    await tolerate(context, "The command has no answer.", () => postComment(context.github, comment.pullNumber, reply));
    // A mistyped command has had its answer. Only a fault of the set-up should turn this job red.
    if (error instanceof GitHubFailure) throw error;
    return { exitCode: 0, headline: `The command was refused: ${error.message}` };
  }
}

async function answer(context: JobContext, comment: Given): Promise<JobOutcome> {
  const { github } = context;
  const { pullNumber } = comment;
  if (!(await canWrite(github, comment.author))) {
    throw new Refusal({ message: "Only people with write permission can give `/eval` commands." });
  }
  const commands = parseCommands(comment.body);
  if (commands.some(({ kind }) => kind === "help")) await postComment(github, pullNumber, helpReply());
  if (commands.every(({ kind }) => kind === "help")) return { exitCode: 0, headline: "Posted the list of commands." };

  const [pull, comments] = await Promise.all([getPullRequest(github, pullNumber), listComments(github, pullNumber)]);
  if (!pull.open) throw new Refusal({ message: "This pull request is closed." });
  if (!commands.every((command) => mayDecide(context, pull, comment.author, command))) {
    throw new Refusal({ message: "Here nobody decides on their own pull request.", fix: "Ask another maintainer." });
  }
  await react(context, comment, "eyes");

  const sticky = await keepOurs(github, comments, readMarker);
  const runIds = sticky.flatMap(({ body }) => readMarker(body)?.stamp.runId ?? []);
  const history = await openPullHistory(context, pull, runIds);
  if (!(await readReceipts(context, comments)).has(comment.id)) {
    const receipt: Receipt = { version: 1, comment_id: comment.id, body_sha256: sha256(comment.body), bindings: [] };
    for (const command of commands) {
      const commit = "commit" in command ? history.resolve(command.commit) : pull.head.sha;
      const reports = github.hasArtifacts ? await history.reportsAt(commit) : undefined;
      receipt.bindings.push(scopeOf(command, commit, reports));
    }
    await postComment(github, pullNumber, receiptReply(receipt, commands, comment.author, pull));
  }

  const runs = await history.runsAt(pull.head.sha);
  // A fork's run cannot comment, and a re-run that a job's token starts raises no `workflow_run`. So it falls to us.
  const speaksForRuns = pull.fromFork && runIds.length > 0 && github.hasArtifacts;
  const updateComment = (ended: () => Promise<WorkflowRun>) =>
    tolerate(context, "The comment may be out of date.", async () =>
      commentForRun(context, await ended(), pull, { onlyUpdate: true }),
    );
  // A waiver changes no result, so there is no need to wait for the new one.
  const changesResults = commands.some(({ kind }) => kind !== "waive" && kind !== "help");
  if (speaksForRuns && !changesResults) for (const run of runs) await updateComment(async () => run);
  const restarted = await restartRuns(context, runs);
  await react(context, comment, "+1");
  if (speaksForRuns && changesResults) {
    for (const { run, attempt } of restarted) await updateComment(() => waitForRun(context, run, attempt));
  }
  const effect = runs.length > 0 ? "The check runs again." : "It counts from the next run on.";
  return { exitCode: 0, headline: `Recorded: ${commands.map(({ kind }) => kind).join(", ")}. ${effect}` };
}

async function restartRuns(context: JobContext, runs: WorkflowRun[]) {
  const restarted = [];
  try {
    for (const run of runs) restarted.push({ run, attempt: await restartRun(context, run) });
    return restarted;
  } catch (error) {
    // After 30 days or 50 re-runs, GitHub refuses a person too.
    const way = failedWith(error, "invalid")
      ? "push, or close and reopen the pull request, for a new run"
      : "re-run the check by hand";
    if (error instanceof Refusal) error.message = `${error.message} The command counts; ${way}.`;
    throw error;
  }
}

function react(context: JobContext, comment: Given, reaction: Reaction): Promise<void> {
  return tolerate(context, "Going on without the reaction.", () => addReaction(context.github, comment.id, reaction));
}
