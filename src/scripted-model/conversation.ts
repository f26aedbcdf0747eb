/** A request to the model, whichever protocol carried it. */
export interface ModelConversation {
  model: string;
  system: string;
  /** The first user message. */
  prompt: string;
  /** The user's later messages. */
  turns: string[];
  /** The names of the tools on offer. */
  tools: string[];
  /** The result of each tool call so far, in order. */
  results: string[];
}

/** Starts the id of each call that is no part of the task, so that the script is not fed its result. */
export const DETOUR = "detour_";

/** Each protocol's messages are brought into this shape, which is that of OpenAI's chat. */
export interface ChatMessage {
  role: string;
  content?: Content;
  tool_calls?: unknown[];
  tool_call_id?: string;
}

export function conversationOf(model: string, messages: ChatMessage[], tools: { name: string }[]): ModelConversation {
  const from = (...roles: string[]) => messages.filter(({ role }) => roles.includes(role));
  const textsOf = (some: ChatMessage[]) => some.map(({ content }) => textOfContent(content));
  return {
    model,
    system: textsOf(from("system", "developer")).join("\n"),
    prompt: textOfContent(from("user")[0]?.content),
    turns: textsOf(laterTurns(messages)),
    tools: tools.map(({ name }) => name),
    results: textsOf(from("tool").filter(({ tool_call_id }) => !tool_call_id?.startsWith(DETOUR))),
  };
}

/** The messages that answer a reply without calls. A compacted conversation starts with one that is not the user's. */
function laterTurns(messages: ChatMessage[]): ChatMessage[] {
  const spoken = messages.filter(({ role }) => role !== "system" && role !== "developer");
  const isReply = (message?: ChatMessage) => message?.role === "assistant" && !message.tool_calls?.length;
  const turns = spoken.filter(({ role }, at) => role === "user" && isReply(spoken[at - 1]));
  const isCompacted = textOfContent(spoken[0]?.content) === "What did we do so far?";
  return turns.slice(Number(isCompacted));
}

export interface ToolCall {
  id?: string;
  name: string;
  input: Record<string, unknown>;
}

/** `input` includes `cached`. */
export interface TokenCounts {
  input: number;
  output: number;
  cached?: number;
}

export interface ModelAnswer {
  reasoning?: string;
  text?: string;
  /** Several are made in parallel. */
  call?: ToolCall | ToolCall[];
  /** End as if the token limit had been reached. */
  cut?: boolean;
  /** `false` sends no token counts. */
  usage?: TokenCounts | false;
}

/** The answer's calls, each with an id. */
export function callsOf({ call = [] }: ModelAnswer, id: string): Required<ToolCall>[] {
  return [call].flat().map((one, index) => ({ id: index === 0 ? id : `${id}_${index}`, ...one }));
}

export interface Protocol {
  read(body: unknown): ModelConversation;
  /** The answer as server-sent events. `id` is unique, and names the tool call if there is one. */
  stream(answer: ModelAnswer, id: string, asked: ModelConversation): string;
}

export function namedEvent(type: string, fields: object): string {
  return `event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`;
}

export type Content = string | { type: string; text?: string }[] | null | undefined;

export function textOfContent(content: Content): string {
  if (typeof content === "string") return content;
  return (content ?? []).flatMap((part) => part.text ?? []).join("\n");
}
