import { existsSync, mkdirSync, renameSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import type { Event, Model } from "@opencode-ai/sdk/v2/client";
import { once } from "../../../system/memo.ts";
import type { ConfigObject } from "../config-object.ts";
import { savedOutputOf } from "../server/data-folder.ts";
import { createCommandQueue } from "./command-queue.ts";
import type { AttemptConfig } from "./directory-config.ts";
import { guardPaths, touchesFiles } from "./file-guard.ts";
import { askHarness } from "./harness-line.ts";
import type { createRepeatGuard } from "./repeats.ts";
import { createToolLock } from "./tool-lock.ts";
import { beginFetch, endFetch } from "./web-fetch.ts";

interface HookedCall {
  tool: string;
  sessionID: string;
  callID: string;
}

type ShellVariables = Record<string, string | undefined>;
type ToolOutput = { output?: string; metadata?: ConfigObject };
type SentMessage = { parts: { state?: ToolOutput }[] };

/** One for the whole server. */
const commands = createCommandQueue();

export function attemptHooks(attempt: AttemptConfig, repeats: ReturnType<typeof createRepeatGuard>) {
  const toolLock = createToolLock(attempt);
  const keyOf = ({ sessionID, callID }: HookedCall) => `${sessionID} ${callID}`;
  const delegations = new Map<string, string>();
  const connect = once(() => attempt.network && askHarness({ directory: attempt.work, news: "connect" }));
  let triggered = false;

  return {
    ...promptHooks(attempt),

    async "shell.env"(_: unknown, { env }: { env: ShellVariables }) {
      // biome-ignore lint/style/noProcessEnv: this is the server's environment, which a command would inherit.
      for (const name of Object.keys(process.env)) env[name] ??= undefined;
    },

    async "chat.params"(_: unknown, params: { temperature?: number }) {
      // The harness is about to abort the session, and a further request would be paid for in vain.
      if (triggered) throw new Error("The awaited skill has loaded.");
      await toolLock.verify();
      params.temperature = attempt.temperature ?? params.temperature;
    },

    async "tool.execute.before"(call: HookedCall, { args }: { args: ConfigObject }) {
      if (call.tool === "question" && !attempt.hasUser)
        throw new Error("Nobody is there to answer. Decide for yourself.");
      repeats.check(call.sessionID, call.tool, args);
      if (call.tool === "bash" || call.tool === "webfetch") await connect();
      if (call.tool === "webfetch") await beginFetch(keyOf(call), String(args.url), attempt.network);
      if (call.tool === "bash") await commands.take(keyOf(call));
      if (call.tool === "bash") await toolLock.take(keyOf(call), "shell");
      else if (touchesFiles(call.tool, args)) await toolLock.take(keyOf(call), "files");
      guardPaths(call.tool, args, attempt);
      if (call.tool === "task") delegations.set(keyOf(call), String(args.prompt));
    },

    /** A subagent's first message shows that the files which its prompt mentions have been read. */
    async "chat.message"(_: unknown, { parts }: { parts: { text?: string }[] }) {
      const waiting = [...delegations];
      const [key] = waiting.find(([, prompt]) => parts.some(({ text }) => text === prompt)) ?? waiting[0] ?? [];
      if (key && delegations.delete(key)) await toolLock.finish(key);
    },

    async "tool.execute.after"(call: HookedCall & { args: ConfigObject }, result?: ToolOutput) {
      commands.finish(keyOf(call));
      await toolLock.finish(keyOf(call));
      if (endFetch(keyOf(call)) === "bypassed")
        throw new Error("This version of OpenCode cannot fetch within `network`.");
      if (call.tool === "skill" && call.args.name === attempt.stopOnSkill) triggered = true;
      moveSavedOutput(result, attempt.tmp);
    },

    /** An MCP tool's output is saved only after that hook. */
    async "experimental.chat.messages.transform"(_: unknown, { messages }: { messages: SentMessage[] }) {
      for (const { state } of messages.flatMap(({ parts }) => parts)) moveSavedOutput(state, attempt.tmp);
    },

    /** No hook follows a tool that fails. */
    async event({ event }: { event: Event }) {
      const part = event.type === "message.part.updated" ? event.properties.part : undefined;
      if (part?.type !== "tool" || part.state.status !== "error") return;
      commands.finish(keyOf(part));
      endFetch(keyOf(part));
      await toolLock.finish(keyOf(part)).catch(() => {});
    },
  };
}

/** OpenCode sends the agent to a folder of all attempts for long output. An MCP server can name any other file. */
function moveSavedOutput(result: ToolOutput | undefined, tmp: string): void {
  const shared = String(result?.metadata?.outputPath);
  if (!result?.metadata || dirname(shared) !== savedOutputOf(homedir())) return;
  const own = join(tmp, basename(shared));
  if (existsSync(shared)) renameSync(shared, own);
  result.output = result.output?.replaceAll(shared, own);
  result.metadata.outputPath = own;
}

/** OpenCode marks cache breakpoints for these. Others cache by prefix, and some refuse a second system message. */
const TAKES_BREAKPOINTS = /anthropic|claude|alibaba/;

/** Keeps the start of a request, its tools and its first system block, the same in every attempt. */
function promptHooks({ tmp, sandboxPid }: AttemptConfig) {
  mkdirSync(join(tmp, "opencode"), { recursive: true });
  const advertised = sandboxPid === undefined ? "$TMPDIR/opencode" : "/tmp/opencode";
  return {
    /** The bash tool offers the server's temporary folder, which the agent cannot use. */
    async "tool.definition"(_: unknown, tool: { description: string }) {
      tool.description = tool.description.replaceAll(join(tmpdir(), "opencode"), () => advertised);
    },

    /** The attempt's own paths start at `<env>`, and each block gets a breakpoint. */
    async "experimental.chat.system.transform"({ model }: { model: Model }, { system }: { system: string[] }) {
      const [whole = ""] = system;
      const at = whole.indexOf("\n<env>\n  Working directory: ");
      if (at > 0 && TAKES_BREAKPOINTS.test([model.providerID, model.id, model.api.id, model.api.npm].join())) {
        system.splice(0, 1, whole.slice(0, at), whole.slice(at + 1));
      }
    },
  };
}
