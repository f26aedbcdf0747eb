import { canonicalDigest } from "../evidence/digest.ts";
import { digestsByPath, type ProgramFiles, programFiles } from "../evidence/inputs/program-files.ts";
import type { SetupSource } from "../model/agent.ts";
import type { Case } from "../model/case.ts";
import type { Environment } from "../model/host.ts";
import { isWithin, statOf } from "../system/paths.ts";
import type { NamedPaths } from "./runner.ts";
import { RUNNERS, runnerOf } from "./runners.ts";

// The `serverCode` of all runners together, for selection, the gate and reuse.

const servers = Object.values(RUNNERS).flatMap(({ serverCode }) => serverCode ?? []);

export const configFiles = (source: SetupSource, env: Environment) =>
  servers.flatMap((s) => s.configFiles(source, env));
export const readLayers = (source: SetupSource, env: Environment) => servers.flatMap((s) => s.readLayers(source, env));

export function namedBySetup(source: SetupSource, env: Environment, ...kinds: NamedPaths[]): string[] {
  return servers.map((s) => s.namedBySetup(source, env)).flatMap((named) => kinds.flatMap((kind) => named[kind]));
}

export function namedByCase(testCase: Case, source: SetupSource): string[] {
  return servers.flatMap((s) => s.namedByCase(testCase, source, s === runnerOf(testCase.runner).serverCode));
}

export function bringsServerCode(testCase: Case, source: SetupSource): boolean {
  return runnerOf(testCase.runner).serverCode?.bringsServerCode(testCase, source) ?? false;
}

/** The files of `configRoot` that the set-up makes the server run or read, with all that they import. */
export function setupFiles(source: SetupSource, env: Environment): ProgramFiles {
  const values = namedBySetup(source, env, "values").filter((file) => statOf(file)?.isFile());
  const { files, ofPackages } = programFiles(namedBySetup(source, env, "programs"), source.configRoot, env);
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
  const [plainValues, programs] = [namedBySetup(source, env, "plainValues"), namedBySetup(source, env, "programs")];
  const values = plainValues.filter((file) => isWithin(configRoot, file) && statOf(file)?.isFile());
  return [...digestsByPath([...programFiles(programs, configRoot, env).files, ...values], configRoot)];
}
