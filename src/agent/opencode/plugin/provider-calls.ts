import { createInterface } from "node:readline";
import type { ProviderAnswer } from "../../../model/provider-answer.ts";
import { startTimer, unlessAborted } from "../../../system/process/timing.ts";
import type { CallReply, CallReport } from "../../turn.ts";

/** Begins a line of the server's output that is for the harness, which replies on the server's input. */
export const CALL_MARK = "eval-harness-call ";

const BODY_KEPT = 4000;
/** A signed request, and OpenCode's wait for it, last five minutes. Before that, OpenCode is made to build a new one. */
const LONGEST_HOLD_MS = 240_000;

/**
 * Lets the harness decide when each request to a model is sent. OpenCode's own retries hide the provider's answer, know
 * nothing of other sessions, and are too few for a rate limit.
 */
export function holdProviderCalls(): void {
  const send = globalThis.fetch;
  const waiting = new Map<number, (reply: CallReply) => void>();
  const lastRefused = new Map<string, RequestInit["body"]>();
  let count = 0;
  createInterface({ input: process.stdin }).on("line", (line) => {
    const { id, ...reply } = JSON.parse(line);
    waiting.get(id)?.(reply);
  });

  function tell(report: CallReport): number {
    process.stdout.write(`\n${CALL_MARK}${JSON.stringify({ ...report, id: ++count })}\n`);
    return count;
  }

  async function call(sessionID: string, input: Parameters<typeof fetch>[0], init: RequestInit): Promise<Response> {
    const tooLong = AbortSignal.timeout(LONGEST_HOLD_MS);
    const stop = init.signal ? AbortSignal.any([init.signal, tooLong]) : tooLong;
    let last: { refused: ProviderAnswer; result: Promise<Response> } | undefined;
    const repeated = lastRefused.get(sessionID) === init.body;
    lastRefused.delete(sessionID);
    for (;;) {
      const id = tell({ sessionID, refused: last?.refused, repeated });
      const replied = new Promise<CallReply>((resolve) => waiting.set(id, resolve));
      const reply = await unlessAborted(replied, stop).catch(() => undefined);
      waiting.delete(id);
      init.signal?.throwIfAborted();
      if (!reply) return new Response("Too Many Requests", { status: 429, headers: { "retry-after-ms": "0" } });
      if (last && !reply.send) {
        lastRefused.set(sessionID, init.body);
        return last.result;
      }

      const watch = <T>(work: Promise<T>) =>
        work.finally(startTimer(reply.silenceMs, () => tell({ sessionID, silent: true })));
      const result = watch(send(input, init));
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

  globalThis.fetch = Object.assign((input: Parameters<typeof fetch>[0], init?: RequestInit) => {
    const headers = new Headers(init?.headers);
    const sessionID = headers.get("x-session-affinity") ?? headers.get("x-opencode-session");
    return sessionID && typeof init?.body === "string" ? call(sessionID, input, init) : send(input, init);
  }, send);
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
