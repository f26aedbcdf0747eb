import { symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { caseServerDigest, setupFiles } from "../../agent/server-code.ts";
import { caseChanges, settingChanges } from "../../compare/gate-changes.ts";
import { createInputReader, type InputReader } from "../../evidence/inputs/inputs.ts";
import { digestsByPath } from "../../evidence/inputs/program-files.ts";
import { judgeNamedBy, needsJudge } from "../../grading/checks.ts";
import { type Case, caseName, isMalformed, loadNameOf, type Skill, type SuiteEntry } from "../../model/case.ts";
import type { Environment } from "../../model/host.ts";
import { Refusal } from "../../model/problem.ts";
import type { GateChange } from "../../model/results/pull-request.ts";
import type { Settings } from "../../model/settings.ts";
import type { Revision } from "../../suite/change/revision.ts";
import { type LoadedSuite, loadSuite } from "../../suite/suite.ts";
import { ancestorsOf, displayPath, statOf } from "../../system/files.ts";
import { memoize } from "../../system/memo.ts";
import { newFolder } from "../artifacts/artifacts.ts";
import { markAccepted } from "../decisions/apply.ts";
import { readDecisions } from "../decisions/read.ts";
import type { JobContext } from "../job/context.ts";
import { loadActionSettings, usableModelIn } from "../job/settings.ts";
import { configFileOf, gateCasesOf, gateSettingsOf } from "./gate-inputs.ts";
import { findRebaselined } from "./rebaseline-record.ts";

/** A proposed tree with each gate change that is not yet in force put back as the base has it. */
export interface HeldBackRevision extends LoadedSuite {
  gateChanges: GateChange[];
  /** The cases whose new baseline a dispatch run vouches for. */
  rebaselined: Set<string>;
  isHeldBack: IsHeldBack;
  /** It has read the fixtures of both sides for the gate, so selection need not. */
  read?: InputReader;
}

type IsHeldBack = (name: string, kind: GateChange["kind"]) => boolean;

export function withNothingHeldBack(settings: Settings): HeldBackRevision {
  return { settings, suite: loadSuite(settings), gateChanges: [], rebaselined: new Set(), isHeldBack: () => false };
}

export function isPending({ inputs }: JobContext, change: GateChange): boolean {
  return inputs.gateChanges === "block" && change.accepted_by === undefined;
}

/** The same changes, each with the person who accepted it, if anyone has. */
export async function acceptedChanges(context: JobContext, changes: GateChange[]): Promise<GateChange[]> {
  return changes.length === 0 ? [] : markAccepted(changes, (await readDecisions(context)).commands);
}

/** `installs`: the change brings in the Action, so a base without a config has no settings to defend. */
export async function holdBack(
  context: JobContext,
  own: Settings,
  base: Revision,
  installs: boolean,
): Promise<HeldBackRevision> {
  const { env } = context.host;
  const isHeld = (change: GateChange) => isPending(context, change);
  const accept = (changes: GateChange[]) => acceptedChanges(context, changes);

  const trusted = trustedSettings(context, base);
  const isFirstConfig = installs && trusted.configFile === undefined;
  const judge = findJudgeChange(base, trusted, own, env);
  const changed = [
    ...settingChanges(gateSettingsOf(trusted, env), gateSettingsOf(own, env)),
    ...(judge?.changes ?? []),
  ];
  const ofSettings = await accept(isFirstConfig ? [] : changed);
  const settings = ofSettings.some(isHeld)
    ? { ...trusted, models: own.models, judge: judge?.onBase ?? trusted.judge }
    : own;

  // Cases are compared as the settings in force find them. So accepting other skill roots brings up the cases they drop.
  const suite = loadSuite(settings);
  const read = createInputReader();
  const before = gateCasesOf(base, env, own.root, read);
  const after = gateCasesOf({ settings, suite }, env, settings.root, read);
  const rebaselined = await findRebaselined(context, before, after, settings.root);
  const reasons = new Map(suite.skipped?.map((each) => [caseName(each), each.reason]));
  const worded = (change: GateChange) =>
    reasons.has(change.subject) ? { ...change, description: `skipped: ${reasons.get(change.subject)}` } : change;
  const vouched = (change: GateChange) =>
    change.kind === "baseline_changed" ? { ...change, accepted_by: rebaselined.get(change.subject) } : change;
  const ofCases = await accept(caseChanges(before, after).map(worded).map(vouched));

  const held = new Set(ofCases.filter(isHeld).map(({ kind, subject }) => `${kind} ${subject}`));
  const pathOf = (cases: typeof before, name: string) => cases.get(name)?.skillPaths?.get("");
  // The records of a copy say nothing about the skill that the base's case goes on running on.
  const hasMoved = (name: string) => held.has(`case_changed ${name}`) && pathOf(before, name) !== pathOf(after, name);
  const isHeldBack: IsHeldBack = (name, kind) =>
    held.has(`${kind} ${name}`) || (kind !== "case_removed" && hasMoved(name));
  const canRun = settings === own || lendPackages(trusted, own, env);
  if (!canRun) {
    const message =
      "No case runs until the gate changes are accepted: the packages of OpenCode's plugins differ from the base's.";
    context.note("warning", message);
  }
  const skipped = suite.skipped?.filter((each) => !isHeldBack(caseName(each), "case_removed"));
  const entries = canRun ? entriesInForce({ settings, suite }, base, isHeldBack, env) : [];
  return {
    settings,
    suite: { ...suite, skipped, entries },
    gateChanges: [...ofCases, ...ofSettings],
    rebaselined: new Set(rebaselined.keys()),
    isHeldBack,
    read,
  };
}

/** A base whose config cannot be read defends the defaults, so that the pull request which mends it can be accepted. */
function trustedSettings(context: JobContext, base: Revision): Settings {
  try {
    return loadActionSettings(context, base.dir);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    context.note("warning", `The base commit's config cannot be read, so the defaults stand for it. ${error.message}`);
    return loadActionSettings(context, newFolder(context));
  }
}

function entriesInForce(head: LoadedSuite, base: LoadedSuite, isHeldBack: IsHeldBack, env: Environment): SuiteEntry[] {
  const onProposal = createCaseMover(head, base, env);
  const before = new Map(base.suite.entries.map((entry) => [caseName(entry), entry]));
  const edited = head.suite.entries.flatMap((entry) => {
    if (!isHeldBack(caseName(entry), "case_changed")) return [entry];
    const original = before.get(caseName(entry));
    return original ? onProposal(original) : [];
  });
  const removed = base.suite.entries.filter((entry) => isHeldBack(caseName(entry), "case_removed"));
  return [...edited, ...removed.flatMap(onProposal)];
}

/** Puts a case of the base on the proposed skills. One that cannot run is left out; its gate change still blocks. */
function createCaseMover(head: LoadedSuite, base: LoadedSuite, env: Environment) {
  const { root } = head.settings;
  const byPath = new Map(head.suite.skills.map((skill) => [displayPath(root, skill.dir), skill]));
  const byName = new Map(head.suite.skills.map((skill) => [skill.name, skill]));
  /** The skill in the same folder, under the name that it had. Only if there is none has it moved. */
  const successorOf = memoize(({ name, dir }: Skill): Skill | undefined => {
    const skill = byPath.get(displayPath(base.settings.root, dir)) ?? byName.get(name);
    return skill && skill.name !== name ? { ...skill, name, loadName: loadNameOf(skill) } : skill;
  });
  const codeOf = (testCase: Case, configRoot: string) =>
    caseServerDigest(testCase, { ...head.settings, configRoot }, env);

  return (entry: SuiteEntry): SuiteEntry[] => {
    const skill = successorOf(entry.skill);
    if (!skill || isMalformed(entry)) return [];
    const moved = { ...entry, skill, skillsLoaded: entry.skillsLoaded.flatMap((each) => successorOf(each) ?? []) };
    return codeOf(moved, root) === codeOf(entry, base.settings.root) ? [moved] : [];
  };
}

/**
 * The base's plugins can import only what the workflow installed, and it installed that for the proposal. Lends it to
 * them, unless the base would have had something else installed. Says whether they can run.
 */
export function lendPackages(trusted: Settings, own: Settings, env: Environment): boolean {
  const [needed = [], proposed = []] = [trusted, own].map((settings) =>
    setupFiles(settings, env).ofPackages.map((file) => displayPath(settings.configRoot, file)),
  );
  if (needed.length === 0) return true;
  const [before, after] = [trusted, own].map(({ configRoot }) => {
    const paths = [...needed, ...proposed].map((path) => join(configRoot, path));
    const files = paths.filter((path) => statOf(path)?.isFile());
    return digestsByPath(files, configRoot);
  });
  if (!isDeepStrictEqual(before, after)) return false;

  const folders = new Set(needed.flatMap((path) => ancestorsOf(dirname(path))));
  for (const path of [...folders].flatMap((folder) => [join(folder, "node_modules"), join(folder, ".venv")])) {
    const [installed, link] = [join(own.root, path), join(trusted.configRoot, path)];
    if (statOf(installed)?.isDirectory() && !statOf(link)) symlinkSync(installed, link);
  }
  return true;
}

/**
 * A judge that nobody names is the model under test. So a change of model, which needs no acceptance, would also
 * replace the judge of the base's cases, which does.
 */
function findJudgeChange(base: LoadedSuite, trusted: Settings, own: Settings, env: Environment) {
  const checks = base.suite.entries.flatMap((entry) => (isMalformed(entry) ? [] : entry.checks));
  const hasUnnamedJudge = checks.some((check) => needsJudge(check) && judgeNamedBy(check) === undefined);
  if (!hasUnnamedJudge || trusted.judge.model !== undefined) return undefined;
  const before = usableModelIn(trusted, env);
  const after = own.judge.model ?? usableModelIn(own, env);
  if (before === after) return undefined;
  const asSetting = (value?: string) => new Map([["the judge's model", { file: configFileOf(own), value }]]);
  return {
    // One that the config names is already a change of `llm_judge`.
    changes: own.judge.model === undefined ? settingChanges(asSetting(before), asSetting(after)) : [],
    onBase: { ...trusted.judge, model: before },
  };
}
