import type { ProviderAnswer } from "../../../model/provider-answer.ts";
import { startTimer } from "../../../system/process/timing.ts";
import { askHarness, tellHarness } from "./harness-line.ts";

const BODY_KEPT = 4000;
/** A signed request, and OpenCode's wait for it, last five minutes. Before that, OpenCode is made to build a new one. */
const LONGEST_HOLD_MS = 240_000;

const lastRefused = new Map<string, RequestInit["body"]>();

/**
 * Lets the harness decide when a request to a model is sent, and gives nothing for any other request. OpenCode's own
 * retries hide the provider's answer, know nothing of other sessions, and are too few for a rate limit.
 */
export function holdProviderCall(send: () => Promise<Response>, init?: RequestInit): Promise<Response> | undefined {
  const headers = new Headers(init?.headers);
  const sessionID = headers.get("x-session-affinity") ?? headers.get("x-opencode-session");
  return sessionID && typeof init?.body === "string" ? call(sessionID, send, init) : undefined;
}

async function call(sessionID: string, send: () => Promise<Response>, init: RequestInit): Promise<Response> {
  const tooLong = AbortSignal.timeout(LONGEST_HOLD_MS);
  const stop = init.signal ? AbortSignal.any([init.signal, tooLong]) : tooLong;
  let last: { refused: ProviderAnswer; result: Promise<Response> } | undefined;
  const repeated = lastRefused.get(sessionID) === init.body;
  lastRefused.delete(sessionID);
  for (;;) {
    const reply = await askHarness({ sessionID, refused: last?.refused, repeated }, stop).catch(() => undefined);
    init.signal?.throwIfAborted();
    if (!reply) return new Response("Too Many Requests", { status: 429, headers: { "retry-after-ms": "0" } });
    if (last && !reply.send) {
      lastRefused.set(sessionID, init.body);
      return last.result;
    }

    const watch = <T>(work: Promise<T>) =>
      work.finally(startTimer(reply.silenceMs, () => tellHarness({ sessionID, silent: true })));
    const result = watch(send());
    try {
      const response = await result;
      if (response.ok) return watchBody(response, watch);
      const body = (await watch(response.clone().text())).slice(0, BODY_KEPT);
      last = { result, refused: { status: response.status, headers: Object.fromEntries(response.headers), body } };
    } catch (error) {
      init.signal?.throwIfAborted();
      last = { result, refused: { body: `There is no connection to the provider (${String(error)})` } };
    }
  }
}

function watchBody(response: Response, watch: <T>(work: Promise<T>) => Promise<T>): Response {
  const reader = response.body?.getReader();
  if (!reader) return response;
  const body = new ReadableStream({
    async pull(controller) {
      const { done, value } = await watch(reader.read());
      if (done) controller.close();
      else controller.enqueue(value);
    },
    cancel: (reason) => reader.cancel(reason),
  });
  return new Response(body, response);
}
