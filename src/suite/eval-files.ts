import { basename, join } from "node:path";
import { EVAL_FILE_NAME } from "../evidence/visible-files.ts";
import { statOf } from "../system/paths.ts";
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
    isEvalJson(name) || (/trigger.*\.json$/i.test(name) && !OTHER_TOOLS_OUTPUT.test(name));
  const isCase = (name: string) => YAML_FILE.test(name);
  return [
    ...filesIn(basename(folder) === "cases" ? folder : join(folder, "cases"), isCase),
    ...filesIn(folder, isJson),
  ];
}

/** YAML files one folder above or below where cases are read. They may be cases that would silently never run. */
export function strayYamlFiles(dir: string): string[] {
  const cases = join(dir, "evals/cases");
  const below = namesIn(cases).filter((name) => !YAML_FILE.test(name));
  const folders = [join(dir, "evals"), ...below.map((name) => join(cases, name))];
  return folders.flatMap((folder) => filesIn(folder, (name) => YAML_FILE.test(name)));
}

export function isEvalJson(name: string): boolean {
  return EVAL_FILE_NAME.test(name) && !OTHER_TOOLS_OUTPUT.test(name);
}

function filesIn(folder: string, keep: (name: string) => boolean): string[] {
  return namesIn(folder)
    .filter(keep)
    .map((name) => join(folder, name));
}
