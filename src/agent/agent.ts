import { setMaxListeners } from "node:events";
import { realpathSync } from "node:fs";
import type { Agent, ShellOutput } from "../model/agent.ts";
import type { Host } from "../model/host.ts";
import type { Network } from "../model/network.ts";
import { Refusal } from "../model/problem.ts";
import type { Settings } from "../model/settings.ts";
import { onAbort } from "../system/process/timing.ts";
import { removeFolder } from "../system/remove-folder.ts";
import { makeAttempt } from "./attempt.ts";
import { faultOf } from "./fault.ts";
import { isolationOf, shellHostOf } from "./isolation.ts";
import { judgeService } from "./judge-service.ts";
import { runnerOf } from "./runners.ts";
import { createRuntime, type Runtime } from "./runtime.ts";
import { judgeOf, knownSecretsOf, setupDigest } from "./setup.ts";
import { openSandbox } from "./workspace/sandbox.ts";
import { layOutWorkspace } from "./workspace/workspace.ts";

const CHECK_TIMEOUT_MS = 60_000;

/** Nothing is read, installed or started until a method needs it. */
export function createAgent(settings: Settings, host: Host): Agent {
  const closing = new AbortController();
  setMaxListeners(0, closing.signal);
  const leaveHost = onAbort(host.signal, () => closing.abort());
  const runtime = createRuntime(settings, { ...host, signal: closing.signal });

  /** Closing interrupts the work and waits for it. */
  function run<T>(signal: AbortSignal, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const either = new AbortController();
    const listeners = [signal, closing.signal].map((source) => onAbort(source, () => either.abort()));
    const result = work(either.signal).finally(() => {
      for (const stopListening of listeners) stopListening();
    });
    return runtime.kept(result);
  }

  const faultIn = (check?: Promise<unknown>) =>
    Promise.resolve(check).then(
      () => undefined,
      (error) => faultOf(error, closing.signal),
    );

  return {
    attempt: (request, signal) => run(signal, (either) => makeAttempt(request, runtime, either)),
    judge: (request, signal) => run(signal, (either) => judgeOf(runtime)(request, either)),
    shell: (command, workdir, signal, network = settings.network) =>
      run(signal, (either) => runCheckCommand(command, workdir, runtime, either, network)),
    version: (runner) => runnerOf(runner).version(runtime),
    preflight: (runner, model) => faultIn(runnerOf(runner).preflight?.(model, runtime)),
    defaultModel: () => judgeService.setupOf(runtime).model,
    setupDigest: (model) => setupDigest(model, runtime),
    unusableReason: (model) => faultIn(judgeService.access(model, runtime)),
    isUnlisted: async (model) => (await judgeService.access(model, runtime)).unlisted !== undefined,
    takesImages: (model) => run(closing.signal, (signal) => judgeService.takesImages(model, runtime, signal)),
    isolation: () => isolationOf(runtime),
    secrets: () => knownSecretsOf(runtime),
    async close() {
      leaveHost();
      closing.abort();
      await runtime.close();
    },
  };
}

/** Runs a check's command as an agent's would be run, but with none of the case's or the config's variables. */
async function runCheckCommand(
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
    const { truncated, ...output } = await run(command, { timeoutMs: CHECK_TIMEOUT_MS, signal }).finally(close);
    signal.throwIfAborted();
    if (truncated)
      throw new Refusal({ message: "The command's output is over the limit of 10 MB.", fix: "Filter it." });
    return output;
  } finally {
    await removeFolder(workspace.dir);
  }
}
