import { createInterface } from "node:readline";
import type { GlobalEvent, OpencodeClient } from "@opencode-ai/sdk/v2/client";
import type { Environment } from "../../../model/host.ts";
import { type RunningProcess, startProcess } from "../../../system/process/process.ts";
import { startTimer, unlessAborted } from "../../../system/process/timing.ts";
import { describeExit, FaultError, lastWords } from "../../fault.ts";
import { type CallReply, type CallReport, SILENCE_MS } from "../../turn.ts";
import { type AttemptNews, type PluginReport, REPORT_MARK } from "../plugin/harness-line.ts";

export type ServerEvent = GlobalEvent["payload"];

export interface ServerOptions {
  /** OpenCode's program. */
  program: string;
  cwd: string;
  /** All of its environment but the password; see `prepareServerHome`. */
  env: Environment;
  password: string;
  /** Gives up the start. */
  signal?: AbortSignal;
  readyTimeoutMs?: number;
  /** The wait after each signal when it is stopped. */
  graceMs?: number;
  /** Lose the server when it logs a broken plugin or configuration, which it may otherwise keep to itself. */
  setupMustLoad?: boolean;
  onOutput?(stream: "stdout" | "stderr", text: string): void;
}

export type Server = Awaited<ReturnType<typeof startServer>>;

/** Takes part in what goes on in one directory. */
interface Follower {
  directory: string;
  hear?(event: ServerEvent): void;
  /** Gives nothing for a session that is not its own. A request that gets no reply stays unsent. */
  decideCall?(report: CallReport): Promise<CallReply | undefined> | undefined;
  /** Our plugin waits until this has resolved. */
  actOn?(news: AttemptNews): Promise<void>;
}

const READY_TIMEOUT_MS = 120_000;
const OUTPUT_KEPT = 4096;

/** Starts `opencode serve` on loopback, behind a password, and resolves once its events are heard. */
export async function startServer(options: ServerOptions) {
  const { program, cwd, password, readyTimeoutMs = READY_TIMEOUT_MS } = options;
  options.signal?.throwIfAborted();
  const env = { ...options.env, OPENCODE_SERVER_USERNAME: "opencode", OPENCODE_SERVER_PASSWORD: password };
  const args = ["serve", "--hostname=127.0.0.1", "--port=0", "--log-level=ERROR"];
  if (options.setupMustLoad) args.push("--print-logs");
  const running = startProcess(program, args, { cwd, env, stdio: "pipe" });
  const followers = new Set<Follower>();
  answerPlugin(running, followers);
  // Aborted, with a `FaultError`, once the server can no longer be used.
  const loss = new AbortController();
  const output = followOutput(running, (stream, text) => {
    options.onOutput?.(stream, text);
    const failure = options.setupMustLoad && text.match(/^.*(failed to load plugin|ConfigInvalidError).*/m)?.[0];
    if (failure)
      loss.abort(new FaultError("configuration", `A plugin or setting for OpenCode is broken${lastWords(failure)}`));
  });
  const lose = (message: string) => loss.abort(new FaultError("infrastructure", message));
  void running.exited.then((exit) =>
    lose(`The OpenCode server ${describeExit(exit.code, exit)}${lastWords(output.tail())}`),
  );
  // Rejects if the process would not end.
  const stop = () => running.stop(options.graceMs);

  /** The client's calls reject on an error. Pass each one its `directory`. */
  async function connect(): Promise<OpencodeClient> {
    // Loading the SDK loads Node's own HTTP client, which most commands do without.
    const [{ createOpencodeClient }, baseUrl] = await Promise.all([import("@opencode-ai/sdk/v2/client"), output.url]);
    const headers = { authorization: `Basic ${Buffer.from(`opencode:${password}`).toString("base64")}` };
    const client = createOpencodeClient({ baseUrl, headers, throwOnError: true });
    // The stream takes no signal: it ends with the process, and the SDK leaves a rejection unhandled on an abort.
    const { stream } = await client.global.event({ sseMaxRetryAttempts: 1 });
    if ((await stream.next()).done) throw new FaultError("infrastructure", "The OpenCode server sent no events.");
    void relay(stream);
    return client;
  }

  async function relay(stream: AsyncIterable<GlobalEvent>) {
    for await (const { payload, directory } of stream) {
      for (const follower of followers) if (follower.directory === directory) follower.hear?.(payload);
    }
    // Events may have been missed, so the server is of no more use. Its exit gives the reason.
    await stop().catch(() => lose("The OpenCode server stopped sending events."));
  }

  /** Gives a function that ends the following. */
  function follow(follower: Follower): () => void {
    followers.add(follower);
    return () => followers.delete(follower);
  }

  const cancelTimer = startTimer(readyTimeoutMs, () =>
    lose(`The OpenCode server was not ready after ${readyTimeoutMs} ms${lastWords(output.tail())}`),
  );
  try {
    const client = await unlessAborted(unlessAborted(connect(), loss.signal), options.signal);
    return { client, lost: loss.signal, follow, stop };
  } catch (error) {
    await stop();
    throw error;
  } finally {
    cancelTimer();
  }
}

function answerPlugin({ child: { stdin, stdout } }: RunningProcess, followers: Set<Follower>): void {
  async function decide(report: PluginReport): Promise<Partial<CallReply> | undefined> {
    if ("news" in report) {
      for (const { directory, actOn } of followers) if (directory === report.directory) await actOn?.(report.news);
      return {};
    }
    const [decision] = [...followers].flatMap(({ decideCall }) => decideCall?.(report) ?? []);
    return decision ?? { send: !report.refused, silenceMs: SILENCE_MS };
  }
  async function reply(line: string) {
    const report: PluginReport & { id: number } = JSON.parse(line.slice(REPORT_MARK.length));
    const decided = await decide(report);
    if (decided) stdin?.write(`${JSON.stringify({ ...decided, id: report.id })}\n`);
  }
  // Another plugin may print anything.
  if (stdout) createInterface(stdout).on("line", (line) => line.startsWith(REPORT_MARK) && reply(line).catch(() => {}));
}

function followOutput({ child }: RunningProcess, onOutput: NonNullable<ServerOptions["onOutput"]>) {
  const tails = { stdout: "", stderr: "" };
  const url = new Promise<string>((resolve) => {
    for (const stream of ["stdout", "stderr"] as const) {
      child[stream]?.setEncoding("utf8").on("data", (text: string) => {
        onOutput(stream, text);
        const address = (tails[stream] + text).match(/listening on (http:\S+)\s/)?.[1];
        if (address) resolve(address);
        tails[stream] = (tails[stream] + text).slice(-OUTPUT_KEPT);
      });
    }
  });
  // A descendant that holds the pipes must not keep this process alive.
  child.once("exit", () => setTimeout(() => [child.stdout?.destroy(), child.stderr?.destroy()], 200).unref());
  return { url, tail: () => tails.stderr };
}
