import type { Message, Part } from "@opencode-ai/sdk/v2/client";
import type { Server } from "../agent/opencode/server/server.ts";
import { isProse } from "../agent/opencode/session/watch.ts";
import type { ModelCall } from "../agent/usage.ts";

export interface ObservedPart {
  part: Part;
  role: Message["role"];
  /** Set for a subagent's session. */
  parentID?: string;
}

export interface SessionObservation {
  /** In order of time. */
  parts: ObservedPart[];
  calls: ModelCall[];
}

/** Reads back every session of the server: the prompt's, its subagents' and any that the plugin started. */
export async function readBackSessions({ client, lost }: Server, directory: string): Promise<SessionObservation> {
  if (lost.aborted) throw new Error("The session could not be read back, because the server had ended.");
  const strict = { throwOnError: true } as const;
  const sessions = await client.session.list({ directory, limit: Number.MAX_SAFE_INTEGER }, strict);
  const observation: SessionObservation = { parts: [], calls: [] };
  for (const { id, parentID } of sessions.data) {
    const messages = await client.session.messages({ directory, sessionID: id }, strict);
    // A request that was too long keeps no error: its compaction is the next message.
    const isCompacted = (index: number) =>
      messages.data[index + 1]?.parts.some((part) => part.type === "compaction" && part.overflow);
    for (const [index, { info, parts }] of messages.data.entries()) {
      const isSummary = info.role === "assistant" && info.summary;
      for (const part of parts)
        if (!(isSummary && isProse(part))) observation.parts.push({ part, role: info.role, parentID });
      if (info.role !== "assistant") continue;
      const steps = parts.filter((part) => part.type === "step-finish");
      const wasRefused = parts.length === 0 && (info.error?.name === "APIError" || isCompacted(index));
      const unfinished = wasRefused ? "refused" : "sent";
      const model = `${info.providerID}/${info.modelID}`;
      observation.calls.push({ model, sessionID: id, steps, state: steps.length > 0 ? "finished" : unfinished });
    }
  }
  // OpenCode's ids ascend with time.
  observation.parts.sort((a, b) => (a.part.id < b.part.id ? -1 : 1));
  return observation;
}
