import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Environment } from "../model/host.ts";
import { endMarkedProcesses, killMarkedProcesses, startJanitor } from "./process/marks.ts";
import { removeFolder } from "./remove-folder.ts";
import type { TaskRunner } from "./workers/tasks.ts";

export type TempFolder = ReturnType<typeof createTempFolder>;

const removers = new Set<() => void>();
process.once("exit", () => {
  for (const removeNow of removers) removeNow();
});

/** It goes however this process ends, with each process that is marked with a path inside it. */
export function createTempFolder(env: Environment) {
  const dir = realpathSync(mkdtempSync(join(env.TMPDIR || tmpdir(), "eval-harness-")));
  const janitor = startJanitor(dir);
  const removeNow = () => {
    killMarkedProcesses(dir);
    rmSync(dir, { recursive: true, force: true, maxRetries: 3 });
    removers.delete(removeNow);
    janitor.child.kill("SIGKILL");
  };
  removers.add(removeNow);
  return {
    dir,
    removeNow,
    /** For a process that has no more use for it and should not wait: the janitor deletes it, perhaps after we end. */
    removeLater() {
      if (dir.includes("\n")) return removeNow();
      removers.delete(removeNow);
      janitor.child.stdin?.end();
    },
    /** A new folder with a random name. */
    folder: (prefix: string) => mkdtempSync(join(dir, `${prefix}-`)),
    /** Ends the marked processes and deletes the folder. */
    async remove(run?: TaskRunner) {
      await Promise.all([janitor.stop(), endMarkedProcesses(dir)]);
      await removeFolder(dir, run);
      removers.delete(removeNow);
    },
  };
}
