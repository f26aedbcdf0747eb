import type { JudgeReply, JudgeRequest } from "../../model/agent.ts";
import { NO_USAGE } from "../../model/usage.ts";
import { unlessAborted } from "../../system/process/timing.ts";
import { faultOf } from "../fault.ts";
import { oncePerRun, type Runtime } from "../runtime.ts";
import { usageOfCalls } from "../usage.ts";
import { layOutWorkspace } from "../workspace/workspace.ts";
import { configureDirectory } from "./case-config.ts";
import { splitModel } from "./config-object.ts";
import { openCodeOf } from "./service.ts";
import { runSession } from "./session/session.ts";

const AGENT = "eval-harness-judge";
/** A vote is one step, which starts again if its reply breaks off. */
const MAX_STEPS = 6;

/** All votes share one empty directory, which spares OpenCode setting one up for each. */
const directoryOf = oncePerRun(({ scratch }) => {
  const { work } = layOutWorkspace(scratch().folder("judge"));
  // An agent's own prompt takes the place of OpenCode's, which is about coding.
  const judge = { mode: "primary", prompt: "Follow these instructions with care.", permission: { "*": "deny" } };
  const config = { agent: { [AGENT]: judge }, compaction: { auto: false } };
  configureDirectory(work, { config, permission: {}, instructions: [] });
  return work;
});

/** OpenCode would put an error in the place of an image for a model that takes none. */
export async function takesImages(model: string, runtime: Runtime, signal: AbortSignal): Promise<boolean> {
  const { providerID, modelID } = splitModel(model);
  const lease = await openCodeOf(runtime).lease([model]);
  try {
    const { client } = await unlessAborted(lease.server, signal);
    const { data } = await unlessAborted(client.config.providers({ directory: directoryOf(runtime) }), signal);
    return data?.providers.find(({ id }) => id === providerID)?.models[modelID]?.capabilities.input.image ?? false;
  } finally {
    void runtime.finishLater(lease.release());
  }
}

export async function askJudge(request: JudgeRequest, runtime: Runtime, signal: AbortSignal): Promise<JudgeReply> {
  try {
    signal.throwIfAborted();
    const directory = directoryOf(runtime);
    const lease = await openCodeOf(runtime).lease([request.model]);
    try {
      const server = await unlessAborted(lease.server, signal);
      let text = "";
      const { outcome, calls } = await runSession(server, {
        directory,
        agent: AGENT,
        system: request.system,
        prompt: request.prompt,
        images: request.images?.map(({ url }) => url),
        neverCompact: true,
        signal,
        pacing: request.pacing,
        silenceMs: (await openCodeOf(runtime).access(request.model)).silenceMs,
        model: splitModel(request.model),
        timeoutMs: runtime.settings.judge.timeoutSeconds * 1000,
        maxSteps: MAX_STEPS,
        onPart(part) {
          if (part.type === "step-start") text = "";
          if (part.type === "text") text += part.text;
        },
      });
      const usage = usageOfCalls(calls, runtime.priceOf);
      if ("fault" in outcome) {
        // A vote's time may be shorter than the silence that makes a provider's fault.
        const isStall = outcome.fault.kind === "timeout" && calls.at(-1)?.state === "sent";
        return { status: "failed", fault: isStall ? { ...outcome.fault, kind: "provider" } : outcome.fault, usage };
      }
      if (outcome.ending === "cut") {
        return { status: "failed", fault: { kind: "limit", message: "The reply was cut at the token limit." }, usage };
      }
      return { status: "answered", text, usage };
    } finally {
      void runtime.finishLater(lease.release());
    }
  } catch (error) {
    return { status: "failed", fault: faultOf(error, signal), usage: NO_USAGE };
  }
}
