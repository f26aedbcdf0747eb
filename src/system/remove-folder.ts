import { rm } from "node:fs/promises";
import { runProcess } from "./process.ts";

/** Also deletes what an agent has made unreadable, or nested deeper than a path can be long. */
export async function removeFolder(dir: string): Promise<void> {
  await rm(dir, { recursive: true, force: true }).catch(async (error) => {
    const script = 'chmod -R u+rwX "$0"; rm -rf "$0"';
    const { exitCode } = await runProcess("/bin/sh", ["-c", script, dir], { env: {} });
    if (exitCode !== 0) throw error;
  });
}
