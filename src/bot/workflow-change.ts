import { readdirSync } from "node:fs";
import { join } from "node:path";
import { readText } from "../system/files.ts";
import { statOf } from "../system/paths.ts";

export const WORKFLOWS = ".github/workflows";
const OUR_NAME = /eval-harness/i;

/** `installed`: the base does not run the Action yet. `edited`: the workflow may now set another model or key. */
export function workflowChange(baseDir: string, headDir: string, file?: string): "none" | "edited" | "installed" {
  const [before, after] = [baseDir, headDir].map((root) => readWorkflow(join(root, WORKFLOWS), file));
  if (before === after || !after) return "none";
  return !before || (OUR_NAME.test(after) && !OUR_NAME.test(before)) ? "installed" : "edited";
}

/** Where the runner does not name the workflow, all those that mention the Action. */
function readWorkflow(folder: string, file: string | undefined): string {
  const names = file ? [file] : statOf(folder)?.isDirectory() ? readdirSync(folder).sort() : [];
  return names
    .filter((name) => statOf(join(folder, name))?.isFile())
    .map((name) => readText(join(folder, name)))
    .filter((text) => file !== undefined || OUR_NAME.test(text))
    .flatMap((text) => text.split(/\r?\n/))
    .filter((line) => !/^\s*(#|$)/.test(line))
    .map(withoutVersionOfOtherAction)
    .join("\n");
}

/** Dependabot gets no key, so its bump of some other action should not need every case to run. */
function withoutVersionOfOtherAction(line: string): string {
  return OUR_NAME.test(line) || line.includes(WORKFLOWS) ? line : line.replace(/^([\s-]*uses:[^@]*)@.*/, "$1");
}
