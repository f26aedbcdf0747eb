import { once } from "node:events";
import type { RequestListener } from "node:http";
import { type AddressInfo, connect, createServer, type Server, type Socket } from "node:net";
import { availableParallelism } from "node:os";
import { text } from "node:stream/consumers";
import pLimit from "p-limit";
import { startProcess } from "../process/process.ts";
import type { Uplink } from "./proxy.ts";

/** Above the ports that Linux hands out, and far from those that programs choose. */
const PROXY_PORT = 61080;
const PROXY_URL = `http://127.0.0.1:${PROXY_PORT}`;
const MOST_CONNECTIONS = 512;
const LOOPBACK = /^(?:localhost|127\.0\.0\.1):(\d+)$/;

/** What leads a program in a network of its own to the proxy. */
export const PROXY_VARIABLES: Record<string, string> = {
  ...Object.fromEntries(["http_proxy", "https_proxy", "HTTP_PROXY", "HTTPS_PROXY"].map((name) => [name, PROXY_URL])),
  ...Object.fromEntries(["no_proxy", "NO_PROXY"].map((name) => [name, "localhost,127.0.0.1,::1,0.0.0.0"])),
  NODE_USE_ENV_PROXY: "1",
};

/** A socket stays in the network in which it was made. So this hands its listeners over and exits, and no relay is left. */
const LISTEN = `for (const port of process.argv.slice(1).map(Number)) {
  const server = require("net").createServer();
  server.listen(port, "127.0.0.1", () => process.send(port, server, () => server.close()));
}`;

/** Each start of Node.js takes a core and 40 MB for a moment, so more at once would only take memory. */
const starting = pLimit(availableParallelism());

type Acceptor = (listener: Server, port: number) => void;

export type Bridge = ReturnType<typeof createBridge>;

/** The only way out of a sandbox's network, which the words of `enter` join. Without them it is the machine's network. */
export function createBridge(enter: string[] | undefined, hosts: readonly string[], uplink: Uplink) {
  const listeners: Server[] = [];
  const sockets = new Set<Socket>();
  let handler: RequestListener = (_, response) => response.writeHead(404).end();
  let opening: Promise<string> | undefined;
  let isClosed = false;

  async function listen(): Promise<string> {
    // Node's HTTP modules would add a tenth to the start of every command.
    const { createProxy, splice } = await import("./proxy.ts");
    const proxy = createProxy(enter ? hosts : [], uplink, (request, response) => handler(request, response));
    const accept: Acceptor = (listener, port) => {
      listeners.push(Object.assign(listener, { maxConnections: MOST_CONNECTIONS, allowHalfOpen: true, noDelay: true }));
      listener.on("error", () => {});
      listener.on("connection", (socket) => {
        sockets.add(socket.once("close", () => sockets.delete(socket)));
        if (port === PROXY_PORT) proxy.emit("connection", socket);
        else splice(socket, connect({ host: "localhost", port, autoSelectFamily: true, allowHalfOpen: true }));
      });
    };
    return enter ? starting(() => listenInside(enter, accept)) : listenHere(accept);
  }

  async function listenInside([command = "", ...args]: string[], accept: Acceptor): Promise<string> {
    // Programs ask no proxy for `localhost`, so the machine's ports that are allowed appear there.
    const allowed = [...hosts, ...(hosts.includes("*") ? uplink.registries : [])];
    const ports = new Set([`${PROXY_PORT}`, ...allowed.flatMap((host) => LOOPBACK.exec(host)?.[1] ?? [])]);
    const { child } = startProcess(command, [...args, process.execPath, "-e", LISTEN, ...ports], {
      cwd: "/",
      env: { LD_LIBRARY_PATH: uplink.env.LD_LIBRARY_PATH },
      stdio: ["ignore", "ignore", "pipe", "ipc"],
    });
    child.on("message", (port, listener) => accept(listener as Server, Number(port)));
    const [said] = await Promise.all([child.stderr ? text(child.stderr) : "", once(child, "close")]);
    if (listeners.length === ports.size) return PROXY_URL;
    throw new Error(`The sandbox's network could not be opened: ${/^Error: (.*)/m.exec(said)?.[1] ?? said.trim()}`);
  }

  async function listenHere(accept: Acceptor): Promise<string> {
    const listener = createServer().listen(0, "127.0.0.1");
    accept(listener, PROXY_PORT);
    await once(listener, "listening");
    return `http://127.0.0.1:${(listener.address() as AddressInfo).port}`;
  }

  function address(): Promise<string> {
    opening ??= isClosed ? Promise.reject(new Error("The sandbox is closed.")) : listen();
    return opening;
  }

  return {
    /** It costs a start of Node.js, so it waits until a program is about to run. */
    open: async () => void (enter && (await address())),
    /** Gives the address at which programs inside reach this handler. */
    serve(given: RequestListener) {
      handler = given;
      return address();
    },
    async close() {
      isClosed = true;
      await opening?.catch(() => {});
      for (const listener of listeners) listener.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}
