import {
  type Content,
  callsOf,
  conversationOf,
  type ModelAnswer,
  namedEvent,
  type Protocol,
  textOfContent,
} from "./conversation.ts";

export interface ResponseItem {
  type?: string;
  role?: string;
  content?: Content;
  call_id?: string;
  output?: Content;
  [field: string]: unknown;
}

export interface ResponsesRequest {
  model: string;
  instructions?: string;
  input: ResponseItem[];
  tools?: { name: string }[];
}

/** `POST /v1/responses` */
export const responses: Protocol = {
  read(body) {
    const { model, instructions, input, tools = [] } = body as ResponsesRequest;
    const messages = input.map(({ role = "assistant", content, call_id, output }) =>
      output === undefined
        ? { role, content: textOfContent(content) }
        : { role: "tool", tool_call_id: call_id, content: output },
    );
    return conversationOf(model, [{ role: "system", content: instructions }, ...messages], tools);
  },
  stream(answer, id, { model }) {
    const calls = callsOf(answer, id).map(({ id, name, input }) => functionCall(id, name, input));
    return streamItems(answer, calls, id, model);
  },
};

export function functionCall(call_id: string, name: string, input: object): ResponseItem {
  return { type: "function_call", id: `fc_${call_id}`, call_id, name, arguments: JSON.stringify(input) };
}

export function streamItems(answer: ModelAnswer, calls: ResponseItem[], id: string, model: string): string {
  const { text, cut, usage } = answer;
  const content = [{ type: "output_text", text, annotations: [] }];
  const items = [...(text ? [{ type: "message", role: "assistant", id: `msg_${id}`, content }] : []), ...calls];
  const { input, output, cached = 0 } = usage || { input: 0, output: 0 };
  const counts = {
    input_tokens: input,
    input_tokens_details: { cached_tokens: cached },
    output_tokens: output,
    total_tokens: input + output,
  };
  const response = { id, model, created_at: 0 };
  const ending = { ...response, usage: counts, incomplete_details: cut ? { reason: "max_output_tokens" } : null };
  return [
    namedEvent("response.created", { response }),
    ...items.flatMap((item, output_index) => [
      namedEvent("response.output_item.added", {
        output_index,
        item: { ...item, ...("role" in item && { content: [] }) },
      }),
      "role" in item ? namedEvent("response.output_text.delta", { output_index, item_id: item.id, delta: text }) : "",
      namedEvent("response.output_item.done", { output_index, item: { ...item, status: "completed" } }),
    ]),
    namedEvent(cut ? "response.incomplete" : "response.completed", { response: ending }),
  ].join("");
}
