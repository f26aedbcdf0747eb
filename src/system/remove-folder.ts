import { promises, rmSync } from "node:fs";
import { runProcess } from "./process/process.ts";
import { defineTask, type TaskRunner } from "./workers/tasks.ts";

const WHOLE = { recursive: true, force: true };

export const removeTask = defineTask("delete a folder", (dir: string) => rmSync(dir, WHOLE));

/** Also deletes what an agent has made unreadable, or nested deeper than a path can be long. */
export async function removeFolder(dir: string, run?: TaskRunner): Promise<void> {
  // Node's own `rm` starts on all files at once, which holds this thread for seconds if they are many.
  await (run ? run(removeTask, dir) : promises.rm(dir, WHOLE)).catch(async (error) => {
    const script = 'chmod -R u+rwX "$0"; rm -rf "$0"';
    const { exitCode } = await runProcess("/bin/sh", ["-c", script, dir], { env: {} });
    if (exitCode !== 0) throw error;
  });
}
