import { isDeepStrictEqual } from "node:util";
import { runnerOf } from "../../agent/runners.ts";
import { kindOf } from "../../grading/checks.ts";
import { type Case, isMalformed, loadNameOf, type Skill, type SkippedCase, type SuiteEntry } from "../../model/case.ts";
import type { Host } from "../../model/host.ts";
import { Refusal, usageRefusal } from "../../model/problem.ts";
import type { Notice } from "../../model/results/report.ts";
import type { Settings } from "../../model/settings.ts";
import { nameList } from "../../model/text.ts";
import { withRunner } from "../../suite/cases/inputs.ts";
import { parseCase } from "../../suite/cases/parse.ts";
import { withBase } from "../../suite/change/revision.ts";
import { selectCases, selectSkills, warningsOf } from "../../suite/selection.ts";
import type { FoundSkill } from "../../suite/skills/found-skill.ts";
import { findSkills } from "../../suite/skills/skills.ts";
import { loadSuite } from "../../suite/suite.ts";
import { formatJson } from "../../system/files.ts";
import { objectOf, objectsIn } from "../../system/json-values.ts";

export interface Arm {
  /** Absent for `none`. */
  skill?: Skill;
  entries: SuiteEntry[];
  skipped?: SkippedCase[];
  warnings: string[];
}

/** Lends the skill and the cases that `NAME`, `NAME@GIT_REF` or `none` stands for. */
export async function withSide<T>(settings: Settings, host: Host, spec: string, use: (side: Arm) => Promise<T>) {
  if (spec === "none") return use({ entries: [], warnings: [] });
  const [, name, ref] = /^([^@]+)(?:@(.+))?$/.exec(spec) ?? [];
  if (name === undefined) throw usageRefusal(`\`${spec}\` is not a side.`, "Write NAME, NAME@GIT_REF or none.");
  if (ref === undefined) return use(loadRevision(settings, name));
  return withBase(settings, host, ref, (revision) => use(loadRevision(revision.settings, name, `At ${ref}: `)));
}

function loadRevision(settings: Settings, name: string, where = ""): Arm {
  try {
    const [{ skill, evalFiles, problem }] = selectSkills(findSkills(settings).found, [name], settings) as [FoundSkill];
    if (evalFiles.length > 0) {
      const suite = loadSuite(settings, { skills: [name] });
      return { skill, entries: suite.entries, skipped: suite.skipped, warnings: warningsOf(suite) };
    }
    // No case of its own would report this.
    if (problem) throw new Refusal(problem);
    return { skill, entries: [], warnings: [] };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    throw new Refusal({ ...error.problem, message: where + error.problem.message }, error.exitCode);
  }
}

export interface EntryPair {
  base: SuiteEntry;
  candidate: SuiteEntry;
}

/** Gives each side every selected case. A case that only one side has is run on both. */
export function pairEntries(base: Arm, candidate: Arm, wanted: string[] = []) {
  const byId = (side: Arm) => new Map(side.entries.map((entry) => [entry.id, entry]));
  const [ofBase, ofCandidate] = [byId(base), byId(candidate)];
  // Two versions of one skill are held to one test, or an edit of the case would pass for an effect of the skill.
  const oneSkill = base.skill?.name === candidate.skill?.name;
  const unskipped = base.entries.filter(
    ({ id }) => !(oneSkill && candidate.skipped?.some((each) => each.case_id === id)),
  );
  const ids = new Set(selectCases([...candidate.entries, ...unskipped], wanted).map((entry) => entry.id));
  const withoutSkill = !base.skill || !candidate.skill;
  const [pairs, unequal, leftOut]: [EntryPair[], string[], string[]] = [[], [], []];

  for (const id of ids) {
    const [baseOwn, candidateOwn] = [ofBase.get(id), ofCandidate.get(id)];
    if (baseOwn && candidateOwn && !isSameTest(baseOwn, candidateOwn)) unequal.push(id);
    const written = (candidateOwn ?? baseOwn) as SuiteEntry;
    const shared = withoutSkill && !isMalformed(written) ? withSkill(written, undefined) : written;
    if (shared === undefined) leftOut.push(id);
    else {
      const forBase = baseOwn && !oneSkill && !withoutSkill ? baseOwn : shared;
      pairs.push({
        base: fitTo(forBase, base.skill, candidate.skill),
        candidate: fitTo(shared, candidate.skill, base.skill),
      });
    }
  }
  const whyLeftOut = `${nameList(leftOut)}: a case that only tests whether the skill loads says nothing against \`none\`.`;
  if (pairs.length === 0) {
    const message =
      leftOut.length > 0 ? `Nothing is left to compare without ${whyLeftOut}` : "Neither side has a case.";
    throw new Refusal({ message, fix: "Add a case that checks what the agent produces." });
  }

  const notices: Notice[] = [];
  if (unequal.length > 0) {
    const effect = oneSkill ? "Both ran the candidate's." : "Each ran its own, so a difference may be the case's.";
    const message = `The sides have different prompts or checks for ${nameList(unequal)}. ${effect}`;
    notices.push({ level: oneSkill ? "info" : "warning", message });
  }
  if (leftOut.length > 0) notices.push({ level: "info", message: `Left out ${whyLeftOut}` });
  return { pairs, notices };
}

/** A case whose agent is a command of its own keeps that. */
export function onRunner(entry: SuiteEntry, name: string | null): SuiteEntry {
  return name === null || isMalformed(entry) || !runnerOf(entry.runner).callsModel ? entry : withRunner(entry, name);
}

/** The case as the side with this skill, or with none, runs it. */
export function fitTo(entry: SuiteEntry, skill?: Skill, opponent?: Skill): SuiteEntry {
  if (isMalformed(entry)) return { ...entry, skill: skill ?? entry.skill };
  const owner = entry.skill;
  const named = (skill && withSkill(entry, skill)) ?? entry;
  return { ...named, skill: skill ?? owner, skillsLoaded: skillsFor(entry, skill, opponent), compareToBaseline: false };
}

/** This side's skill stands in for the case's own. The other side's is no rival of it. */
function skillsFor({ skill: owner, skillsLoaded, trigger }: Case, skill?: Skill, opponent?: Skill): Skill[] {
  const replaced = [owner, skill, trigger && opponent].flatMap((each) => (each ? loadNameOf(each) : []));
  const companions = skillsLoaded.filter((each) => !replaced.includes(loadNameOf(each)));
  return skill && companions.length < skillsLoaded.length ? [skill, ...companions] : companions;
}

/**
 * The case with its checks that name its skill made to name this one. With none, it is without what only says whether
 * the skill was loaded, since that would inflate the difference; and nothing, if no required check is left.
 */
function withSkill(testCase: Case, skill: Skill | undefined): Case | undefined {
  const { document, trigger, source } = testCase;
  const [from, to] = [loadNameOf(testCase.skill), skill && loadNameOf(skill)];
  if (from === to) return testCase;
  const written = objectsIn(document.checks);
  const checks = testCase.checks.flatMap((check, index) => {
    const { withSkill: change } = kindOf(check);
    const spec = change ? change(check.spec, from, to) : check.spec;
    if (spec === check.spec) return [written[index]];
    // The label is dropped, because it may speak of the rule that was changed.
    const { required, dimension, weight } = check;
    return spec ? [{ ...objectOf(spec), required, dimension, weight }] : [];
  });
  const query = to && trigger?.skill === from && { trigger: { skill: to, should_trigger: trigger.shouldTrigger } };
  const changed = { ...document, checks, ...query };
  if (isDeepStrictEqual(changed, document)) return testCase;

  const parsed = parseCase(formatJson(changed), source.file);
  if (!("definition" in parsed)) return undefined;
  // The parsed lines are those of the text just made, which is in no file.
  const placed = parsed.definition.checks.map((check) => ({ ...check, line: source.line }));
  return { ...testCase, ...parsed.definition, source, checks: placed };
}

function isSameTest(a: SuiteEntry, b: SuiteEntry): boolean {
  if (isMalformed(a) || isMalformed(b)) return true;
  const renamed = withSkill(a, b.skill) ?? a;
  const specsOf = ({ checks }: Case) => checks.map(({ kind, spec, required }) => [kind, spec, required]);
  return isDeepStrictEqual([a.prompt, a.user, specsOf(renamed)], [b.prompt, b.user, specsOf(b)]);
}
