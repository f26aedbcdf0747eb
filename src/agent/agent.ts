import { setMaxListeners } from "node:events";
import type { Agent } from "../model/agent.ts";
import type { Host } from "../model/host.ts";
import type { Settings } from "../model/settings.ts";
import { onAbort } from "../system/process/timing.ts";
import { makeAttempt } from "./attempt.ts";
import { runCheckCommand } from "./check-shell.ts";
import { faultOf } from "./fault.ts";
import { isolationOf } from "./isolation.ts";
import { judgeService } from "./judge-service.ts";
import { runnerOf } from "./runners.ts";
import { createRuntime } from "./runtime.ts";
import { judgeOf, knownSecretsOf, setupDigest } from "./setup.ts";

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
