import { join } from "node:path";
import { fetchMergeBase } from "../../github/commits.ts";
import { describeProblem, Refusal } from "../../model/problem.ts";
import type { Settings } from "../../model/settings.ts";
import { openRevision, type Revision } from "../../suite/change/revision.ts";
import { isNote } from "../../suite/evals-json/file.ts";
import { statOf } from "../../system/files.ts";
import { headCommit } from "../../system/git/git.ts";
import { openCommitTree } from "../../system/git/tree.ts";
import { newFolder } from "../artifacts/artifacts.ts";
import { type JobContext, tolerate } from "../job/context.ts";
import { loadActionSettings, withoutLocalChoices } from "../job/settings.ts";
import { findSnapshot, type SnapshotLookup } from "../snapshot/store.ts";
import { type HeldBackRevision, holdBack, withNothingHeldBack } from "./hold-back.ts";
import { groupBaseOf } from "./merge-queue.ts";
import { type WorkflowChange, workflowChange, workflowFiles } from "./workflow-change.ts";

/** The checked-out tree as far as it is in force, and what it is compared with. */
export interface Revisions {
  head: HeldBackRevision;
  /** Undefined where there is nothing to compare with, as on a schedule. */
  base: Revision | undefined;
  workflow: WorkflowChange;
  /** Looked up once, when first needed. */
  snapshot(): Promise<SnapshotLookup>;
}

export async function withRevisions<T>(context: JobContext, use: (revisions: Revisions) => Promise<T>): Promise<T> {
  const own = loadActionSettings(context);
  if (!statOf(join(own.root, ".git"))) {
    throw new Refusal({ message: "The repository is not checked out.", fix: "Add actions/checkout before this step." });
  }
  const proposedTo = context.run.isProposal ? await findBaseCommit(context, own.root) : undefined;
  const snapshot = () => findSnapshot(context, proposedTo ?? context.run.sha);
  const base = proposedTo ? await openBase(context, own, proposedTo) : await openPrevious(context, own, snapshot);
  try {
    const workflow = await compareWorkflows(context, own.root, base);
    const head =
      base && proposedTo ? await holdBack(context, own, base, workflow.kind === "installed") : withNothingHeldBack(own);
    const known = new Set(base?.suite.warnings.filter(isNote).map(describeProblem));
    for (const warning of head.suite.warnings.map(describeProblem)) {
      if (!known.has(warning)) context.note("warning", warning);
    }
    return await use({ head, base, workflow, snapshot });
  } finally {
    base?.disposeLater();
  }
}

/** The head's are read from its commit, since a sparse checkout may lack them. */
async function compareWorkflows(context: JobContext, repository: string, base?: Revision): Promise<WorkflowChange> {
  const { run, host, credentials } = context;
  if (!base || run.hasOutsideWorkflow) return { kind: "none" };
  const into = newFolder(context);
  const head = await openCommitTree({ repository, commit: "HEAD", into }, host, credentials);
  while (await head.write(workflowFiles(into, run.workflowFile)));
  await base.write(workflowFiles(into, run.workflowFile));
  return workflowChange(base.dir, into, run.workflowFile);
}

async function openBase(context: JobContext, own: Settings, commit: string): Promise<Revision> {
  const revision = await openRevision(own, commit, context.host, context.credentials);
  return { ...revision, settings: withoutLocalChoices(revision.settings) };
}

/**
 * A push to the default branch goes on from the snapshot, or else from the last green run, so that a run that was
 * cancelled or red leaves no change unmeasured.
 */
async function openPrevious(context: JobContext, own: Settings, snapshot: Revisions["snapshot"]) {
  const { landing } = context.run;
  if (!landing) return undefined;
  const known = await snapshot();
  const ofNamed = typeof context.inputs.selection === "object" ? known.snapshot?.commit_of_named : undefined;
  // A push that runs again finds its own snapshot, and must not be its own base.
  const earlier = ofNamed === context.run.sha ? undefined : ofNamed;
  const commit = earlier ?? (known.snapshot ? known.snapshot.commit : known.settledAt) ?? landing.before;
  return commit ? tolerate(context, "Every case runs.", () => openBase(context, own, commit)) : undefined;
}

/** The commit that a proposal is measured against. */
async function findBaseCommit(context: JobContext, root: string): Promise<string> {
  const { sha, pull, defaultBranch = "HEAD" } = context.run;
  const head = await headCommit(root, context.host);
  const [first, second] = head.parents;
  if (head.id !== sha && head.id !== pull?.head.sha && (!pull || second !== pull.head.sha)) {
    // Otherwise a checkout of the base branch would pass, as a change that affects nothing.
    throw new Refusal({
      message: `The checkout is at ${head.id.slice(0, 7)}, which is not the commit that this run is about.`,
      fix: "Use actions/checkout without `ref`, and make no commit before this step.",
    });
  }
  const groupBase = await groupBaseOf(context);
  if (groupBase) return groupBase;
  // Not the push's `before`: a failure would then vanish with the next push.
  if (!pull) return fetchMergeBase(context.github, defaultBranch, sha);
  // The event's base can be older than the one that GitHub merged into.
  if (first && second === pull.head.sha) return first;
  const forkPoint = await tolerate(context, "The tip of the base branch is used instead.", () =>
    fetchMergeBase(context.github, pull.base.sha, pull.head.sha),
  );
  return forkPoint ?? pull.base.sha;
}
