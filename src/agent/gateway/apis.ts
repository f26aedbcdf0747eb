import type { ProviderAnswer } from "../../model/provider-answer.ts";
import { type JsonObject, objectOf, objectsIn, textOf, tryParseJson } from "../../system/json-values.ts";
import type { ModelStep } from "../usage.ts";

/** One provider's HTTP interface, as far as the gateway must know it. */
export interface ModelApi {
  provider: string;
  keyVariable: string;
  addressVariable: string;
  /** Each endpoint follows it. */
  baseUrl(given: string | undefined): string;
  /** Those that an agent may post to, and whether a call is billed. */
  endpoints: Record<string, "billed" | "free">;
  authorise(key: string): Record<string, string>;
  tokensOf(usage: JsonObject): ModelStep["tokens"];
}

const count = (value: unknown) => (typeof value === "number" ? value : 0);

export const ANTHROPIC: ModelApi = {
  provider: "anthropic",
  keyVariable: "ANTHROPIC_API_KEY",
  addressVariable: "ANTHROPIC_BASE_URL",
  // Claude Code's users leave out the version, and OpenCode's write it.
  baseUrl: (given) => `${(given || "https://api.anthropic.com").replace(/(\/v1)?\/*$/, "")}/v1`,
  endpoints: { "/messages": "billed", "/messages/count_tokens": "free" },
  authorise: (key) => ({ "x-api-key": key }),
  tokensOf: (usage) => ({
    input: count(usage.input_tokens),
    output: count(usage.output_tokens),
    reasoning: 0,
    cache: { read: count(usage.cache_read_input_tokens), write: count(usage.cache_creation_input_tokens) },
  }),
};

export const OPENAI: ModelApi = {
  provider: "openai",
  keyVariable: "OPENAI_API_KEY",
  addressVariable: "OPENAI_BASE_URL",
  baseUrl: (given) => (given || "https://api.openai.com/v1").replace(/\/+$/, ""),
  endpoints: { "/responses": "billed" },
  authorise: (key) => ({ authorization: `Bearer ${key}` }),
  tokensOf(usage) {
    const { cached_tokens, cache_write_tokens } = objectOf(usage.input_tokens_details);
    const cache = { read: count(cached_tokens), write: count(cache_write_tokens) };
    const input = count(usage.input_tokens) - cache.read - cache.write;
    return { input, output: count(usage.output_tokens), reasoning: 0, cache };
  },
};

export interface ReplySummary {
  usage: JsonObject;
  /** It ended at the token limit, or because the model or a filter declined. */
  stop?: "cut" | "filtered";
  /** A failure that came after the status had said 200. */
  error?: ProviderAnswer;
}

const STOPS: Record<string, ReplySummary["stop"]> = {
  max_tokens: "cut",
  max_output_tokens: "cut",
  refusal: "filtered",
  content_filter: "filtered",
};

/** Reads a reply of either provider, whole or streamed. Nothing if it broke off. */
export function summariseReply(body: string): ReplySummary | undefined {
  const lines = body.startsWith("{") ? [body] : (body.match(/(?<=^data:)[^\n]*"(usage|error)"[^\n]*/gm) ?? []);
  let usage: JsonObject = {};
  for (const event of objectsIn(lines.map(tryParseJson))) {
    const reply = objectOf(event.response ?? event.message ?? event);
    const counts = Object.entries(objectOf(reply.usage)).filter(([, value]) => value !== null);
    usage = { ...usage, ...Object.fromEntries(counts) };
    if (reply.error || event.type === "error") {
      const said = JSON.stringify({ error: reply.error ?? event });
      const isRejection = /invalid_request|invalid_prompt|context_length/.test(said);
      return { usage, error: { body: said, ...(isRejection && { status: 400 }) } };
    }
    const reason = objectOf(event.delta).stop_reason ?? reply.stop_reason ?? objectOf(reply.incomplete_details).reason;
    if (reason || reply === event || event.type === "response.completed") return { usage, stop: STOPS[textOf(reason)] };
  }
  return undefined;
}

/** The first tool in a request that the provider would run itself, such as a web search. */
export function providerSideTool(request: JsonObject): string | undefined {
  if (request.mcp_servers) return "mcp_servers";
  const tools = [request, ...objectsIn(request.input), ...objectsIn(request.messages)].flatMap(toolsIn);
  const types = tools.map(({ type }) => textOf(type));
  return types.find((type) => !/^(|custom|function|namespace|tool_search\w*)$/.test(type));
}

function toolsIn({ tools }: JsonObject): JsonObject[] {
  return objectsIn(tools).flatMap((tool) => [tool, ...objectsIn(tool.tools)]);
}
