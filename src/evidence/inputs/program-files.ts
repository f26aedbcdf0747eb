import { readFileSync } from "node:fs";
import { dirname, extname, join, resolve } from "node:path";
import { parse } from "jsonc-parser";
import type { Environment } from "../../model/host.ts";
import { LIMITS } from "../../model/limits.ts";
import { displayPath, isWithin, realPath, statOf } from "../../system/files.ts";
import { isJsonObject, objectOf } from "../../system/json-values.ts";
import { memoize } from "../../system/memo.ts";
import { filesBelow, versionedFiles } from "../../system/tree-files.ts";
import { listDigests } from "./inputs.ts";
import { JAVASCRIPT, referencesOf, SCRIPT, spellingsOf } from "./program-references.ts";

/** Absolute paths of regular files, or of links to them. */
export interface ProgramFiles {
  files: string[];
  /** Those of `files` that decide what a package manager installs for the program. */
  ofPackages: string[];
}

const NODE_MANIFEST =
  /\/(package(-lock)?\.json|npm-shrinkwrap\.json|yarn\.lock|pnpm-(lock|workspace)\.yaml|bun\.lockb?|[jt]sconfig\.json)$/;
const PYTHON_MANIFEST = /\/(pyproject\.toml|requirements[^/]*\.txt|(uv|poetry|Pipfile)\.lock)$/;
const PACKAGE_FILE = /\/package\.json$/;
const INSTALLED = /(^|\/)(node_modules|\.venv)(\/|$)/;

/** These files and folders, and all that they import or name. Where that cannot be told, all the scripts of `top`. */
export function programFiles(entries: string[], top: string, env: Environment): ProgramFiles {
  const tree = openTree(top, env);
  const own = follow(entries, tree);
  // The repository's own packages are reached through `node_modules`, and may import more of them.
  let local = new Set<string>();
  for (let known = 0; known < tree.localPackages.size; ) {
    known = tree.localPackages.size;
    local = follow([...tree.localPackages], tree);
  }
  const ofPackages = [...local, ...tree.manifests];
  return { files: [...new Set([...own, ...ofPackages])].sort(), ofPackages };
}

function follow(entries: string[], tree: ReturnType<typeof openTree>): Set<string> {
  const { top } = tree;
  const found = new Set<string>();
  const opened = new Set<string>();
  const addScripts = memoize(([folder, language]: [string, RegExp]) => {
    for (const file of tree.written(language)) if (isWithin(folder, file)) found.add(file);
  }, String);

  const tried = new Set<string>();
  const add = (path: string, mayBeFolder: boolean): void => {
    if (!mayBeFolder && tried.has(path)) return;
    tried.add(path);
    const isInstalled = tree.isInstalled(path);
    if (isInstalled) tree.noteManifests(dirname(path), path.includes("/.venv") ? PYTHON_MANIFEST : NODE_MANIFEST);
    const stats = isInstalled ? undefined : statOf(path);
    if (stats?.isFile()) found.add(path);
    const folder = mayBeFolder && stats?.isDirectory() && realPath(path);
    if (!folder || opened.has(folder) || !isWithin(top, folder)) return;
    opened.add(folder);
    if (folder === top) addScripts([top, SCRIPT]);
    else for (const file of filesBelow(folder, ["node_modules", ".venv"])) add(path + file.slice(folder.length), true);
  };

  const addSpellings = memoize((path: string) => {
    for (const each of spellingsOf(path, statOf(path)?.isDirectory() === true)) add(each, false);
  });

  for (const entry of entries) add(entry, true);
  // The loop also reaches what is added meanwhile.
  for (const file of found) {
    // A package's manifest says where its code is. One that is only read, as for a version, brings none.
    const isPackageInUse = PACKAGE_FILE.test(file) && opened.has(dirname(realPath(file) ?? file));
    const text = isPackageInUse ? readFileSync(file, "utf8") : scriptText(file);
    if (text === undefined) continue;
    const dir = dirname(realPath(file) ?? file);
    const { paths, packages, unnamed } = referencesOf(file, text);
    for (const path of new Set(paths.filter((each) => each.includes("/") || !INSTALLED.test(each)))) {
      const beside = resolve(join(dir, path));
      // At the top, a word such as "test" is more likely a word than the folder.
      add(beside, !isWithin(beside, dir) && (dir !== top || path.includes("/")));
      if (path.startsWith(".")) addSpellings(beside);
      if (path.includes("/")) add(join(top, path), false);
    }
    if (!isWithin(top, dir)) continue;
    // A name that is no package is an alias, which could stand for any file.
    for (const name of new Set(packages)) if (!tree.notePackage(name, dir)) addScripts([top, JAVASCRIPT]);
    if (unnamed) addScripts([unnamed === "folder" ? dir : top, languageOf(file)]);
    if (file.endsWith(".py")) tree.noteManifests(dir, PYTHON_MANIFEST);
  }
  return found;
}

/** What is installed is not walked: the files that it is installed from stand for it. */
function openTree(top: string, env: Environment) {
  const listing = memoize((dir: string) => versionedFiles(dir, env));
  const isInstalled = (path: string) => isWithin(top, path) && INSTALLED.test(displayPath(top, path));
  const versioned = (isWanted: (file: string) => boolean) =>
    listing(top).filter((file) => isWanted(file) && statOf(file)?.isFile());
  const written = memoize((name: RegExp) => versioned((file) => name.test(file) && !isInstalled(file)), String);
  const above = (dir: string, name: RegExp) => written(name).filter((file) => isWithin(dirname(file), dir));
  const packageAt = memoize((file: string) => objectOf(parse(readFileSync(file, "utf8"))));
  const packagesNamed = memoize((name: string) =>
    written(PACKAGE_FILE).filter((file) => packageAt(file).name === name),
  );
  const [manifests, localPackages] = [new Set<string>(), new Set<string>()];

  function noteManifests(dir: string, name: RegExp): void {
    const committedPackages = manifests.size === 0 ? versioned(isInstalled) : [];
    for (const file of [...above(dir, name), ...committedPackages]) manifests.add(file);
  }

  /** Says whether there is such a package. */
  function notePackage(imported: string, dir: string): boolean {
    const name = imported.split("/", imported.startsWith("@") ? 2 : 1).join("/");
    noteManifests(dir, NODE_MANIFEST);
    const lists = above(dir, PACKAGE_FILE).flatMap((file) => Object.entries(packageAt(file)));
    const local = packagesNamed(name);
    for (const file of local) localPackages.add(dirname(file));
    const isDeclared = lists.some(([key, list]) => /dependencies$/i.test(key) && isJsonObject(list) && name in list);
    return isDeclared || local.length > 0 || name.startsWith("@opencode-ai/");
  }

  return { top, isInstalled, written, manifests, localPackages, noteManifests, notePackage };
}

function scriptText(file: string): string | undefined {
  const mayBeScript = SCRIPT.test(file) || extname(file) === "";
  if (!mayBeScript || (statOf(file)?.size ?? 0) > LIMITS.documentBytes) return undefined;
  const text = readFileSync(file, "utf8");
  return extname(file) !== "" || text.startsWith("#!") ? text : undefined;
}

function languageOf(file: string): RegExp {
  if (JAVASCRIPT.test(file)) return JAVASCRIPT;
  return SCRIPT.test(file) ? new RegExp(`\\${extname(file)}$`) : SCRIPT;
}

/** By their paths from `top`, so that two trees compare. */
export function digestsByPath(files: string[], top: string): Map<string, string> {
  const digestOf = (file: string) => listDigests([{ path: "", from: realPath(file) ?? file }]).digest;
  return new Map(files.map((file) => [displayPath(top, file), digestOf(file)]));
}
