import { resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { fileDigest } from "../../evidence/digest.ts";
import { createInputComparison, type InputReader } from "../../evidence/inputs/inputs.ts";
import { needsJudge, needsReview } from "../../grading/checks.ts";
import { samplingModeOf } from "../../grading/sampling/policy.ts";
import { type Case, caseName, isMalformed, type MalformedCase, type SuiteEntry } from "../../model/case.ts";
import { groupBy } from "../../model/collections.ts";
import type { Settings } from "../../model/settings.ts";
import { baselinePath } from "../../store/baselines.ts";
import { reviewPath } from "../../store/reviews.ts";
import { statOf } from "../../system/files.ts";
import type { LoadedSuite } from "../suite.ts";
import type { Revision } from "./revision.ts";

/** Keys of a case that change neither an attempt nor its grade. */
const REMARKS = ["description", "tags", "schema_version", "skill_under_test"];

export interface Affected {
  /** The head's cases whose inputs, checks or records differ from the base's. */
  entries: SuiteEntry[];
  /** Those whose skills differ only in what their agent is not shown. */
  unnoticed: SuiteEntry[];
  changedSkills: string[];
  /** Those of them that have no cases. */
  uncoveredSkills: string[];
}

export function describeUnnoticed(count: number): string {
  const cases = count === 1 ? "1 case needs" : `${count.toLocaleString("en")} cases need`;
  return `${cases} no attempt: the edit is to front matter that the agent is not shown, or leaves alone what a trigger query depends on.`;
}

/** `head.read` may come from a comparison of the same two sides that has just read their inputs. */
export function affectedEntries(head: LoadedSuite & { read?: InputReader }, base: Revision): Affected {
  const same = createInputComparison(head.read);
  const baseEntries = new Map(base.suite.entries.map((entry) => [caseName(entry), entry]));
  const sameSetup = base.server.sameSetup(head.settings);
  const messagesOf = ({ problems }: MalformedCase) => problems.map(({ message }) => message);

  /** A case that was already broken stays out of the way of changes that have nothing to do with it. */
  const isBrokenAlike = (now: SuiteEntry, before: SuiteEntry): boolean =>
    isMalformed(now) &&
    isMalformed(before) &&
    isDeepStrictEqual(messagesOf(now), messagesOf(before)) &&
    same.skill(now.skill, before.skill) &&
    isSameFile(resolve(head.settings.root, now.source.file), resolve(base.settings.root, before.source.file));

  const isUnchanged = (now: Case, before: Case): boolean =>
    sameSetup &&
    base.server.sameForCase(now, before, head.settings) &&
    isDeepStrictEqual(settingsFor(now, head.settings), settingsFor(before, base.settings)) &&
    (now.document === before.document || isDeepStrictEqual(withoutRemarks(now), withoutRemarks(before))) &&
    (same.inputs(now, before) || same.toAgent(now, before)) &&
    [baselinePath, reviewPath].every((pathOf) => isSameFile(pathOf(now.skill, now.id), pathOf(before.skill, now.id)));

  const changeTo = (now: SuiteEntry): "none" | "unnoticed" | "changed" => {
    const before = baseEntries.get(caseName(now));
    if (!before) return "changed";
    if (isMalformed(now) || isMalformed(before)) return isBrokenAlike(now, before) ? "none" : "changed";
    if (!isUnchanged(now, before)) return "changed";
    if (same.inputs(now, before)) return "none";
    // A review holds for the very files that its reviewer saw.
    return now.checks.some(needsReview) ? "changed" : "unnoticed";
  };
  const byChange = groupBy(head.suite.entries, (entry) => [changeTo(entry)]);
  const [entries, unnoticed] = [byChange.get("changed") ?? [], byChange.get("unnoticed") ?? []];

  const baseSkills = new Map(base.suite.skills.map((skill) => [skill.name, skill]));
  const changedSkills = (head.suite.partial ? [] : head.suite.skills).flatMap((skill) => {
    const before = baseSkills.get(skill.name);
    return before && same.skill(skill, before) ? [] : skill.name;
  });
  const covered = new Set(head.suite.entries.map(({ skill }) => skill.name));
  return { entries, unnoticed, changedSkills, uncoveredSkills: changedSkills.filter((name) => !covered.has(name)) };
}

/** The settings that bear on this case's attempts or its grade. */
function settingsFor(testCase: Case, settings: Settings): unknown[] {
  const isJudged = testCase.checks.some(needsJudge);
  const hasPlayedUser = testCase.user !== undefined && "brief" in testCase.user;
  const sampling = samplingModeOf(testCase, settings);
  return [
    // The judge, whose model also plays the user, falls back on the configured model.
    (testCase.model === undefined || isJudged || hasPlayedUser) && settings.models,
    isJudged && settings.judge,
    hasPlayedUser && settings.judge.model,
    testCase.maxSeconds ?? settings.maxSeconds,
    sampling === "adaptive" ? settings.adaptive : sampling,
    // The config may choose the agent, so the case's own text does not tell.
    testCase.runner.name,
    settings.runnerVersions[testCase.runner.name],
    // As text, because a later permission rule wins, and a variable can name an earlier one.
    JSON.stringify([settings.opencode, settings.env, testCase.opencode, testCase.env]),
    testCase.network ?? settings.network,
    settings.isolation,
  ];
}

export function withoutRemarks({ document }: Case): Record<string, unknown> {
  return Object.fromEntries(Object.entries(document).filter(([key]) => !REMARKS.includes(key)));
}

/** Two files that are both absent are the same. */
function isSameFile(a: string, b: string): boolean {
  const digestOf = (file: string) => (statOf(file)?.isFile() ? fileDigest(file) : undefined);
  return digestOf(a) === digestOf(b);
}
