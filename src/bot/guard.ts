import { caseChanges, settingChanges } from "../compare/gate-changes.ts";
import { caseName, isMalformed, type Skill, type Suite, type SuiteEntry } from "../model/case.ts";
import { Refusal } from "../model/problem.ts";
import type { GateChange } from "../model/pull-request.ts";
import type { Settings } from "../model/settings.ts";
import type { Side } from "../suite/affected.ts";
import type { Revision } from "../suite/revision.ts";
import { loadSuite } from "../suite/suite.ts";
import { loadActionSettings } from "./action-settings.ts";
import type { Context } from "./context.ts";
import { conversationOf } from "./decisions.ts";
import { newFolder } from "./documents.ts";
import { gateCasesOf, gateSettingsOf } from "./gate-state.ts";
import { findJudgeChange } from "./judge-change.ts";
import { notice } from "./notices.ts";
import { findRebaselined } from "./rebaseline-record.ts";
import { markAccepted } from "./rulings.ts";

/** A proposed tree with each gate change that is not yet in force put back as the base has it. */
export interface GuardedSide extends Side {
  gateChanges: GateChange[];
  /** The cases whose new baseline a dispatch run vouches for. */
  rebaselined: Set<string>;
  isHeldBack(name: string, kind: GateChange["kind"]): boolean;
}

export function unguarded(settings: Settings): GuardedSide {
  return { settings, suite: loadSuite(settings), gateChanges: [], rebaselined: new Set(), isHeldBack: () => false };
}

export function isPending({ inputs }: Context, change: GateChange): boolean {
  return inputs.gateChangesBlock && change.accepted_by === undefined;
}

/** The same changes, each with the person who accepted it, if anyone has. */
export async function acceptedChanges(context: Context, changes: GateChange[]): Promise<GateChange[]> {
  return changes.length === 0 ? [] : markAccepted(changes, (await conversationOf(context)).rulings);
}

/** `installs`: the change brings in the Action, so a base without a config has no settings to defend. */
export async function guard(context: Context, own: Settings, base: Revision, installs: boolean): Promise<GuardedSide> {
  const isHeld = (change: GateChange) => isPending(context, change);
  const accept = (changes: GateChange[]) => acceptedChanges(context, changes);

  const trusted = trustedSettings(context, base);
  const isFirstConfig = installs && trusted.configFile === undefined;
  const judge = await findJudgeChange(context, base.suite, trusted, own);
  const changed = [...settingChanges(gateSettingsOf(trusted), gateSettingsOf(own)), ...(judge?.changes ?? [])];
  const ofSettings = await accept(isFirstConfig ? [] : changed);
  const settings = ofSettings.some(isHeld)
    ? { ...trusted, models: own.models, judge: judge?.onBase ?? trusted.judge }
    : own;

  // Cases are compared as the settings in force find them. So accepting other skill roots brings up the cases they drop.
  const suite = loadSuite(settings);
  const [before, after] = [gateCasesOf(base), gateCasesOf({ settings, suite })];
  const rebaselined = await findRebaselined(context, before, after, settings.root);
  const ofCases = await accept(caseChanges(before, after).map(rebaselined.accept));

  const held = new Set(ofCases.filter(isHeld).map(({ kind, subject }) => `${kind} ${subject}`));
  const isHeldBack = (name: string, kind: GateChange["kind"]) => held.has(`${kind} ${name}`);
  return {
    settings,
    suite: { ...suite, entries: entriesInForce(suite, base.suite, isHeldBack) },
    gateChanges: [...ofCases, ...ofSettings],
    rebaselined: rebaselined.names,
    isHeldBack,
  };
}

/** A base whose config cannot be read defends the defaults, so that the pull request which mends it can be accepted. */
function trustedSettings(context: Context, base: Revision): Settings {
  try {
    return loadActionSettings(context, base.dir);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    notice(
      context,
      "warning",
      `The base commit's config cannot be read, so the defaults stand for it. ${error.message}`,
    );
    return loadActionSettings(context, newFolder(context));
  }
}

function entriesInForce(head: Suite, base: Suite, isHeldBack: GuardedSide["isHeldBack"]): SuiteEntry[] {
  const skills = new Map(head.skills.map((skill) => [skill.name, skill]));
  const before = new Map(base.entries.map((entry) => [caseName(entry), entry]));
  const edited = head.entries.flatMap((entry) => {
    if (!isHeldBack(caseName(entry), "case_changed")) return [entry];
    const original = before.get(caseName(entry));
    return original ? onSkills(original, skills) : [];
  });
  const removed = base.entries.filter((entry) => isHeldBack(caseName(entry), "case_removed"));
  return [...edited, ...removed.flatMap((entry) => onSkills(entry, skills))];
}

/** The base's case, on the proposed skills. One that cannot run is left out; its gate change still blocks. */
function onSkills(entry: SuiteEntry, skills: Map<string, Skill>): SuiteEntry[] {
  const skill = skills.get(entry.skill.name);
  if (!skill || isMalformed(entry)) return [];
  return [{ ...entry, skill, skillsLoaded: entry.skillsLoaded.flatMap(({ name }) => skills.get(name) ?? []) }];
}
