import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { ANTHROPIC, summariseReply } from "../../src/agent/gateway/apis.ts";
import { createGateway, upstreamOf } from "../../src/agent/gateway/gateway.ts";
import { createRuntime } from "../../src/agent/runtime.ts";
import { createTurn } from "../../src/agent/turn.ts";
import type { AgentRequest } from "../../src/model/agent.ts";
import { loadSettings } from "../../src/suite/settings/settings.ts";
import { scratchDir } from "../support/scratch.ts";

const [KEY, MODEL] = ["made-up-key-5d1e", "anthropic/sample"];
const NEVER = new AbortController().signal;
const events = (...all: object[]) => all.map((event) => `data: ${JSON.stringify(event)}\n\n`).join("");
const START = { type: "message_start", message: { usage: { input_tokens: 10, cache_read_input_tokens: 990 } } };
const END = {
  type: "message_delta",
  delta: { stop_reason: "end_turn" },
  usage: { output_tokens: 5, input_tokens: null },
};

async function listen(handler: RequestListener) {
  const server = createServer(handler).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close().closeAllConnections());
  await once(server, "listening");
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

async function openGateway(request: Partial<AgentRequest> = {}, reply = events(START, END), status = 200) {
  const received = [];
  const address = await listen(({ url, headers }, response) => {
    received.push({ url, headers });
    response.writeHead(status).end(reply);
  });
  const cwd = scratchDir();
  const env = { HOME: cwd, ANTHROPIC_API_KEY: KEY, ANTHROPIC_BASE_URL: `${address}/team/` };
  const host = { cwd, env, signal: NEVER, notify() {} };
  const runtime = createRuntime(loadSettings(host), host);
  onTestFinished(runtime.close);
  const price = { input: 100, output: 1000, cacheRead: 10 };
  const gateway = createGateway(
    upstreamOf("It", ANTHROPIC, MODEL, runtime),
    { model: MODEL, ...request } as AgentRequest,
    price,
  );
  const turn = createTurn({}, () => MODEL);
  gateway.begin(turn);
  const url = await listen(gateway.handle);
  const post = (body = {}, path = "/v1/messages?beta=true", token = gateway.token) =>
    fetch(url + path, {
      method: "POST",
      headers: { "x-api-key": token, "anthropic-beta": "one" },
      body: JSON.stringify({ model: "sample", ...body }),
    }).then(async (answer) => ({ status: answer.status, text: await answer.text() }));
  return { gateway, received, post, ended: turn.ended };
}

test("a call gets the key in place of the token, and is metered at each kind of token's price", async () => {
  const { gateway, received, post } = await openGateway();
  expect(await post()).toEqual({ status: 200, text: events(START, END) });
  expect(received).toMatchObject([
    { url: "/team/v1/messages?beta=true", headers: { "x-api-key": KEY, "anthropic-beta": "one" } },
  ]);
  expect(await gateway.close(NEVER)).toEqual({
    tokens: { status: "measured", input_tokens: 1000, output_tokens: 5 },
    cost: { status: "measured", usd: 0.0159 },
  });
});

test("another attempt's token, another model or endpoint, and a call after the end reach no provider", async () => {
  const [{ gateway, received, post }, other] = [await openGateway(), await openGateway()];
  const refused = [post({}, undefined, other.gateway.token), post({ model: "dearer" }), post({}, "/v1/files")];
  expect((await Promise.all(refused)).map(({ status }) => status)).toEqual([401, 400, 404]);
  await gateway.close(NEVER);
  expect((await post()).status).toBe(400);
  expect(received).toEqual([]);
});

test.each([
  [{ tools: [{ type: "web_search_20250305" }] }],
  [{ input: [{ tools: [{ type: "namespace", tools: [{ type: "web_search" }] }] }] }],
  [{ mcp_servers: [{ name: "remote" }] }],
])("a tool that the provider would run is refused only where the network is closed", async (body) => {
  const statusOn = async (network) => (await (await openGateway({ network })).post(body)).status;
  expect([await statusOn("none"), await statusOn(["example.com"]), await statusOn("public")]).toEqual([400, 400, 200]);
});

test("a key that the provider quotes is not passed on", async () => {
  const { post } = await openGateway({}, `No such field. Your key is ${KEY}.`, 400);
  expect(await post()).toEqual({ status: 400, text: "No such field. Your key is [key]." });
});

test("a reply that breaks off is a provider's fault, and its cost is not known", async () => {
  const { gateway, post, ended } = await openGateway({}, events(START));
  await post();
  expect(ended.reason.fault.kind).toBe("provider");
  expect((await gateway.close(NEVER)).cost.status).toBe("unavailable");
});

test("a reply is read whole though its text holds Unicode's line separator", () => {
  const completed = { type: "response.completed", response: { output: "one\u2028two", usage: { input_tokens: 7 } } };
  expect(summariseReply(events(completed))).toEqual({ usage: { input_tokens: 7 } });
});

test("a failure inside a reply is seen, on both protocols", () => {
  const overloaded = { type: "error", error: { type: "overloaded_error", message: "Overloaded" } };
  const tooLong = { type: "response.failed", response: { error: { code: "context_length_exceeded" } } };
  expect(summariseReply(events(START, overloaded))?.error).toEqual({ body: expect.stringContaining("Overloaded") });
  expect(summariseReply(events(tooLong))?.error).toMatchObject({ status: 400 });
});
