import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { parse } from "yaml";
import { DEFAULT_PRICE } from "../../src/scripted-model/server.ts";
import { WORKFLOW } from "../bot/repository.ts";
import { startScenario } from "../support/github/scenario.ts";
import { startScriptedModel } from "../support/model/server.ts";
import { caseFile, skillFile } from "../support/project.ts";
import { PROJECT_ROOT } from "../support/scratch.ts";
import { withAgentsOnPath } from "./rig.ts";

const recipe = parse(readFileSync(join(PROJECT_ROOT, "docs/recipes/agents.yml"), "utf8"));
const rows = recipe.jobs.evals.strategy.matrix.include.filter(({ runner }) => runner !== "opencode");

test.each(rows)("the Action catches a regression on $runner, and caches its tools", async ({ runner, model }) => {
  const scripted = await startScriptedModel();
  onTestFinished(scripted.close);
  const config = { ".opencode/eval-harness.yaml": JSON.stringify({ prices: { [model]: DEFAULT_PRICE } }) };
  const hub = await startScenario({
    files: { ...WORKFLOW, ...config, ...skillFile("greet", "Say `hello`."), ...caseFile("greet", "hello") },
    inputs: { runner, model, "comment-key": runner, explain: "0" },
    env: { ...scripted.providerEnv, PATH: withAgentsOnPath(process.env.PATH) },
  });
  const dispatched = await hub.runAction(hub.events.dispatch({}));
  expect(dispatched.code, dispatched.log).toBe(0);
  expect(hub.github.caches.map(({ key }) => key)).toContainEqual(expect.stringMatching(`-tools-.*-${runner}-\\d`));

  const pull = hub.openPullRequest(skillFile("greet", "Say `goodbye`."));
  const { outputs, log } = await hub.runAction(hub.events.pullRequest(pull));
  expect(outputs.verdict, log).toBe("REGRESSION");
  const agents = new Set(
    scripted.requests.map(({ headers }) => /^claude-cli|^eval_harness/.test(headers["user-agent"] ?? "")),
  );
  expect(agents).toEqual(new Set([true]));
});
