import { realpathSync } from "node:fs";
import type { ShellOutput } from "../model/agent.ts";
import type { Network } from "../model/network.ts";
import { Refusal } from "../model/problem.ts";
import { removeFolder } from "../system/remove-folder.ts";
import { shellHostOf } from "./isolation.ts";
import type { Runtime } from "./runtime.ts";
import { openSandbox } from "./workspace/sandbox.ts";
import { layOutWorkspace } from "./workspace/workspace.ts";

const TIMEOUT_MS = 60_000;

/** Runs a check's command as an agent's would be run, but with none of the case's or the config's variables. */
export async function runCheckCommand(
  command: string,
  workdir: string,
  runtime: Runtime,
  signal: AbortSignal,
  network?: Network,
): Promise<ShellOutput> {
  signal.throwIfAborted();
  const host = await shellHostOf(runtime);
  const workspace = { ...layOutWorkspace(runtime.scratch().folder("check")), work: realpathSync(workdir) };
  try {
    const { run, close } = await openSandbox(host, workspace, { EVAL_WORKDIR: workspace.work }, network);
    const { truncated, ...output } = await run(command, { timeoutMs: TIMEOUT_MS, signal }).finally(close);
    signal.throwIfAborted();
    if (truncated)
      throw new Refusal({ message: "The command's output is over the limit of 10 MB.", fix: "Filter it." });
    return output;
  } finally {
    await removeFolder(workspace.dir);
  }
}
