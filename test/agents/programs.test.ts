import { readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { describe, expect, test } from "vitest";
import { caseFile, skillFile } from "../support/project.ts";
import { scratchDir } from "../support/scratch.ts";
import { MODELS, openAgentProject, PROGRAMS, providerVariables } from "./rig.ts";

const GREET = { ...skillFile("greet", "Run `true`.\nSay `hello`."), ...caseFile("greet", "one") };
const hint = (result) => `${result.status}: ${result.checks.map(({ diff_hint }) => diff_hint).join(" ")}`;

describe.each(PROGRAMS)("%s", (runner) => {
  const { title, key, command } = {
    "claude-code": { title: "Claude Code", key: "ANTHROPIC_API_KEY", command: "/greet now" },
    codex: { title: "Codex", key: "OPENAI_API_KEY", command: "$greet now" },
  }[runner];

  test("says what it cannot do, and spends nothing", async () => {
    const project = await openAgentProject(runner, {
      ...GREET,
      ...caseFile("greet", "warm", { temperature: 1 }),
      ...caseFile("greet", "configured", { opencode: { permission: { bash: "deny" } } }),
      ...caseFile("greet", "moved", { env: { HOME: "$PWD/home" } }),
      ...caseFile("greet", "foreign", { model: MODELS.opencode }),
    });
    const { byId } = await project.json(["run", "--case=warm,configured,moved,foreign"]);
    expect(hint(byId.moved)).toContain(`${title} finds its skills in \`HOME\``);
    expect(hint(byId.warm)).toContain(`${title} has no \`temperature\` setting`);
    expect(hint(byId.configured)).toContain(`${title} has no \`opencode\` setting`);
    expect(hint(byId.foreign)).toContain(`${title} cannot call scripted/model`);
    const keyless = await project.json(["run", "--case=one"], { [key]: "" });
    expect(hint(keyless.byId.one)).toMatch(
      new RegExp(`^ERROR.*${key} is not set.*subscription login is not supported`),
    );
    expect(project.model.requests).toEqual([]);
  });

  test("loads a skill that is named as a command, or whose folder has another name, and follows its links", async () => {
    const project = await openAgentProject(runner, {
      ...GREET,
      "skills/folder/SKILL.md":
        "---\nname: invoice\ndescription: Bills\n---\nSee [rates](../../house/rates.md) and [more](../greet/SKILL.md).\nRead `{skill}/../../house/rates.md` and say `{output}`.",
      "house/rates.md": "forty pounds",
      ...caseFile("greet", "named", {
        prompt: command,
        trigger: { skill: "greet", should_trigger: true },
        checks: [{ kind: "trajectory", required_skills: ["greet"] }],
      }),
      ...caseFile("folder", "linked", {
        prompt: "Use invoice and greet.",
        skills_loaded: ["invoice"],
        checks: [
          { kind: "output_contains", value: "forty pounds" },
          { kind: "trajectory", required_skills: ["invoice"], forbidden_skills: ["greet"] },
        ],
      }),
    });
    const { byId } = await project.json(["run", "--case=named,linked"]);
    expect([byId.named, byId.linked].map(hint)).toEqual([
      expect.stringMatching(/^PASS/),
      expect.stringMatching(/^PASS/),
    ]);
    expect(project.model.attempts("now")).toBe(0);
  });

  test("is stopped by the budget in the middle of an attempt", async () => {
    const prompt = "Run `true`. ".repeat(30);
    const project = await openAgentProject(
      runner,
      { ...GREET, ...caseFile("greet", "long", { prompt }) },
      { usage: { input: 100_000, output: 0 } },
    );
    const { code, spend, byId } = await project.json(["run", "--case=long"], { EVAL_BUDGET_USD: "2" });
    expect({ code: code !== 0, spend, calls: project.model.requests.length }).toEqual({
      code: true,
      spend: { status: "measured", usd: 1.8 },
      calls: 6,
    });
    expect(JSON.stringify(byId.long)).toMatch(/budget/);
  });

  test("has a reply that is cut short, refused or rejected end as on OpenCode", async () => {
    const project = await openAgentProject(
      runner,
      Object.assign(
        {},
        GREET,
        ...["cut", "filtered", "rejected"].map((id) => caseFile("greet", id, { prompt: `id-${id}` })),
      ),
      {
        respond({ prompt }) {
          if (prompt.includes("id-cut")) return { text: "hel", cut: true };
          const message = prompt.includes("id-filtered")
            ? "Output blocked by content filtering policy"
            : "No such field";
          return { status: 400, message };
        },
      },
    );
    const { byId } = await project.json(["run", "--case=cut,filtered,rejected"]);
    expect([byId.cut, byId.filtered, byId.rejected].map(hint)).toEqual([
      expect.stringMatching(/^FAIL/),
      expect.stringMatching(/^FAIL/),
      expect.stringMatching(/^ERROR.*answered 400: No such field/),
    ]);
  });

  test("works with no network, unconfined, on an older model, and at the catalogue's price", async () => {
    const model = runner === "codex" ? "openai/gpt-5.5" : "anthropic/claude-haiku-4-5";
    const project = await openAgentProject(runner, GREET, { config: { model } });
    for (const [isolation, network] of [
      ["required", "none"],
      ["none", "host"],
    ]) {
      project.write(caseFile("greet", "one", { network }));
      const { byId, spend } = await project.json(["run", "--all", `--isolation=${isolation}`]);
      expect(hint(byId.one)).toMatch(/^PASS/);
      expect(spend.status).toBe("measured");
      expect(spend.usd).toBeGreaterThan(0);
    }
    expect(project.processes()).toEqual([]);
  });

  test("leaves a `no_proxy` of `*` as it is for its commands", async () => {
    const fields = {
      prompt: 'Run `echo "<$no_proxy>"`. Say `{output}`.',
      env: { no_proxy: "*" },
      checks: [{ kind: "output_contains", value: "<*>" }],
    };
    const project = await openAgentProject(runner, { ...GREET, ...caseFile("greet", "one", fields) });
    expect(hint((await project.json(["run", "--case=one"])).byId.one)).toMatch(/^PASS/);
  });

  test("is checked by doctor", async () => {
    const project = await openAgentProject(runner, GREET);
    const { stdout, code } = await project.run(["doctor", "--live"]);
    expect(stdout).toMatch(
      new RegExp(`ok +Agent +${title} \\d+\\.\\d+\\.\\d+ at .*eval-harness-agents[\\s\\S]* answered`),
    );
    expect(code).toBe(0);
    expect((await project.run(["doctor"], { [key]: "" })).stdout).toMatch(/problem +Credentials +There is no API key/);
  });

  test("is installed into the tool cache when the one on PATH is of another version than asked for", async () => {
    const project = await openAgentProject(runner, GREET, { config: { runner_versions: { [runner]: "99.0.0" } } });
    // This npm installs what the tests already have, so no registry is needed.
    const [bin, installed] = [scratchDir(), join(process.env.TEST_AGENTS_DIR ?? "", "..")];
    const npm = `#!/bin/sh\necho "$2" > ${bin}/asked\nln -s ${installed} node_modules\n`;
    writeFileSync(join(bin, "npm"), npm, { mode: 0o755 });
    const { verdict, stderr } = await project.json(["run", "--all"], { PATH: bin + delimiter + project.env.PATH });
    expect({ verdict, stderr }).toEqual({ verdict: "PASS", stderr: expect.stringContaining("Installing @") });
    expect(readFileSync(join(bin, "asked"), "utf8")).toMatch(/^@\S+@99\.0\.0\n$/);
  });
});

test("Claude Code's question tool takes the case's next turn", async () => {
  const options = ["May", "June"].map((label) => ({ label, description: label }));
  const questions = [{ question: "Which month?", header: "Month", options, multiSelect: false }];
  const project = await openAgentProject("claude-code", {
    ...GREET,
    ...caseFile("greet", "asks", {
      prompt: `Call \`question\` with \`\`${JSON.stringify({ questions })}\`\`. Say \`{output}\`.`,
      turns: ["October"],
      checks: [{ kind: "output_contains", value: "October", in: "final" }],
    }),
  });
  expect(hint((await project.json(["run", "--case=asks"])).byId.asks)).toMatch(/^PASS/);
});

test("a prompt that Claude Code answers by itself is no evidence", async () => {
  const fields = { prompt: "/context of this", checks: [{ kind: "output_not_contains", value: "farewell" }] };
  const project = await openAgentProject("claude-code", { ...GREET, ...caseFile("greet", "own", fields) });
  expect(hint((await project.json(["run", "--case=own"])).byId.own)).toMatch(/^ERROR.*called no model/);
});

test("Claude Code is not graded without an MCP server that it has stopped waiting for", async () => {
  const fields = { mcp: { crm: { command: "sleep", args: ["600"] } }, env: { CLAUDE_CODE_MCP_STARTUP_WAIT_MS: "1" } };
  const project = await openAgentProject("claude-code", { ...GREET, ...caseFile("greet", "slow", fields) });
  expect(hint((await project.json(["run", "--case=slow"])).byId.slow)).toMatch(/^ERROR.*"crm" did not start/);
});

test("a change of agent is named beside a regression", async () => {
  const project = await openAgentProject("claude-code", GREET);
  await project.run(["baseline", "--skill=greet"]);
  project.model.behaviour.respond = () => ({ text: "No." });
  const flags = ["--runner=codex", `--model=${MODELS.codex}`];
  const { stdout } = await project.run(
    ["run", "--all", "--json", ...flags],
    providerVariables("codex", project.model.url),
  );
  expect(stdout).toContain("The runner changed from `claude-code` to `codex`.");
  expect(stdout).not.toContain("OpenCode changed");
});

test("ab holds one agent against another", async () => {
  const project = await openAgentProject("claude-code", GREET, {
    respond: ({ model }) => (model.startsWith("gpt") ? { text: "No." } : undefined),
  });
  const sides = ["--base=greet", "--candidate=greet", "--base-runner=claude-code", "--candidate-runner=codex"];
  const { stdout } = await project.run(
    ["ab", ...sides, `--candidate-model=${MODELS.codex}`],
    providerVariables("codex", project.model.url),
  );
  expect(stdout).toMatch(/greet.* in .*codex.* against .*greet.* in .*claude-code/);
  expect(stdout).toContain("1 lost");
});
