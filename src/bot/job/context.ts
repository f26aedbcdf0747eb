import type { Redactor } from "../../evidence/secrets/redaction.ts";
import type { GitHub } from "../../github/client.ts";
import type { Pull } from "../../github/pull-requests.ts";
import type { Host, Notices } from "../../model/host.ts";
import { messageOf } from "../../model/problem.ts";
import type { Annotation } from "../../report/formats/annotations.ts";
import type { GitCredentials } from "../../system/git/git.ts";
import type { CurrentRun } from "./event.ts";
import type { ActionInputs } from "./inputs.ts";

/** What is noted is redacted, said in the log at once, and entered in the report if that is still to be made. */
export interface JobContext extends Notices {
  host: Host;
  inputs: ActionInputs;
  run: CurrentRun;
  github: GitHub;
  /** For fetching a commit, since a careful checkout keeps no credentials. */
  credentials: GitCredentials;
  /** Ours alone, and outside the workspace, so that nothing in it is ever part of the repository's diff. */
  tempDir: string;
  /** Inside `tempDir`. */
  stateDir: string;
  /** Takes the job's secrets out of what is shown. */
  redactor: Redactor;
}

/** What a command leaves for the runner. */
export interface JobOutcome {
  exitCode: number;
  /** One line that says how it ended. */
  headline: string;
  /** Markdown for the job summary. */
  summary?: string;
  annotations?: Annotation[];
  outputs?: Record<string, string | number | undefined>;
}

export function pullOf({ trigger }: CurrentRun): Pull | undefined {
  return trigger.kind === "pull_request" ? trigger.pull : undefined;
}

export function isOnDefaultBranch(run: CurrentRun): boolean {
  return run.branch !== undefined && run.branch === run.defaultBranch;
}

/** The checked-out tree is only proposed. The default branch, and one that a maintainer dispatches, speak for themselves. */
export function isProposal(run: CurrentRun): boolean {
  const { kind } = run.trigger;
  const isTopicBranch = kind === "push" && run.branch !== undefined && !isOnDefaultBranch(run);
  return kind === "pull_request" || kind === "merge_group" || isTopicBranch;
}

/** For a step that a run can do without: if it fails, names the cause and what follows from it. */
export async function tolerate<T>(
  context: JobContext,
  consequence: string,
  step: () => Promise<T>,
): Promise<T | undefined> {
  try {
    return await step();
  } catch (error) {
    context.note("warning", `${messageOf(error)} ${consequence}`.trim());
    return undefined;
  }
}
