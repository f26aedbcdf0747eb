import { unlessThrown } from "../../model/problem.ts";
import { statOf } from "../../system/files.ts";
import { runInWorker } from "../../system/workers/pool.ts";
import { defineTask } from "../../system/workers/tasks.ts";
import { sha256 } from "../digest.ts";
import { type CaseFiles, type Input, inputsOf } from "./inputs.ts";

export const stampTask = defineTask("look for edited inputs", (files: CaseFiles) =>
  inputsOf(files).map((input) => ({ key: input.key, stamp: stampOf(input) })),
);

/** Files are hashed once a run but copied for each attempt, so an edit in between makes the hashes untrue. */
export function createInputWatch() {
  const stamps = new Map<string, string>();
  return {
    /** Call it before the files are hashed. */
    begin(testCase: CaseFiles): void {
      for (const input of inputsOf(testCase)) if (!stamps.has(input.key)) stamps.set(input.key, stampOf(input));
    },
    async wereEdited({ skillsLoaded, fixtures, scripts, checkFiles }: CaseFiles): Promise<boolean> {
      const files = { skillsLoaded, fixtures, scripts, checkFiles };
      const now = await runInWorker(stampTask, files).catch(() => undefined);
      return now?.some(({ key, stamp }) => stamps.get(key) !== stamp) ?? true;
    },
  };
}

function stampOf(input: Input): string {
  const timesOf = () => input.files().map(({ path, from }) => `${path} ${from && statOf(from)?.ctimeMs}`);
  return unlessThrown(() => sha256(timesOf().join("\0"))) ?? "unreadable";
}
