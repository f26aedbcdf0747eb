import { lstatSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import type { Host } from "../../model/host.ts";
import { statOf } from "../../system/files.ts";
import { tryGit } from "../../system/git/git.ts";
import { explainWrite } from "../../system/write-errors.ts";
import { actionReference } from "./workflows.ts";

/** Says whether it wrote the file. One that is there already is left alone. */
export function createFile(file: string, text: string): boolean {
  return explainWrite(file, () => {
    if (lstatSync(file, { throwIfNoEntry: false })) return false;
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text, { flag: "wx" });
    return true;
  });
}

/** A warning for each of these paths that `git add` would pass over. Outside a repository there is none. */
export async function ignoredByGit(root: string, paths: string[], host: Host): Promise<string[]> {
  const input = paths.map((path) => `${path}\0`).join("");
  const listed = await tryGit(root, ["check-ignore", "-z", "--stdin"], host, { input }).catch(() => undefined);
  const ignored = listed?.stdout.toString().split("\0").filter(Boolean) ?? [];
  return ignored.map(
    (path) => `Git ignores ${path}, so no pull request would have it. Add it with \`git add --force\`.`,
  );
}

/** Gives completion in editors: from the project's own copy of the package, or else from the Action's repository. */
export function schemaHint(file: string, root: string, kind: "case" | "config"): string {
  const path = `schemas/${kind}.schema.json`;
  const installed = join(root, "node_modules/eval-harness", path);
  const published = `https://raw.githubusercontent.com/${actionReference().replace("@", "/")}/${path}`;
  return `# yaml-language-server: $schema=${statOf(installed) ? relative(dirname(file), installed) : published}`;
}
