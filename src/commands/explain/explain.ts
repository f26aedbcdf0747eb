import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { gatingRegressions } from "../../compare/gate.ts";
import { type Evaluator, withEvaluator } from "../../engine/evaluator.ts";
import { withBases } from "../../engine/jobs.ts";
import { type Case, caseName, isMalformed, type Suite } from "../../model/case.ts";
import type { Host } from "../../model/host.ts";
import { Refusal } from "../../model/problem.ts";
import type { Cause } from "../../model/results/attribution.ts";
import type { CaseResult } from "../../model/results/case-result.ts";
import type { Settings } from "../../model/settings.ts";
import { STRICT_EXIT_CODES } from "../../model/status.ts";
import { renderCause } from "../../report/formats/terminal.ts";
import { findBaseline } from "../../store/baselines.ts";
import { withBase } from "../../suite/change/revision.ts";
import { formatJson, writeAtomically } from "../../system/files.ts";
import type { Answer } from "../answer.ts";
import { type CaseFlags, loadNamedCase } from "../named-case.ts";
import { investigate, openCasePair, runTrials, type SuiteRevision, toCause } from "./case-pair.ts";
import type { Difference } from "./differences.ts";

export interface ExplainOptions {
  /** How many regressions get an experiment of their own. */
  limit: number;
  /** Names of failing cases that get one in any case. */
  requested?: string[];
}

const ATTEMPTS_IN_A_RUN = 30;

/** Fills in `cause`. The revert that mends one case is tried on its skill's other regressions. No status changes. */
export async function explainRegressions(
  { runContext }: Evaluator,
  results: CaseResult[],
  head: SuiteRevision,
  base: SuiteRevision,
  { limit, requested = [] }: ExplainOptions,
): Promise<CaseResult[]> {
  const [heads, bases] = [casesByName(head.suite), casesByName(base.suite)];
  const casePairOf = (result: CaseResult) => {
    const [now, before] = [heads.get(caseName(result)), bases.get(caseName(result))];
    const recorded = result.env_delta.details.model_id?.baseline;
    return now && before && openCasePair(runContext, now, { ...base, testCase: before }, { result, recorded });
  };
  const regressions = gatingRegressions(results);
  const asked = results.filter((result) => result.status === "FAIL" && requested.includes(caseName(result)));
  const causes = new Map<CaseResult, Cause>();
  const isExplained = (result: CaseResult) => causes.get(result)?.outcome === "found";
  let left = limit;

  for (const result of new Set([...asked, ...regressions])) {
    if (isExplained(result) || (!asked.includes(result) && left <= 0)) continue;
    const casePair = await casePairOf(result);
    if (!casePair) continue;
    if (!asked.includes(result)) left--;
    runContext.host.notify({ type: "info", message: `Looking for the cause of ${caseName(result)}.` });
    const experiment = await investigate(runContext, casePair, ATTEMPTS_IN_A_RUN);
    causes.set(result, toCause(experiment));
    if (experiment.outcome !== "found") continue;

    const blamed = experiment.changes.flat();
    const others = regressions.filter((other) => other.skill === result.skill && !isExplained(other));
    await runContext.scheduler.map(others, async (other) => {
      const sibling = await casePairOf(other);
      const same = sibling?.differences.flat().filter((mine) => blamed.some((theirs) => isSameEdit(mine, theirs)));
      if (!sibling || same?.length !== blamed.length) return;
      // Only these changes are put back, so the base's attempts say nothing of the trial.
      const seen = { onHead: sibling.seen?.onHead };
      const tried = await runTrials(runContext, { ...sibling, inputs: [[same]], maxAttempts: ATTEMPTS_IN_A_RUN, seen });
      if (tried.outcome === "found" || !causes.has(other)) causes.set(other, toCause(tried, caseName(result)));
    });
  }
  return results.map((result) => (causes.has(result) ? { ...result, cause: causes.get(result) } : result));
}

export interface ExplainRequest extends CaseFlags {
  base?: string;
  maxAttempts: number;
}

/** The experiment on one case, between the working tree and a Git revision. */
export async function explainCase(settings: Settings, host: Host, request: ExplainRequest): Promise<Answer> {
  const head = loadNamedCase(settings, request);
  return withBase(settings, host, request.base, async (base) => {
    const testCase = casesByName(base.suite).get(caseName(head));
    if (!testCase) {
      const message = `${caseName(head)} is not a usable case at ${base.commit.slice(0, 7)}.`;
      throw new Refusal({ message, fix: "Give --base a revision at which it passed." });
    }
    return withEvaluator(settings, host, { trigger: "explain", runPrefix: "explain" }, async (evaluator) => {
      const result = head.ratchet ? await findBrokenStatements(evaluator, base, head) : undefined;
      const { runContext, runDir } = evaluator;
      const known = { result, recorded: recordedModel(head) };
      const casePair = await openCasePair(runContext, head, { ...base, testCase }, known);
      const cause = toCause(await investigate(runContext, casePair, request.maxAttempts));
      if (cause.outcome === "undecided") {
        const obstacle = await runContext.obstacleTo(head.runner, casePair.head.model);
        if (obstacle) throw new Refusal({ message: runContext.redactor().text(obstacle.message) });
      }
      const document = { schema_version: 1, skill: head.skill.name, case_id: head.id, base_commit: base.commit, cause };
      await runContext.save(() => writeAtomically(join(runDir, "cause.json"), formatJson(document)));
      if (cause.attempts > 0) host.notify({ type: "info", message: `The evidence of each attempt is in ${runDir}` });
      const exitCode = cause.outcome === "undecided" ? STRICT_EXIT_CODES.INDETERMINATE : 0;
      const preface = (colour: boolean) => renderCause(document, { colour });
      return { document, preface, exitCode: host.signal.aborted ? STRICT_EXIT_CODES.ERROR : exitCode };
    });
  });
}

/** Which statements a case requires depends on the base, so the head is measured against it first. */
async function findBrokenStatements(evaluator: Evaluator, base: SuiteRevision & { commit: string }, head: Case) {
  const jobs = withBases([{ entry: head, folder: "head" }], base, evaluator.runContext.settings);
  return (await evaluator.evaluate(jobs, { aside: true }))[0];
}

/** A portable baseline says that its model is not to be compared. */
function recordedModel({ skill, id }: Case): string | undefined {
  const lookup = findBaseline(skill, id);
  const environment = lookup.status === "found" ? lookup.baseline.env_manifest : {};
  return environment.portable ? undefined : environment.model_id;
}

function casesByName({ entries }: Suite): Map<string, Case> {
  return new Map(entries.flatMap((entry) => (isMalformed(entry) ? [] : [[caseName(entry), entry]])));
}

/** Each case has a prompt, fixtures and checks of its own, so only skills and the model can be shared. */
function isSameEdit({ change }: Difference, other: Difference): boolean {
  return (change.input === "skill" || change.input === "model") && isDeepStrictEqual(change, other.change);
}
