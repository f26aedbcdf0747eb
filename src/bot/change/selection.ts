import { needsReview } from "../../grading/checks.ts";
import { caseName, isMalformed, type SuiteEntry } from "../../model/case.ts";
import { Refusal } from "../../model/problem.ts";
import { type Affected, affectedEntries, describeUnnoticed } from "../../suite/change/affected.ts";
import type { Revision } from "../../suite/change/revision.ts";
import {
  howToFill,
  refuseAllSkipped,
  type Selection,
  selectCases,
  selectSkills,
  selectTagged,
} from "../../suite/selection.ts";
import { findSkills } from "../../suite/skills/skills.ts";
import { loadSuite } from "../../suite/suite.ts";
import type { JobContext } from "../job/context.ts";
import type { SnapshotLookup } from "../snapshot/store.ts";
import type { HeldBackRevision } from "./hold-back.ts";
import { type Revisions, withRevisions } from "./revisions.ts";

/** What a run will evaluate. Making it calls no model and runs nothing from the tree. */
export type Plan = Awaited<ReturnType<typeof makePlan>>;

export function withPlan<T>(context: JobContext, use: (plan: Plan) => Promise<T>): Promise<T> {
  return withRevisions(context, async (revisions) => use(await makePlan(context, revisions)));
}

/** `selected` is before sharding. `changed` names the cases that the change affects, where there is a base. */
async function makePlan(context: JobContext, revisions: Revisions) {
  const { head, base } = revisions;
  const find = revisions.workflow.kind === "installed" ? affectedByInstallation : affectedEntries;
  const affected = base && (await withReaders(context, revisions, find(withoutRebaselined(head, base), base)));
  const selected = await select(context, revisions, affected?.entries);
  const changed = (revisions.workflow.kind === "edited" ? selected : affected?.entries)?.map(caseName);
  const { changedSkills = [], uncoveredSkills = [] } = affected ?? {};
  return { ...revisions, selected, changed, changedSkills, uncoveredSkills };
}

/** An agent that has opened a SKILL.md as a file sees all of its front matter. */
async function withReaders(context: JobContext, revisions: Revisions, affected: Affected): Promise<Affected> {
  const { entries, unnoticed } = affected;
  if (unnoticed.length === 0) return affected;
  const { snapshot } = await revisions.snapshot();
  const readers = unnoticed.filter((entry) => snapshot?.cases[caseName(entry)]?.reads_skill_file);
  const spared = unnoticed.length - readers.length;
  const isSelecting = context.inputs.selection === "affected" && revisions.workflow.kind !== "edited";
  if (spared > 0 && isSelecting) context.note("info", describeUnnoticed(spared));
  return { ...affected, entries: [...entries, ...readers] };
}

async function select(context: JobContext, revisions: Revisions, affected?: SuiteEntry[]): Promise<SuiteEntry[]> {
  const { head, workflow } = revisions;
  const { selection } = context.inputs;
  if (typeof selection === "object") return selectNamed(head, selection);
  if (!affected || selection === "all" || workflow.kind === "edited") return head.suite.entries;
  const known = context.run.isOnDefaultBranch ? await revisions.snapshot() : undefined;
  const names = new Set(affected.map(caseName));
  return head.suite.entries.filter((entry) => names.has(caseName(entry)) || isUnsettled(entry, known));
}

/** The default branch runs a red case until it passes, so a red stays red. One that was never measured waits for a change. */
function isUnsettled(entry: SuiteEntry, known: SnapshotLookup | undefined): boolean {
  if (!known?.snapshot) return known !== undefined && !known.hidesNoRed;
  return (known.snapshot.cases[caseName(entry)]?.latest.status ?? "PASS") !== "PASS";
}

const CASES_ON_INSTALLATION = 3;

/**
 * The change that installs the Action brings settings, and often cases, that were never in force. It runs the cases
 * that the base has and whose files it edits, and enough others to prove the set-up.
 */
function affectedByInstallation(head: HeldBackRevision, base: Revision): Affected {
  const server = { ...base.server, sameSetup: () => true };
  const settings = { ...head.settings, root: base.settings.root };
  const affected = affectedEntries(head, { ...base, settings, server });
  const existing = new Set(base.suite.entries.map(caseName));
  const touched = new Set(affected.entries);
  // A case file that cannot be read costs nothing to report.
  const needed = affected.entries.filter((entry) => existing.has(caseName(entry)) || isMalformed(entry));
  const provesLittle = (entry: SuiteEntry) =>
    isMalformed(entry) || entry.knownFailure !== undefined || !!entry.trigger || entry.checks.some(needsReview);
  const rank = (entry: SuiteEntry) => 2 * Number(provesLittle(entry)) + Number(!touched.has(entry));
  const ranked = new Set([...needed, ...head.suite.entries.toSorted((one, other) => rank(one) - rank(other))]);
  return { ...affected, entries: [...ranked].slice(0, Math.max(CASES_ON_INSTALLATION, needed.length)) };
}

/** A verified rebaseline has had its run. With the base's records in their place, only another change selects its cases. */
function withoutRebaselined(head: HeldBackRevision, base: Revision): HeldBackRevision {
  const skills = new Map(base.suite.skills.map((skill) => [skill.name, skill]));
  const entries = head.suite.entries.map((entry) =>
    head.rebaselined.has(caseName(entry)) ? { ...entry, skill: skills.get(entry.skill.name) ?? entry.skill } : entry,
  );
  return { ...head, suite: { ...head.suite, entries } };
}

/** A case whose skipping is not yet accepted is still in force. */
function selectNamed(head: HeldBackRevision, { skills = [], cases = [], tags }: Selection): SuiteEntry[] {
  const named = new Set(
    selectSkills(findSkills(head.settings).found, skills, head.settings).map(({ skill }) => skill.name),
  );
  const inForce = head.suite.entries.filter(({ skill }) => skills.length === 0 || named.has(skill.name));
  const skipped = head.suite.skipped?.filter(({ skill }) => named.has(skill)) ?? [];
  const running = cases.filter((name) => !skipped.some((each) => [each.case_id, caseName(each)].includes(name)));
  const entries = cases.length > 0 && running.length === 0 ? [] : selectTagged(selectCases(inForce, running), tags);
  if (skipped.length > 0) refuseAllSkipped({ entries, skipped });
  // Refuses a skill that has no cases.
  if (entries.length === 0) loadSuite(head.settings, { skills });
  return entries;
}

/** Without this, skills kept in a folder that we do not search would pass for ever, as "nothing affected". */
export function refuseEmptySuite({ head: { suite, settings, gateChanges }, base }: Plan): void {
  if (suite.entries.length > 0 || gateChanges.length > 0 || (base?.suite.entries.length ?? 0) > 0) return;
  refuseAllSkipped(suite);
  throw new Refusal({ message: "The repository has no cases.", fix: howToFill(suite, settings) });
}
