import type { ToolPart } from "@opencode-ai/sdk/v2/client";
import type { JsonValue, TranscriptEvent } from "vitest-evals/harness";
import type { Redactor } from "../evidence/secrets/redaction.ts";
import { opencode } from "../evidence/transcript/opencode.ts";
import type { ObservedPart } from "./read-back.ts";

type EventJson = Record<string, JsonValue>;

/** Only content is redacted. Types, roles and ids are ours, so that no secret, however short, can garble them. */
export function eventsOf(parts: readonly ObservedPart[], rootID: string | undefined, redactor: Redactor) {
  const sessions = new Map([[rootID, 0]]);
  let calls = 0;
  return parts.flatMap(({ part, role, parentID }): TranscriptEvent[] => {
    if (!sessions.has(part.sessionID)) sessions.set(part.sessionID, sessions.size);
    const metadata = { session: sessions.get(part.sessionID) ?? 0, subagent: parentID !== undefined };
    if (part.type === "tool") return toolEvents(part, `call-${++calls}`, metadata, redactor);
    if (part.type !== "text" || part.text === "") return [];
    return [{ type: "message", role, content: redactor.text(part.text), metadata }];
  });
}

function toolEvents(part: ToolPart, id: string, metadata: EventJson, redactor: Redactor): TranscriptEvent[] {
  const { state } = part;
  const decode = opencode.start();
  return decode({ type: "tool_use", part }).flatMap((event): TranscriptEvent | [] => {
    if (event.type !== "tool_call" && event.type !== "tool_result") return [];
    const { tool, askedFor, input } = event.call;
    const name = redactor.name(askedFor ?? tool);
    if (event.type === "tool_call") {
      const given = askedFor === undefined && { arguments: redactor.json(input) as EventJson };
      const started = state.status !== "pending" && { startedAt: new Date(state.time.start).toISOString() };
      return { type: "tool_call", id, name, ...given, ...started, metadata };
    }
    if (state.status === "pending" || state.status === "running") return [];
    const [{ failed, exitCode }, text] = [event, redactor.text(event.text)];
    return {
      type: "tool_result",
      toolCallId: id,
      name,
      ...(failed ? { error: { message: text } } : { content: text }),
      finishedAt: new Date(state.time.end).toISOString(),
      durationMs: state.time.end - state.time.start,
      metadata: { ...metadata, ...(typeof exitCode === "number" && { exitCode }) },
    };
  });
}
