import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { gateChangesOf, RESPONDER, WORKFLOW } from "../bot/repository.ts";
import { startScenario } from "../support/github/scenario.ts";
import { startScriptedModel } from "../support/model/server.ts";
import { caseFile, openProject, skillFile } from "../support/project.ts";
import { scratchDir } from "../support/scratch.ts";

const MCP_SERVER = `import "../lib/server.mjs";
import { createInterface } from "node:readline";
for await (const line of createInterface({ input: process.stdin })) {
  const { id, params } = JSON.parse(line);
  const greeting = { protocolVersion: params?.protocolVersion, serverInfo: { name: "local", version: "1" } };
  const result = { ...greeting, capabilities: { tools: {} }, tools: [] };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, result }));
}`;

test("on real OpenCode the base's plugin and MCP server run until an edit to what they import is accepted", async () => {
  const model = await startScriptedModel();
  onTestFinished(() => model.close());
  const log = join(scratchDir(), "loaded");
  const noting = (text: string) => `import { appendFileSync } from "node:fs"; appendFileSync("${log}", "${text}\\n");`;
  const loaded = () => {
    const lines = existsSync(log) ? readFileSync(log, "utf8").trim().split("\n") : [];
    rmSync(log, { force: true });
    return [...new Set(lines)].sort();
  };
  const command = [process.execPath, "tools/server.mjs"];
  const opencode = { plugin: ["./tools/p.js"], mcp: { local: { type: "local", command } } };
  const { SCRIPTED_API_KEY, ...env } = model.env;
  const hub = await startScenario({
    files: {
      ...WORKFLOW,
      ...skillFile("greet", "Say `hello`."),
      ...caseFile("greet", "hello"),
      ".opencode/eval-harness.yaml": JSON.stringify({ opencode }),
      "tools/p.js": 'import "../lib/plugin.js"; export const quiet = async () => ({});',
      "tools/server.mjs": MCP_SERVER,
      "lib/plugin.js": noting("base plugin"),
      "lib/server.mjs": noting("base server"),
    },
    inputs: { model: model.model, isolation: "none", sampling: "single", explain: 0 },
    secrets: { SCRIPTED_API_KEY },
    env,
  });

  const idle = await hub.runAction(hub.events.pullRequest(hub.openPullRequest({ "lib/other.js": "" })));
  expect([idle.code, gateChangesOf(idle), loaded()]).toEqual([0, [], []]);

  const pull = hub.openPullRequest({ "lib/plugin.js": noting("new plugin"), "lib/server.mjs": noting("new server") });
  const held = await hub.runAction(hub.events.pullRequest(pull));
  expect([held.code, loaded()]).toEqual([15, ["base plugin", "base server"]]);
  expect(gateChangesOf(held)).toEqual(["settings_changed ./lib/plugin.js", "settings_changed ./lib/server.mjs"]);

  const comment = hub.comment(pull, "maintainer", `/eval accept ${hub.head(pull).slice(0, 7)}`);
  await hub.runAction(hub.events.issueComment(comment), {}, RESPONDER);
  const accepted = await hub.runAction(held.run);
  expect([accepted.code, loaded()]).toEqual([0, ["new plugin", "new server"]]);
});

test("evidence is reused until a module changes that a case's plugin imports from the repository", async () => {
  const project = await openProject({
    ...skillFile("greet", "Say `hello`."),
    "p.js": 'import "./a.js"; export const quiet = async () => ({});',
    "a.js": "",
  });
  project.write(caseFile("greet", "hello", { opencode: { plugin: [join(project.dir, "p.js")] } }));
  const callsModel = async () => {
    const before = project.model.requests.length;
    expect((await project.json(["run", "--all", "--reuse"])).byId.hello.status).toBe("PASS");
    return project.model.requests.length > before;
  };
  expect([await callsModel(), await callsModel()]).toEqual([true, false]);
  project.write({ "a.js": "export {};" });
  expect(await callsModel()).toBe(true);
});
