import { expect, onTestFinished, test, vi } from "vitest";
import { DEFAULT_PRICE } from "../../src/scripted-model/server.ts";
import { MODELS, withAgentsOnPath } from "../agents/rig.ts";
import { startScenario } from "../support/github/scenario.ts";
import { startScriptedModel } from "../support/model/server.ts";
import { runWithAct } from "./act.ts";
import { GREETER, recipes } from "./repository.ts";

test("one dispatched workflow runs the suite on all three agents", async () => {
  vi.stubEnv("PATH", withAgentsOnPath(process.env.PATH));
  onTestFinished(() => void vi.unstubAllEnvs());
  const model = await startScriptedModel();
  onTestFinished(model.close);
  const prices = { [MODELS["claude-code"]]: DEFAULT_PRICE, [MODELS.codex]: DEFAULT_PRICE };
  const config = { ".opencode/eval-harness.yaml": JSON.stringify({ prices }) };
  const hub = await startScenario({ files: { ...GREETER, ...config, ...recipes("agents.yml") } });
  const { ANTHROPIC_API_KEY, OPENAI_API_KEY, ...env } = model.providerEnv;

  const run = hub.startRun(hub.events.dispatch({}), "agents.yml");
  const { jobs, passed, log } = await runWithAct(hub, run, { env, secrets: { ANTHROPIC_API_KEY, OPENAI_API_KEY } });

  expect(passed, log).toBe(true);
  expect(jobs.map(({ outputs }) => [outputs.verdict, outputs.total])).toEqual(Array(3).fill(["PASS", "2"]));
  const agents = model.requests.map(
    ({ headers }) => /^(opencode|claude-cli|eval_harness)/.exec(headers["user-agent"] ?? "")?.[0],
  );
  expect(new Set(agents)).toEqual(new Set(["opencode", "claude-cli", "eval_harness"]));
});
