import { existsSync, lstatSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { succeeds } from "../../../model/problem.ts";
import { isWithin, realPath, statOf } from "../../../system/files.ts";
import { accessTo } from "../../../system/sandbox/view.ts";
import type { ConfigObject } from "../config-object.ts";
import type { AttemptConfig } from "./directory-config.ts";

type Use = "read" | "search" | "write";

/** OpenCode's file tools run in the server, outside the sandbox. Each one's argument that names a path, and its use. */
const FILE_TOOLS: Record<string, [argument: string, use: Use]> = {
  read: ["filePath", "read"],
  lsp: ["filePath", "read"],
  write: ["filePath", "write"],
  edit: ["filePath", "write"],
  glob: ["path", "search"],
  grep: ["path", "search"],
};

const PATCH_HEADER = /^(\s*\*\*\* (?:Add File|Delete File|Update File|Move to):)([^\n]+)/gm;
/** OpenCode attaches each file that a subagent's prompt mentions in this way. */
const MENTION = /(?<![\w`])@(\.?[^\s`,.]*(?:\.[^\s`,.]+)*)/g;
/** OpenCode adds these to the result of reading any file below them. */
const INSTRUCTION_FILES = ["AGENTS.md", "CLAUDE.md", "CONTEXT.md"];

export function touchesFiles(tool: string, args: ConfigObject): boolean {
  return Object.hasOwn(FILE_TOOLS, tool) || tool === "apply_patch" || (tool === "task" && mentions(args).length > 0);
}

/** Throws if a tool call would reach beyond the attempt's view. Paths in `/tmp` are led to where the shell has them. */
export function guardPaths(tool: string, args: ConfigObject, attempt: AttemptConfig): void {
  const [argument, use] = FILE_TOOLS[tool] ?? [];
  if (argument && use && typeof args[argument] === "string") args[argument] = guard(args[argument], use, attempt);
  if (tool === "bash" && typeof args.workdir === "string") args.workdir = locate(args.workdir, attempt);
  if (tool === "apply_patch" && typeof args.patchText === "string") {
    const guardHeader = (_: string, header: string, path: string) =>
      `${header} ${guard(path.trim(), "write", attempt)}`;
    args.patchText = args.patchText.replace(PATCH_HEADER, guardHeader);
  }
  if (tool === "task" && typeof args.prompt === "string") {
    // In backticks, a mention is only text.
    const quote = (mention: string) => `${mention.replaceAll("@", "`@")}\``;
    args.prompt = args.prompt.replace(MENTION, (mention, name) =>
      mayAttach(name, attempt) ? mention : quote(mention),
    );
  }
}

function mayAttach(name: string, attempt: AttemptConfig): boolean {
  // A mention is relative to the repository, or to `/` where there is none.
  const paths = name.startsWith("~/")
    ? [join(homedir(), name.slice(2))]
    : ["/", attempt.work].map((base) => resolve(base, name));
  return !name || paths.filter(existsSync).every((path) => succeeds(() => checkReading(path, attempt)));
}

function mentions({ prompt }: ConfigObject): string[] {
  return [...String(prompt).matchAll(MENTION)].flatMap(([, name]) => (name ? [name] : []));
}

function guard(given: string, use: Use, attempt: AttemptConfig): string {
  const located = locate(given, attempt);
  const path = resolve(attempt.work, located);
  if (use === "read") checkReading(path, attempt);
  else check(path, use, attempt);
  // Given anything but a folder, OpenCode searches the folder around it.
  if (use === "search" && !statOf(path)?.isDirectory()) check(dirname(resolveLinks(path) ?? path), use, attempt);
  return located;
}

/** The path that the tool is to use. `..` is resolved here, so that the tool cannot take it to mean something else. */
function locate(given: string, { work, tmp, view, sandboxPid }: AttemptConfig): string {
  if (/^\$TMPDIR(\/|$)/.test(given)) return join(tmp, given.slice("$TMPDIR".length));
  const path = resolve(work, given);
  const isInShellsTmp = sandboxPid !== undefined && isWithin("/tmp", path) && accessTo(view, path) === "none";
  if (isInShellsTmp) return join(tmp, path.slice("/tmp".length));
  return given.split("/").includes("..") ? path : given;
}

function checkReading(path: string, attempt: AttemptConfig): void {
  check(path, "read", attempt);
  const { work } = attempt;
  for (let folder = dirname(path); folder !== work && folder.startsWith(work); folder = dirname(folder)) {
    const files = INSTRUCTION_FILES.map((name) => join(folder, name));
    for (const file of files.filter(existsSync)) check(file, "read", attempt);
  }
}

function check(path: string, use: Use, { view }: AttemptConfig): void {
  const real = resolveLinks(path);
  const access = real === undefined ? "none" : accessTo(view, real);
  const holdsHidden =
    use === "search" && view.some((rule) => rule.access === "none" && isWithin(real ?? "/", rule.path));
  if (access === "none" || holdsHidden) throw new Error(`${path} is outside this workspace.`);
  if (use === "write" && access !== "write") throw new Error(`${path} is read-only.`);
  const stats = statOf(path);
  // Opening a FIFO or a device would block the server.
  if (stats && !stats.isFile() && !stats.isDirectory()) throw new Error(`${path} is not a regular file.`);
}

/** Where a path leads, or would if it were made. Nothing for a link that leads nowhere. */
function resolveLinks(path: string): string | undefined {
  const real = realPath(path);
  if (real !== undefined) return real;
  const parent = resolveLinks(dirname(path));
  if (parent === undefined) return undefined;
  const entry = join(parent, basename(path));
  return lstatSync(entry, { throwIfNoEntry: false }) ? undefined : entry;
}
