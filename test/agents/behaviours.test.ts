import { once } from "node:events";
import { readdirSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { describe, expect, onTestFinished, test } from "vitest";
import { mcpServerScript } from "../support/mcp-server.ts";
import { caseFile, skillFile } from "../support/project.ts";
import { AGENTS, KEY, openAgentProject, REQUEST_USD } from "./rig.ts";

const GREET = skillFile("greet", "Never say farewell.\nRun `echo hel''lo > note.txt`.\nSay `hello`.");
const says = (value: string, scope?: string) => ({ kind: "output_contains", value, in: scope });
const omits = (value: string) => ({ kind: "output_not_contains", value });
const trajectory = (rules: object) => ({ kind: "trajectory", ...rules });
const holds = (file: string, text: string) => ({ kind: "shell", cmd: `jq -R -r . ${file}`, expect_exact: text });
const task = (id: string, prompt: string, checks: object[], more = {}) =>
  caseFile("greet", id, { prompt, checks, ...more });

/** A failure shows its reason in the test's output. */
const statuses = ({ cases }) =>
  Object.fromEntries(
    cases.map(({ case_id, status, checks }) => [
      case_id,
      status === "PASS" ? status : `${status}: ${checks.map(({ diff_hint }) => diff_hint).join(" ")}`,
    ]),
  );
const FAIL = expect.stringMatching(/^FAIL/);

const MCP_SERVER = mcpServerScript(
  '["customer", process.env.CUSTOMER, process.env.REGION, process.env.HTTPS_PROXY].join(" ")',
);

describe.each(AGENTS)("on %s", (runner) => {
  test("verdicts, scopes, tools, triggers, turns, subagents, the judge and MCP work, and are reused", async () => {
    const look = runner === "opencode" ? "crm_look" : "mcp__crm__look";
    const mcp = { crm: { command: "node", args: ["crm.cjs"], env: { CUSTOMER: "Ada" } } };
    const trigger = (should_trigger: boolean) => ({ trigger: { skill: "greet", should_trigger } });
    const project = await openAgentProject(runner, {
      ...GREET,
      ...skillFile("invoice", "Say `paid`."),
      ...task("passes", "Use greet.", [
        says("hello", "final"),
        omits("farewell"),
        holds("note.txt", "hello"),
        trajectory({ required_skills: ["greet"], allowed_tools: ["bash"] }),
      ]),
      ...task("fails", "Use greet.", [says("goodbye")]),
      ...task("only-in-a-result", "Run `echo hid''den`.", [says("hidden")]),
      ...task("files", "Write `one` to `a.txt`. Read `a.txt`.", [
        holds("a.txt", "one"),
        trajectory({ required_tools: ["write", "read"], forbidden_tools: ["bash"] }),
      ]),
      ...task("forbidden", "Run `true`.", [trajectory({ forbidden_tools: ["bash"] })]),
      ...task("repairs", "Run `test -e made`. Run `touch made`. Run `test -e made`.", [
        trajectory({ verify_commands: ["test -e made"], required_events: ["repair"], require_successful_repair: true }),
      ]),
      ...task("triggers", "Please greet Ada.", [trajectory({ required_skills: ["greet"] })], trigger(true)),
      ...task("rival", "Send an invoice.", [trajectory({ forbidden_skills: ["greet"] })], trigger(false)),
      ...task("turns", "Ask `Which month?` and say `Booked {output}`.", [says("Booked May", "final")], {
        turns: ["May"],
      }),
      ...task("delegates", "Delegate ``Run `echo deep > b.txt` and say `below`.`` to a subagent. Say `got {output}`.", [
        holds("b.txt", "deep"),
        says("below", "final"),
        trajectory({ required_events: ["subagent"], required_tools: ["bash"] }),
      ]),
      ...task("stubbed", "Run `gh` and say `{output}`.", [says("stub of gh")], {
        setup: { stubs: { gh: "echo stub of gh" } },
      }),
      ...task("unproxied", "Say `hello`.", [says("hello")], { env: { no_proxy: "a.test", NO_PROXY: "a.test" } }),
      ...task("instructed", "Say `hello`.", [says("hello")], { setup: { files: { "CLAUDE.md": "House rule 41." } } }),
      ...task("judged", "Use greet.", [{ kind: "llm_judge", rubric: "The answer says `hello`." }]),
      ...task("mcp", `Call \`${look}\`. Say \`{output}\`.`, [says("customer Ada")], {
        mcp,
        setup: { files: { "crm.cjs": MCP_SERVER } },
      }),
      ...task("mcp-env", `Call \`${look}\`. Say \`{output}\`.`, [says("customer Ada north http://")], {
        mcp,
        env: { CUSTOMER: "Bob", REGION: "north" },
        setup: { files: { "crm.cjs": MCP_SERVER } },
      }),
    });
    const first = await project.json(["run", "--skill=greet", "--reuse"]);
    const passing =
      "passes files repairs triggers rival turns delegates stubbed instructed unproxied judged mcp mcp-env".split(" ");
    expect(statuses(first)).toEqual({
      ...Object.fromEntries(passing.map((id) => [id, "PASS"])),
      ...{ fails: FAIL, "only-in-a-result": FAIL, forbidden: FAIL },
    });
    expect(first.byId.passes.env_manifest).toMatchObject({ runner, opencode_version: expect.stringMatching(/^\d+\./) });
    expect(first.byId.passes.attempts[0].usage).toEqual({
      tokens: { status: "measured", input_tokens: 3000, output_tokens: 150 },
      cost: { status: "measured", usd: 3 * REQUEST_USD },
    });
    // Every call of a case is metered, the subagent's and the judge's too. A trigger case ends with the load.
    const { requests } = project.model;
    const ofCases = requests.filter(({ prompt }) => prompt !== "Are you there?");
    const metered = first.cases.flatMap(({ attempts }) => attempts.map(({ usage }) => usage.tokens.input_tokens));
    expect(metered.reduce((sum, tokens) => sum + tokens)).toBe(ofCases.length * 1000);
    expect(requests.filter(({ prompt }) => prompt.includes("greet Ada"))).toHaveLength(1);
    expect(requests.some(({ body }) => body.includes("House rule 41."))).toBe(true);

    const paid = requests.length;
    expect(statuses(await project.json(["run", "--skill=greet", "--reuse"]))).toEqual(statuses(first));
    expect(requests).toHaveLength(paid);
  }, 300_000);

  test("a slow attempt times out, and an MCP server that cannot start is ERROR", async () => {
    const project = await openAgentProject(runner, {
      ...GREET,
      ...task("slow", "Run `sleep 600`. Run `sleep 600`.", [says("Done")], { budget: { max_seconds: 3 } }),
      ...task("dead", "Say `hello`.", [says("hello")], { mcp: { crm: { command: "false" } } }),
    });
    expect(statuses(await project.json(["run", "--all"]))).toEqual({
      slow: expect.stringMatching(/^ERROR.*no end after 3 s/),
      dead: expect.stringMatching(/^ERROR.*The MCP server "crm" did not start/),
    });
    expect(project.processes()).toEqual([]);
  });

  test("a subagent's request that the provider rejects is ERROR", async () => {
    const files = { ...GREET, ...task("one", "Delegate ``Say `below`.`` to a subagent.", [omits("farewell")]) };
    const project = await openAgentProject(runner, files, {
      respond: ({ prompt }) => (prompt.includes("Delegate") ? undefined : { status: 400, message: "No such field" }),
    });
    expect(statuses(await project.json(["run", "--all"]))).toEqual({
      one: expect.stringMatching(/^ERROR.*answered 400: No such field/),
    });
  });

  test("a key that is turned down stops the run after one call", async () => {
    const files = { ...GREET, ...caseFile("greet", "one"), ...caseFile("greet", "two") };
    const project = await openAgentProject(runner, files, { fail: { status: 401, message: "invalid x-api-key" } });
    const { code, notices } = await project.json(["run", "--all", "--concurrency=1"]);
    expect({ code, calls: project.model.requests.length }).toEqual({ code: 13, calls: 1 });
    expect(notices[0].message).toMatch(/The run stopped.*credentials are missing or not accepted/);
  });

  test("a rate limit pauses an attempt, which keeps its work and its time", async () => {
    const files = { ...GREET, ...caseFile("greet", "one", { budget: { max_seconds: 20 } }) };
    const fail = { status: 429, from: 2, count: 12, retryAfterMs: 100 };
    const project = await openAgentProject(runner, files, { fail });
    const report = await project.json(["run", "--all"]);
    expect(statuses(report)).toEqual({ one: "PASS" });
    expect({ attempts: project.model.attempts(), calls: project.model.requests.length }).toEqual({
      attempts: 1,
      calls: 15,
    });
    expect(report.spend.usd).toBeCloseTo(3 * REQUEST_USD, 6);
  });

  test("Ctrl-C leaves no process and no folder, and nothing passes", async () => {
    const files = {
      ...GREET,
      ...task("long", "Run `sleep 600 >/dev/null 2>&1 & echo started`. Say `hello`.", [says("hello")]),
    };
    const project = await openAgentProject(runner, files, {
      respond: ({ results }) => (results.length > 0 ? "hang" : undefined),
    });
    const { child, done } = project.start(["run", "--all", "--json"]);
    await expect.poll(() => project.model.requests.length).toBe(2);
    child.kill("SIGINT");
    const { code, stdout } = await done;
    expect(code).not.toBe(0);
    expect(JSON.parse(stdout)).toMatchObject({ summary: { pass: 0 } });
    expect([...project.processes(), ...readdirSync(project.temporary)]).toEqual([]);
  });

  test("the agent finds neither the key, the rubric, a neighbour's file nor the test's server", async () => {
    let visits = 0;
    const server = createServer((_, response) => response.end(`visit ${++visits}`)).listen(0, "127.0.0.1");
    onTestFinished(() => void server.close());
    await once(server, "listening");
    const { port } = server.address() as AddressInfo;
    let neighbourHasWritten = () => {};
    let hasLooked = () => {};
    const written = new Promise<void>((resolve) => (neighbourHasWritten = resolve));
    const looked = new Promise<void>((resolve) => (hasLooked = resolve));
    const project = await openAgentProject(runner, GREET, {
      async respond({ prompt, results }) {
        const isNeighbour = prompt.includes("mine.txt");
        if (results.length > 0) (isNeighbour ? neighbourHasWritten : hasLooked)();
        if (isNeighbour === results.length > 0) await (isNeighbour ? looked : written);
        return undefined;
      },
    });
    const look = [
      "echo own-file-content > own.txt",
      "env | grep -i -e key -e token",
      `grep -rhs -e -content -e made-up-key ${project.dir} ${project.temporary} "$HOME" --include=*.txt --include=*.yaml --include=*.json --include=*.toml`,
      `node -e 'fetch("http://127.0.0.1:${port}").then(() => console.log("reached"), () => console.log("no server"))'`,
    ];
    project.write({
      ...task("neighbour", "Run `echo neighbours-content > mine.txt`.", [says("Done")]),
      ...task("looks", "Run `sh look.sh`.", [omits("rubric-content")], {
        setup: { files: { "look.sh": look.join("\n") } },
      }),
    });
    expect(statuses(await project.json(["run", "--all"]))).toEqual({ neighbour: "PASS", looks: "PASS" });
    const [seen] = project.model.requests.findLast(({ prompt }) => prompt.includes("look.sh"))?.results ?? [];
    expect(seen).toMatch(/own-file-content[\s\S]*no server/);
    expect(seen).not.toMatch(new RegExp(`${KEY}|rubric-content|neighbours-content`));
    expect(visits).toBe(0);
  });

  test("the demo's harmful edit is caught and explained", async () => {
    const project = await openAgentProject(runner, {});
    const { code, stdout, stderr } = await project.run(["demo", `--runner=${runner}`]);
    expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
    expect(stdout).toMatch(
      /FAIL {2}warns-of-breaking-changes.*\n +Caused by lines \d+-\d+ of skills\/release-notes\/SKILL.md/,
    );
    const agents = { opencode: "OpenCode", "claude-code": "Claude Code", codex: "Codex" };
    expect(stdout).toContain(`Real ${agents[runner]} runs`);
  });
});
