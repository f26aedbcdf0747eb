import { basename, extname } from "node:path";
import { caseName, type SkippedCase, type Suite, type SuiteEntry } from "../model/case.ts";
import { describeProblem, Refusal, usageRefusal } from "../model/problem.ts";
import type { Settings } from "../model/settings.ts";
import { nameList } from "../model/text.ts";
import { displayPath } from "../system/files.ts";
import { suggestKey } from "../system/nearest-key.ts";
import type { FoundSkill } from "./skills/found-skill.ts";
import { skillNamed } from "./skills/skills.ts";

export interface Selection {
  skills?: string[];
  /** Each an id, `skill/id`, or the name of a YAML case's file. */
  cases?: string[];
  /** A case needs any one of them. */
  tags?: string[];
}

export function selectSkills(found: FoundSkill[], names: string[], settings: Settings): FoundSkill[] {
  if (names.length === 0) return found;
  const selected = names.map((name) => {
    const match = skillNamed(found, name.replace(/\/$/, ""));
    if (match) return match;
    const known = found.map(({ skill }) => skill.name);
    const fix = known.length > 0 ? suggestKey(name, known) : whereSkillsGo(settings);
    throw new Refusal({ message: `There is no skill \`${name}\`.`, fix });
  });
  return [...new Set(selected)];
}

export const HOW_TO_GET_CASES = "`eval-harness draft --skill=NAME` has the model draft some.";

/** What to do about a suite that has no cases. */
export function howToFill({ skills }: Suite, settings: Settings): string {
  return skills.length === 0 ? whereSkillsGo(settings) : HOW_TO_GET_CASES;
}

export function whereSkillsGo(settings: Settings): string {
  const places = settings.skillRoots.map((root) => `\`${displayPath(settings.root, root)}\``).join(", ");
  return `No SKILL.md was found under ${places}. Set \`skills_root\` in the config to the folder of your skills.`;
}

export function selectCases(entries: SuiteEntry[], wanted: string[]): SuiteEntry[] {
  if (wanted.length === 0) return entries;
  const namesOf = (entry: SuiteEntry) => [entry.id, caseName(entry)];
  const fileNamesOf = ({ source: { file, format } }: SuiteEntry) =>
    format === "yaml" ? [basename(file, extname(file)), basename(file)] : [];
  const [names, fileNames] = [new Set(entries.flatMap(namesOf)), new Set(entries.flatMap(fileNamesOf))];

  const unknown = wanted.find((name) => !names.has(name) && !fileNames.has(name));
  if (unknown !== undefined) {
    const known = entries.map((entry) => (unknown.includes("/") ? caseName(entry) : entry.id));
    const fix = known.length > 0 ? suggestKey(unknown, [...new Set(known)]) : "No cases were found at all.";
    throw new Refusal({ message: `There is no case \`${unknown}\`.`, fix });
  }
  // A file's name counts only where no case has that name.
  const asked = new Set(wanted);
  const keysOf = (entry: SuiteEntry) => [...namesOf(entry), ...fileNamesOf(entry).filter((name) => !names.has(name))];
  return entries.filter((entry) => keysOf(entry).some((key) => asked.has(key)));
}

/** A file that cannot be read may hold the tag, so its error is not left out. */
export function selectTagged(entries: SuiteEntry[], tags: string[] = []): SuiteEntry[] {
  if (tags.length === 0) return entries;
  const known = [...new Set(entries.flatMap((entry) => entry.tags ?? []))];
  const unknown = tags.find((tag) => !known.includes(tag));
  if (unknown !== undefined && entries.every((entry) => entry.tags)) {
    const fix = known.length > 0 ? suggestKey(unknown, known) : "Add it to the `tags` of a case.";
    throw new Refusal({ message: `No selected case has the tag \`${unknown}\`.`, fix });
  }
  return entries.filter((entry) => entry.tags?.some((tag) => tags.includes(tag)) ?? true);
}

/** What a selection leaves of the selected skills' cases. */
export function selectEntries(
  all: SuiteEntry[],
  { skills = [], cases = [], tags = [] }: Selection,
  { skip }: Settings,
) {
  const skipped: SkippedCase[] = [];
  const entries = selectTagged(selectCases(all, cases), tags).filter((entry) => {
    const reason = entry.skip ?? skip[caseName(entry)];
    if (reason !== undefined) skipped.push({ skill: entry.skill.name, case_id: entry.id, reason });
    return reason === undefined;
  });
  const partial = skills.length + cases.length + tags.length > 0;
  return { partial, entries, ...(skipped.length > 0 && { skipped }) };
}

export function describeSkipped(skipped: SkippedCase[]): string {
  return `Skipped: ${nameList(skipped.map((each) => `${caseName(each)} (${each.reason})`))}.`;
}

export function warningsOf({ warnings, skipped }: Suite): string[] {
  return [...warnings.map(describeProblem), ...(skipped ? [describeSkipped(skipped)] : [])];
}

export function refuseAllSkipped({ entries, skipped }: Pick<Suite, "entries" | "skipped">): void {
  if (entries.length > 0 || !skipped) return;
  const message = `Every selected case is skipped, so nothing would be measured. ${describeSkipped(skipped)}`;
  throw new Refusal({ message, fix: "Select other cases, or remove a `skip`." });
}

/** `index` counts from 1. */
export type Shard = { index: number; count: number };

/** Nothing unless the text is I/N, with I from 1 to N. */
export function parseShard(text: string): Shard | undefined {
  const [index = 0, count = 0] = /^(\d+)\s*\/\s*(\d+)$/.exec(text)?.slice(1).map(Number) ?? [];
  return index >= 1 && index <= count ? { index, count } : undefined;
}

/**
 * Shard `index` of `count`, from 1. Cases are dealt out in order of name, so that sizes differ by one at most,
 * a slow skill is spread over all shards, and the order in which they were found makes no difference.
 */
export function shardEntries<Entry extends SuiteEntry>(entries: readonly Entry[], index: number, count: number) {
  if (!Number.isInteger(index) || !Number.isInteger(count) || index < 1 || index > count) {
    throw usageRefusal(`There is no shard ${index}/${count}.`, "Write I/N, with I from 1 to N.");
  }
  const names = entries.map(caseName).sort();
  const own = new Set(names.filter((_, position) => position % count === index - 1));
  return entries.filter((entry) => own.has(caseName(entry)));
}
