import { setMaxListeners } from "node:events";
import type { Agent } from "../model/agent.ts";
import type { Host } from "../model/host.ts";
import type { Settings } from "../model/settings.ts";
import { onAbort } from "../system/process-timing.ts";
import { makeAttempt } from "./attempt.ts";
import { runCheckCommand } from "./check-shell.ts";
import { faultOf } from "./fault.ts";
import { askJudge } from "./judge.ts";
import { createRuntime } from "./runtime.ts";
import { digestSetup, secretsOf } from "./setup-identity.ts";

/** Nothing is read, installed or started until a method needs it. */
export function createAgent(settings: Settings, host: Host): Agent {
  const closing = new AbortController();
  setMaxListeners(0, closing.signal);
  const leaveHost = onAbort(host.signal, () => closing.abort());
  const runtime = createRuntime(settings, { ...host, signal: closing.signal });
  let secrets: string[] | undefined;

  /** Closing interrupts the work and waits for it. */
  function run<T>(signal: AbortSignal, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const either = new AbortController();
    const listeners = [signal, closing.signal].map((source) => onAbort(source, () => either.abort()));
    const result = work(either.signal).finally(() => {
      for (const stopListening of listeners) stopListening();
    });
    void runtime.finishLater(result);
    return result;
  }

  function readableSetup() {
    try {
      return runtime.setup();
    } catch {
      // Whatever needs the set-up reports why it cannot be read.
      return undefined;
    }
  }

  return {
    attempt: (request, signal) => run(signal, (either) => makeAttempt(request, runtime, either)),
    judge: (request, signal) => run(signal, (either) => askJudge(request, runtime, either)),
    shell: (command, workdir, signal) => run(signal, (either) => runCheckCommand(command, workdir, runtime, either)),
    opencodeVersion: async () => (await runtime.opencode()).version,
    defaultModel: () => runtime.setup().model,
    setupDigest: (model) => digestSetup(model, runtime.setup(), settings, host.env),
    unusableReason: (model) =>
      runtime.access(model).then(
        () => undefined,
        (error) => faultOf(error, closing.signal),
      ),
    isolation: runtime.isolation,
    secrets: () => {
      secrets ??= [...secretsOf(readableSetup(), host.env), runtime.password];
      return secrets;
    },
    async close() {
      leaveHost();
      closing.abort();
      await runtime.close();
    },
  };
}
