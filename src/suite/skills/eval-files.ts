import { basename, dirname, join } from "node:path";
import { EVAL_FILE_NAME, whyOutOfBounds } from "../../evidence/inputs/visible-files.ts";
import type { Bounds, CaseSource } from "../../model/case.ts";
import { groupBy } from "../../model/collections.ts";
import { type Problem, Refusal, unlessThrown } from "../../model/problem.ts";
import { displayPath, isWithin, readStrictText, readText, realPath, statOf } from "../../system/files.ts";
import { type EvalsListing, listEntries, subjectOf } from "../evals-json/listing.ts";
import { namesIn } from "./folders.ts";
import type { FoundSkill } from "./found-skill.ts";
import { outOfBounds, problemOf } from "./link-problems.ts";

const YAML_FILE = /^[^.].*\.ya?ml$/i;
const OTHER_TOOLS_OUTPUT = /result|report|output|schema|^\./i;
/** These words also name skills and cases, as in `sales-report-triggers.json` and `output-format.yaml`. */
const SURELY_OUTPUT = /(result|report|output)(?!.*(trigger|eval)).*\.jsonl?$|schema|^\./i;
/** Workflows, our config, and the input files and records of cases. */
const BESIDE_CASES =
  /(^|\/)(\.github\/(workflows|actions)\/|eval-harness\.ya?ml$|eval_metadata\.json$)|\.(baseline|review)\.json$|(^|\/)evals\/(.+\/)?(fixtures?|files|inputs?)\//;

/** The eval files that a skill's folder holds, then those at the paths kept outside it. */
export function evalFilesOf(dir: string, outside: string[]): string[] {
  const own = [...evalFilesIn(join(dir, "evals")), ...filesIn(dir, isEvalJson)];
  const kept = outside.flatMap((path) =>
    statOf(path)?.isDirectory() ? [...evalFilesIn(path), ...evalFilesIn(join(path, "evals"))] : [path],
  );
  return [...new Set([...own, ...kept])];
}

export function evalFilesIn(folder: string): string[] {
  const isJson = (name: string) =>
    isEvalJson(name) ||
    (/(trigger.*|^(train|validation)[-_]queries)\.json$/i.test(name) && !OTHER_TOOLS_OUTPUT.test(name));
  const cases = basename(folder) === "cases" ? folder : join(folder, "cases");
  return [...filesIn(cases, (name) => YAML_FILE.test(name)), ...filesIn(folder, isJson)];
}

/** By its name, or else by its folder and a key. It may be ours in the wrong place, or another tool's. */
export function mayHoldCases(file: string, root: string, isInListedFolder: boolean): boolean {
  const [name, path] = [basename(file), displayPath(root, file)];
  if (SURELY_OUTPUT.test(name) || BESIDE_CASES.test(path)) return false;
  if (isEvalJson(name) || /(^|[._-])evals?\.(jsonl?|ya?ml)$|^promptfooconfig\./i.test(name)) return true;
  if (!isInListedFolder && !/(^|[/._-])eval(uation)?s?[/._-]/i.test(path)) return false;
  const stats = statOf(file);
  if (!stats?.isFile() || !isWithin(root, realPath(file) ?? "")) return false;
  const text = unlessThrown(() => readText(file));
  // What cannot be read cannot be ruled out.
  return text === undefined || /\b(prompts?|query|question|task|checks|should_trigger)["']?[ \t]*:/.test(text);
}

/** A message may quote what it reads, so a link to a file that is out of bounds is refused. */
export function readEvalFile(file: string, root: string, bounds: Bounds): string {
  const reason = whyOutOfBounds(realPath(file) ?? file, root, bounds);
  if (reason) throw new Refusal(outOfBounds(file, reason));
  return readStrictText(file);
}

/** The cases of an `evals.json` or the like, or why it cannot be read. */
export function readListing(file: string, root: string, bounds: Bounds): EvalsListing | Problem {
  try {
    return listEntries(readEvalFile(file, root, bounds), file);
  } catch (error) {
    return problemOf(error, root);
  }
}

export function isEvalJson(name: string): boolean {
  return EVAL_FILE_NAME.test(name) && !OTHER_TOOLS_OUTPUT.test(name);
}

function filesIn(folder: string, keep: (name: string) => boolean): string[] {
  return namesIn(folder)
    .filter(keep)
    .map((name) => join(folder, name));
}

export function formatOf(file: string): CaseSource["format"] {
  return /\.ya?ml$/i.test(file) && !holdsScenarios(file) ? "yaml" : "evals-json";
}

/** One that cannot be read counts, so that it becomes an error. */
export function holdsScenarios(file: string): boolean {
  if (!/^eval\.ya?ml$/.test(basename(file)) || !statOf(file)?.isFile()) return false;
  return unlessThrown(() => /^["']?scenarios["']?\s*:/m.test(readText(file))) ?? true;
}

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
export function claimScenarios(files: string[], copies: string[], found: FoundSkill[], root: string): void {
  const claimed = new Set(found.flatMap(({ evalFiles }) => evalFiles));
  for (const file of files.filter((each) => !claimed.has(each) && holdsScenarios(each))) {
    const folder = dirname(file);
    if (/(^|\/)fixtures?\//.test(displayPath(root, file))) continue;
    const holder = found.find(({ skill }) => skill.dir === folder || skill.dir === dirname(folder));
    const copy = copies.find((dir) => dir !== root && isWithin(dir, file));
    const inReach = copy ? found.filter(({ skill }) => isWithin(copy, skill.dir)) : found;
    const named = inReach.filter(({ skill }) => basename(skill.dir) === basename(folder));
    const steps = displayPath(root, dirname(folder)).split("/");
    const ofPlugin = named.filter(({ skill }) => steps.includes(basename(dirname(skill.root))));
    (holder ?? (named.length === 1 ? named : ofPlugin)[0])?.evalFiles.push(file);
  }
}

function shareOut(listing: EvalsListing, file: string, find: SkillFinder, owner: FoundSkill | undefined, root: string) {
  const shares = groupBy(listing.entries, (entry) => [subjectOf(entry, file, find) ?? owner]);
  for (const [subject, entries] of shares) {
    if (!subject) continue;
    subject.shares = new Map(subject.shares).set(file, { ...listing, entries });
    subject.evalFiles.push(file);
  }
  const left = shares.get(undefined) ?? [];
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
