import { availableParallelism } from "node:os";
import { createAgent } from "../../agent/agent.ts";
import { createManifestGrader, type ManifestGrader, type Regraded, regradeTask } from "../../engine/manifest-grader.ts";
import type { Host } from "../../model/host.ts";
import type { Settings } from "../../model/settings.ts";
import { loadSettings } from "../../suite/settings/settings.ts";
import { readVariable } from "../../suite/settings/variables.ts";
import { runInWorker } from "../../system/workers/pool.ts";

/** Fewer are done before a worker has started and warmed up. */
const FEWEST_TO_SHARE = 1000;
const BATCH = 100;
/** More than this thread grades while the worker is at one batch. Few, since the results beyond them wait in memory. */
const LEFT_AHEAD = 250;

/** Gives the grader for these files, which are then asked for in their order. */
export type GraderFor = (files: readonly string[]) => ManifestGrader;

/**
 * A case's own commands run only if the operator allows it, and then confined like those of a run.
 * No config file has a say in that, since one may have come with the evidence; a caller can give `settings` that it trusts.
 */
export async function withManifestGrader<T>(
  host: Host,
  use: (graderFor: GraderFor) => Promise<T>,
  settings?: Settings,
): Promise<T> {
  if (!readVariable(host.env, "EVAL_ALLOW_UNSAFE_SHELL")) return use((files) => sharedWithWorker(files, host));
  const agent = createAgent(settings ?? loadSettings(host, {}, { ignoreConfig: true }), host);
  try {
    return await use(() => createManifestGrader(host, (...command) => agent.shell(...command)));
  } finally {
    await agent.close();
  }
}

/** Told how many files have been found so far, so that a worker can start while the search goes on. */
export function expectManifests(count: number): void {
  if (count === FEWEST_TO_SHARE && availableParallelism() > 1) runInWorker.startAhead();
}

/** Grades `files` in their order, while a worker takes batches a little further on. */
function sharedWithWorker(files: readonly string[], host: Host): ManifestGrader {
  const grade = createManifestGrader(host);
  if (files.length < FEWEST_TO_SHARE || availableParallelism() === 1) return grade;
  const ready = new Map<string, Regraded>();
  // The next comes last, where taking it is cheap.
  const untaken = files.toReversed();

  async function help(): Promise<void> {
    while (untaken.length > LEFT_AHEAD + BATCH && !host.signal.aborted) {
      const batch = { files: untaken.splice(-LEFT_AHEAD - BATCH, BATCH), env: { ...host.env } };
      for (const result of await runInWorker(regradeTask, batch)) ready.set(result.file, result);
    }
  }
  // Whatever the worker does not deliver is graded here, where its error is reported too.
  help().catch(() => {});

  return async (file) => {
    const result = ready.get(file);
    const at = ready.delete(file) ? -1 : untaken.lastIndexOf(file);
    if (at >= 0) untaken.length = at;
    return result ?? grade(file);
  };
}
