import { once } from "node:events";
import type { RequestListener } from "node:http";
import { type AddressInfo, connect, createServer, type Server, type Socket } from "node:net";
import { type Acceptor, type Entrance, listenInside, MOST_CONNECTIONS } from "./listeners.ts";
import type { Uplink } from "./proxy.ts";

/** Above the ports that Linux hands out, and far from those that programs choose. */
const PROXY_PORT = 61080;
const PROXY_URL = `http://127.0.0.1:${PROXY_PORT}`;
const LOOPBACK = /^(?:localhost|127\.0\.0\.1):(\d+)$/;

/** What leads a program in a network of its own to the proxy. */
export const PROXY_VARIABLES: Record<string, string> = {
  ...Object.fromEntries(["http_proxy", "https_proxy", "HTTP_PROXY", "HTTPS_PROXY"].map((name) => [name, PROXY_URL])),
  ...Object.fromEntries(["no_proxy", "NO_PROXY"].map((name) => [name, "localhost,127.0.0.1,::1,0.0.0.0"])),
  NODE_USE_ENV_PROXY: "1",
};

export type Bridge = ReturnType<typeof createBridge>;

/** The only way out of a sandbox's network, which `entrance` leads into. Without one it is the machine's network. */
export function createBridge(entrance: Entrance | undefined, hosts: readonly string[], uplink: Uplink) {
  const listeners: Server[] = [];
  const sockets = new Set<Socket>();
  let handler: RequestListener = (_, response) => response.writeHead(404).end();
  let opening: Promise<string> | undefined;
  const closing = new AbortController();

  async function listen(): Promise<string> {
    // Node's HTTP modules would add a tenth to the start of every command.
    const { createProxy, splice } = await import("./proxy.ts");
    const proxy = createProxy(entrance ? hosts : [], uplink, (request, response) => handler(request, response));
    const accept: Acceptor = (listener, port) => {
      listeners.push(Object.assign(listener, { maxConnections: MOST_CONNECTIONS, allowHalfOpen: true, noDelay: true }));
      listener.on("error", () => {});
      listener.on("connection", (socket) => {
        sockets.add(socket.once("close", () => sockets.delete(socket)));
        if (port === PROXY_PORT) proxy.emit("connection", socket);
        else splice(socket, connect({ host: "localhost", port, autoSelectFamily: true, allowHalfOpen: true }));
      });
    };
    if (!entrance) return listenHere(accept);
    // Programs ask no proxy for `localhost`, so the machine's ports that are allowed appear there.
    const allowed = [...hosts, ...(hosts.includes("*") ? uplink.registries : [])];
    const ports = new Set([PROXY_PORT, ...allowed.flatMap((host) => LOOPBACK.exec(host)?.[1] ?? []).map(Number)]);
    await listenInside(entrance, [...ports], accept, closing.signal);
    return PROXY_URL;
  }

  async function listenHere(accept: Acceptor): Promise<string> {
    const listener = createServer().listen(0, "127.0.0.1");
    accept(listener, PROXY_PORT);
    await once(listener, "listening");
    return `http://127.0.0.1:${(listener.address() as AddressInfo).port}`;
  }

  function address(): Promise<string> {
    opening ??= closing.signal.aborted ? Promise.reject(new Error("The sandbox is closed.")) : listen();
    return opening;
  }

  return {
    /** It costs a process, so it waits until a program is about to run. */
    open: async () => void (entrance && (await address())),
    /** Gives the address at which programs inside reach this handler. */
    serve(given: RequestListener) {
      handler = given;
      return address();
    },
    async close() {
      closing.abort();
      await opening?.catch(() => {});
      for (const listener of listeners) listener.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}
