import { runAb } from "../../commands/ab/ab.ts";
import { ignoring } from "../../github/client.ts";
import { listAncestors } from "../../github/commits.ts";
import { messageOf, Refusal } from "../../model/problem.ts";
import type { AbReport } from "../../model/results/ab.ts";
import { shortCommit } from "../../report/figures.ts";
import { renderAbComment, renderAbJobSummary } from "../../report/formats/ab.ts";
import { markdownText } from "../../report/markup/escape.ts";
import { ensureCommit, readCommit } from "../../system/git/git.ts";
import { keepArtifact } from "../artifacts/artifacts.ts";
import { withRevisions } from "../change/revisions.ts";
import type { JobContext, JobOutcome } from "../job/context.ts";
import { pathsIn } from "../job/outcome.ts";
import { evaluatorOptionsOf } from "../job/settings.ts";
import { commentOnPull } from "../publish/comment.ts";
import { withToolCache } from "../reuse/agent-cache.ts";

/** Runs two arms on the same cases, and posts their table in a comment of its own. */
export async function compareArms(context: JobContext): Promise<JobOutcome> {
  const { inputs } = context;
  const { retentionDays } = inputs;
  const pull = inputs.comment ? context.run.pull : undefined;
  const comment = (render: (limit: number) => string, onlyUpdate = false) =>
    pull && commentOnPull(context, pull, { key: `${inputs.key}.ab`, render, onlyUpdate });
  const { report, dir } = await measure(context).catch(async (error) => {
    // The table of an earlier commit must not stand.
    await comment(() => `### A/B: ERROR\n\n${markdownText(context.redactor.text(messageOf(error)))}`, true);
    throw error;
  });
  const uploaded = await keepArtifact(context, "ab", "The evidence is not kept.", { dir, retentionDays });
  const { total, regressions, error, indeterminate, needs_review, paired } = report.summary;
  return {
    exitCode: exitCodeOf(context, report),
    headline: `${report.verdict}: ${paired.statement}`,
    summary: renderAbJobSummary(report),
    outputs: {
      verdict: report.verdict,
      total,
      regressions,
      error,
      indeterminate,
      "needs-review": needs_review,
      ...pathsIn(dir),
      "artifact-url": uploaded?.url,
      "comment-url": await comment((limit) => renderAbComment(report, { limit })),
    },
  };
}

function measure(context: JobContext) {
  const { base, candidate, selection } = context.inputs;
  return withRevisions(context, async ({ head: { settings } }) => {
    if (base === undefined || candidate === undefined) {
      throw new Refusal({ message: "`command: ab` needs two sides.", fix: "Give the inputs `base` and `candidate`." });
    }
    if (typeof selection === "object" && selection.tags) {
      throw new Refusal({ message: "`command: ab` does not take the input `tag`.", fix: "Name the cases in `case`." });
    }
    const request = {
      ...context.inputs,
      base: await fetchArm(context, settings.root, base),
      candidate: await fetchArm(context, settings.root, candidate),
      cases: typeof selection === "object" ? selection.cases : undefined,
      trigger: context.run.event,
      evaluator: evaluatorOptionsOf(context),
    };
    return withToolCache(context, settings, () => runAb(settings, context.host, request));
  });
}

/** A job's checkout holds one commit, so GitHub is asked what the ref of `NAME@GIT_REF` stands for. */
async function fetchArm({ github, host, credentials }: JobContext, root: string, arm: string): Promise<string> {
  const [, name, ref] = /^([^@]+)@(.+)$/.exec(arm) ?? [];
  if (ref === undefined || (await readCommit(root, ref, host))) return arm;
  const found = await listAncestors(github, ref.replace(/^origin\//, ""), 1).catch(ignoring("not_found", "invalid"));
  const commit = found?.[0];
  if (!commit) throw new Refusal({ message: `There is no commit \`${ref}\`.`, fix: "Name a branch, a tag or a SHA." });
  return `${name}@${shortCommit(await ensureCommit(root, commit, host, credentials))}`;
}

function exitCodeOf({ inputs }: JobContext, { verdict, exit_code }: AbReport): number {
  return inputs.strict || verdict === "ERROR" || (verdict === "REGRESSION" && inputs.failOnRegression) ? exit_code : 0;
}
