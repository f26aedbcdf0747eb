import { dirname, join, posix, relative, sep } from "node:path";
import { isJsonObject } from "../../evidence/json-values.ts";
import type { Problem } from "../../model/problem.ts";
import { displayPath, statOf } from "../../system/paths.ts";
import { findPath } from "../case-fixtures.ts";
import { itemsOf, type SourceNode } from "../source-node.ts";
import type { EvalsContext } from "./file.ts";
import { isEmpty, type LooseObject, looseObject, textOf } from "./loose-object.ts";

export interface InputFiles {
  /** `setup.fixtures` of the YAML format. */
  fixtures: Record<string, string>;
  /** Paths in the workdir that the prompt does not name, so the agent must be told of them. */
  unmentioned: string[];
  problems: Problem[];
}

const CUSTOMARY_FOLDER = /^(evals?|files|fixtures|inputs?)$/;

export function inputFilesOf(entry: LooseObject, prompt: string, context: EvalsContext): InputFiles {
  const problems: Problem[] = [];
  const fixtures = new Map<string, string>();
  const evals = join(context.owner.skill.dir, "evals");
  const asSource = (from: string) => relative(evals, from).split(sep).join("/") || ".";

  const locate = (path: string, line: number) => {
    const from = findFile(path, context);
    const folders = [dirname(context.file), context.owner.skill.dir].map((dir) => displayPath(context.root, dir));
    const fix = `Add it under ${folders.join(" or ")}, or correct the path.`;
    if (from === undefined)
      problems.push({ line, message: `The input file \`${path.slice(0, 200)}\` does not exist.`, fix });
    return from;
  };

  const named = entry.take(["fixture", "fixture_dir", "fixture_path"]);
  const files = entry.take(["files", "input_files", "fixtures"]);
  const paths: { written: string; from: string }[] = [];
  for (const item of [named, files].flatMap(listed)) {
    const { source, destination } = sourceOf(item);
    if (source === undefined) {
      const fix = "Save the content as a file beside this one, and give its path.";
      problems.push({ line: item.line, message: "This input file is not given by a path.", fix });
      continue;
    }
    const from = locate(source, item.line);
    if (from === undefined) continue;
    // A named fixture folder is the project that the agent works in.
    const to = destination ?? (item === named && statOf(from)?.isDirectory() ? "." : undefined);
    if (to === undefined) paths.push({ written: source, from });
    else fixtures.set(to, asSource(from));
  }

  const destinations = destinationsOf(
    paths.map(({ written }) => written),
    prompt,
  );
  for (const [index, { from }] of paths.entries()) fixtures.set(destinations[index] ?? ".", asSource(from));
  const unmentioned = destinations.filter((path) => path !== "." && !mentions(prompt, path));
  return { fixtures: Object.fromEntries(fixtures), unmentioned, problems };
}

function listed(node: SourceNode | undefined): SourceNode[] {
  if (!node || isEmpty(node)) return [];
  return Array.isArray(node.value) ? itemsOf(node) : [node];
}

function sourceOf(item: SourceNode): { source?: string; destination?: string } {
  if (!isJsonObject(item.value)) return { source: textOf(item) };
  const file = looseObject(item);
  if (file.take(["content", "contents"])) return {};
  const source = file.text(["source", "src", "from", "path", "file"]);
  return { source, destination: file.text(["destination", "dest", "to", "target", "path"]) };
}

/** People write paths from the eval file's folder, from the skill's, or from the repository's top. */
function findFile(path: string, { file, owner, root, exists }: EvalsContext): string | undefined {
  const folder = dirname(file);
  const bases = [folder, dirname(folder), owner.skill.dir, join(folder, "files"), join(folder, "fixtures"), root];
  return findPath(path, bases, exists);
}

/**
 * Puts the files where the prompt expects them: `files/sales.csv` becomes `sales.csv` if the prompt says so.
 * All lose the same leading folders, so that they keep their places beside each other.
 */
function destinationsOf(paths: string[], prompt: string): string[] {
  const steps = paths.map((path) =>
    posix
      .normalize(path.replaceAll("\\", "/"))
      .split("/")
      .filter((step) => !["", ".", ".."].includes(step)),
  );
  const first = steps[0] ?? [];
  const shared = first.findIndex((step, depth) =>
    steps.some((other) => other[depth] !== step || depth === other.length - 1),
  );
  const without = (depth: number) => steps.map((each) => each.slice(depth).join("/") || ".");
  for (let depth = 0; depth <= shared; depth++) {
    if (without(depth).some((path) => mentions(prompt, path))) return without(depth);
  }
  const customary = first.findIndex((step) => !CUSTOMARY_FOLDER.test(step));
  return without(Math.max(0, Math.min(shared, customary < 0 ? shared : customary)));
}

function mentions(prompt: string, path: string): boolean {
  for (let at = prompt.indexOf(path); at >= 0; at = prompt.indexOf(path, at + 1)) {
    const before = prompt.slice(Math.max(0, at - 3), at).replace(/(?<![\w.])\.\/$/, "");
    if (!/[\w/.-]$/.test(before) && !/^[\w-]/.test(prompt.charAt(at + path.length))) return true;
  }
  return false;
}
