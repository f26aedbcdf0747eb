import { copyFileSync, lstatSync, mkdirSync, rmSync } from "node:fs";
import { dirname, join, posix, relative, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { DISK_FULL } from "../../agent/fault.ts";
import { configFiles, namedByCase, namedBySetup, readLayers } from "../../agent/runners.ts";
import { caseServerDigest, setupFiles, setupState } from "../../agent/server-code.ts";
import type { SetupSource } from "../../model/agent.ts";
import { type Case, isMalformed, type Suite } from "../../model/case.ts";
import { mapValues } from "../../model/collections.ts";
import type { Environment, Host } from "../../model/host.ts";
import { Refusal } from "../../model/problem.ts";
import type { Settings } from "../../model/settings.ts";
import { ancestorsOf, hasCode, isWithin, pathsInside, realPath, statOf } from "../../system/files.ts";
import { defaultBaseRef, ensureCommit, type GitCredentials } from "../../system/git/git.ts";
import { type CommitTree, openCommitTree } from "../../system/git/tree.ts";
import { memoize } from "../../system/memo.ts";
import { createTempFolder } from "../../system/temp-folder.ts";
import { versionedFiles } from "../../system/tree-files.ts";
import { ifPresent } from "../cases/fixtures.ts";
import { CONFIG_PATHS, locateProject } from "../settings/config-file.ts";
import { loadSettings } from "../settings/settings.ts";
import { readVariable } from "../settings/variables.ts";
import { isProjectRoot, PLUGIN_MANIFEST } from "../skills/folders.ts";
import { type LoadedSuite, loadSuite } from "../suite.ts";

/** A commit's skills, cases, baselines, config and workflows, in a temporary folder. */
export interface Revision extends LoadedSuite {
  commit: string;
  /** The `root` of `settings`, which are from that commit's config, with the caller's flags and defaults. */
  dir: string;
  server: ServerComparison;
  /** Adds more of the commit's files to the folder. */
  write: CommitTree["write"];
  dispose(): void;
  /** Does not wait until the folder is gone. */
  disposeLater(): void;
}

/** As much of the working tree's settings as is known even if its config cannot be loaded. */
type WorkingTree = Pick<Settings, "root" | "given">;

export async function openRevision(
  settings: WorkingTree,
  ref: string,
  host: Host,
  credentials?: GitCredentials,
): Promise<Revision> {
  const commit = await ensureCommit(settings.root, ref, host, credentials);
  const { dir, removeNow: dispose, removeLater: disposeLater } = createTempFolder(host.env);
  try {
    const tree = await openCommitTree({ repository: settings.root, commit, into: dir }, host, credentials);
    await tree.write(configPaths(settings.root, host));
    const own = settingsAt(dir, commit, settings, host);
    await tree.write(skillPaths(own, tree));
    const side = { settings: own, suite: await loadWithFixtures(own, tree, settings.root) };
    const server = await writeServerInputs(side, settings.root, tree, host.env);
    return { ...side, commit, dir, server, write: tree.write, dispose, disposeLater };
  } catch (error) {
    dispose();
    throw error;
  }
}

function settingsAt(dir: string, commit: string, working: WorkingTree, host: Host): Settings {
  const moved = (path: string) => (isWithin(working.root, path) ? join(dir, relative(working.root, path)) : path);
  const settings = loadOrDropConfig(dir, commit, working, host);
  const evalFiles = mapValues(settings.evalFiles, (paths) => paths.map(moved));
  return { ...settings, root: dir, skillRoots: settings.skillRoots.map(moved), evalFiles };
}

/** A config that was committed broken counts as absent. Otherwise no pull request could pass, not even the one that mends it. */
function loadOrDropConfig(dir: string, commit: string, { root, given }: WorkingTree, host: Host): Settings {
  const options = { root, configRoot: dir, defaults: given.defaults };
  try {
    return loadSettings(host, given.flags, options);
  } catch (error) {
    const { configFile } = locateProject(host, options);
    // Only the temporary copy may go: a link could lead to a file that is not ours to delete.
    const isCopy = configFile !== undefined && isWithin(dir, realPath(dirname(configFile)) ?? "");
    if (!(error instanceof Refusal) || !isCopy) throw error;
    rmSync(configFile, { recursive: true });
    const settings = loadSettings(host, given.flags, options);
    const message = `At commit ${commit.slice(0, 7)} the config is not usable, and defaults apply: ${error.problem.message}`;
    return { ...settings, warnings: [...settings.warnings, { ...error.problem, message }] };
  }
}

/** What is read before the skills are, relative to `root`. */
function configPaths(root: string, host: Host): string[] {
  const homes = [root, ...ancestorsOf(resolve(host.cwd))];
  const files = [...CONFIG_PATHS, ".opencode/skills", ".opencode/vitest-evals", ".github/workflows"];
  const config = readVariable(host.env, "EVAL_HARNESS_CONFIG");
  const named = config ? [resolve(host.cwd, config)] : [];
  return pathsInside(root, [...homes.flatMap((home) => files.map((file) => join(home, file))), ...named]);
}

/** Whole skill roots; but of a root that is a whole project, only the folders that are skills or plugins. */
function skillPaths({ root, skillRoots, evalFiles }: Settings, tree: CommitTree): string[] {
  const skills = tree.paths.filter((path) => /(^|\/)skill\.md$/i.test(path)).map((path) => posix.dirname(path));
  // A link at the project's top may lead to a skill.
  const isTop = memoize((folder: string) => isProjectRoot(join(root, folder), skillRoots));
  const linked = tree.paths.filter((path) => isTop(posix.dirname(path))).map((path) => `${path}/SKILL.md`);
  const plugins = tree.paths
    .filter((path) => path.endsWith(`/${PLUGIN_MANIFEST}`))
    .flatMap((path) => [path, posix.join(path, "../../skills")]);
  const roots = [...skillRoots.filter((each) => !isProjectRoot(each, skillRoots)), ...Object.values(evalFiles).flat()];
  const scenarios = tree.paths.filter((path) => /(^|\/)eval\.ya?ml$/.test(path));
  return [...pathsInside(root, roots), ...scenarios, ...skills, ...linked, ...plugins, "evals"];
}

/** Cases and skills may name files anywhere in the commit. Those are written out, and the suite is loaded again. */
async function loadWithFixtures(settings: Settings, tree: CommitTree, workingTree: string): Promise<Suite> {
  const named = new Set<string>();
  const locate = (given: string) => {
    // An absolute path into the working tree means this commit's file.
    const isMoved = isWithin(workingTree, given) && !isWithin(settings.root, given);
    const path = isMoved ? join(settings.root, relative(workingTree, given)) : given;
    named.add(path);
    return ifPresent(path);
  };
  const suite = loadSuite(settings, {}, locate);
  const isIncomplete = await tree.write(pathsInside(settings.root, [...named]));
  return isIncomplete ? loadWithFixtures(settings, tree, workingTree) : suite;
}

/** Lends the files of `ref`, or of the commit at which this branch left the default branch. */
export async function withBase<T>(
  settings: Settings,
  host: Host,
  ref: string | undefined,
  use: (base: Revision) => Promise<T>,
): Promise<T> {
  const wanted = ref ?? (await defaultBaseRef(settings.root, host));
  const base = await openRevision(settings, wanted, host).catch((error) => {
    throw hasCode(error, "ENOSPC", "EDQUOT") ? new Refusal({ message: DISK_FULL }) : error;
  });
  try {
    return await use(base);
  } finally {
    base.dispose();
  }
}

/** Compares what a runner's server runs or reads at a commit with what it does in the working tree. */
export type ServerComparison = Awaited<ReturnType<typeof writeServerInputs>>;

/** Adds to a commit's copy all that its server needs. `root` is the working tree. */
async function writeServerInputs(side: LoadedSuite, root: string, tree: CommitTree, env: Environment) {
  const { settings, suite } = side;
  const dir = settings.root;
  const base = { ...settings, root, configRoot: dir };
  await tree.write(pathsInside(dir, configFiles(base, env)));
  const { values, commands } = namedBySetup(base, env);
  await tree.write(pathsInside(dir, [...values, ...commands]));
  const ofCases = suite.entries.flatMap((entry) => (isMalformed(entry) ? [] : namedByCase(entry, base)));
  // What a program imports can be told only once it is there.
  if ([...namedBySetup(base, env).programs, ...ofCases].some((path) => isWithin(dir, path))) await tree.write(["."]);
  const hasGenerated = copyGenerated({ ...base, configRoot: root }, dir, env);

  const proposed = (head: Settings) => ({ ...head, configRoot: root });
  return {
    /** Part of the set-up is not in Git, so what it was at the commit is unknown. */
    hasGenerated,
    sameSetup: (head: Settings) =>
      !hasGenerated && isDeepStrictEqual(setupState(proposed(head), env), setupState(base, env)),
    sameForCase: (now: Case, before: Case, head: Settings) =>
      caseServerDigest(now, proposed(head), env) === caseServerDigest(before, base, env),
  };
}

/**
 * A file that Git does not track, such as a built plugin or a key, is the workflow's doing and serves both sides.
 * Says whether there is one that may have changed with its sources, which a provider's key does not.
 */
function copyGenerated(working: SetupSource, dir: string, env: Environment): boolean {
  const { root } = working;
  const { values, plainValues } = namedBySetup(working, env);
  const copyOf = (file: string) => join(dir, relative(root, file));
  const configs = readLayers(working, env).flatMap(({ file, config }) =>
    file && Object.keys(config).length > 0 ? [file] : [],
  );
  const lacking = [...new Set([...configs, ...setupFiles(working, env).files])].filter(
    (file) => isWithin(root, file) && realPath(file) === file && statOf(file)?.isFile() && isFreePlace(copyOf(file)),
  );
  const tracked = new Set(lacking.length > 0 ? versionedFiles(root, env) : []);
  const generated = lacking.filter((file) => !tracked.has(file));
  for (const file of generated) {
    mkdirSync(dirname(copyOf(file)), { recursive: true });
    copyFileSync(file, copyOf(file));
  }
  return generated.some((file) => !values.includes(file) || plainValues.includes(file));
}

/** Nothing is there, and only real folders lead to it. */
function isFreePlace(path: string): boolean {
  const isPlainFolder = (part: string) => lstatSync(part, { throwIfNoEntry: false })?.isDirectory() ?? true;
  return ancestorsOf(path).reverse().every(isPlainFolder) && !statOf(path);
}
