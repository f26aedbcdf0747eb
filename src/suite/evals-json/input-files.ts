import { basename, dirname, join, posix, relative, sep } from "node:path";
import type { Problem } from "../../model/problem.ts";
import { displayPath, formatJson, isWithin, statOf } from "../../system/files.ts";
import { isJsonObject, objectOf } from "../../system/json-values.ts";
import { findPath, type PathProbe } from "../cases/fixtures.ts";
import type { FoundSkill } from "../skills/found-skill.ts";
import { itemsOf, listNode, mappingNode, membersOf, nodeOf, type SourceNode } from "../syntax/source-node.ts";
import { PROMPT_NAMES } from "./listing.ts";
import { booleanOf, filled, isEmpty, type LooseObject, listed, looseObject, textOf } from "./loose-object.ts";

/** Where an eval file is, and so where the paths in it start. */
export interface EvalsLocation {
  /** Absolute. */
  file: string;
  root: string;
  owner: FoundSkill;
  locate: PathProbe;
}

const STAGE_FILES =
  "git init -q -b main && git config user.name User && git config user.email user@example.com && git commit -q --allow-empty -m Start && git add -A";
const CUSTOMARY_FOLDER = /^(evals?|files|fixtures|inputs?)$/;

/** Gives `setup` as in the YAML format, and the paths in the workdir that the agent must be told of. */
export function takeInputFiles(entry: LooseObject, prompt: string, context: EvalsLocation, problems: Problem[]) {
  const problemsBefore = problems.length;
  const fixtures = new Map<string, string>();
  const contents = new Map<string, string>();

  const takeIfSet = (name: string) => {
    const node = entry.take([name]);
    return node && !isEmpty(node) && booleanOf(node) !== false ? node : undefined;
  };

  const scaffold = takeIfSet("scaffold");
  if (scaffold) {
    const name = textOf(scaffold);
    const places = name ? [`scaffolds/${name}`, `evals/scaffolds/${name}`, name] : [];
    const from = places.map((path) => findFile(path, context)).find((path) => path && statOf(path)?.isDirectory());
    const message = "The starter project that `scaffold` names was not found, so a verdict would mean nothing.";
    const fix = `Add it as the folder scaffolds/${name ?? "NAME"} beside this file, or \`skip\` the case.`;
    if (from) fixtures.set(".", asSource(from, context));
    else problems.push({ line: scaffold.line, message, fix });
  }

  const named = entry.take(["fixture", "fixture_dir", "fixture_path"]);
  const files = entry.take(["files", "input_files", "fixtures"]);
  const paths: { written: string; from: string }[] = [];
  for (const item of [named, files].flatMap(filesIn)) {
    const { source, destination, content } = sourceOf(item);
    if (content !== undefined && destination !== undefined) {
      contents.set(destination, content);
      continue;
    }
    if (source === undefined) {
      const fix = 'Give its path, or write `{ "path": "…", "content": "…" }`.';
      problems.push({ line: item.line, message: "This input file has no path.", fix });
      continue;
    }
    const from = findFile(source, context);
    if (from === undefined) {
      problems.push({ line: item.line, ...missingFile(source, context) });
      continue;
    }
    if (isInstruction(from, context) && !destination && !prompt.includes(basename(from))) continue;
    // A named fixture folder is the project that the agent works in.
    const to = destination ?? (item === named && statOf(from)?.isDirectory() ? "." : undefined);
    if (to === undefined) paths.push({ written: source, from });
    else fixtures.set(to, asSource(from, context));
  }

  const destinations = destinationsOf(paths, prompt);
  for (const [index, { from }] of paths.entries()) fixtures.set(destinations[index] ?? ".", asSource(from, context));
  const unmentioned = [...destinations, ...contents.keys()].filter((path) => path !== "." && !mentions(prompt, path));
  const setup = fixtures.size + contents.size > 0 ? { fixtures: filled(fixtures), files: filled(contents) } : undefined;
  const stage = takeIfSet("stage_files");
  if (!stage) return { setup, unmentioned };
  if (problems.length === problemsBefore && !(setup && booleanOf(stage))) {
    const message = "`stage_files` has no input files to stage in Git, so a verdict would mean nothing.";
    problems.push({ line: stage.line, message, fix: "Set it to true, and list them under `files`." });
  }
  return { setup: { ...setup, commands: [STAGE_FILES] }, unmentioned };
}

function missingFile(path: string, { file, owner, root }: EvalsLocation): Problem {
  const folders = [dirname(file), owner.skill.dir].map((dir) => displayPath(root, dir));
  const message = `The input file \`${path.slice(0, 200)}\` does not exist.`;
  return { message, fix: `Add it under ${folders.join(" or ")}, or correct the path.` };
}

function asSource(from: string, { owner }: EvalsLocation): string {
  return relative(join(owner.skill.dir, "evals"), from).split(sep).join("/") || ".";
}

/** A path of an eval file, as a YAML case would write it. */
function sourcePath(path: string, context: EvalsLocation): string {
  const from = path === "" ? undefined : findFile(path, context);
  return from === undefined ? path : asSource(from, context);
}

/** `{ "a.txt": "…" }` is a list of files with their content. */
function filesIn(node: SourceNode | undefined): SourceNode[] {
  const members = membersOf(node);
  const isByName =
    members.length > 0 && members.every(([path, { value }]) => /[./]/.test(path) && typeof value === "string");
  return isByName ? members.map(([path, { value, line }]) => nodeOf({ path, content: value }, line)) : listed(node);
}

function sourceOf(item: SourceNode): { source?: string; destination?: string; content?: string } {
  if (!isJsonObject(item.value)) return { source: textOf(item) };
  const file = looseObject(item);
  const inline = file.take(["content", "contents"]);
  const content =
    inline && (typeof inline.value === "string" ? inline.value : (textOf(inline) ?? formatJson(inline.value)));
  const source = inline ? undefined : file.text(["source", "src", "from", "path", "file"]);
  const destination = file.text(["destination", "dest", "to", "target", "path", "file", "name", "filename"]);
  return { source, content, destination };
}

/**
 * Some list the parts of the skill that bear on a case. As a fixture, such a file would give the skill to an agent
 * that is meant to have none, and each edit of it would count as a change of the test.
 */
function isInstruction(from: string, { owner }: EvalsLocation): boolean {
  return from === join(owner.skill.dir, "SKILL.md") || isWithin(join(owner.skill.dir, "references"), from);
}

/** People write paths from the eval file's folder, from the skill's, or from the repository's top. */
function findFile(path: string, { file, owner, root, locate }: EvalsLocation): string | undefined {
  const folder = dirname(file);
  const bases = [folder, dirname(folder), owner.skill.dir, join(folder, "files"), join(folder, "fixtures"), root];
  return findPath(path, bases, locate);
}

/**
 * Puts the files where the prompt expects them: `files/sales.csv` becomes `sales.csv` if the prompt says so.
 * All lose the same leading folders, so that they keep their places beside each other.
 */
function destinationsOf(paths: { written: string }[], prompt: string): string[] {
  const steps = paths.map(({ written }) =>
    posix
      .normalize(written.replaceAll("\\", "/"))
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

/** The keys of conversations and set-up, as in a YAML case. They keep their lines, and are checked as that case's. */
export function takeCaseKeys(entry: LooseObject, inputs: object, context: EvalsLocation): Map<string, SourceNode> {
  const keys = new Map<string, SourceNode>();
  const take = (key: string, translate = (node: SourceNode) => node, fits?: (node: SourceNode) => boolean) => {
    const node = entry.take([key], fits);
    if (node && node.value !== null) keys.set(key, translate(node));
  };
  const located = (node: SourceNode) =>
    mapMembers(node, (_, path) =>
      typeof path.value === "string" ? nodeOf(sourcePath(path.value, context), path.line) : path,
    );

  take("turns", (node) => (Array.isArray(node.value) ? listNode(itemsOf(node).map(messageOf), node.line) : node));
  take("budget", undefined, (node) => membersOf(node).some(([key]) => key === "max_seconds"));
  take("user");
  take("max_turns", undefined, () => keys.has("user"));
  take("check_files", located);
  take("network", (node) =>
    typeof node.value === "boolean" ? nodeOf(node.value ? "public" : "none", node.line) : node,
  );
  // Some only name the servers that a person should have.
  take("mcp", undefined, ({ value }) => isJsonObject(value));
  const withSources = (node: SourceNode) =>
    mapMembers(node, (key, part) => (key === "fixtures" ? located(part) : part));
  take("setup", (node) => merged(nodeOf(inputs, node.line), withSources(node)), isSetup);
  return keys;
}

/** Some describe the situation in words, or in fields of their own. */
function isSetup({ value }: SourceNode): boolean {
  const { commands, stubs, files, fixtures } = objectOf(value);
  return commands !== undefined || stubs !== undefined || isJsonObject(files) || isJsonObject(fixtures);
}

/** `{ "role": "user", "content": "…" }` is its text. One that holds more, such as its own checks, is left to be refused. */
function messageOf(turn: SourceNode): SourceNode {
  const fields = membersOf(turn).filter(([key, { value }]) => key !== "role" || value !== "user");
  return (fields.length === 1 && looseObject(turn).take(["content", "message", "user", ...PROMPT_NAMES])) || turn;
}

function mapMembers(node: SourceNode, change: (key: string, member: SourceNode) => SourceNode): SourceNode {
  if (!isJsonObject(node.value)) return node;
  return mappingNode(new Map(membersOf(node).map(([key, member]) => [key, change(key, member)])), node.line);
}

function merged(under: SourceNode, over: SourceNode): SourceNode {
  if (under !== over && Array.isArray(under.value) && Array.isArray(over.value))
    return listNode([...itemsOf(under), ...itemsOf(over)], over.line);
  if (!isJsonObject(over.value)) return over;
  const members = new Map(membersOf(under));
  for (const [key, member] of membersOf(over)) members.set(key, merged(members.get(key) ?? member, member));
  return mappingNode(members, over.line);
}
