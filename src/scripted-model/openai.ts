import { type ChatMessage, callsOf, conversationOf, type ModelAnswer, type Protocol } from "./conversation.ts";

interface ChatRequest {
  model: string;
  messages: ChatMessage[];
  tools?: { function: { name: string } }[];
}

/** `POST /v1/chat/completions` */
export const openai: Protocol = {
  read(body) {
    const { model, messages, tools = [] } = body as ChatRequest;
    const functions = tools.map((tool) => tool.function);
    return conversationOf(model, messages, functions);
  },

  stream(answer, id, { model }) {
    const { reasoning, text, call, usage } = answer;
    const event = (fields: object) =>
      `data: ${JSON.stringify({ id, object: "chat.completion.chunk", created: 0, model, ...fields })}\n\n`;
    const delta = {
      role: "assistant",
      reasoning_content: reasoning,
      content: text ?? "",
      tool_calls:
        call &&
        callsOf(answer, id).map(({ id, name, input }, index) => ({
          index,
          id,
          type: "function",
          function: { name, arguments: JSON.stringify(input) },
        })),
    };
    const counts = usage && {
      prompt_tokens: usage.input,
      completion_tokens: usage.output,
      total_tokens: usage.input + usage.output,
      prompt_tokens_details: { cached_tokens: usage.cached ?? 0 },
    };
    return [
      event({ choices: [{ index: 0, delta, finish_reason: null }] }),
      event({ choices: [{ index: 0, delta: {}, finish_reason: finishReason(answer) }], usage: counts || undefined }),
      "data: [DONE]\n\n",
    ].join("");
  },
};

function finishReason({ cut, call }: ModelAnswer): string {
  if (cut) return "length";
  return call ? "tool_calls" : "stop";
}
