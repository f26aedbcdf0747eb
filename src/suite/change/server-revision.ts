import { copyFileSync, lstatSync, mkdirSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { isDeepStrictEqual } from "node:util";
import {
  caseServerDigest,
  configFiles,
  namedByCase,
  namedBySetup,
  readLayers,
  setupFiles,
  setupState,
} from "../../agent/server-code.ts";
import type { SetupSource } from "../../model/agent.ts";
import { type Case, isMalformed } from "../../model/case.ts";
import type { Environment } from "../../model/host.ts";
import type { Settings } from "../../model/settings.ts";
import type { CommitTree } from "../../system/git/tree.ts";
import { ancestorsOf, isWithin, pathsInside, realPath, statOf } from "../../system/paths.ts";
import { versionedFiles } from "../../system/tree-files.ts";
import type { LoadedSuite } from "../suite.ts";

/** Compares what a runner's server runs or reads at a commit with what it does in the working tree. */
export type ServerComparison = Awaited<ReturnType<typeof writeServerInputs>>;

/** Adds to a commit's copy all that its server needs. `root` is the working tree. */
export async function writeServerInputs(side: LoadedSuite, root: string, tree: CommitTree, env: Environment) {
  const { settings, suite } = side;
  const dir = settings.root;
  const base = { ...settings, root, configRoot: dir };
  await tree.write(pathsInside(dir, configFiles(base, env)));
  await tree.write(pathsInside(dir, namedBySetup(base, env, "values", "commands")));
  const ofCases = suite.entries.flatMap((entry) => (isMalformed(entry) ? [] : namedByCase(entry, base)));
  // What a program imports can be told only once it is there.
  if ([...namedBySetup(base, env, "programs"), ...ofCases].some((path) => isWithin(dir, path))) await tree.write(["."]);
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
  const [values, plainValues] = [namedBySetup(working, env, "values"), namedBySetup(working, env, "plainValues")];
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
