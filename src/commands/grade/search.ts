import { readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { SEALED } from "../../evidence/manifest/format.ts";
import { Refusal } from "../../model/problem.ts";
import { statOf } from "../../system/paths.ts";

const NEVER_EVIDENCE = new Set([".git", "node_modules"]);
/** An agent can write anything there, a manifest of its own included. */
const AGENT_FOLDERS = new Set<string>([SEALED.workdir, "sandbox"]);

/**
 * The files to grade, each with whether it was named itself, and the folders that hold a `results.json`.
 * A path that leads nowhere is a file, and is reported as refused.
 */
export function findInputs(paths: readonly string[], cwd: string) {
  const files = new Map<string, boolean>();
  const runs = new Set<string>();

  /** Goes in the order of the paths, and follows no link. Gives the number of manifests. */
  function search(folder: string): number {
    const entries = readdirSync(folder, { withFileTypes: true });
    const has = (name: string) => entries.some((entry) => entry.name === name && entry.isFile());
    const manifest = has(SEALED.manifest) && join(folder, SEALED.manifest);
    if (manifest) files.set(manifest, files.get(manifest) ?? false);
    else if (has("results.json")) runs.add(folder);

    const isAttempt = manifest || has(SEALED.case);
    const below = entries
      .filter((entry) => entry.isDirectory() && !NEVER_EVIDENCE.has(entry.name))
      .filter((entry) => !(isAttempt && AGENT_FOLDERS.has(entry.name)))
      .map((entry) => entry.name);
    return below.sort().reduce((count, name) => count + search(join(folder, name)), manifest ? 1 : 0);
  }

  for (const path of paths) {
    const absolute = resolve(cwd, path);
    if (!statOf(absolute)?.isDirectory()) files.set(absolute, true);
    else if (search(absolute) === 0) {
      const fix = "Name a manifest, or a folder that `run` or `seal` wrote.";
      throw new Refusal({ file: path, message: `No ${SEALED.manifest} is in this folder or below it.`, fix });
    }
  }
  return { files, runs };
}
