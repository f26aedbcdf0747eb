import { join } from "node:path";
import { type Problem, Refusal } from "../model/problem.ts";
import type { Settings } from "../model/settings.ts";
import { readText } from "../system/files.ts";
import { displayPath, statOf } from "../system/paths.ts";
import { evalFilesIn } from "./eval-files.ts";
import { parseJson } from "./json-source.ts";
import type { FoundSkill } from "./skills.ts";
import { nodeAt } from "./source-node.ts";

/** An `evals/` folder at the top of the project belongs to the skill that its `evals.json` names, or to the only skill. */
export function claimProjectEvals(found: FoundSkill[], settings: Settings): Problem[] {
  const folder = join(settings.root, "evals");
  const claimed = new Set(found.flatMap(({ evalFiles }) => evalFiles));
  const files = evalFilesIn(folder).filter((file) => file.endsWith(".json") && !claimed.has(file));
  if (files.length === 0) return [];
  const name = declaredSkill(join(folder, "evals.json"));
  const owner =
    found.length === 1 ? found[0] : found.find(({ skill }) => name && [skill.name, skill.loadName].includes(name));
  owner?.evalFiles.push(...files);
  return (owner ? [] : files).map((file) => ({
    file: displayPath(settings.root, file),
    message: "It is not clear which skill this file is for, so it is not run.",
    fix: "List it under `eval_files` in the config.",
  }));
}

/** The skill that an `evals.json` says it is for. */
export function declaredSkill(file: string): string | undefined {
  if (!statOf(file)) return undefined;
  try {
    const node = parseJson(readText(file), file);
    const name = (nodeAt(node, ["skill_name"]) ?? nodeAt(node, ["skill"]))?.value;
    return typeof name === "string" ? name : undefined;
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}
