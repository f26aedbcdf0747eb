import { expect, test } from "vitest";
import { runCases } from "../../src/commands/run.ts";
import { loadSettings } from "../../src/suite/settings/settings.ts";
import { hostIn } from "../suite/project.ts";
import { echoCase } from "../support/echo-project.ts";
import { MIDDAY } from "../support/midday.ts";
import { caseFile, openProject, skillFile } from "../support/project.ts";
import { scratchDir } from "../support/scratch.ts";

const GREET = skillFile("greet", "hello");

test("the dry run gives ranges from the model's price, and a run's first line gives them from earlier runs", async () => {
  const priced = await openProject({ ...GREET, ...caseFile("greet", "a"), ...caseFile("greet", "b") });
  expect((await priced.run(["run", "--all", "--dry-run", "--sampling=adaptive"])).stdout.replace(/\s+/g, " ")).toMatch(
    /Expect 4 to 5 attempts, \$[\d.]+ to \$[\d.]+, \d+ to \d+ minutes, going by the model's price/,
  );
  const project = await openProject({ ...GREET, ...echoCase("greet", "a"), ...echoCase("greet", "b") });
  expect((await project.run(["run", "--all"])).stderr).toMatch(/^.* Expect 2 attempts\. No price .* of 2 cases/);
  const { stderr, stdout } = await project.run(["run", "--all"], { ...MIDDAY, EVAL_BUDGET_USD: "0.8" });
  expect(stderr).toMatch(/^.* Expect 2 attempts, \$0\.35 to \$0\.75, .* earlier runs\. The budget has \$0\.30 left/);
  expect(stdout).toContain("it needs about $0.20 more");
});

test("at a terminal a run of over $10 asks first, and a no spends nothing", async () => {
  const command = `echo hello; echo '{"cost_usd": 11}' > "$EVAL_USAGE_FILE"`;
  const dir = scratchDir({ ...GREET, ...echoCase("greet", "a", { runner_config: { command } }) });
  const [plain, asked, started] = [hostIn(dir, { EVAL_ISOLATION: "none" }), [] as string[], [] as string[]];
  const run = (answer: boolean) => {
    const host: typeof plain = {
      ...plain,
      confirm: async (question) => asked.push(question) > 0 && answer,
      notify: (event) => event.type === "case-started" && started.push(event.name),
    };
    return runCases(loadSettings(host), host, { trigger: "manual" });
  };
  await run(false);
  await expect(run(false)).rejects.toThrow("Nothing was run");
  expect((await run(true)).verdict).toBe("PASS");
  expect([asked, started.length]).toEqual([["Spend about $11.00?", "Spend about $11.00?"], 2]);
});

test("an agent that would go on for ever is stopped at the budget", { tags: "slow" }, async () => {
  const project = await openProject(
    { ...GREET, ...caseFile("greet", "a") },
    {
      respond: ({ number }) => ({ call: { name: "bash", input: { command: `echo ${number}`, description: "Count" } } }),
    },
  );
  const run = await project.json(["run", "--all"], { ...MIDDAY, EVAL_BUDGET_USD: "0.02" });
  expect(run).toMatchObject({ code: 13, spend: { usd: 0.01875 }, shortfall: { cases: 1 } });
  expect(run.byId.a.attempts[0].fault.kind).toBe("budget");
});
