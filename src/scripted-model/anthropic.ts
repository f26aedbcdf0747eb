import { type Content, callsOf, conversationOf, type ModelAnswer, namedEvent, type Protocol } from "./conversation.ts";

export interface ContentBlock {
  type: string;
  text?: string;
  tool_use_id?: string;
  content?: Content;
}

export interface MessagesRequest {
  model: string;
  system?: Content;
  messages: { role: string; content: string | ContentBlock[] }[];
  tools?: { name: string }[];
}

/** `POST /v1/messages` */
export const anthropic: Protocol = {
  read(body) {
    const { model, system, messages, tools = [] } = body as MessagesRequest;
    const chat = messages.filter(({ role }) => role !== "system").flatMap(chatMessagesOf);
    return conversationOf(model, [{ role: "system", content: system }, ...chat], tools);
  },

  stream(answer, id, { model }) {
    // This protocol has no way to leave the counts out, so "no usage" is zeros.
    const { input, output, cached = 0 } = answer.usage || { input: 0, output: 0 };
    const usage = { input_tokens: input - cached, cache_read_input_tokens: cached, output_tokens: 0 };
    return [
      namedEvent("message_start", { message: { id, type: "message", role: "assistant", model, content: [], usage } }),
      ...blocksOf(answer, id).flatMap(({ start, deltas }, index) => [
        namedEvent("content_block_start", { index, content_block: start }),
        ...deltas.map((delta) => namedEvent("content_block_delta", { index, delta })),
        namedEvent("content_block_stop", { index }),
      ]),
      namedEvent("message_delta", { delta: { stop_reason: stopReason(answer) }, usage: { output_tokens: output } }),
      namedEvent("message_stop", {}),
    ].join("");
  },
};

/** Here calls and their results are blocks of a message. */
function chatMessagesOf({ role, content }: MessagesRequest["messages"][number]) {
  const blocks = typeof content === "string" ? [] : content;
  const results = blocks.filter(({ tool_use_id }) => tool_use_id);
  return [
    { role, content, tool_calls: blocks.filter(({ type }) => type === "tool_use") },
    ...results.map(({ tool_use_id, content }) => ({ role: "tool", tool_call_id: tool_use_id, content })),
  ];
}

function blocksOf(answer: ModelAnswer, id: string): { start: object; deltas: object[] }[] {
  const { reasoning, text } = answer;
  const blocks = [];
  if (reasoning) {
    const deltas = [
      { type: "thinking_delta", thinking: reasoning },
      { type: "signature_delta", signature: id },
    ];
    blocks.push({ start: { type: "thinking", thinking: "" }, deltas });
  }
  if (text) blocks.push({ start: { type: "text", text: "" }, deltas: [{ type: "text_delta", text }] });
  for (const call of callsOf(answer, id)) {
    blocks.push({
      start: { type: "tool_use", id: call.id, name: call.name, input: {} },
      deltas: [{ type: "input_json_delta", partial_json: JSON.stringify(call.input) }],
    });
  }
  return blocks;
}

function stopReason({ cut, call }: ModelAnswer): string {
  if (cut) return "max_tokens";
  return call ? "tool_use" : "end_turn";
}
