import { randomBytes } from "node:crypto";
import type { IncomingHttpHeaders, IncomingMessage, ServerResponse } from "node:http";
import type { AgentRequest, TurnOutcome } from "../../model/agent.ts";
import { isClosed } from "../../model/network.ts";
import { messageOf } from "../../model/problem.ts";
import { classifyAnswer, isFiltered, type ProviderAnswer } from "../../model/provider-answer.ts";
import { countedUsd, sumUsage, type Usage } from "../../model/usage.ts";
import { hasCode } from "../../system/files.ts";
import { objectOf, tryParseJson } from "../../system/json-values.ts";
import { memoize } from "../../system/memo.ts";
import { proxyFor } from "../../system/network/rule.ts";
import { onAbort } from "../../system/process/timing.ts";
import { FaultError, failure } from "../fault.ts";
import { splitModel } from "../provider.ts";
import { oncePerRun, type Runtime } from "../runtime.ts";
import { type AgentTurn, SILENCE_MS } from "../turn.ts";
import { brokenOff, type ListedPrice, usageOfStep } from "../usage.ts";
import { type ModelApi, providerSideTool, summariseReply } from "./apis.ts";

const MAX_STEPS = 500;
const LARGEST_REQUEST = 64 * 2 ** 20;
/** They describe one connection, or are the gateway's to set. A reply that is not compressed can be metered. */
const OWN_HEADERS =
  /^(host|connection|keep-alive|proxy-.*|te|expect|upgrade|transfer-encoding|content-length|accept-encoding|authorization|x-api-key)$/;

/** One attempt's only way to its model. The agent gets a token that is good for this attempt, and never the key. */
export function createGateway(upstream: Upstream, request: AgentRequest, price: ListedPrice | undefined) {
  const { model, pacing, network, stopAfterSteps } = request;
  const token = `attempt-${randomBytes(18).toString("hex")}`;
  const dropped = new AbortController();
  const usages: Usage[] = [];
  const open = new Set<Promise<unknown>>();
  /** By agent or subagent, until its next call. An agent goes on without a subagent that was turned down. */
  const rejections = new Map<unknown, TurnOutcome>();
  /** The turn on whose behalf the agent calls the model. Outside one, it may not. */
  let turn: AgentTurn | undefined;
  let hear: ((body: string) => void) | undefined;
  let lastTrouble: TurnOutcome | undefined;
  let [steps, requests] = [0, 0];

  function noteRefusal(answer: ProviderAnswer): void {
    lastTrouble = isFiltered(answer) ? { ending: "complete" } : { fault: classifyAnswer(answer).fault };
  }

  function meter(usage: Usage): void {
    usages.push(usage);
    pacing?.charge(countedUsd(usage.cost));
  }

  function objectionTo(body: string): string | undefined {
    const asked = objectOf(tryParseJson(body));
    if (asked.model !== upstream.modelID) return `This attempt may call ${model}, and not ${asked.model}.`;
    const tool = isClosed(network) ? providerSideTool(asked) : undefined;
    return tool && `The provider would run \`${tool}\` outside the case's \`network\`.`;
  }

  async function serve(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const { authorization, "x-api-key": key } = incoming.headers;
    if (key !== token && authorization !== `Bearer ${token}`)
      return refuse(response, 401, "This is no attempt's token.");
    const [, endpoint = "", query = ""] = /^\/v1(\/[\w/]+)(\?.*)?$/.exec(incoming.url ?? "") ?? [];
    const kind = incoming.method === "POST" ? upstream.api.endpoints[endpoint] : undefined;
    if (!kind) return refuse(response, 404, "An attempt may not use this endpoint.");
    const body = await readBody(incoming);
    const text = body?.toString() ?? "";
    const objection = body ? objectionTo(text) : "The request is over the limit of 64 MB.";
    if (objection || !body) {
      lastTrouble = { fault: { kind: "configuration", message: objection ?? "" } };
      return refuse(response, 400, objection);
    }
    const current = turn;
    if (kind === "billed") {
      if (current) hear?.(text);
      if (steps >= (stopAfterSteps ?? Number.POSITIVE_INFINITY)) current?.end({ ending: "stopped" });
      if (++steps > MAX_STEPS) current?.end(failure("limit", `The agent went past the limit of ${MAX_STEPS} steps.`));
    }
    if (!current || current.ended.aborted) return refuse(response, 400, "The agent's turn is over.");
    const caller = incoming.headers["x-claude-code-agent-id"] ?? incoming.headers["thread-id"];
    rejections.delete(caller);
    await relay({ path: endpoint + query, headers: passedOn(incoming.headers), body }, kind, response, current);
    const fault = kind === "billed" && lastTrouble && "fault" in lastTrouble && lastTrouble.fault;
    if (fault && fault.kind === "rejected") rejections.set(caller, { fault });
  }

  /** Waits out the provider's trouble with the whole run, so that the agent's own retries never see it. */
  async function relay(call: ModelPost, kind: "billed" | "free", response: ServerResponse, current: AgentTurn) {
    const sessionID = String(++requests);
    let refused: ProviderAnswer | undefined;
    while ((await current.decide({ sessionID, refused }))?.send && !response.destroyed) {
      try {
        const answer = await upstream.post(call, dropped.signal);
        if ("refused" in answer) {
          refused = answer.refused;
          // Counting tokens is a favour that not every host does.
          if (kind === "free") break;
          noteRefusal(refused);
          continue;
        }
        const { "set-cookie": _, ...headers } = passedOn(answer.headers);
        response.writeHead(200, headers);
        const chunks: Buffer[] = [];
        for await (const chunk of answer.body) {
          chunks.push(chunk);
          response.write(chunk);
        }
        if (kind === "billed") await account(Buffer.concat(chunks).toString(), sessionID, current);
      } catch (error) {
        meter(brokenOff(price));
        current.end(failure("provider", `The provider's reply broke off, or never came: ${messageOf(error)}.`));
      }
      return void response.end();
    }
    if (!refused) return refuse(response, 400, "The agent's turn is over.");
    response.writeHead(refused.status ?? 502, { "content-type": "application/json" }).end(refused.body);
  }

  async function account(reply: string, sessionID: string, current: AgentTurn): Promise<void> {
    const summary = summariseReply(reply);
    if (!summary) throw new Error("it has no end");
    const { usage, stop, error } = summary;
    if (!error || Object.keys(usage).length > 0) {
      meter(usageOfStep(model, { tokens: upstream.api.tokensOf(usage), cost: 0 }, price));
    }
    lastTrouble = stop && { ending: stop === "cut" ? "cut" : "complete" };
    if (!error) return pacing?.answered(model);
    noteRefusal(error);
    // The agent asks again by itself, once it has seen the end of this reply.
    await current.decide({ sessionID, refused: error });
  }

  return {
    token,
    handle(incoming: IncomingMessage, response: ServerResponse): void {
      const served = serve(incoming, response).catch(() => response.destroy());
      open.add(served);
      void served.then(() => open.delete(served));
    },
    /** `onRequest` sees each billed request before it is sent. */
    begin(next: AgentTurn, onRequest?: typeof hear): void {
      [turn, hear, lastTrouble] = [next, onRequest, undefined];
    },
    /** What the last call says of a turn that the agent gave up. It knows more than the agent's own words. */
    lastTrouble: () => lastTrouble,
    wasCalled: () => steps > 0,
    rejection: () => [...rejections.values()].at(0),
    /** Lets the calls in flight end, so that their usage is known, unless `giveUp` is aborted. */
    async close(giveUp: AbortSignal): Promise<Usage> {
      turn = undefined;
      const leave = onAbort(giveUp, () => dropped.abort());
      await Promise.all(open).finally(leave);
      return sumUsage(usages);
    },
  };
}

function passedOn(headers: IncomingHttpHeaders): IncomingHttpHeaders {
  return Object.fromEntries(Object.entries(headers).filter(([name]) => !OWN_HEADERS.test(name)));
}

async function readBody(incoming: IncomingMessage): Promise<Buffer | undefined> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of incoming) {
    size += chunk.length;
    if (size <= LARGEST_REQUEST) chunks.push(chunk);
  }
  return size > LARGEST_REQUEST ? undefined : Buffer.concat(chunks);
}

function refuse(response: ServerResponse, status: number, message?: string): void {
  response
    .writeHead(status, { "content-type": "application/json", "x-should-retry": "false" })
    .end(JSON.stringify({ type: "error", error: { type: "invalid_request_error", message } }));
}

interface ModelPost {
  path: string;
  headers: IncomingHttpHeaders;
  body: Buffer;
}

type PostAnswer = { refused: ProviderAnswer } | { headers: IncomingHttpHeaders; body: AsyncIterable<Buffer> };

/** The provider, as the holder of the key reaches it. */
type Upstream = ReturnType<typeof upstreamOf>;

const connectionsOf = oncePerRun(({ host, closedAtEnd }) =>
  memoize(async (origin: string) => {
    const { Agent, ProxyAgent } = await import("undici");
    const proxy = proxyFor(new URL(origin), host.env);
    const limits = { headersTimeout: SILENCE_MS, bodyTimeout: SILENCE_MS };
    const connections = proxy ? new ProxyAgent({ uri: proxy.href, ...limits }) : new Agent(limits);
    return closedAtEnd(connections, (part) => part.destroy());
  }),
);

/** Throws the fault that keeps `agent` from calling the model at all. */
export function upstreamOf(agent: string, api: ModelApi, model: string, runtime: Runtime) {
  const { env } = runtime.host;
  const { providerID, modelID } = splitModel(model);
  if (providerID !== api.provider || !modelID) {
    const fix = `Name a model as ${api.provider}/MODEL, and set ${api.addressVariable} if another host serves it.`;
    throw new FaultError("configuration", `${agent} cannot call ${model}. ${fix}`);
  }
  const key = env[api.keyVariable]?.trim();
  if (!key || key.startsWith("sk-ant-oat")) {
    const problem = `${api.keyVariable} ${key ? "holds a subscription's token" : "is not set or is empty"}`;
    const fix = "Set it to an API key: a subscription login is not supported.";
    throw new FaultError("authentication", `There is no API key for ${agent}: ${problem}. ${fix}`);
  }
  const baseUrl = api.baseUrl(env[api.addressVariable]?.trim());
  if (!/^https?:\/\//.test(baseUrl) || !URL.canParse(baseUrl)) {
    throw new FaultError("configuration", `${api.addressVariable} is not an address. Start it with https://.`);
  }
  const { origin, pathname } = new URL(baseUrl);

  /** Throws, as does reading the body, if a call that may have been billed gave no whole reply. */
  const post = async ({ path, headers, body }: ModelPost, signal: AbortSignal): Promise<PostAnswer> => {
    const connections = await connectionsOf(runtime)(origin);
    const call = { origin, path: pathname.replace(/\/$/, "") + path, method: "POST" as const, body, signal };
    try {
      const answer = await connections.request({ ...call, headers: { ...headers, ...api.authorise(key) } });
      if (answer.statusCode === 200) return answer;
      // A provider may quote the key that it turns down.
      const said = (await answer.body.text()).replaceAll(key, "[key]");
      return { refused: { status: answer.statusCode, headers: answer.headers as Record<string, string>, body: said } };
    } catch (error) {
      if (signal.aborted || hasCode(error, "UND_ERR_HEADERS_TIMEOUT")) throw error;
      return { refused: { body: `There is no connection to the provider (${messageOf(error)})` } };
    }
  };
  return { api, modelID, post };
}
