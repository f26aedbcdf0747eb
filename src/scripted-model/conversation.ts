/** A request to the model, whichever protocol carried it. */
export interface Conversation {
  model: string;
  system: string;
  /** The first user message. */
  prompt: string;
  /** The names of the tools on offer. */
  tools: string[];
  /** The result of each tool call so far, in order. */
  results: string[];
  temperature?: number;
}

export interface ToolCall {
  name: string;
  input: Record<string, unknown>;
}

/** `input` includes `cached`. */
export interface TokenCounts {
  input: number;
  output: number;
  cached?: number;
}

export interface Answer {
  text?: string;
  call?: ToolCall;
  /** End as if the token limit had been reached. */
  cut?: boolean;
  /** `false` sends no token counts. */
  usage?: TokenCounts | false;
}

export interface Protocol {
  read(body: unknown): Conversation;
  /** The answer as server-sent events. `id` is unique, and names the tool call if there is one. */
  stream(answer: Answer, id: string, model: string): string;
  error(status: number, message: string): unknown;
}

export type Content = string | { type: string; text?: string }[] | null | undefined;

export function textOf(content: Content): string {
  if (typeof content === "string") return content;
  return (content ?? []).flatMap((part) => part.text ?? []).join("\n");
}
