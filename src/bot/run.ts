import { isSuiteUntouched } from "../suite/untouched.ts";
import { ensureCommit } from "../system/git.ts";
import { prefetchBase } from "./base-fetch.ts";
import { checkoutOf } from "./checkout.ts";
import type { Context, Outcome } from "./context.ts";
import { changeOf, draftOf, saveReport } from "./draft.ts";
import { outcomeOf } from "./outcome.ts";

/** Most pull requests touch no skill. They are answered here, before anything heavy is loaded. */
export async function run(context: Context): Promise<Outcome> {
  const base = await findUntouchedBase(context);
  if (base === undefined) return (await import("./planned-run.ts")).runPlan(context);
  const draft = draftOf(context, { nothing_affected: true, change: changeOf(context, { base_commit: base }) });
  if (hasListener(context)) return (await import("./publish.ts")).publish(context, { ...draft, part: { planned: [] } });
  saveReport(draft.report, draft.runDir);
  return outcomeOf(draft.report, draft.runDir);
}

/** The base commit, if a quick look shows that the proposal leaves skills, cases, config and workflows as they were. */
async function findUntouchedBase(context: Context): Promise<string | undefined> {
  const { own, proposedTo } = await checkoutOf(context);
  if (proposedTo === undefined || context.inputs.selection !== "affected") return undefined;
  if ((await prefetchBase(context)) !== proposedTo) {
    await ensureCommit(own.root, proposedTo, context.host, context.credentials);
  }
  return (await isSuiteUntouched(own, proposedTo, context.host)) ? proposedTo : undefined;
}

/** Whether a merge job or a report file needs the result, or an earlier comment of ours may have to be updated. */
function hasListener({ run: { trigger, attempt }, inputs, notices }: Context): boolean {
  const mayHaveComment = trigger.kind === "pull_request" && (trigger.hasComments || attempt > 1);
  return mayHaveComment || inputs.shard !== undefined || inputs.reports.length > 0 || notices.length > 0;
}
