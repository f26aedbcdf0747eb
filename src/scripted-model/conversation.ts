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

export function taskResults(all: { id?: string; content?: Content }[]): string[] {
  return all.filter(({ id }) => !id?.startsWith(DETOUR)).map(({ content }) => textOfContent(content));
}

/** The messages that answer a reply without calls. A compacted conversation starts with one that is not the user's. */
export function laterTurns(messages: { role: string; content: Content; tool_calls?: unknown[] }[]): string[] {
  const spoken = messages.filter(({ role }) => role !== "system" && role !== "developer");
  const isReply = ({ role, content, tool_calls }: (typeof messages)[number]) =>
    role === "assistant" &&
    !tool_calls?.length &&
    !(Array.isArray(content) && content.some(({ type }) => type === "tool_use"));
  const turns = spoken.filter(({ role }, at) => role === "user" && spoken.slice(0, at).slice(-1).some(isReply));
  const isCompacted = textOfContent(spoken[0]?.content) === "What did we do so far?";
  return turns.slice(Number(isCompacted)).map(({ content }) => textOfContent(content));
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
  stream(answer: ModelAnswer, id: string, model: string, asked: ModelConversation): string;
}

export function namedEvent(type: string, fields: object): string {
  return `event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`;
}

export type Content = string | { type: string; text?: string }[] | null | undefined;

export function textOfContent(content: Content): string {
  if (typeof content === "string") return content;
  return (content ?? []).flatMap((part) => part.text ?? []).join("\n");
}
