import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import type { AgentRequest } from "../../src/model/agent.ts";
import { mcpServerScript } from "../support/mcp-server.ts";
import { scratchDir, writeFiles } from "../support/scratch.ts";
import { call, canConfine, evidenceOf, faultOf, NEVER, type Rig, startRig, toolResults, transcriptOf } from "./rig.ts";

/** Serves a folder on the machine's loopback. `/to/PORT` redirects to another such server. */
async function startSite(folder: string) {
  const requests: string[] = [];
  const server = createServer((request, response) => {
    const { pathname } = new URL(`http://site${request.url}`);
    const file = join(folder, pathname.replace(/\/$/, "/index.html"));
    requests.push(pathname);
    if (pathname.startsWith("/to/"))
      response.writeHead(302, { location: `http://127.0.0.1:${pathname.slice(4)}/page` }).end();
    else if (!existsSync(file)) response.writeHead(404).end();
    else response.writeHead(200, { "content-type": "text/html" }).end(readFileSync(file));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  const { port } = server.address() as AddressInfo;
  return { port, requests, url: `http://127.0.0.1:${port}`, host: `127.0.0.1:${port}` };
}

const get = (url: string) => `node -e 'fetch("${url}").then((r) => r.text(), () => "unreachable").then(console.log)'`;
const asCommand = (command: string) => ({ runner: { name: "command", command }, model: "none" });

const MCP_SERVER = mcpServerScript(`[
  process.env.GREETING,
  JSON.stringify(process.env).includes("provider-key"),
  require("fs").existsSync(process.argv[2]),
].join()`);

/** The kernel sends it SIGCONT every 40 ms. It then stops itself, so it mostly looks paused. */
const WAKER = `import ctypes, os, signal, struct
libc, timer = ctypes.CDLL(None), ctypes.c_void_p()
libc.timer_create(1, struct.pack("Pii48x", 0, signal.SIGCONT, 0), ctypes.byref(timer))
open("armed", "w")
while True:
  libc.timer_settime(timer, 0, struct.pack("4l", 0, 0, 0, 40_000_000), None)
  os.kill(os.getpid(), signal.SIGSTOP)`;

describe.skipIf(!canConfine)("an attempt's network", () => {
  let rig: Rig;
  beforeAll(async () => {
    rig = await startRig({ model: { key: "provider-key" }, files: { "project/private": "" } });
  });
  afterAll(() => rig.close());
  const printed = async (command: string, request: Partial<AgentRequest> = {}) =>
    transcriptOf(await rig.attempt("", { ...asCommand(command), ...request })).trim();

  test("reaches a server of the machine's only if it is listed, or under `host`", async () => {
    const site = await startSite(scratchDir({ page: "served" }));
    const command = get(`${site.url}/page`);
    const networks: AgentRequest["network"][] = [undefined, "none", ["example.com"], [site.host], "host"];
    const answers = await Promise.all(networks.map((network) => printed(command, { network })));
    expect(answers).toEqual(["unreachable", "unreachable", "unreachable", "served", "served"]);
    expect((await rig.agent.shell(command, scratchDir(), NEVER)).stdout).toBe("unreachable\n");
    expect((await rig.agent.shell(command, scratchDir(), NEVER, [site.host])).stdout).toBe("served\n");
  });

  test("is its own, so two attempts use one port at once", async () => {
    // It answers only once both are listening.
    const waiting: (() => void)[] = [];
    const meeting = createServer((_, response) => {
      if (waiting.push(() => response.end()) === 2) for (const end of waiting) end();
    });
    await once(meeting.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void meeting.close());
    const host = `127.0.0.1:${(meeting.address() as AddressInfo).port}`;
    const serve = (
      name: string,
    ) => `node -e 'require("http").createServer((_, r) => r.end("${name}")).listen(3000, async () => {
      await fetch("http://${host}"); console.log(await (await fetch("http://127.0.0.1:3000")).text()); process.exit() })'`;
    const names = ["first", "second"];
    expect(await Promise.all(names.map((name) => printed(serve(name), { network: [host] })))).toEqual(names);
  });

  test("holds `webfetch` too, through a redirect, while another attempt may fetch the same page", {
    tags: ["slow"],
  }, async () => {
    const folder = scratchDir({ page: "served" });
    const [listed, other] = [await startSite(folder), await startSite(folder)];
    const urls = [
      `${listed.url}/page?a=b c#d`,
      `${listed.url}/to/${listed.port}`,
      `${listed.url}/to/${other.port}`,
      `${other.url}/page`,
    ];
    const prompt = urls.map((url) => call("webfetch", { url, format: "text" })).join("\n");
    const attempts = await Promise.all([rig.attempt(prompt, { network: [listed.host] }), rig.attempt(prompt)]);
    const served = attempts.map((attempt) => toolResults(attempt).map((result) => result === "served"));
    expect(served).toEqual([
      [true, true, false, false],
      [false, false, false, false],
    ]);
    expect(other.requests).toEqual([]);
    const open = await rig.attempt(prompt, { network: "host" });
    expect(toolResults(open)).toEqual(Array(4).fill("served"));
    const shell = await rig.attempt(call("bash", { command: get(`${listed.url}/page`), description: "Get" }), {
      network: [listed.host],
    });
    expect(toolResults(shell)).toEqual(["served\n"]);
  });

  test("a case's MCP server runs confined and outlasts a file tool, and one that cannot start is a fault", {
    tags: ["slow"],
  }, async () => {
    const fixtures = rig.fixtures({ "server.js": MCP_SERVER, note: "noted" });
    const notes = { command: "node", args: ["server.js", join(rig.project, "private")], env: { GREETING: "it's $me" } };
    const look = call("notes_look", {});
    const attempt = await rig.attempt([look, call("read", { filePath: "note" }), look].join("\n"), {
      fixtures,
      mcp: { notes },
    });
    expect(toolResults(attempt)).toEqual([
      "it's $me,false,false",
      expect.stringContaining("noted"),
      "it's $me,false,false",
    ]);
    expect(faultOf(await rig.attempt("Hello.", { mcp: { notes } }))).toMatchObject({
      kind: "configuration",
      message: expect.stringContaining('The MCP server "notes" did not start'),
    });
  });

  test("a process that wakes while a file tool runs ends the attempt, and the result goes nowhere", {
    tags: ["slow"],
  }, async () => {
    // The search is long enough for the process to wake.
    const command =
      "setsid /usr/bin/python3 waker.py >/dev/null 2>&1 & yes filler | head -c 60000000 >large; until test -e armed; do sleep 0.05; done";
    const searches = Array.from({ length: 20 }, (_, index) =>
      call("grep", { pattern: `(?i)\\w+{${index + 1}}\\d|withh[e]ld`, path: "." }),
    );
    const fixtures = rig.fixtures({ "waker.py": WAKER, note: "withheld" });
    const attempt = await rig.attempt(
      ["Wake.", call("bash", { command, description: "Start" }), ...searches].join("\n"),
      { fixtures, timeoutMs: 30_000 },
    );
    expect(faultOf(attempt)).toMatchObject({
      kind: "permission",
      message: expect.stringContaining("woke from its pause"),
    });
    const evidence = evidenceOf({ ...attempt, status: "finished" } as typeof attempt);
    expect(readdirSync(evidence.workdir)).toEqual([]);
    expect(readFileSync(join(evidence.workdir, "../transcript.jsonl"), "utf8")).toBe("");
  });
});

test.skipIf(!canConfine)(
  "npm, pip and Git reach the registries of the config by default, and not under `none`",
  { tags: ["slow"] },
  async () => {
    const folder = scratchDir({ "package/package.json": '{ "name": "tiny", "version": "1.0.0" }' });
    const site = await startSite(folder);
    const tarball = `${site.url}/tiny.tgz`;
    writeFiles(folder, {
      tiny: JSON.stringify({
        name: "tiny",
        "dist-tags": { latest: "1.0.0" },
        versions: { "1.0.0": { name: "tiny", version: "1.0.0", dist: { tarball } } },
      }),
      "simple/tiny/index.html": '<a href="/tiny-1.0.tar.gz">tiny-1.0.tar.gz</a>',
    });
    const prepare = "tar czf tiny.tgz package; git init -q --bare repo; git -C repo update-server-info";
    execFileSync("sh", ["-ec", prepare], { cwd: folder });
    const rig = await startRig({
      settings: { env: { npm_config_registry: site.url, PIP_INDEX_URL: `${site.url}/simple` } },
    });
    onTestFinished(rig.close);
    // With no exceptions, each goes through the proxy as it would for a public host.
    const command = `export no_proxy= NO_PROXY=; npm install --no-audit --silent tiny && ls node_modules
    git clone -q ${site.url}/repo && echo cloned; /usr/bin/python3 -m pip index versions --retries 0 tiny | head -1`;
    expect(transcriptOf(await rig.attempt("", asCommand(command)))).toBe("tiny\ncloned\ntiny (1.0)\n");
    expect(transcriptOf(await rig.attempt("", asCommand(get(`${site.url}/tiny`))))).toContain("dist-tags");
    expect(transcriptOf(await rig.attempt("", { ...asCommand(command), network: "none" }))).toBe("");
  },
);

test("unconfined, a `network` that was asked for is a fault", async () => {
  const rig = await startRig({ settings: { isolation: "none" } });
  onTestFinished(rig.close);
  const networks: AgentRequest["network"][] = [undefined, "host", "public", "none", ["example.com"]];
  const attempts = await Promise.all(networks.map((network) => rig.attempt("", { ...asCommand("true"), network })));
  expect(attempts.map((attempt) => faultOf(attempt)?.kind)).toEqual([
    undefined,
    undefined,
    ...Array(3).fill("configuration"),
  ]);
});
