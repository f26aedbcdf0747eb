import { describeProblem } from "../../model/problem.ts";
import type { Settings } from "../../model/settings.ts";
import { openRevision, type Revision } from "../../suite/change/revision.ts";
import { isNote } from "../../suite/evals-json/file.ts";
import { isOnDefaultBranch, type JobContext, tolerate } from "../job/context.ts";
import { withoutLocalChoices } from "../job/settings.ts";
import { findSnapshot, type SnapshotLookup } from "../snapshot/store.ts";
import { checkoutOf } from "./checkout.ts";
import { type HeldBackRevision, holdBack, withNothingHeldBack } from "./hold-back.ts";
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
  const { own, proposedTo } = await checkoutOf(context);
  const snapshot = () => findSnapshot(context, proposedTo ?? context.run.sha);
  const base = proposedTo ? await openBase(context, own, proposedTo) : await openPrevious(context, own, snapshot);
  try {
    const { workflowFile, hasOutsideWorkflow } = context.run;
    await base?.write(workflowFiles(own.root, workflowFile));
    const workflow: WorkflowChange =
      base && !hasOutsideWorkflow ? workflowChange(base.dir, own.root, workflowFile) : { kind: "none" };
    const head =
      base && proposedTo ? await holdBack(context, own, base, workflow.kind === "installed") : withNothingHeldBack(own);
    const known = new Set(base?.suite.warnings.filter(isNote).map(describeProblem));
    for (const warning of head.suite.warnings.map(describeProblem)) {
      if (!known.has(warning)) context.note("warning", warning);
    }
    return await use({ head, base, workflow, snapshot });
  } finally {
    base?.dispose();
  }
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
  const { trigger } = context.run;
  if (trigger.kind !== "push" || !isOnDefaultBranch(context.run)) return undefined;
  const known = await snapshot();
  const commit = (known.status === "found" ? known.snapshot.commit : known.settledAt) ?? trigger.before;
  return commit ? tolerate(context, "Every case runs.", () => openBase(context, own, commit)) : undefined;
}
