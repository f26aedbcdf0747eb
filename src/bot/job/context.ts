import * as z from "zod";
import type { Redactor } from "../../evidence/secrets/redaction.ts";
import { type GitHub, jobVariable } from "../../github/client.ts";
import { toPull } from "../../github/pull-requests.ts";
import type { Environment, Host, Notices } from "../../model/host.ts";
import { messageOf, Refusal } from "../../model/problem.ts";
import type { Annotation } from "../../report/formats/annotations.ts";
import { readText } from "../../system/files.ts";
import type { GitCredentials } from "../../system/git/git.ts";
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

const Commit = z.string().regex(/^[0-9a-f]{40,64}$/);
const User = z.object({ login: z.string() });
const Side = z.object({ sha: Commit, ref: z.string(), repo: z.object({ id: z.number() }).nullish() });
const AnyEvent = z.object({ repository: z.object({ default_branch: z.string() }).optional() });

const PullRequestEvent = z
  .object({
    pull_request: z.object({
      number: z.number(),
      user: User,
      comments: z.number().optional(),
      created_at: z.string().default(""),
      head: Side,
      base: Side,
    }),
  })
  .transform(({ pull_request: pull }) => ({
    ...toPull(pull),
    hasComments: pull.comments !== 0,
    openedAt: pull.created_at,
  }));

const MergeGroupEvent = z
  .object({ merge_group: z.object({ base_sha: Commit, base_ref: z.string(), head_ref: z.string() }) })
  .transform(({ merge_group: { base_sha, base_ref, head_ref } }) => ({
    /** The entry ahead in the queue, if there is one. */
    baseSha: base_sha,
    /** The branch that the queue merges into. */
    target: base_ref.replace(/^refs\/heads\//, ""),
    headRef: head_ref,
  }));

const PushEvent = z.object({
  /** Undefined for a new branch. */
  before: Commit.transform((sha) => (/[^0]/.test(sha) ? sha : undefined)).optional(),
  commits: z.array(z.object({ id: Commit }).transform(({ id }) => id)).default([]),
});

const CommentEvent = z
  .object({
    action: z.string(),
    issue: z.object({ number: z.number(), pull_request: z.unknown().optional() }),
    comment: z.object({ id: z.number(), body: z.string(), user: User }),
  })
  .transform(({ action, issue, comment: { id, body, user } }) =>
    action === "created" && issue.pull_request ? { id, body, author: user.login, pullNumber: issue.number } : undefined,
  );

const WorkflowRunEvent = z.object({ workflow_run: z.object({ id: z.number() }) });

/** The workflow run that this process is a step of. */
export type CurrentRun = ReturnType<typeof readCurrentRun>;

export function readCurrentRun(env: Environment) {
  const required = (name: string) => jobVariable(env, name);
  const file = required("GITHUB_EVENT_PATH");
  const event = required("GITHUB_EVENT_NAME");
  const id = Number(required("GITHUB_RUN_ID"));
  const repository = required("GITHUB_REPOSITORY");
  const payload = readPayload(file, event);
  const { pull, mergeGroup, push } = payload;
  const branch = env.GITHUB_REF?.match(/^refs\/heads\/(.+)/)?.[1];
  // A scheduled run is always on the default branch, and its payload may not name it.
  const defaultBranch = payload.defaultBranch ?? (event === "schedule" ? branch : undefined);
  const isOnDefaultBranch = branch !== undefined && branch === defaultBranch;
  return {
    ...payload,
    id,
    attempt: Number(env.GITHUB_RUN_ATTEMPT ?? 1),
    url: `${required("GITHUB_SERVER_URL")}/${repository}/actions/runs/${id}`,
    event,
    actor: env.GITHUB_ACTOR ?? "unknown",
    /** On a pull request, GitHub's test merge commit. */
    sha: required("GITHUB_SHA"),
    /** Undefined on a pull request or a tag. */
    branch,
    defaultBranch,
    isOnDefaultBranch,
    /** The push, if it is to the default branch. */
    landing: isOnDefaultBranch ? push : undefined,
    /** The checked-out tree is only proposed. The default branch, and one that a maintainer dispatches, speak for themselves. */
    isProposal: Boolean(pull || mergeGroup || (push && branch !== undefined && !isOnDefaultBranch)),
    /** A change started it, and not a schedule or a request. */
    isOfChange: Boolean(pull || mergeGroup || push),
    workflowFile: env.GITHUB_WORKFLOW_REF?.match(/\.github\/workflows\/([^@]+)/)?.[1],
    /** A ruleset requires the workflow from another repository, so a file of its name in this one is not it. */
    hasOutsideWorkflow: !(env.GITHUB_WORKFLOW_REF || `${repository}/`).startsWith(`${repository}/`),
  };
}

function readPayload(file: string, event: string) {
  try {
    const payload: unknown = JSON.parse(readText(file, Number.POSITIVE_INFINITY));
    const on = <T>(name: string, schema: z.ZodType<T>) => (event === name ? schema.parse(payload) : undefined);
    return {
      pull: on("pull_request", PullRequestEvent),
      mergeGroup: on("merge_group", MergeGroupEvent),
      push: on("push", PushEvent),
      /** Only a new one on a pull request. */
      comment: on("issue_comment", CommentEvent),
      triggeringRunId: on("workflow_run", WorkflowRunEvent)?.workflow_run.id,
      defaultBranch: AnyEvent.parse(payload).repository?.default_branch,
    };
  } catch (error) {
    const reason = error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error);
    throw new Refusal({ file, message: `This is not the payload of a ${event} event: ${reason}` });
  }
}
