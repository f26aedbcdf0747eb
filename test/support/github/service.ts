import type { IncomingHttpHeaders } from "node:http";
import type { Reply } from "./reply.ts";

export interface Incoming {
  method: string;
  url: URL;
  headers: IncomingHttpHeaders;
  /** The `authorization` header without its scheme. */
  credential: string;
  body: Buffer;
}

export interface Endpoint {
  /** The name by which tests count calls and inject faults. */
  operation: string;
  answer(): Reply;
}

/** A request that GitHub's description does not allow. It fails the test, even if the client shrugs it off. */
export class Violation extends Error {}
