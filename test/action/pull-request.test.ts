import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { listFiles } from "../../src/evidence/digest.ts";
import { canConfine } from "../agent/rig.ts";
import { reportOf, WORKFLOW } from "../bot/repository.ts";
import { startScenario } from "../support/github/scenario.ts";
import { startScriptedModel } from "../support/model/server.ts";
import { caseFile, skillFile } from "../support/project.ts";
import { git } from "../support/scratch.ts";

const greeting = (word: string) => skillFile("greet", `Be brief.\n\nSay \`${word}\`.\n\nBe kind.`);

async function openWithModel() {
  const model = await startScriptedModel();
  onTestFinished(() => model.close());
  const { SCRIPTED_API_KEY, ...env } = model.env;
  const hub = await startScenario({
    files: { ...WORKFLOW, ...greeting("hello"), ...caseFile("greet", "hello") },
    inputs: { model: model.model, isolation: "none" },
    secrets: { SCRIPTED_API_KEY },
    env,
  });
  return { model, hub };
}

test("on real OpenCode a harmful edit is a regression with its line, and the fix turns the same comment green", async () => {
  const { model, hub } = await openWithModel();
  hub.github.private = true;
  const pull = hub.openPullRequest(greeting("goodbye"));
  const red = await hub.runAction(hub.events.pullRequest(pull));

  expect(red.outputs).toMatchObject({
    ...{ verdict: "REGRESSION", "exit-code": "12", total: "1", fail: "1", regressions: "1" },
    attribution: "SKILL_CHANGED",
  });
  expect(red.code).toBe(12);
  expect(Number(red.outputs["total-cost-usd"])).toBeCloseTo(model.requests.length * 0.00375);
  const [result] = reportOf(red).cases;
  expect(result).toMatchObject({ stochastic: { mode: "adaptive" }, baseline: { source: { kind: "base-run" } } });
  const [comment] = hub.comments(pull);
  expect(comment?.body).toMatch(/hello.*PASS → .*FAIL.*SKILL_CHANGED/);
  expect(red.summary).toContain("1 regression");
  expect(red.annotations).toEqual(
    expect.arrayContaining([
      expect.objectContaining({ file: "skills/greet/SKILL.md", line: "8" }),
      expect.objectContaining({ file: "skills/greet/evals/cases/hello.yaml" }),
    ]),
  );

  const runDir = dirname(red.outputs["report-path"] ?? "");
  expect(readdirSync(runDir)).toEqual(expect.arrayContaining(["diff.md", "report.html", "results.json"]));
  expect(hub.github.artifacts.map(({ name }) => name)).toContain(`eval-harness-run-${red.run.id}`);
  expect(git(red.workspace, "status", "--porcelain", "--ignored")).toBe("");
  const stored = listFiles(runDir).map((path) => readFileSync(join(runDir, path), "utf8"));
  for (const text of [...stored, comment?.body, red.summary]) {
    expect(text).not.toMatch(new RegExp(`${red.token}|${model.env.SCRIPTED_API_KEY}`));
  }

  hub.commit(greeting("hello there"), pull);
  const green = await hub.runAction(hub.events.pullRequest(pull));
  expect([green.code, green.outputs.verdict]).toEqual([0, "PASS"]);
  expect(hub.comments(pull)).toEqual([
    expect.objectContaining({ id: comment?.id, body: expect.stringContaining("✅") }),
  ]);
});

test("without a key a branch is ERROR; a fork is INDETERMINATE, and its waiver does not excuse the real run", {
  tags: "slow",
}, async () => {
  const { model, hub } = await openWithModel();
  const own = hub.openPullRequest(greeting("hello again"));
  const keyless = await hub.runAction(hub.events.pullRequest(own), {}, { secrets: { SCRIPTED_API_KEY: "" } });
  expect(keyless.code).toBe(13);
  expect(hub.comments(own)[0]?.body).toContain("SCRIPTED_API_KEY");

  const bump = hub.openPullRequest(greeting("hello, bumped"), { author: "dependabot[bot]" });
  expect((await hub.runAction(hub.events.pullRequest(bump))).code).toBe(16);
  expect(hub.comments(bump)[0]?.body).toContain("INDETERMINATE");

  const fork = hub.openPullRequest(greeting("goodbye"), { fork: "stranger" });
  const first = await hub.runAction(hub.events.pullRequest(fork));
  expect([first.code, hub.comments(fork), model.requests]).toEqual([16, [], []]);
  expect(first.summary).toContain("/eval waive");

  const reporter = { checkout: false, permissions: { actions: "read", "pull-requests": "write" } } as const;
  await hub.runAction(hub.events.workflowRun(first.run), {}, reporter);
  expect(hub.comments(fork)[0]?.body).toMatch(/INDETERMINATE.*which the fork controls/s);

  const waiver = hub.comment(fork, "maintainer", `/eval waive ${hub.head(fork)} I have read it`);
  const responder = { checkout: false, permissions: { actions: "write", "pull-requests": "write" } } as const;
  await hub.runAction(hub.events.issueComment(waiver), {}, responder);
  const waived = await hub.runAction(first.run);
  expect([waived.code, waived.outputs.verdict]).toEqual([0, "INDETERMINATE"]);

  const queued = await hub.runAction(hub.events.mergeGroup(fork), { sampling: "single", explain: false });
  expect(queued.code).toBe(12);
});

test.skipIf(!canConfine)("by default the agent is confined, and finds no token, checkout or state", async () => {
  const command = `env; ls "$(dirname "$EVAL_PROMPT")"/* 2>&1; echo hello`;
  const hub = await startScenario({ files: { ...WORKFLOW, ...greeting("hello") } });
  const fields = {
    ...{ runner: "command", runner_config: { command }, prompt: join(hub.root, "runner-1", "x") },
    env: { ASKED_FOR: "{env:INPUT_TOKEN} {env:ACTIONS_RUNTIME_TOKEN}" },
    checks: ["ghs_", "eyJ", "GITHUB_OUTPUT", "event.json", "\nskills\n"].map((value) => ({
      kind: "output_not_contains",
      value,
    })),
  };
  const pull = hub.openPullRequest(caseFile("greet", "looks-around", fields));
  const result = await hub.runAction(hub.events.pullRequest(pull), { sampling: "single" });
  expect(reportOf(result)).toMatchObject({ verdict: "PASS", isolation: { kind: "bubblewrap" } });
});

test("the command to reproduce a case names the workflow's agent, unless the case has its own", async () => {
  const { hub } = await openWithModel();
  hub.commit(caseFile("greet", "own", { runner: "command", runner_config: { command: "echo hello" } }));
  const result = await hub.runAction(hub.events.schedule(), { runner: "opencode", sampling: "single" });
  expect(reportOf(result).cases.map(({ rerun }) => /--runner=\S+/.exec(rerun)?.[0])).toEqual([
    "--runner=opencode",
    undefined,
  ]);
});
