import { createHash } from "node:crypto";
import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { createBridge } from "../../src/system/network/bridge.ts";
import { markedProcesses } from "../../src/system/process/marks.ts";
import { runProcess } from "../../src/system/process/process.ts";
import { shareHost } from "../../src/system/sandbox/host.ts";
import { type ConfinementTools, findConfinementTools, openSandbox } from "../../src/system/sandbox/sandbox.ts";
import { canConfine } from "../agent/rig.ts";
import { scratchDir } from "../support/scratch.ts";

const env = { PATH: process.env.PATH };
const tools = findConfinementTools(env) as ConfinementTools;

async function startBridge(hosts: string[], socat: string | undefined, folder: string) {
  const dir = join(scratchDir(), folder);
  mkdirSync(dir);
  const sandbox = await openSandbox(tools, shareHost(env, [], true).view);
  const bridge = createBridge({ enter: sandbox.enterNetwork ?? [], dir, socat }, hosts, { env: {}, registries: [] });
  onTestFinished(async () => void (await Promise.all([bridge.close(), sandbox.close()])));
  const [command = "", ...args] = sandbox.enter;
  const inside = async (...words: string[]) => (await runProcess(command, [...args, ...words], { env })).stdout.trim();
  return { bridge, inside, relays: () => markedProcesses(dir).length };
}

/** Answers a second after its client has said all, with the digest of what that was. */
async function startSlowDigester(): Promise<number> {
  const server = createServer({ allowHalfOpen: true }, async (socket) => {
    const heard = await buffer(socket.iterator({ destroyOnReturn: false }));
    setTimeout(() => socket.end(createHash("sha256").update(heard).digest("hex")), 1000);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return (server.address() as AddressInfo).port;
}

describe.skipIf(!canConfine).each([
  { way: "socat", socat: tools.socat, folder: "attempt", relays: 2 },
  { way: "Node.js", socat: undefined, folder: "attempt", relays: 0 },
  { way: "Node.js, where a socket's path would be too long", socat: tools.socat, folder: "a".repeat(110), relays: 0 },
])("a network that is opened by $way", ({ way, socat, folder, relays }) => {
  const skip = way === "socat" && !socat && !process.env.CI;

  test("carries a large request whole, and an answer that follows its end", { skip }, async () => {
    const port = await startSlowDigester();
    const { bridge, inside } = await startBridge([`127.0.0.1:${port}`], socat, folder);
    await bridge.open();
    const client = `require("net").connect(${port}, "127.0.0.1").end(Buffer.alloc(5e6, "abc")).pipe(process.stdout)`;
    expect(await inside("node", "-e", client)).toBe(
      createHash("sha256").update(Buffer.alloc(5e6, "abc")).digest("hex"),
    );
  });

  test("shows the agent no process of ours, and leaves none when it is closed", { skip }, async () => {
    const started = await startBridge(["127.0.0.1:8123"], socat, folder);
    const url = await started.bridge.serve((request, response) => response.end(`served ${request.url}`));
    expect(started.relays()).toBe(relays);
    const seen = await started.inside("sh", "-c", "cat /proc/[0-9]*/comm");
    expect(seen).toMatch(/^cat\n(sh|cat)$/);
    const get = `fetch("${url}/v1").then((reply) => reply.text(), () => "unreachable").then(console.log)`;
    expect(await started.inside("node", "-e", get)).toBe("served /v1");

    await started.bridge.close();
    await vi.waitFor(() => expect(started.relays()).toBe(0), 20_000);
    expect(await started.inside("node", "-e", get)).toBe("unreachable");
  });

  test("says why a port cannot be opened", { skip }, async () => {
    const { bridge } = await startBridge(["127.0.0.1:80"], socat, folder);
    await expect(bridge.open()).rejects.toThrow(/network could not be opened: .*(:80.*denied|denied.*:80)/i);
  });
});
