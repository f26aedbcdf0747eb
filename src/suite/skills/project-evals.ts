import { basename, dirname, join } from "node:path";
import type { Bounds } from "../../model/case.ts";
import type { Problem } from "../../model/problem.ts";
import { displayPath, statOf } from "../../system/paths.ts";
import { type EvalsListing, subjectOf } from "../evals-json/listing.ts";
import { evalFilesIn, holdsScenarios, readListing } from "./eval-files.ts";
import type { FoundSkill } from "./found-skill.ts";

type SkillFinder = (name?: string) => FoundSkill | undefined;

/**
 * Gives the files of an `evals/` folder at the top of the project to their skills: the only one, the one that a subfolder
 * or the file is named for, or else the one that each case names.
 */
export function claimProjectEvals(found: FoundSkill[], root: string, bounds: Bounds): Problem[] {
  const folder = join(root, "evals");
  if (!statOf(folder)) return [];
  const claimed = new Set(found.flatMap(({ evalFiles }) => evalFiles));
  const unclaimedIn = (dir: string) => evalFilesIn(dir).filter((file) => file.endsWith(".json") && !claimed.has(file));
  const byName = new Map(
    found.toReversed().flatMap((each) => [each.skill.loadName, each.skill.name].map((name) => [name, each])),
  );
  const find: SkillFinder = (name) => (name === undefined ? undefined : byName.get(name));
  for (const { skill, evalFiles } of found) evalFiles.push(...unclaimedIn(join(folder, skill.name)));

  const owner = found.length === 1 ? found[0] : find(declaredSkill(join(folder, "evals.json"), root, bounds));
  return unclaimedIn(folder).flatMap((file): Problem[] => {
    const listing = readListing(file, root, bounds);
    if ("entries" in listing) return shareOut(listing, file, find, find(listing.skill) ?? owner, root);
    // Under a skill it is an error, which cannot be overlooked.
    (owner ?? found[0])?.evalFiles.push(file);
    return [];
  });
}

/** An `eval.yaml` belongs to the skill that holds it, or to the one that its folder is named for: `tests/<plugin>/<skill>/`. */
export function claimScenarios(files: string[], found: FoundSkill[], root: string): void {
  const claimed = new Set(found.flatMap(({ evalFiles }) => evalFiles));
  for (const file of files.filter((each) => !claimed.has(each) && holdsScenarios(each))) {
    const folder = dirname(file);
    if (/(^|\/)fixtures?\//.test(displayPath(root, file))) continue;
    const holder = found.find(({ skill }) => skill.dir === folder || skill.dir === dirname(folder));
    const named = found.filter(({ skill }) => basename(skill.dir) === basename(folder));
    const steps = displayPath(root, dirname(folder)).split("/");
    const ofPlugin = named.filter(({ skill }) => steps.includes(basename(dirname(skill.root))));
    (holder ?? (named.length === 1 ? named : ofPlugin)[0])?.evalFiles.push(file);
  }
}

function shareOut(listing: EvalsListing, file: string, find: SkillFinder, owner: FoundSkill | undefined, root: string) {
  const left = listing.entries.filter((entry) => {
    const subject = find(subjectOf(entry, file, (name) => find(name) && name)) ?? owner;
    if (!subject) return true;
    subject.shares ??= new Map();
    if (!subject.shares.has(file)) {
      subject.shares.set(file, { ...listing, entries: [] });
      subject.evalFiles.push(file);
    }
    subject.shares.get(file)?.entries.push(entry);
    return false;
  });
  if (!left[0]) return [];
  const message = `It is not clear which skill is meant by ${left.length} of this file's ${listing.entries.length} cases, so they are not run.`;
  const fix = "Give each a `skill`, or list the file under `eval_files` in the config.";
  return [{ file: displayPath(root, file), line: left[0].node.line, message, fix }];
}

/** The skill that an eval file says it is for. */
export function declaredSkill(file: string, root: string, bounds: Bounds): string | undefined {
  const listing = readListing(file, root, bounds);
  return "entries" in listing ? listing.skill : undefined;
}
