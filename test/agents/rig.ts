import { delimiter } from "node:path";
import { DEFAULT_PRICE } from "../../src/scripted-model/server.ts";
import type { ScriptedModelOptions } from "../support/model/server.ts";
import { openProject } from "../support/project.ts";

const { TEST_AGENTS_DIR } = process.env;
if (!TEST_AGENTS_DIR) throw new Error("Run these tests with `npm run test:agents`, which installs the agents.");

export const MODELS = {
  opencode: "scripted/model",
  "claude-code": "anthropic/claude-sonnet-5-5",
  codex: "openai/gpt-6.2-sol",
};
export type AgentName = keyof typeof MODELS;
export const AGENTS = Object.keys(MODELS) as AgentName[];
export const PROGRAMS = ["claude-code", "codex"] as const;
export const KEY = "made-up-key-71c0d3b95e";
/** Of one request to the scripted model, at the price that the config gives. */
export const REQUEST_USD = 0.00375;

const PRICES = Object.fromEntries(Object.values(MODELS).map((model) => [model, DEFAULT_PRICE]));

export const withAgentsOnPath = (PATH = "") => [TEST_AGENTS_DIR, PATH].join(delimiter);

/** A project whose config chooses this agent, for a user who has that agent's provider and no other. */
export async function openAgentProject(
  runner: AgentName,
  files: Record<string, string>,
  options: ScriptedModelOptions & { config?: object } = {},
) {
  const model = MODELS[runner];
  const config = { runner, model, isolation: "required", prices: PRICES };
  const project = await openProject(
    { ".opencode/eval-harness.yaml": JSON.stringify({ ...config, ...options.config }), ...files },
    { key: KEY, ...options },
  );
  const { env } = project;
  env.PATH = withAgentsOnPath(env.PATH);
  if (runner === "opencode") return project;
  for (const name of Object.keys(project.model.env)) delete env[name];
  Object.assign(env, providerVariables(runner, project.model.url));
  return project;
}

export function providerVariables(runner: AgentName, url: string) {
  return runner === "codex"
    ? { OPENAI_API_KEY: KEY, OPENAI_BASE_URL: url }
    : { ANTHROPIC_API_KEY: KEY, ANTHROPIC_BASE_URL: url.replace(/\/v1$/, "") };
}
