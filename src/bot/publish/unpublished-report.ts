import { buildReport } from "../../compare/report.ts";
import type { ChangeContext } from "../../model/results/pull-request.ts";
import { type Report, type RunFacts, runFacts } from "../../model/results/report.ts";
import { createRun } from "../../store/runs.ts";
import { commitOf, type JobContext, pullOf } from "../job/context.ts";
import { gateOf } from "../job/settings.ts";
import type { Handover } from "./handover.ts";

/** A report as a command made it, before decisions and notices are entered. */
export interface UnpublishedReport {
  report: Report;
  runDir: string;
  handover?: Partial<Handover>;
  /** Attempts were made or reused in `runDir`, so a later attempt of this run can use it. */
  isReusable?: boolean;
}

export function changeOf(context: JobContext, more: Partial<ChangeContext> = {}): ChangeContext {
  const { run, inputs } = context;
  return {
    commit: commitOf(run),
    pull_request: pullOf(run)?.number,
    run_url: run.url,
    gate_changes: [],
    gate_changes_block: inputs.gateChanges === "block",
    decisions: [],
    ...more,
  };
}

/** The report of a job that evaluated nothing itself. */
export function unpublishedReportOf(
  context: JobContext,
  facts: Partial<RunFacts>,
  cases: Report["cases"] = [],
): UnpublishedReport {
  const { id, dir } = createRun(context.stateDir);
  const idle = runFacts({ run_id: id, trigger: context.run.event, gate: gateOf(context), change: changeOf(context) });
  return { report: buildReport({ ...idle, ...facts }, cases), runDir: dir };
}
