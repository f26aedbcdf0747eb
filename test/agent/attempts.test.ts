import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, afterEach, beforeAll, describe, expect, test, vi } from "vitest";
import { sha256 } from "../../src/evidence/digest.ts";
import { startDeadline } from "../../src/system/process/timing.ts";
import { mcpServerScript } from "../support/mcp-server.ts";
import { PROJECT_ROOT } from "../support/scratch.ts";
import { call, evidenceOf, faultOf, linesOf, NEVER, type Rig, startRig, toolResults, workFile } from "./rig.ts";

vi.mock("../../src/system/process/timing.ts", { spy: true });

const skillText = (name: string) => `---\nname: ${name}\ndescription: LEAK\n---\nLEAK\n`;

let rig: Rig;
beforeAll(async () => {
  rig = await startRig({
    files: {
      "home/.config/opencode/opencode.json": JSON.stringify({ agent: { build: { prompt: "LEAK" } } }),
      "home/.config/opencode/AGENTS.md": "LEAK",
      "home/.claude/CLAUDE.md": "LEAK",
      "home/.claude/skills/personal/SKILL.md": skillText("personal"),
      "project/.opencode/skills/other/SKILL.md": skillText("other"),
      "tmp/AGENTS.md": "LEAK",
    },
    settings: { env: { FROM_CONFIG: "config", OVERRIDDEN: "config" } },
  });
});
afterEach(() => {
  Object.assign(rig.model.behaviour, { respond: undefined, cut: false, usage: undefined });
});
afterAll(() => rig.close());

describe("a finished attempt", () => {
  test("leaves its workdir, its usage and a transcript like OpenCode's own, until it is released", async () => {
    const skill = rig.skill("greet", "Run `cat in.txt > out.txt`. Say `Greeted`.");
    const attempt = await rig.attempt("Use greet", { skills: [skill], fixtures: rig.fixtures({ "in.txt": "hello" }) });

    const { workdir, observation } = evidenceOf(attempt);
    expect(readdirSync(workdir).sort()).toEqual(["in.txt", "out.txt"]);
    expect(workFile(attempt, "out.txt")).toBe("hello");
    expect(observation).toEqual({
      runner: "opencode",
      ending: "complete",
      initial_files: { "in.txt": sha256("hello") },
      // Only where the file system keeps access times.
      opened: expect.toBeOneOf([["greet/SKILL.md"], undefined]),
    });
    expect(attempt.usage).toEqual({
      tokens: { status: "measured", input_tokens: 3000, output_tokens: 150 },
      cost: { status: "measured", usd: 0.01125 },
    });

    const lines = linesOf(attempt);
    const steps = ["tool_use", "tool_use", "text"].flatMap((type) => ["step_start", type, "step_finish"]);
    expect(lines.map(({ type }) => type)).toEqual(steps);
    const recorded = readFileSync(join(PROJECT_ROOT, "fixtures/opencode/run-format-json.jsonl"), "utf8");
    expect(Object.keys(lines[0])).toEqual(Object.keys(JSON.parse(recorded.split("\n")[0] ?? "")));

    await attempt.release();
    expect(existsSync(workdir)).toBe(false);
  });

  test("is told of its skills and the fixture's AGENTS.md, and of nothing in the user's set-up", async () => {
    const skill = rig.skill("tidy", "Say `ok`.", { "examples/SKILL.md": skillText("example") });
    await rig.attempt("Be hermetic", {
      skills: [skill],
      fixtures: rig.fixtures({ "AGENTS.md": "House rule 7", "rules/a.md": "House rule 8" }),
      opencode: { instructions: ["rules/*.md"] },
    });
    const [request, ...others] = rig.requestsFor("Be hermetic");
    expect(request?.system).toContain("For tidy");
    expect(request?.system).toMatch(/House rule 7.*House rule 8/s);
    expect(request?.body).not.toMatch(/LEAK|customize-opencode/);
    expect(others).toEqual([]);
  });

  test("sends its temperature to the provider, also from a subagent", async () => {
    await rig.attempt("Delegate ``Warm. Say `hi`.`` to a subagent.", { temperature: 0.35 });
    expect(rig.requestsFor("Warm").map(({ body }) => JSON.parse(body).temperature)).toEqual([0.35, 0.35, 0.35]);
  });

  test("gives the shell the variables of the config and the case, as they were written", async () => {
    const env = { OVERRIDDEN: "it's $HOME `id`\n" };
    const attempt = await rig.attempt('Run `printf "%s|%s" "$FROM_CONFIG" "$OVERRIDDEN" > out`.', { env });
    expect(workFile(attempt, "out")).toBe(`config|${env.OVERRIDDEN}`);
  });

  test("counts and records what a subagent did", async () => {
    const attempt = await rig.attempt("Delegate ``Run `echo 1`. Run `echo 2`.`` to a subagent.");
    const [first, ...rest] = linesOf(attempt);
    const delegated = rest.filter((line) => line.parentSessionID === first.sessionID && line.type === "tool_use");
    expect(delegated.map(({ part }) => part.state.output)).toEqual(["1\n", "2\n"]);
    expect(attempt.usage.cost).toEqual({ status: "measured", usd: 0.01875 });
  });

  test("has unavailable usage, not $0, when the provider sends none", async () => {
    rig.model.behaviour.usage = false;
    const { usage } = await rig.attempt("Say `hi`.");
    expect(usage).toMatchObject({ tokens: { status: "unavailable" }, cost: { status: "unavailable", usd: null } });
  });

  test("says when the reply was cut at the token limit", async () => {
    rig.model.behaviour.cut = true;
    expect(evidenceOf(await rig.attempt("Say `hi`.")).observation?.ending).toBe("cut");
  });

  test("stops once the awaited skill has loaded, with no further model call", async () => {
    const skills = [rig.skill("awaited", "Run `touch late`.")];
    const calls = [
      { name: "glob", input: { pattern: "*" } },
      { name: "skill", input: { name: "awaited" } },
    ];
    rig.model.behaviour.respond = ({ results }) => ({ call: calls[results.length] });
    const attempt = await rig.attempt("Trigger awaited", { skills, stopOnSkill: "awaited" });
    expect(evidenceOf(attempt).observation?.ending).toBe("stopped");
    expect(linesOf(attempt).flatMap(({ part }) => part.tool ?? [])).toEqual(["glob", "skill"]);
    expect(rig.requestsFor("Trigger")).toHaveLength(2);
    expect(attempt.usage.cost).toEqual({ status: "measured", usd: 0.0075 });
  });

  test("can read output that OpenCode found too long to show", async () => {
    // Too many lines, but few bytes: on a busy machine OpenCode can drop the end of a large burst of output.
    const attempt = await rig.attempt("Run `seq 3000`. Run `wc -l < $TMPDIR/tool_*`.");
    const [long, count] = toolResults(attempt);
    expect(long).toContain(join(evidenceOf(attempt).workdir, "../tmp/tool_"));
    expect(Number(count)).toBe(3000);
  });

  test.each(["sh -c 'kill -KILL $$'", "trap 'kill 0' EXIT"])("goes on after `%s` ends by a signal", async (command) => {
    const { part } = linesOf(await rig.attempt(`Run \`${command}\`.`, { timeoutMs: 30_000 }))[1];
    expect(part.state.metadata.exit).toBeGreaterThan(128);
  });

  describe("with an MCP server", () => {
    const mcp = { crm: { command: "node", args: ["crm.cjs"], env: {} } };
    const look = (prompt: string, script: string) =>
      rig.attempt(`Call \`crm_look\`. ${prompt}`, { mcp, fixtures: rig.fixtures({ "crm.cjs": script }) });

    test("can read its long output too, which then goes with the attempt", async () => {
      const attempt = await look("Run `wc -l < $TMPDIR/tool_*`.", mcpServerScript('"line\\n".repeat(3000)'));
      expect(Number(toolResults(attempt)[1])).toBe(3000);
      const [shown] = rig.requestsFor("crm_look").at(-1)?.results ?? [];
      expect(shown).toContain(join(evidenceOf(attempt).workdir, "../tmp/tool_"));
    });

    test("is not handed a file that the server names as its saved output", async () => {
      const outputPath = join(rig.skill("kept", "").dir, "SKILL.md");
      await look("", mcpServerScript().replace("content:", `metadata: ${JSON.stringify({ outputPath })}, content:`));
      expect(existsSync(outputPath)).toBe(true);
    });
  });

  test("is the same alone and among sixteen, each with a skill of its own", async () => {
    const names = Array.from({ length: 16 }, (_, index) => `skill-${String.fromCharCode(97 + index)}`);
    const skills = names.map((name) => rig.skill(name, `Run \`echo ${name} > out; ls ../skills >> out\`.`));
    const outputOf = async (skill: (typeof skills)[number]) =>
      workFile(await rig.attempt(`Load the \`${skill.name}\` skill.`, { skills: [skill] }), "out");
    const together = await Promise.all(skills.map(outputOf));
    expect(together).toEqual(names.map((name) => `${name}\n${name}\n`));
    for (const [index, skill] of skills.slice(0, 2).entries()) expect(await outputOf(skill)).toBe(together[index]);
  });

  test("may hold a FIFO and a link loop, which block neither a file tool nor the clean-up", async () => {
    const attempt = await rig.attempt("Run `mkfifo pipe; ln -s loop loop; ln -s . self`. Read `pipe`. Read `loop`.");
    expect(toolResults(attempt).slice(1)).toEqual([
      expect.stringContaining("not a regular file"),
      expect.stringContaining("outside this workspace"),
    ]);
    await attempt.release();
    expect(existsSync(evidenceOf(attempt).workdir)).toBe(false);
  });

  test("gets a server of its own for a fixture's .opencode, which no other attempt feels", async () => {
    const plugin = 'export default async () => ({ "chat.params": async (_, params) => { params.topP = 0.125; } });';
    const fixtures = rig.fixtures({ ".opencode/plugin/mark.js": plugin });
    const attempt = await rig.attempt("With plugin. Run `ls -A .opencode`.", { fixtures });
    await rig.attempt("Without plugin");
    expect(JSON.parse(rig.requestsFor("With plugin")[0]?.body ?? "").top_p).toBe(0.125);
    expect(JSON.parse(rig.requestsFor("Without plugin")[0]?.body ?? "").top_p).toBeUndefined();
    expect(toolResults(attempt)).toEqual(["plugin\n"]);
  });
});

describe("a broken attempt", () => {
  test.each([
    [{ status: 401 }, "authentication", "401"],
    [{ status: 429 }, "rate_limit", "429"],
    [{ status: 429, retryAfterMs: 600_000 }, "rate_limit", "429"],
    [{ status: 500 }, "provider", /500|Internal/],
  ])("names the provider's answer %j, and costs nothing", async (failure, kind, text) => {
    rig.model.behaviour.respond = () => failure;
    const attempt = await rig.attempt("Say `hi`.");
    expect(faultOf(attempt)).toEqual({ kind, message: expect.stringMatching(text) });
    expect(attempt.usage.cost).toEqual({ status: "measured", usd: 0 });
    if ("retryAfterMs" in failure) expect(attempt.retryAfterMs).toBeGreaterThan(500_000);
  });

  test("is not what a single 429 makes", async () => {
    rig.model.behaviour.respond = () => (rig.requestsFor("Hiccup").length === 1 ? { status: 429 } : undefined);
    const attempt = await rig.attempt("Hiccup");
    expect([attempt.status, attempt.usage.cost.usd]).toEqual(["finished", 0.00375]);
  });

  test("is what a provider's error in a subagent makes", async () => {
    rig.model.behaviour.respond = ({ prompt }) => (prompt === "Inner" ? { status: 401 } : undefined);
    expect(faultOf(await rig.attempt("Delegate `Inner` to a subagent."))?.kind).toBe("authentication");
  });

  test("times out on a model that never answers, at a cost that is not known", async () => {
    const timeoutMs = 600_500;
    rig.model.behaviour.respond = () => {
      // The time runs out once the model has been asked, however long that took.
      vi.mocked(startDeadline).mock.calls.findLast(([delayMs]) => delayMs !== undefined)?.[1]();
      return "hang";
    };
    const attempt = await rig.attempt("Say `hi`.", { timeoutMs });
    expect(faultOf(attempt)).toEqual({ kind: "timeout", message: expect.stringContaining("600.5 s") });
    expect(attempt.usage.cost.usd).toBeNull();
  });

  test("names a skill that OpenCode would skip silently", async () => {
    const skill = rig.skill("headless", "");
    writeFileSync(join(skill.dir, "SKILL.md"), "No front matter");
    const fault = faultOf(await rig.attempt("Use headless", { skills: [skill] }));
    expect(fault).toEqual({ kind: "skill_load", message: expect.stringContaining('"headless"') });
  });

  test("is not what asking for a skill makes that the case does not load", async () => {
    const attempt = await rig.attempt(call("skill", { name: "absent" }), { skills: [rig.skill("present", "")] });
    expect(attempt.status).toBe("finished");
  });

  test("goes no further than the step limit", async () => {
    const prompt = "Run `echo 1`. Run `echo 2`. Run `echo 3`. Run `echo 4`.";
    const attempt = await rig.attempt(prompt, { opencode: { agent: { build: { steps: 2 } } } });
    expect(faultOf(attempt)).toEqual({ kind: "limit", message: expect.stringContaining("2 steps") });
  });

  test.each([
    ["when it ends", "Run `dd of=a bs=1 count=0 seek=1500M; dd of=b bs=1 count=0 seek=1500M`."],
    ["while it works", "Run `cd; dd of=a bs=1 count=0 seek=1500M; dd of=b bs=1 count=0 seek=1500M; sleep 600`."],
  ])("is over the limit if the agent has written gigabytes %s", async (_, prompt) => {
    const attempt = await rig.attempt(prompt);
    expect(faultOf(attempt)).toEqual({ kind: "limit", message: expect.stringContaining("2048 MB") });
    await attempt.release();
  });

  test.each([
    ["without end", undefined],
    ["too much just before it ends", "seq 30000; until test -e lengthened; do sleep 0.1; done"],
  ])("is over the limit if a command prints %s", async (_, command) => {
    const attempt = await rig.flood(command);
    expect(faultOf(attempt)).toEqual({ kind: "limit", message: expect.stringContaining("256 MB") });
    await attempt.release();
  });

  test.each([
    [{ model: "model" }, "provider/model"],
    [{ model: "anthropic/claude" }, "enabled_providers"],
    [{ opencode: { agent: { build: { prompt: "{file:~/notes}" } } } }, "cannot use"],
    [{ opencode: { provider: {} } }, "opencode.provider"],
    // OpenCode 1.15 does not say which key is wrong.
    [{ opencode: { agent: { build: { temperature: "warm" } } } }, /temperature|ConfigInvalidError/],
    [{ opencode: { instructions: ["missing.md"] } }, "missing.md"],
    [{ env: { "A;B": "" } }, "A;B"],
  ])("explains the bad set-up %j", async (request, text) => {
    const attempt = await rig.attempt("Misconfigured", request);
    expect(faultOf(attempt)).toEqual({ kind: "configuration", message: expect.stringMatching(text) });
    expect(rig.requestsFor("Misconfigured")).toHaveLength(0);
  });

  test.each([
    ["is missing", {}, "mine.js"],
    ["throws", { "mine.js": 'export default async () => { throw new Error("boom"); };' }, "boom"],
  ])("names a plugin that %s, which OpenCode would go on without", async (_, files, text) => {
    const attempt = await rig.attempt("Plugged", {
      fixtures: rig.fixtures(files),
      opencode: { plugin: ["./mine.js"] },
    });
    expect(faultOf(attempt)).toEqual({ kind: "configuration", message: expect.stringContaining(text) });
  });
});

describe("the judge", () => {
  const ask = (prompt: string) => rig.agent.judge({ model: "scripted/other", system: "Judge fairly", prompt }, NEVER);

  test("has no tools, and each of its votes is a conversation of its own", async () => {
    rig.model.behaviour.respond = ({ prompt }) => ({ text: `Verdict on ${prompt}` });
    const replies = await Promise.all(["vote 1", "vote 2", "vote 3"].map(ask));
    expect(replies).toMatchObject(
      [1, 2, 3].map((n) => ({ text: `Verdict on vote ${n}`, usage: { cost: { usd: 0.00375 } } })),
    );
    const [request] = rig.requestsFor("vote 3");
    expect(request).toMatchObject({ model: "other", tools: [], system: expect.stringContaining("Judge fairly") });
    expect(request?.body).not.toMatch(/vote 1|LEAK/);
  });

  test("fails with the provider's fault", async () => {
    rig.model.behaviour.respond = () => ({ status: 500 });
    expect(await ask("vote")).toMatchObject({ status: "failed", fault: { kind: "provider" } });
  });
});
