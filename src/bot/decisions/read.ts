import { sha256 } from "../../evidence/digest.ts";
import { failedWith, GitHubFailure } from "../../github/client.ts";
import { type Comment, canWrite, keepOurs, listComments } from "../../github/comments.ts";
import { getPullRequest, type Pull, pullRequestsForCommit } from "../../github/pull-requests.ts";
import type { Decision } from "../../model/results/pull-request.ts";
import { memoize } from "../../system/memo.ts";
import { entriesAhead, parseQueueBranch } from "../change/merge-queue.ts";
import type { JobContext } from "../job/context.ts";
import { findSnapshot } from "../snapshot/store.ts";
import { type CommentCommand, parseCommands } from "./parse.ts";
import { type DecisionScope, parseReceipt } from "./replies.ts";

/** A command that someone with write permission gave, and that still stands as they wrote it. */
export type VerifiedCommand = ReturnType<typeof toVerifiedCommands>[number];

export interface PullDecisions {
  pulls: Pull[];
  /** Oldest first. */
  commands: VerifiedCommand[];
  comments: Comment[];
  /** Why there may be commands that we could not read. One of them could fail a case, so nothing may pass. */
  unreadable?: string;
}

/** What was decided on the pull requests behind this run. It is read once, when first needed. */
export const readDecisions = memoize((context: JobContext) => readDecisionsOn(context, findPulls(context)));

export async function readDecisionsOn(context: JobContext, pulls: Pull[] | Promise<Pull[]>): Promise<PullDecisions> {
  const found: PullDecisions = { pulls: [], commands: [], comments: [] };
  try {
    found.pulls = await pulls;
    for (const pull of found.pulls) {
      const comments = await listComments(context.github, pull.number);
      found.comments.push(...comments);
      found.commands.push(...(await readVerifiedCommands(context, pull, comments)));
    }
    return found;
  } catch (error) {
    if (!(error instanceof GitHubFailure)) throw error;
    context.note("warning", `${error.message} No \`/eval\` decision counts in this run.`);
    // A token that may not read comments never could, so no decision has ever counted here.
    const isLasting = failedWith(error, "permission") && found.comments.length === 0;
    return { ...found, commands: [], unreadable: isLasting ? undefined : error.message };
  }
}

/** Whether this person may give this command here, given that they have write permission. */
export function mayDecide(context: JobContext, pull: Pull, login: string, { kind }: CommentCommand): boolean {
  return context.inputs.ownDecisions || login !== pull.author || !["review", "accept", "waive"].includes(kind);
}

/** The first answer to each comment, by that comment's id. A later one cannot bind the command anew. */
export async function readReceipts(context: JobContext, comments: Comment[]) {
  const answers = await keepOurs(context.github, comments, parseReceipt);
  const receipts = answers.flatMap(({ body, edited }) => {
    const receipt = parseReceipt(body);
    return receipt ? [{ ...receipt, edited }] : [];
  });
  return new Map(receipts.reverse().map((receipt) => [receipt.comment_id, receipt]));
}

async function readVerifiedCommands(context: JobContext, pull: Pull, comments: Comment[]): Promise<VerifiedCommand[]> {
  const receipts = await readReceipts(context, comments);
  const commands: VerifiedCommand[] = [];
  for (const comment of comments) {
    const receipt = receipts.get(comment.id);
    if (!receipt) continue;
    const ignore = (why: string) => context.note("warning", `A command of \`${comment.author}\` is void: ${why}.`);
    if (receipt.edited || receipt.body_sha256 !== sha256(comment.body)) {
      ignore("it or its answer has been edited, so it must be given again");
    } else if (!(await canWrite(context.github, comment.author))) {
      ignore("they have no write permission");
    } else {
      const given = toVerifiedCommands(pull, comment, receipt.bindings);
      const allowed = given.filter(({ command }) => mayDecide(context, pull, comment.author, command));
      if (allowed.length < given.length) ignore("here nobody decides on their own pull request");
      commands.push(...allowed);
    }
  }
  return commands;
}

/** A command `isCurrent` while the pull request is still at the commit that it names. */
function toVerifiedCommands(pull: Pull, comment: Comment, scopes: DecisionScope[]) {
  return parseCommands(comment.body).flatMap((command, index) => {
    const scope = scopes[index];
    if (!scope || command.kind === "help") return [];
    if ("commit" in command && !scope.commit.startsWith(command.commit)) return [];
    const decision: Decision = {
      kind: command.kind,
      by: comment.author,
      commit: scope.commit,
      case: scope.case,
      reason: "reason" in command ? command.reason : undefined,
      usd: "usd" in command ? command.usd : undefined,
      own_pull_request: comment.author === pull.author,
      url: comment.url,
    };
    return [{ command, scope, decision, givenAt: comment.createdAt, isCurrent: scope.commit === pull.head.sha }];
  });
}

const MOST_COMMITS_TRACED = 30;

/** The pull requests whose decisions and evidence bear on this run. */
async function findPulls(context: JobContext): Promise<Pull[]> {
  const { run, github } = context;
  if (run.pull) return [run.pull];
  if (run.mergeGroup) {
    const group = [...(await entriesAhead(context)), parseQueueBranch(run.mergeGroup.headRef)];
    return Promise.all(group.flatMap((entry) => (entry ? getPullRequest(github, entry.pullNumber) : [])));
  }
  if (run.isOnDefaultBranch) return findLanded(context);
  if (!run.isProposal) return [];
  return (await pullRequestsForCommit(github, run.sha)).filter(({ head }) => head.sha === run.sha);
}

/** All since the snapshot: a push can land several, and the run of the push before may have been cancelled. */
async function findLanded(context: JobContext): Promise<Pull[]> {
  const { landing, sha } = context.run;
  const { since = [] } = await findSnapshot(context, sha);
  const pushed = landing ? [sha, ...landing.commits.toReversed()] : [];
  const commits = new Set([...pushed, ...since]);
  const pulls = new Map<number, Pull>();
  for (const commit of [...commits].slice(0, MOST_COMMITS_TRACED).reverse()) {
    for (const pull of await pullRequestsForCommit(context.github, commit)) {
      if (pull.merged) pulls.set(pull.number, pull);
    }
  }
  return [...pulls.values()];
}
