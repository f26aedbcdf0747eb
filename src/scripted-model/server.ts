import { once } from "node:events";
import type { IncomingMessage, ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { messageOf } from "../model/problem.ts";
import { anthropic } from "./anthropic.ts";
import { claudeCode } from "./claude-code.ts";
import { codex } from "./codex.ts";
import type { Protocol } from "./conversation.ts";
import { openai } from "./openai.ts";
import { scriptedAnswer } from "./player.ts";
import { responses } from "./responses.ts";
import type { SkillChoice } from "./word-matching.ts";

/** In dollars for a million tokens. With the default usage, a request costs $0.00375. */
export const DEFAULT_PRICE = { input: 3, output: 15 };
export const DEFAULT_USAGE = { input: 1000, output: 50 };
export const DEFAULT_KEY = "scripted-key-4f9c2a7e";
export const DECLARATION = { temperature: true, limit: { context: 200_000, output: 8000 }, cost: DEFAULT_PRICE };

/** A stand-in for a language model, on loopback. `script.ts` says what it obeys. */
export async function startDemoModel(skills: SkillChoice) {
  let requests = 0;
  const { url, close } = await serveProtocols(async (protocol, body, response) => {
    const asked = protocol.read(JSON.parse(body));
    const answer = { usage: DEFAULT_USAGE, ...scriptedAnswer(asked, { skills, draw: Math.random }) };
    const events = protocol.stream(answer, `call_${++requests}`, asked);
    response.writeHead(200, { "content-type": "text/event-stream" }).end(events);
  });
  return { ...connectionTo(url, DEFAULT_KEY, { model: DECLARATION }), close };
}

/** Hands on each request with the protocol that it is in. `url` is the base URL for a provider. */
export async function serveProtocols(
  answer: (protocol: Protocol, body: string, response: ServerResponse) => Promise<void>,
) {
  // An import would load it at the start of every command.
  const server = process.getBuiltinModule("node:http").createServer(async (incoming, response) => {
    const refuse = (status: number, message: string) =>
      response
        .writeHead(status, { "content-type": "application/json" })
        .end(JSON.stringify({ type: "error", error: { type: "invalid_request_error", message } }));
    const protocol = protocolOf(incoming);
    if (!protocol) return refuse(404, "Not Found");
    await text(incoming)
      .then((body) => answer(protocol, body, response))
      .catch((error) => refuse(400, `The scripted model cannot answer: ${messageOf(error)}`));
  });
  // A client that reuses a connection just as we drop it would see a fault that nobody scripted.
  server.keepAliveTimeout = 0;
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    close: () => new Promise<void>((resolve) => server.close(() => resolve()).closeAllConnections()),
  };
}

function protocolOf({ url = "", headers }: IncomingMessage): Protocol | undefined {
  const path = url.replace(/\?.*/, "");
  if (path.endsWith("/v1/messages")) return headers["x-claude-code-session-id"] ? claudeCode : anthropic;
  if (path.endsWith("/responses")) return headers["x-codex-turn-metadata"] ? codex : responses;
  return path.endsWith("/chat/completions") ? openai : undefined;
}

/** What leads an agent to the server. `models` are OpenCode's declarations by id, and the first is the default. */
export function connectionTo(url: string, key: string, models: object, npm = "@ai-sdk/openai-compatible") {
  const model = `scripted/${Object.keys(models)[0]}`;
  const scripted = { npm, options: { baseURL: url, apiKey: "{env:SCRIPTED_API_KEY}" }, models };
  const config = { model, enabled_providers: ["scripted"], provider: { scripted } };
  return {
    model,
    /** An OpenCode configuration that uses this server and nothing else. */
    config,
    env: { OPENCODE_CONFIG_CONTENT: JSON.stringify(config), SCRIPTED_API_KEY: key },
    /** Variables that make it Anthropic and OpenAI. */
    providerEnv: { ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: key, OPENAI_BASE_URL: url, OPENAI_API_KEY: key },
  };
}
