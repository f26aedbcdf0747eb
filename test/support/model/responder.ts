import { createHash } from "node:crypto";
import type { IncomingHttpHeaders } from "node:http";
import type { ModelAnswer, ModelConversation, TokenCounts } from "../../../src/scripted-model/conversation.ts";
import { asksForVerdicts } from "../../../src/scripted-model/judge.ts";
import { scriptedAnswer, workdirOf } from "../../../src/scripted-model/player.ts";
import { parseScript } from "../../../src/scripted-model/script.ts";
import { DEFAULT_USAGE } from "../../../src/scripted-model/server.ts";
import type { SkillChoice } from "../../../src/scripted-model/word-matching.ts";
import type { ProviderFaults } from "./provider-faults.ts";
import type { Failure, ModelRequest } from "./request.ts";
import { SUMMARY, unrulyReply } from "./unruly.ts";

/** `{ text: "" }` is an empty reply. `hang` never answers. */
export type Reply = ModelAnswer | Failure | "hang";

/** Read at each request, so a test may change them while the server runs. */
export interface Behaviour {
  seed?: number;
  skills?: SkillChoice;
  /** The wait before each reply. */
  latencyMs?: number | ((request: ModelRequest) => number);
  /** Fails `count` requests (default: all), starting with number `from` (default: 1). */
  fail?: Failure & { from?: number; count?: number };
  /** End each final answer as if at the token limit. */
  cut?: boolean;
  /** The counts of each reply, `false` for none. The default is 1,000 in and 50 out. */
  usage?: TokenCounts | false;
  /** Be as awkward as a real agent and its provider, and still do the task. */
  unruly?: boolean;
  /** In place of the mild ones that `unruly` brings. */
  providerFaults?: ProviderFaults;
  /** Replies in the script's place, or leaves a request to it by returning nothing. */
  respond?(request: ModelRequest, scripted: ModelAnswer): Reply | undefined | Promise<Reply | undefined>;
}

/** Numbers the requests, and the sessions that share a prompt. */
export function createRequestLog() {
  const requests: ModelRequest[] = [];
  const sessionsByPrompt = new Map<string, Map<unknown, number>>();
  const firstPrompts = new Map<unknown, string>();

  function record(conversation: ModelConversation, headers: IncomingHttpHeaders, body: string): ModelRequest {
    const { system, tools } = conversation;
    const affinity = headers["x-session-affinity"];
    // Compaction takes the prompt out of the conversation.
    const prompt = firstPrompts.get(affinity) ?? conversation.prompt;
    if (affinity && tools.length > 0) firstPrompts.set(affinity, prompt);
    const number = requests.length + 1;
    const toolless = asksForVerdicts(prompt) ? "judge" : "other";
    const kind = tools.length > 0 ? "agent" : toolless;

    const sessions = sessionsByPrompt.get(kind + prompt) ?? new Map<unknown, number>();
    const session = affinity ?? workdirOf(system) ?? number;
    const attempt = sessions.get(session) ?? sessions.size + 1;
    sessionsByPrompt.set(kind + prompt, sessions.set(session, attempt));

    const { temperature } = JSON.parse(body);
    const request: ModelRequest = { ...conversation, prompt, number, kind, attempt, headers, body, temperature };
    requests.push(request);
    return request;
  }

  function attempts(text = ""): number {
    const matching = requests.filter(({ kind, prompt }) => kind === "agent" && prompt.includes(text));
    return new Set(matching.map(({ attempt, prompt }) => `${attempt} ${prompt}`)).size;
  }

  return { requests, record, attempts };
}

export async function replyTo(request: ModelRequest, behaviour: Behaviour): Promise<Reply> {
  if (behaviour.fail) {
    const { from = 1, count = Number.POSITIVE_INFINITY } = behaviour.fail;
    if (request.number >= from && request.number < from + count) return behaviour.fail;
  }
  const scripted = playScript(request, behaviour);
  const reply =
    (await behaviour.respond?.(request, scripted)) ?? (behaviour.unruly ? misbehave(request, scripted) : scripted);
  if (reply === "hang" || "status" in reply) return reply;
  return { usage: behaviour.usage ?? DEFAULT_USAGE, cut: behaviour.cut && !reply.call, ...reply };
}

function misbehave(request: ModelRequest, scripted: ModelAnswer): Reply {
  if (request.kind === "agent") return unrulyReply(request, scripted);
  return request.kind === "other" ? { text: SUMMARY } : scripted;
}

function playScript(request: ModelRequest, { seed = 0, skills = "fitting" }: Behaviour): ModelAnswer {
  const brief = /^You play the user[\s\S]*?^The brief:$([\s\S]*)/m.exec(request.system)?.[1];
  if (brief !== undefined) return { text: playUser(brief, request.prompt) };
  const draw = (index: number) =>
    createHash("sha256").update(`${seed} ${request.attempt} ${index} ${request.prompt}`).digest().readUInt32BE() /
    2 ** 32;
  return scriptedAnswer(request, { skills, draw });
}

/** Sends each value of Say in the brief as one message. */
function playUser(brief: string, conversation: string): string {
  const actions = parseScript(brief).instructions.flatMap(({ actions }) => actions);
  const messages = actions.flatMap((action) => (action.verb === "say" ? action.value : []));
  return messages[(conversation.match(/^\{"user":/gm) ?? []).length - 1] ?? "[END]";
}
