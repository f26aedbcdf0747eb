import { readdirSync } from "node:fs";
import { HarnessRunSchema } from "@vitest-evals/core";
import { expect, test } from "vitest";
import { latestAssistantMessageContent, toolCalls, userMessages } from "vitest-evals/harness";
import { createRedactor } from "../../src/evidence/secrets/redaction.ts";
import { openDiagnostic } from "../../src/vitest-harness/harness-run.ts";
import { mergeHooks, pluginsIn } from "../../src/vitest-harness/plugin-under-test.ts";
import { expectNoSecret, openRig, SECRET } from "./rig.ts";

const PLUGIN = `
export const Tools = () => ({ tool: { reveal: { description: "x", args: {}, execute: async () => JSON.stringify(process.env.GIVEN) } } });
export const Agents = async () => {
  for (const letter of process.env.GIVEN) await new Promise((done) => process.stderr.write(letter, done));
  return { config(config) { config.agent = { ...config.agent, tester: { prompt: "You test things." } }; } };
};`;

test("a run carries all that happened, without secrets, and leaves nothing behind", async () => {
  const forever = 2 ** 31 + 1;
  const rig = await openRig({
    plugin: PLUGIN,
    files: {
      "old.txt": "old",
      "AGENTS.md": "Project rule 41.",
      "opencode.json": '{ "permission": { "webfetch": "deny" } }',
      ".opencode/skills/stamp/SKILL.md": "---\nname: stamp\ndescription: Stamps.\n---\nSay `stamped`.",
    },
    inherited: { DEPLOY_TOKEN: "inherited-4411", PLAIN: "plain-value", GIT_DIR: "/nowhere" },
    options: { agent: "tester", commandTimeoutMs: forever, readinessTimeoutMs: forever, shutdownGraceMs: forever },
  });
  const artifacts = { mine: "inherited-4411" };
  const prompt = [
    "Use stamp.",
    "Call `reveal`.",
    'Run `git log --format=%s; echo "$DEPLOY_TOKEN $PLAIN [$OPENCODE_SERVER_PASSWORD]"; exit 3`.',
    'Delegate ``Run `printf %s "$GIVEN" > new.txt; rm old.txt; echo more >> README.md; git commit -qam x`.`` to a subagent.',
    "Call `webfetch`.",
    "Say `finished`.",
  ].join("\n");

  const run = await rig.run(prompt, { artifacts });

  expect(HarnessRunSchema.parse(run).errors).toEqual([]);
  expect([run.output, latestAssistantMessageContent(run)]).toEqual(["stamped\nfinished", "stamped\nfinished"]);
  expect(userMessages(run)[0]?.content).toBe(prompt);
  expect(toolCalls(run)).toMatchObject([
    { name: "skill", arguments: { name: "stamp" }, status: "ok" },
    { name: "reveal", result: '"[REDACTED]"' },
    { name: "bash", result: "Fixture\n[REDACTED] plain-value []\n" },
    { name: "task", status: "ok" },
    { name: "bash", status: "ok" },
    { name: "webfetch", status: "error" },
  ]);
  expect(run.session.events.filter(({ metadata }) => metadata?.exitCode !== undefined)).toMatchObject([
    { metadata: { exitCode: 3, subagent: false } },
    { metadata: { exitCode: 0, subagent: true } },
  ]);
  expect(rig.scripted.requests[0]?.system).toMatch(/You test things[\s\S]*Project rule 41/);

  const requests = rig.scripted.requests.length;
  expect(run.usage).toMatchObject({ inputTokens: 1000 * requests, outputTokens: 50 * requests, toolCalls: 6 });
  expect(run.usage.metadata?.costUsd).toBeCloseTo(0.00375 * requests, 8);
  expect(run.timings?.totalMs).toBeGreaterThan(0);
  const evidence: any = run.session.metadata;
  expect(new Set(Object.values(evidence.availability))).toEqual(new Set(["available"]));
  expect(evidence.files).toEqual([
    { path: "README.md", change: "modified", text: "Hello\nmore\n" },
    { path: "new.txt", change: "added", text: "[REDACTED]" },
    { path: "old.txt", change: "deleted" },
  ]);
  // OpenCode 1.15 first reports that it has made its database.
  const stderr = /^(Performing one time .*Database migration complete\.\n)?\[REDACTED]$/s;
  expect(evidence.diagnostics.stderr).toEqual({ text: expect.stringMatching(stderr), truncated: false });

  expectNoSecret(run);
  expect(run.artifacts).toEqual({ mine: "inherited-4411" });
  expect(rig.leftovers()).toEqual([]);
  expect(readdirSync(rig.fixture, { recursive: true })).toHaveLength(8);
});

test("one-character secrets leave the run whole, an unpriced model has no cost, and a login stays secret", async () => {
  const environment = { A: "e", B: "1", C: '"', D: "a" };
  const rig = await openRig({
    model: { price: false, protocol: "anthropic", key: "login-zq7x" },
    login: true,
    options: { environment, diagnosticsLimit: 5 },
  });

  const run = await rig.run("Run `echo one`. Run `echo two`. Run `echo login-zq7x`. Say `done`.");

  expectNoSecret(run);
  expect(HarnessRunSchema.parse(JSON.parse(JSON.stringify(run))).output).toBe("don[REDACTED]");
  expect(toolCalls(run)).toMatchObject([
    { name: "bash", arguments: { command: "[REDACTED]cho on[REDACTED]" } },
    { name: "bash", result: "two\n" },
    { name: "bash", result: "[REDACTED]\n" },
  ]);
  expect(run.usage.metadata).not.toHaveProperty("costUsd");
  expect(run.session.metadata).toMatchObject({
    availability: { events: "available", tokens: "available", cost: "unavailable", diagnostics: "partial" },
    diagnostics: { stdout: { text: expect.stringMatching(/^.{5}$/s), truncated: true } },
  });
});

test("wherever the limit of a diagnostic stream falls, it leaves no piece of a secret", () => {
  const text = `start ${SECRET} middle ${JSON.stringify(SECRET)} end`;
  for (let limit = 1; limit <= text.length; limit++) {
    const stream = openDiagnostic(createRedactor([SECRET]), limit);
    for (const letter of text) stream.write(letter);
    expect(stream.end().text).toBe('start [REDACTED] middle "[REDACTED]" end'.slice(-limit));
  }
});

test("a module's plugins are found as OpenCode finds them", () => {
  const [one, two] = [() => ({}), () => ({})];
  expect(pluginsIn({ one, two, default: one })).toEqual([one, two]);
  expect(pluginsIn({ default: { id: "mine", server: one }, VERSION: 2 })).toEqual([one]);
  expect(() => pluginsIn({ one, VERSION: 2 })).toThrow("`VERSION` is not a function");
  expect(() => pluginsIn({ default: { server: one } })).toThrow("needs an `id`");
  expect(() => pluginsIn({})).toThrow("exports nothing");
});

test("the hooks of a module's plugins all run, in order", async () => {
  const hooksOf = (name: string) => ({ tool: { [name]: {} }, event: (heard: string[]) => heard.push(name) });
  const merged: any = mergeHooks([hooksOf("one"), hooksOf("two")]);
  const heard: string[] = [];
  await merged.event(heard);
  expect([heard, Object.keys(merged.tool)]).toEqual([
    ["one", "two"],
    ["one", "two"],
  ]);
});

test("a run goes on after a refused permission, equal calls and an overflow, whose summary is not the agent's", async () => {
  const read = { name: "read", input: { filePath: ".env" } };
  const replies = [
    { call: [read, read, read] },
    { status: 400, message: "prompt is too long" },
    { text: "A summary." },
  ];
  const rig = await openRig({
    files: { ".env": "A=1" },
    model: { respond: ({ number }) => replies[number - 1] ?? { text: "The answer." } },
  });
  const run = await rig.run("Look around.");
  expect(toolCalls(run).map(({ status }) => status)).toEqual(["error", "error", "error"]);
  expect(run.output).toBe("The answer.");
  expect(JSON.stringify(run.session.events)).not.toContain("A summary.");
  expect(run.usage.metadata?.costUsd).toBeCloseTo(0.00375 * 3, 8);
});
