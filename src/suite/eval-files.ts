import { basename, join } from "node:path";
import { EVAL_FILE_NAME, whyOutOfBounds } from "../evidence/visible-files.ts";
import type { Bounds, CaseSource } from "../model/case.ts";
import { Refusal } from "../model/problem.ts";
import { readStrictText } from "../system/files.ts";
import { realPath, statOf } from "../system/paths.ts";
import { outOfBounds } from "./link-problems.ts";
import { namesIn } from "./skill-folders.ts";

const YAML_FILE = /^[^.].*\.ya?ml$/i;
const OTHER_TOOLS_OUTPUT = /result|report|output|schema|^\./i;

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
  const isCase = (name: string) => YAML_FILE.test(name);
  return [
    ...filesIn(basename(folder) === "cases" ? folder : join(folder, "cases"), isCase),
    ...filesIn(folder, isJson),
  ];
}

/** Files close to where cases are read, or close in name. They may be cases that would silently never run. */
export function strayFiles(dir: string): string[] {
  const cases = join(dir, "evals/cases");
  const below = namesIn(cases).filter((name) => !YAML_FILE.test(name));
  const folders = [join(dir, "evals"), ...below.map((name) => join(cases, name))];
  const isLikely = (name: string) =>
    /(eval|case|test|scenario|quer).*\.json$/i.test(name) && !OTHER_TOOLS_OUTPUT.test(name);
  return [
    ...folders.flatMap((folder) => filesIn(folder, (name) => YAML_FILE.test(name))),
    ...filesIn(join(dir, "evals"), isLikely),
  ];
}

/** A message may quote what it reads, so a link to a file that is out of bounds is refused. */
export function readEvalFile(file: string, root: string, bounds: Bounds): string {
  const reason = whyOutOfBounds(realPath(file) ?? file, root, bounds);
  if (reason) throw new Refusal(outOfBounds(file, reason));
  return readStrictText(file);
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
  return /\.ya?ml$/i.test(file) ? "yaml" : "evals-json";
}
