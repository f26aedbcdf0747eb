import { join } from "node:path";
import { AGENTS, DEFAULT_RUNNER } from "../../agent/runners.ts";
import type { Evaluator, Job } from "../../engine/evaluator.ts";
import { withBases } from "../../engine/jobs.ts";
import { modelOf } from "../../engine/model-choice.ts";
import { fileDigest } from "../../evidence/digest.ts";
import { createEnvironmentReader } from "../../evidence/inputs/environment.ts";
import { checkKey, earlierResultOf, needsReview } from "../../grading/checks.ts";
import { type Case, caseName, isMalformed, type Skill, type SuiteEntry } from "../../model/case.ts";
import { type Review, stillHolds } from "../../model/evidence.ts";
import { unlessRefused } from "../../model/problem.ts";
import type { Baseline, BaselineLookup } from "../../model/results/baseline.ts";
import type { EarlierReds } from "../../model/results/pull-request.ts";
import { counted, shortCommit } from "../../report/figures.ts";
import { findBaseline } from "../../store/baselines.ts";
import { findReview } from "../../store/reviews.ts";
import { runsDir } from "../../store/runs.ts";
import { withRunner } from "../../suite/cases/inputs.ts";
import { namesIn } from "../../suite/skills/folders.ts";
import { resolveConfined } from "../../system/confined-path.ts";
import { statOf } from "../../system/files.ts";
import type { Plan } from "../change/selection.ts";
import { ofKind, reviewsOf } from "../decisions/apply.ts";
import { readDecisions } from "../decisions/read.ts";
import type { JobContext } from "../job/context.ts";
import { loadActionSettings, usableModelIn } from "../job/settings.ts";
import { conditionsOf, toBaseRecord } from "../snapshot/record.ts";
import type { SnapshotCase } from "../snapshot/snapshot.ts";
import type { SnapshotLookup } from "../snapshot/store.ts";

const UNKNOWN_REDS =
  "An earlier run of this pull request may have been red, and its result cannot be read. " +
  "So every adaptive pass needs a lead of five attempts.";

/** Each case with its baseline, its review and its counterpart on the base. */
export async function jobsOf(context: JobContext, plan: Plan, { runContext }: Evaluator, entries: SuiteEntry[]) {
  const { head, base } = plan;
  const [{ commands }, lookup] = await Promise.all([readDecisions(context), plan.snapshot()]);
  const baseSkills = new Map(base?.suite.skills.map((skill) => [skill.name, skill]));
  /** The skill folder, the base's or the proposal's, whose baseline or review of a case counts. */
  const recordsOf = (entry: SuiteEntry, kind: "baseline_changed" | "review_changed") => {
    const isHeld = head.isHeldBack(caseName(entry), kind) || head.isHeldBack(caseName(entry), "case_removed");
    return isHeld ? baseSkills.get(entry.skill.name) : entry.skill;
  };
  const readEnvironment = createEnvironmentReader(head.settings);
  const { mode } = head.settings;

  const reviewOf = (entry: SuiteEntry): Review | undefined => {
    if (isMalformed(entry) || !entry.checks.some(needsReview)) return undefined;
    const name = caseName(entry);
    const skill = recordsOf(entry, "review_changed");
    const landed = lookup.snapshot?.cases[name]?.review;
    const environments = (mode === "2tier" ? (["smoke", "full"] as const) : [mode]).map((tier) =>
      readEnvironment(entry, { model: modelOf(entry, { ...head.settings, mode: tier }, runContext.agent) }),
    );
    return [...reviewsOf(commands, name), skill && findReview(skill, entry.id), landed].find(
      (review) => review && environments.some((environment) => stillHolds(review, environment)),
    );
  };

  const jobs = entries.map((entry): Job => {
    const committed = committedBaseline(recordsOf(entry, "baseline_changed"), entry.id);
    const baseline = committed ?? snapshotBaseline(context, caseName(entry), lookup);
    return { entry, baseline, review: reviewOf(entry), generation: ofKind(commands, "rerun", caseName(entry)).length };
  });
  return withBases(jobs, base, head.settings, { name: context.run.pull?.base.ref });
}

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
  const unedited = inputsOfBase(context, plan);

  const complete = async (job: Job): Promise<Job> => {
    const name = caseName(job.entry);
    const { record, latest } = known[name] ?? {};
    const earlier = plan.workflow.kind === "edited" ? latest : undefined;
    const earlierRunner = (earlier?.model && (earlier.runner ?? DEFAULT_RUNNER)) || unedited.runner;
    const base = job.base && {
      ...job.base,
      entry: onEarlierRunner(job.base.entry, earlierRunner),
      model: job.base.entry.model ?? plan.workflow.baseModel ?? earlier?.model ?? unedited.model ?? job.base.model,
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
      provesAll: context.run.isOnDefaultBranch,
    };
  };
  return Promise.all(jobs.map(complete));
}

/** The base's copy of the settings has this run's inputs. Where the edit adds one, the base's config stands for it. */
function inputsOfBase(context: JobContext, { workflow: { baseModel, baseRunner }, base }: Plan) {
  if (baseModel !== null && baseRunner !== null) return { model: baseModel, runner: baseRunner };
  const host = { ...context.host, env: { ...context.host.env, EVAL_MODEL: undefined, EVAL_RUNNER: undefined } };
  const withoutInputs = { ...context, host, inputs: { ...context.inputs, model: undefined, runner: undefined } };
  const settings = unlessRefused(() => loadActionSettings(withoutInputs, base?.dir));
  return {
    model: baseModel === null ? settings && usableModelIn(settings, context.host.env) : baseModel,
    runner: baseRunner === null ? (settings?.defaultRunner ?? DEFAULT_RUNNER) : baseRunner,
  };
}

/** On the new agent the base would fail alike, and what the change of agent broke would block nothing. */
function onEarlierRunner(entry: Case, name: string | undefined): Case {
  return name === undefined || entry.document.runner || !AGENTS.includes(name) ? entry : withRunner(entry, name);
}

/** The checks that keep the default branch red. A snapshot of 0.6 names none, so there it is those of the last PASS. */
function keysToRegain({ entry }: Job, known: SnapshotCase | undefined): string[] {
  if (!known || isMalformed(entry)) return [];
  const { lost = [], record, latest, passed } = known;
  if (record || latest.status === "PASS") return lost.filter(({ blocks }) => blocks).map(({ key }) => key);
  const held = passed?.baseline.checks ?? [];
  return entry.checks.filter((check) => earlierResultOf(check, held)?.status === "PASS").map(checkKey);
}

/** A case's baseline is the first that is found of: the committed record, the snapshot, and a run of the base commit. */
export function committedBaseline(skill: Skill | undefined, id: string): BaselineLookup | undefined {
  const lookup = skill && findBaseline(skill, id);
  return lookup?.status === "absent" ? undefined : lookup;
}

export function snapshotBaseline(context: JobContext, name: string, lookup: SnapshotLookup): BaselineLookup {
  const { snapshot, since = [] } = lookup;
  const passed = snapshot?.cases[name]?.passed;
  if (!passed) return { status: "absent" };
  const age = since.length > 0 ? `, ${counted(since.length, "commit")} behind` : "";
  const description = `the snapshot of \`${context.run.defaultBranch}\` at \`${shortCommit(snapshot.commit ?? passed.commit)}\`${age}`;
  const baseline = withRestoredEvidence(context, passed.baseline);
  return { status: "found", baseline, source: { kind: "snapshot", description } };
}

/** Points a baseline at the restored artifact that holds its attempt, so that the HTML report can show the base. */
function withRestoredEvidence({ stateDir }: JobContext, baseline: Baseline): Baseline {
  const { path, sha256 } = baseline.grading_manifest ?? {};
  const folder = namesIn(runsDir(stateDir)).find((name) => {
    const manifest = path === undefined ? undefined : resolveConfined(join(runsDir(stateDir), name), path);
    return manifest?.status === "found" && statOf(manifest.path)?.isFile() && fileDigest(manifest.path) === sha256;
  });
  return folder === undefined ? baseline : { ...baseline, source_run_id: folder };
}
