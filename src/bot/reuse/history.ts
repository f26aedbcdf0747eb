import { AGENTS, DEFAULT_RUNNER } from "../../agent/runners.ts";
import type { Evaluator, Job } from "../../engine/evaluator.ts";
import { modelOf } from "../../engine/model-choice.ts";
import { checkKey, earlierResultOf } from "../../grading/checks.ts";
import { type Case, caseName, isMalformed } from "../../model/case.ts";
import { unlessRefused } from "../../model/problem.ts";
import type { EarlierReds } from "../../model/results/pull-request.ts";
import { sightOf } from "../../suite/cases/inputs.ts";
import type { Plan } from "../change/selection.ts";
import { isOnDefaultBranch, type JobContext } from "../job/context.ts";
import { loadActionSettings } from "../job/settings.ts";
import { conditionsOf, toBaseRecord } from "../snapshot/record.ts";
import type { SnapshotCase } from "../snapshot/snapshot.ts";

const UNKNOWN_REDS =
  "An earlier run of this pull request may have been red, and its result cannot be read. " +
  "So every adaptive pass needs a lead of five attempts.";

/** Gives each job what the default branch's runs, and the pull request's earlier ones, have found of its case. */
export async function withHistory(
  context: JobContext,
  plan: Plan,
  { runContext }: Evaluator,
  jobs: Job[],
  reds: EarlierReds | undefined,
): Promise<Job[]> {
  const known = (await plan.snapshot()).snapshot?.cases ?? {};
  const { settings } = plan.head;
  if (reds?.complete === false) context.note("warning", UNKNOWN_REDS);
  // The base's copy of the settings has this run's inputs, not those that its own workflow gave.
  const workflowRunner = runnerOfBase(context, plan);

  const complete = async (job: Job): Promise<Job> => {
    const name = caseName(job.entry);
    const { record, latest } = known[name] ?? {};
    const earlier = plan.workflow.kind === "edited" ? latest : undefined;
    const earlierRunner = (earlier?.model && (earlier.runner ?? DEFAULT_RUNNER)) || workflowRunner;
    const base = job.base && {
      ...job.base,
      entry: onEarlierRunner(job.base.entry, earlierRunner),
      model: job.base.entry.model ?? plan.workflow.baseModel ?? earlier?.model ?? job.base.model,
    };
    const recorded = base?.entry ?? job.entry;
    const isOfBase = async (conditions: string) => {
      if (isMalformed(recorded)) return false;
      const model = base?.model ?? modelOf(recorded, settings, runContext.agent);
      // What keeps a case's inputs from being read is reported with the case.
      const environment = await runContext.environmentOf(recorded, model).catch(() => undefined);
      return environment !== undefined && conditionsOf(environment, settings.judge.model) === conditions;
    };
    return {
      ...job,
      base,
      record: record && (await isOfBase(record.conditions)) ? toBaseRecord(record) : undefined,
      mustHold: keysToRegain(job, known[name]),
      wasRed: reds !== undefined && (!reds.complete || name in reds.cases),
      provesAll: isOnDefaultBranch(context.run),
    };
  };
  return Promise.all(jobs.map(complete));
}

function runnerOfBase(context: JobContext, { workflow, base }: Plan): string | undefined {
  if (workflow.baseRunner !== null) return workflow.baseRunner;
  const withoutInput = { ...context, inputs: { ...context.inputs, runner: undefined } };
  return unlessRefused(() => loadActionSettings(withoutInput, base?.dir))?.defaultRunner ?? DEFAULT_RUNNER;
}

/** On the new agent the base would fail alike, and what the change of agent broke would block nothing. */
function onEarlierRunner(entry: Case, name: string | undefined): Case {
  if (name === undefined || entry.document.runner || !AGENTS.includes(name)) return entry;
  const moved = { ...entry, runner: { name } };
  return { ...moved, sight: sightOf(moved) };
}

/** The checks that keep the default branch red. A snapshot of 0.6 names none, so there it is those of the last PASS. */
function keysToRegain({ entry }: Job, known: SnapshotCase | undefined): string[] {
  if (!known || isMalformed(entry)) return [];
  const { lost = [], record, latest, passed } = known;
  if (record || latest.status === "PASS") return lost.filter(({ blocks }) => blocks).map(({ key }) => key);
  const held = passed?.baseline.checks ?? [];
  return entry.checks.filter((check) => earlierResultOf(check, held)?.status === "PASS").map(checkKey);
}
