import type { IncomingHttpHeaders } from "node:http";
import type { ModelConversation } from "../../../src/scripted-model/conversation.ts";

export interface ModelRequest extends ModelConversation {
  /** From 1, over all requests. */
  number: number;
  /** A request without tools is a `judge`'s if it lists statements, else `other`, such as for a title. */
  kind: "agent" | "judge" | "other";
  /** From 1: which session with this prompt it belongs to. */
  attempt: number;
  headers: IncomingHttpHeaders;
  /** As it was sent. */
  body: string;
  temperature?: number;
}

export interface Failure {
  status: number;
  message?: string;
  /** OpenCode waits this long before it tries again. The default, 1, keeps its retries quick. */
  retryAfterMs?: number;
  /** In place of the one for `retryAfterMs`. */
  headers?: Record<string, string>;
  /** In place of the protocol's own for this status and message. */
  body?: unknown;
}
