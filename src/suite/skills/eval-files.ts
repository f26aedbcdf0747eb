import { basename, join } from "node:path";
import { EVAL_FILE_NAME, whyOutOfBounds } from "../../evidence/inputs/visible-files.ts";
import type { Bounds, CaseSource } from "../../model/case.ts";
import { type Problem, Refusal, unlessRefused } from "../../model/problem.ts";
import { readStrictText, readText } from "../../system/files.ts";
import { displayPath, isWithin, realPath, statOf } from "../../system/paths.ts";
import { type EvalsListing, listEntries } from "../evals-json/listing.ts";
import { namesIn } from "./folders.ts";
import { outOfBounds, problemOf } from "./link-problems.ts";

const YAML_FILE = /^[^.].*\.ya?ml$/i;
const OTHER_TOOLS_OUTPUT = /result|report|output|schema|^\./i;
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
export function mayHoldCases(file: string, root: string): boolean {
  const [name, path] = [basename(file), displayPath(root, file)];
  if (OTHER_TOOLS_OUTPUT.test(name) || BESIDE_CASES.test(path)) return false;
  if (isEvalJson(name) || /(^|[._-])evals?\.(jsonl?|ya?ml)$|^promptfooconfig\./i.test(name)) return true;
  if (!/(^|[/._-])eval(uation)?s?[/._-]/i.test(path)) return false;
  const stats = statOf(file);
  if (!stats?.isFile() || !isWithin(root, realPath(file) ?? "")) return false;
  try {
    return /\b(prompts?|query|question|task|checks|should_trigger)["']?[ \t]*:/.test(readText(file));
  } catch {
    // What cannot be read cannot be ruled out.
    return true;
  }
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

export function holdsScenarios(file: string): boolean {
  if (!/^eval\.ya?ml$/.test(basename(file)) || !statOf(file)?.isFile()) return false;
  return /^["']?scenarios["']?\s*:/m.test(unlessRefused(() => readText(file)) ?? "");
}
