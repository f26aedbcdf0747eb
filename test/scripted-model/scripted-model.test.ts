import { describe, expect, onTestFinished, test } from "vitest";
import type { ToolCall } from "../../src/scripted-model/conversation.ts";
import { type ScriptedModel, type ScriptedModelOptions, startScriptedModel } from "../support/model/server.ts";

const SKILLS = { notes: "Writes release notes from commits", tables: "Turns spreadsheets into charts" };

async function start(options?: ScriptedModelOptions) {
  const model = await startScriptedModel(options);
  onTestFinished(model.close);
  return model;
}

function post(model: ScriptedModel, body: object, headers = {}) {
  return fetch(`${model.url}/chat/completions`, {
    method: "POST",
    headers: { authorization: `Bearer ${model.env.SCRIPTED_API_KEY}`, ...headers },
    body: JSON.stringify({ model: "model", ...body }),
  });
}

const ask = (model: ScriptedModel, content: string) => post(model, { messages: [{ role: "user", content }] });

async function eventsOf(response: Response) {
  return [...(await response.text()).matchAll(/^data: (\{.*)$/gm)].map(([, json]) => JSON.parse(json ?? ""));
}

let sessions = 0;

/** Plays OpenCode's part in one session. Each tool but `skill` answers "result". */
async function converse(model: ScriptedModel, prompt: string, skillText = "") {
  const listed = Object.entries(SKILLS).map(
    ([name, about]) => `<skill><name>${name}</name><description>${about}</description><location>/s</location></skill>`,
  );
  const messages = [
    { role: "system", content: `Working directory: /work\n${listed.join("\n")}` },
    { role: "user", content: prompt },
  ];
  const headers = { "x-session-affinity": `session-${sessions++}` };
  const calls: ToolCall[] = [];
  for (;;) {
    const [first] = await eventsOf(await post(model, { messages, tools: [{ function: { name: "skill" } }] }, headers));
    const { content, tool_calls } = first.choices[0].delta;
    if (!tool_calls) return { calls, text: content };
    const { name, arguments: input } = tool_calls[0].function;
    calls.push({ name, input: JSON.parse(input) });
    const result = name === "skill" ? `${skillText}\n\nBase directory for this skill: /skills/notes` : "result\n";
    messages.push({ role: "tool", content: result });
  }
}

describe("a skill's instructions", () => {
  test.each([
    ["1. Run `ls -l` to look around.", [["bash", { command: "ls -l" }]]],
    ["Run:\n\n```sh\ncd src\nls\n```", [["bash", { command: "cd src\nls" }]]],
    ["- Run `sh {skill}/go.sh`.\r\n", [["bash", { command: "sh /skills/notes/go.sh" }]]],
    ['Write "a\\nb" to `out.txt`.', [["write", { filePath: "/work/out.txt", content: "a\nb" }]]],
    ['Call `glob` with `{"pattern": "*.md"}`.', [["glob", { pattern: "*.md" }]]],
    ["Load the `tables` skill.", [["skill", { name: "tables" }]]],
    ["Delegate ``Say `{output}`.`` to the `explore` subagent.", [["task", { prompt: "Say `{output}`." }]]],
    [
      "Read `a`, then write `{output}` to `b`.",
      [
        ["read", { filePath: "/work/a" }],
        ["write", { content: "result" }],
      ],
    ],
    ["Never run `rm`. People run into trouble.", []],
    ["Stop. Run `ls`.", []],
  ] as const)("%j become tool calls", async (text, expected) => {
    const { calls } = await converse(await start(), "Write the notes", text);
    expect(calls.slice(1)).toMatchObject(expected.map(([name, input]) => ({ name, input })));
  });

  test.each([
    ["Say `one`. Reply with `two`.", "one\ntwo"],
    ["If the request mentions `DRAFT`, say `yes`. Otherwise, say `no`.", "yes"],
    ["Unless the request mentions `draft`, say `yes`. Otherwise, say `no`.", "no"],
    ["Run `ls`. If the output contains `result`, say `saw {output}` and stop. Say `late`.", "saw result"],
    ["Nothing to obey.", "Done."],
  ])("%j give the answer %j", async (skill, answer) => {
    expect((await converse(await start(), "Draft the notes", skill)).text).toBe(answer);
  });
});

test.each([
  ["Summarise these commits", {}, ["notes"]],
  ["Make a chart of this spreadsheet", {}, ["tables"]],
  ["Use notes and tables", {}, ["notes", "tables"]],
  ["What is the weather like?", {}, []],
  ["Say `release notes`.", {}, []],
  ["What is the weather like?", { skills: "always" }, ["notes"]],
] as const)("the prompt %j with %j loads %j", async (prompt, options, loaded) => {
  const { calls } = await converse(await start(options), prompt);
  expect(calls.map(({ input }) => input.name)).toEqual(loaded);
});

test("chance varies by attempt and repeats with the seed", async () => {
  const answers = async (seed: number) => {
    const model = await start({ seed });
    let text = "";
    for (let i = 0; i < 40; i++) text += (await converse(model, "25% of the time, say `x`. Otherwise, say `-`.")).text;
    expect(model.attempts("of the time")).toBe(40);
    return text;
  };
  const first = await answers(1);
  expect(first).toMatch(/^(-*x){4,16}-*$/);
  expect(await answers(1)).toBe(first);
  expect(await answers(2)).not.toBe(first);
});

test.each([
  ["It lists `cache` and `parser`", "PASS"],
  ["It lists `cache` and `router`", "FAIL"],
  ['It does not mention "router"', "PASS"],
  ['It does not mention "cache"', "FAIL"],
  ["The parser is fixed", "PASS"],
  ["The tone is friendly", "FAIL"],
])("as a judge it finds %j to be %s", async (statement, verdict) => {
  const artifact = "<artifact-0f>\nFixes: parser, cache\n</artifact-0f>";
  const [first] = await eventsOf(
    await ask(await start(), `${artifact}\n\n<statements>\n1: ${statement}\n</statements>`),
  );
  expect(first.choices[0].delta.content).toMatch(new RegExp(`^1: ${verdict} - `));
});

test("a run of requests can be made to fail", async () => {
  const model = await start({ fail: { status: 429, from: 2, count: 2 } });
  const statuses = [];
  for (let i = 0; i < 4; i++) statuses.push((await ask(model, "Hello")).status);
  expect(statuses).toEqual([200, 429, 429, 200]);
});

test("a wrong key, and an instruction that it cannot follow, are refused", async () => {
  const model = await start();
  expect((await post(model, { messages: [] }, { authorization: "Bearer wrong" })).status).toBe(401);
  expect(await (await ask(model, "Call `glob` with `{oops`.")).text()).toContain("cannot answer");
});

test("a reply can be cut, empty and without usage, and that can change while it runs", async () => {
  const model = await start();
  expect((await eventsOf(await ask(model, "Hello")))[1].usage.total_tokens).toBe(1050);

  Object.assign(model.behaviour, { cut: true, usage: false, respond: () => ({ text: "" }) });
  const [first, last] = await eventsOf(await ask(model, "Hello"));
  expect([first.choices[0].delta.content, last.choices[0].finish_reason, last.usage]).toEqual([
    "",
    "length",
    undefined,
  ]);
});

test("closing ends a request that is still waiting", async () => {
  const model = await start({ latencyMs: 600_000 });
  const waiting = expect(ask(model, "Hello")).rejects.toThrow();
  await expect.poll(() => model.requests.length).toBe(1);
  await model.close();
  await waiting;
});
