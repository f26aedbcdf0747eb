import { once } from "node:events";
import { createServer, type Server } from "node:net";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import pLimit from "p-limit";
import { MARK_VARIABLE } from "../process/marks.ts";
import { startProcess } from "../process/process.ts";
import { onAbort } from "../process/timing.ts";

/** How a program of ours gets into a sandbox's network. */
export interface Entrance {
  /** The words to put before it. */
  enter: string[];
  /** The attempt's folder, which the sandbox does not show. */
  dir: string;
  socat?: string;
  libraryPath?: string;
}

export type Acceptor = (listener: Server, port: number) => void;

export const MOST_CONNECTIONS = 512;
/** Linux takes no longer path for a socket. */
const LONGEST_PATH = 107;

/** A socket stays in the network in which it was made. So this hands its listeners over and exits, and no relay is left. */
const LISTEN = `for (const port of process.argv.slice(1).map(Number)) {
  const server = require("net").createServer();
  server.listen(port, "127.0.0.1", () => process.send(port, server, () => server.close()));
}`;

/** Each start of Node.js takes a core and 40 MB for a moment, so more at once would only take memory. */
const starting = pLimit(availableParallelism());

/** Gives `accept` a listener for each of these ports of the loopback inside. socat starts ten times as fast as Node.js. */
export async function listenInside(entrance: Entrance, ports: number[], accept: Acceptor, closing: AbortSignal) {
  const { socat, dir } = entrance;
  const left: number[] = [];
  for (const port of ports) {
    const listener = socat && (await socketAt(join(dir, `${port}`)));
    if (listener) {
      accept(listener, port);
      await relay(entrance, socat, port, closing);
    } else left.push(port);
  }
  if (left.length > 0) await starting(handOver, entrance, left, accept);
}

/** Nothing where the path or its file system cannot be a socket's. */
async function socketAt(path: string): Promise<Server | undefined> {
  if (Buffer.byteLength(path) > LONGEST_PATH) return undefined;
  const listener = createServer().listen(path);
  return once(listener, "listening").then(
    () => listener,
    () => undefined,
  );
}

function start({ enter: [command = "", ...args], dir, libraryPath }: Entrance, words: string[], ...more: "ipc"[]) {
  const env = { LD_LIBRARY_PATH: libraryPath, [MARK_VARIABLE]: dir };
  return startProcess(command, [...args, ...words], { cwd: dir, env, stdio: ["ignore", "ignore", "pipe", ...more] });
}

async function handOver(entrance: Entrance, ports: number[], accept: Acceptor): Promise<void> {
  const { child } = start(entrance, [process.execPath, "-e", LISTEN, ...ports.map(String)], "ipc");
  let missing = ports.length;
  child.on("message", (port, listener) => {
    missing--;
    accept(listener as Server, Number(port));
  });
  const [said] = await Promise.all([child.stderr ? text(child.stderr) : "", once(child, "close")]);
  if (missing > 0) throw notOpened(/^Error: (.*)/m.exec(said)?.[1] ?? said);
}

/** Passes a port's connections to the socket of that name, until `closing`. The agent can neither see nor signal it. */
async function relay(entrance: Entrance, socat: string, port: number, closing: AbortSignal): Promise<void> {
  const from = `TCP4-LISTEN:${port},bind=127.0.0.1,nodelay,backlog=511,fork,max-children=${MOST_CONNECTIONS}`;
  // Without `-t`, a client that has said all it has to say gets half a second of the answer.
  const { child, stop } = start(entrance, [socat, "-d", "-d", "-t86400", "-b65536", from, `UNIX-CONNECT:${port}`]);
  onAbort(closing, () => void stop().catch(() => {}));
  let said = "";
  for await (const chunk of child.stderr?.iterator({ destroyOnReturn: false }) ?? []) {
    said += chunk;
    if (said.includes(" listening on ")) break;
  }
  if (!said.includes(" listening on ")) throw notOpened(/ E (.*)/.exec(said)?.[1] ?? said);
  child.stderr?.resume();
}

function notOpened(reason: string): Error {
  return new Error(`The sandbox's network could not be opened: ${reason.trim()}`);
}
