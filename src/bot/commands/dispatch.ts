import { parseReportRequests } from "../../engine/report-files.ts";
import { Refusal } from "../../model/problem.ts";
import type { JobContext, JobOutcome } from "../job/context.ts";
import type { ActionCommand } from "../job/inputs.ts";
import { publishFailure } from "../publish/publish.ts";
import { compareArms } from "./ab.ts";
import { grade } from "./grade.ts";
import { rebaseline } from "./rebaseline.ts";
import { reportRun } from "./report.ts";
import { respond } from "./respond.ts";
import { run } from "./run.ts";
import { merge, planMatrix } from "./shards.ts";

const USE_CASES: Record<ActionCommand, (context: JobContext) => Promise<JobOutcome>> = {
  run,
  grade,
  ab: compareArms,
  rebaseline,
  plan: planMatrix,
  merge,
  respond,
  report: reportRun,
};

/** These events bring secrets and a write token to a stranger's pull request. Each allows one command, which runs nothing. */
const PRIVILEGED_EVENTS = new Map<string, ActionCommand | undefined>([
  ["issue_comment", "respond"],
  ["workflow_run", "report"],
  ["pull_request_target", undefined],
  ["pull_request_review", undefined],
  ["pull_request_review_comment", undefined],
]);

const REPORTING: ActionCommand[] = ["run", "grade", "merge"];

export async function dispatchCommand(context: JobContext): Promise<JobOutcome> {
  const command = chooseCommand(context);
  try {
    refuseBadInputs(context, command);
    return await USE_CASES[command](context);
  } catch (error) {
    if (!REPORTING.includes(command)) throw error;
    return publishFailure(context, error);
  }
}

function chooseCommand({ inputs, run }: JobContext): ActionCommand {
  const allowed = PRIVILEGED_EVENTS.get(run.event);
  const command = inputs.command === "auto" ? (allowed ?? "run") : inputs.command;
  if (!PRIVILEGED_EVENTS.has(run.event) || command === allowed) return command;
  throw new Refusal({
    message: `\`command: ${command}\` is refused on \`${run.event}\`, where a pull request's code could take the job's secrets.`,
    fix: "Evaluate on `pull_request`, and let a `workflow_run` job with `command: report` comment for forks.",
  });
}

/** Before anything is spent. */
function refuseBadInputs({ inputs, host }: JobContext, command: ActionCommand): void {
  if (inputs.shard && command !== "run") {
    throw new Refusal({ message: `\`command: ${command}\` has no shards.`, fix: "Leave out the input `shard`." });
  }
  parseReportRequests(inputs.report, host.cwd);
}
