import { type Answer, type Content, type Protocol, textOf } from "./conversation.ts";

interface MessagesRequest {
  model: string;
  system?: Content;
  messages: { role: string; content: string | { type: string; text?: string; content?: Content }[] }[];
  tools?: { name: string }[];
  temperature?: number;
}

const ERROR_TYPES: Record<number, string> = {
  400: "invalid_request_error",
  401: "authentication_error",
  403: "permission_error",
  404: "not_found_error",
  429: "rate_limit_error",
  529: "overloaded_error",
};

/** `POST /v1/messages` */
export const anthropic: Protocol = {
  read(body) {
    const { model, system, messages, tools = [], temperature } = body as MessagesRequest;
    const parts = messages.flatMap(({ content }) => (typeof content === "string" ? [] : content));
    return {
      model,
      system: textOf(system),
      prompt: textOf(messages.find(({ role }) => role === "user")?.content),
      tools: tools.map(({ name }) => name),
      results: parts.filter(({ type }) => type === "tool_result").map(({ content }) => textOf(content)),
      temperature,
    };
  },

  stream(answer, id, model) {
    // This protocol has no way to leave the counts out, so "no usage" is zeros.
    const { input, output, cached = 0 } = answer.usage || { input: 0, output: 0 };
    const usage = { input_tokens: input - cached, cache_read_input_tokens: cached, output_tokens: 0 };
    return [
      event("message_start", { message: { id, type: "message", role: "assistant", model, content: [], usage } }),
      ...blocksOf(answer, id).flatMap(({ start, delta }, index) => [
        event("content_block_start", { index, content_block: start }),
        event("content_block_delta", { index, delta }),
        event("content_block_stop", { index }),
      ]),
      event("message_delta", { delta: { stop_reason: stopReason(answer) }, usage: { output_tokens: output } }),
      event("message_stop", {}),
    ].join("");
  },

  error: (status, message) => ({ type: "error", error: { type: ERROR_TYPES[status] ?? "api_error", message } }),
};

function event(type: string, fields: object): string {
  return `event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`;
}

function blocksOf({ text, call }: Answer, id: string): { start: object; delta: object }[] {
  const blocks = [];
  if (text) blocks.push({ start: { type: "text", text: "" }, delta: { type: "text_delta", text } });
  if (call) {
    blocks.push({
      start: { type: "tool_use", id, name: call.name, input: {} },
      delta: { type: "input_json_delta", partial_json: JSON.stringify(call.input) },
    });
  }
  return blocks;
}

function stopReason({ cut, call }: Answer): string {
  if (cut) return "max_tokens";
  return call ? "tool_use" : "end_turn";
}
