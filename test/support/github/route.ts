import type { Reply } from "./reply.ts";
import type { Scope, State, Token } from "./state.ts";

export interface RestCall {
  state: State;
  token: Token;
  url: URL;
  params: Record<string, string>;
  query: Record<string, string>;
  body: any;
}

export interface Route {
  /** Needed at `read` for a GET, and at `write` for all else. */
  scope?: Scope;
  handle(call: RestCall): Reply;
}

/** By the operation's id in GitHub's OpenAPI description, which supplies its method, path and schemas. */
export type Routes = Record<string, Route>;

/** A filter that the request leaves out matches everything. */
export const matches = (wanted: string | undefined, actual: string) => wanted === undefined || wanted === actual;
