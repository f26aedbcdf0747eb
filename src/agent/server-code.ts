import { canonicalDigest } from "../evidence/digest.ts";
import { digestsByPath, type ProgramFiles, programFiles } from "../evidence/inputs/program-files.ts";
import type { SetupSource } from "../model/agent.ts";
import type { Case } from "../model/case.ts";
import type { Environment } from "../model/host.ts";
import { isWithin, statOf } from "../system/files.ts";
import { namedByCase, namedBySetup, readLayers } from "./runners.ts";

// What a server runs or reads outside the sandbox, for selection, the gate and reuse.

/** The files of `configRoot` that the set-up makes the server run or read, with all that they import. */
export function setupFiles(source: SetupSource, env: Environment): ProgramFiles {
  const named = namedBySetup(source, env);
  const values = named.values.filter((file) => statOf(file)?.isFile());
  const { files, ofPackages } = programFiles(named.programs, source.configRoot, env);
  const all = [...new Set([...files, ...values])];
  return { files: all.filter((file) => isWithin(source.configRoot, file)).sort(), ofPackages };
}

/** Equal for two trees whose config files, and all that the set-up names in them, give an attempt the same. */
export function setupState(source: SetupSource, env: Environment): unknown {
  return [
    readLayers(source, env).flatMap(({ config, problem }) => [...Object.entries(config), ...(problem ? [null] : [])]),
    digestsByPath(setupFiles(source, env).files, source.configRoot),
  ];
}

/** Undefined for nearly every case: its code, if it has any, is all among its fixtures. */
export function caseServerDigest(testCase: Case, source: SetupSource, env: Environment): string | undefined {
  const entries = namedByCase(testCase, source);
  if (entries.length === 0) return undefined;
  const { files } = programFiles(entries, source.configRoot, env);
  return canonicalDigest([...digestsByPath(files, source.configRoot)]);
}

/** For the key under which evidence is reused. Unlike `setupFiles`, it covers programs outside the repository. */
export function setupCodeDigests(source: SetupSource, env: Environment): [path: string, digest: string][] {
  const { configRoot } = source;
  const { plainValues, programs } = namedBySetup(source, env);
  const values = plainValues.filter((file) => isWithin(configRoot, file) && statOf(file)?.isFile());
  return [...digestsByPath([...programFiles(programs, configRoot, env).files, ...values], configRoot)];
}
