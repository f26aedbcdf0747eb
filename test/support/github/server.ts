import { once } from "node:events";
import { createServer, type IncomingMessage, STATUS_CODES } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { findGitEndpoint } from "./git-service.ts";
import { createGitStore } from "./git-store.ts";
import { Rejection, type Reply } from "./reply.ts";
import { findRestEndpoint } from "./rest-api.ts";
import { createResultsService } from "./results-service.ts";
import { type Endpoint, type Incoming, Violation } from "./service.ts";
import { createState, type Permissions, type StoredRun, WORKFLOW_BOT } from "./state.ts";

export interface Fault {
  /** 502 by default. The cache and artifact clients retry 429 and 5xx for half a minute, but not 501. */
  status?: number;
  message?: string;
  headers?: Record<string, string>;
  /** The first call to fail, counted from now. */
  nth?: number;
  /** How many calls fail from then on; by default all of them. */
  times?: number;
  /** The call takes effect, and only its answer is lost. */
  afterEffect?: boolean;
}

export type StandIn = Awaited<ReturnType<typeof startStandIn>>;

/**
 * A strict stand-in for one repository on GitHub: REST, Git fetches, and the runner's cache and artifact service.
 * An operation is named by its OpenAPI id (`issues/create-comment`), its Twirp method (`CreateArtifact`), or as
 * `graphql`, `git-fetch`, `blob/upload`, `blob/caches` or `blob/artifacts`.
 */
export async function startStandIn(gitDir: string) {
  const state = createState(createGitStore(gitDir));
  const findResultsEndpoint = createResultsService(state);
  const requests: { operation: string; status: number }[] = [];
  const violations: string[] = [];
  let faults: (Fault & { operation: string; seen: number })[] = [];
  const hooks = new Map<string, () => unknown>();

  async function answerWithFaults({ operation, answer }: Endpoint): Promise<Reply> {
    const hook = hooks.get(operation);
    hooks.delete(operation);
    await hook?.();
    const [fault] = faults.filter((candidate) => {
      const { nth = 1, times = Number.POSITIVE_INFINITY } = candidate;
      return candidate.operation === operation && ++candidate.seen >= nth && candidate.seen < nth + times;
    });
    if (!fault) return answer();
    if (fault.afterEffect) answer();
    const { status = 502, message = STATUS_CODES[status], headers } = fault;
    return { ...failure(status, message), headers };
  }

  async function respond(request: Incoming): Promise<Reply> {
    const endpoint =
      findRestEndpoint(state, request) ?? findResultsEndpoint(request) ?? findGitEndpoint(state, request);
    let reply: Reply;
    try {
      if (!endpoint) throw new Violation(`Unknown request: ${request.method} ${request.url.pathname}`);
      reply = await answerWithFaults(endpoint);
    } catch (error) {
      if (!(error instanceof Rejection)) violations.push(String(error));
      reply = failure(error instanceof Rejection ? error.status : 422, (error as Error).message);
    }
    requests.push({ operation: endpoint?.operation ?? "unknown", status: reply.status });
    return reply;
  }

  const server = createServer(async (message, response) => {
    const request = await readRequest(message, state.url).catch(() => undefined);
    if (!request) return;
    const { status, body, headers } = await respond(request);
    const isJson = body !== undefined && !Buffer.isBuffer(body);
    const bytes = isJson ? Buffer.from(JSON.stringify(body)) : (body as Buffer | undefined);
    const type = isJson ? { "content-type": "application/json; charset=utf-8" } : {};
    response.writeHead(status, { ...type, "content-length": bytes?.length ?? 0, ...headers }).end(bytes);
  });
  server.keepAliveTimeout = 0;
  await once(server.listen(0, "127.0.0.1"), "listening");
  state.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  return Object.assign(state, {
    requests,
    violations,
    calls: (operation: string) => requests.filter((request) => request.operation === operation).length,
    fail(operation: string, fault: Fault = {}) {
      faults.push({ ...fault, operation, seen: 0 });
    },
    /** Ends all injected faults. */
    recover() {
      faults = [];
    },
    /** Holds the next call of an operation until `action` is done, to stage a race. */
    before(operation: string, action: () => unknown) {
      hooks.set(operation, action);
    },
    /** A workflow's token by default. Give a login for a person's, or one ending in `[bot]` for an app's. */
    issueToken(permissions: Permissions, login = WORKFLOW_BOT): string {
      const token = `ghs_standInToken${state.nextId()}`;
      state.tokens.set(token, { login, permissions });
      return token;
    },
    /** Shaped as a JWT, since the artifact client reads its scope. */
    issueRuntimeToken(run: StoredRun): string {
      const parts = [{ alg: "none" }, { scp: `Actions.Results:${run.id}:${state.nextId()}` }, "unsigned"];
      const token = parts.map((part) => Buffer.from(JSON.stringify(part)).toString("base64url")).join(".");
      state.runtimeTokens.set(token, run);
      return token;
    },
    async close() {
      server.close();
      server.closeAllConnections();
      await once(server, "close");
    },
  });
}

/** REST clients read `message`, Twirp clients `msg`. */
function failure(status: number, message?: string): Reply {
  return { status, body: { message, msg: message } };
}

async function readRequest(message: IncomingMessage, origin: string): Promise<Incoming> {
  const { method = "GET", url = "/", headers } = message;
  const credential = headers.authorization?.split(" ")[1] ?? "";
  return { method, url: new URL(url, origin), headers, credential, body: await buffer(message) };
}
