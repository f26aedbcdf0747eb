import { setMaxListeners } from "node:events";
import { type ServerResponse, STATUS_CODES } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import {
  connectionTo,
  DECLARATION,
  DEFAULT_KEY,
  DEFAULT_PRICE,
  DEFAULT_USAGE,
  serveProtocols,
} from "../../../src/scripted-model/server.ts";
import { createProviderFaults, MILD_FAULTS, type ProtocolName } from "./provider-faults.ts";
import type { Failure } from "./request.ts";
import { type Behaviour, createRequestLog, replyTo } from "./responder.ts";

export interface ScriptedModelOptions extends Behaviour {
  /** The one that `config` makes OpenCode speak. The server always answers all. */
  protocol?: ProtocolName;
  /** Model ids to declare; the first is the default. All behave alike. */
  models?: string[];
  /** Those of them that take images. */
  withImages?: string[];
  /** Dollars for a million tokens, `false` to declare no price. The default makes a request cost $0.00375. */
  price?: { input: number; output: number } | false;
  /** Any other key gets a 401. */
  key?: string;
}

export type ScriptedModel = Awaited<ReturnType<typeof startScriptedModel>>;

const ANTHROPIC_ERRORS: Record<number, string> = {
  400: "invalid_request_error",
  401: "authentication_error",
  403: "permission_error",
  404: "not_found_error",
  429: "rate_limit_error",
  529: "overloaded_error",
};

const ERROR_BODIES: Record<ProtocolName, (status: number, message: string) => object> = {
  anthropic: (status, message) => ({
    type: "error",
    error: { type: ANTHROPIC_ERRORS[status] ?? "api_error", message },
  }),
  openai: (status, message) => ({ error: { message, type: status < 500 ? "invalid_request_error" : "server_error" } }),
};

/** The demo's model, with a log of its requests and a behaviour that a test sets. */
export async function startScriptedModel(options: ScriptedModelOptions = {}) {
  const { key = DEFAULT_KEY } = options;
  const behaviour: Behaviour = { ...options };
  const { requests, record, attempts } = createRequestLog();
  const refusalOf = createProviderFaults();
  const closing = new AbortController();
  setMaxListeners(0, closing.signal);

  const { url, close } = await serveProtocols(async (protocol, body, response) => {
    const { headers, url: path } = response.req;
    const provider = path?.includes("/messages") ? "anthropic" : "openai";
    const request = record(protocol.read(JSON.parse(body)), headers, body);
    if (headers.authorization !== `Bearer ${key}` && headers["x-api-key"] !== key) {
      return refuse(response, provider, { status: 401, message: "Incorrect API key provided." });
    }
    const { latencyMs, usage, unruly, providerFaults = unruly ? MILD_FAULTS : {} } = behaviour;
    const refusal = refusalOf(request, (usage || DEFAULT_USAGE).input, providerFaults, provider);
    if (refusal) return refuse(response, provider, refusal);
    const wait = typeof latencyMs === "function" ? latencyMs(request) : latencyMs;
    if (wait) await sleep(wait, undefined, { signal: closing.signal });

    const reply = await replyTo(request, behaviour);
    if (reply === "hang") return;
    if ("status" in reply) return refuse(response, provider, reply);
    const events = protocol.stream(reply, `call_${request.number}`, request);
    response.writeHead(200, { "content-type": "text/event-stream" });
    const { stall } = providerFaults;
    if (stall?.at !== request.number) return void response.end(events);
    const half = Math.floor(events.length / 2);
    response.write(events.slice(0, half));
    const resume = () => (stall.reset ? response.destroy() : response.end(events.slice(half)));
    if (stall.ms !== undefined) setTimeout(resume, stall.ms).unref();
  });

  return {
    ...connectionTo(
      url,
      key,
      declarationsOf(options),
      options.protocol === "anthropic" ? "@ai-sdk/anthropic" : undefined,
    ),
    url,
    /** Change it to change how later requests are answered. */
    behaviour,
    requests,
    /** How many agent sessions had a prompt that holds this text. */
    attempts,
    close(): Promise<void> {
      closing.abort();
      return close();
    },
  };
}

function refuse(response: ServerResponse, provider: ProtocolName, failure: Failure): void {
  const { status, message = STATUS_CODES[status] ?? "Failed", retryAfterMs = 1 } = failure;
  const { headers = { "retry-after-ms": retryAfterMs }, body = ERROR_BODIES[provider](status, message) } = failure;
  response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));
}

function declarationsOf({ models = ["model", "other"], price = DEFAULT_PRICE, withImages }: ScriptedModelOptions) {
  const declaration = { ...DECLARATION, cost: price || undefined };
  const modalities = { input: ["text", "image"], output: ["text"] };
  return Object.fromEntries(
    models.map((id) => [id, { ...declaration, ...(withImages?.includes(id) && { modalities }) }]),
  );
}
