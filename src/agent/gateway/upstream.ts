import type { IncomingHttpHeaders } from "node:http";
import { messageOf } from "../../model/problem.ts";
import type { ProviderAnswer } from "../../model/provider-answer.ts";
import { hasCode } from "../../system/files.ts";
import { memoize } from "../../system/memo.ts";
import { proxyFor } from "../../system/network/rule.ts";
import { FaultError } from "../fault.ts";
import { splitModel } from "../provider.ts";
import { oncePerRun, type Runtime } from "../runtime.ts";
import { SILENCE_MS } from "../turn.ts";
import type { ModelApi } from "./apis.ts";

export interface ModelPost {
  path: string;
  headers: IncomingHttpHeaders;
  body: string;
}

type PostAnswer = { refused: ProviderAnswer } | { headers: IncomingHttpHeaders; body: AsyncIterable<Buffer> };

/** The provider, as the holder of the key reaches it. */
export type Upstream = ReturnType<typeof upstreamOf>;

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
