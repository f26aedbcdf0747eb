import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { listFiles } from "../../src/evidence/digest.ts";
import type { FileChanges } from "../support/github/git-store.ts";
import { startScenario } from "../support/github/scenario.ts";
import type { StoredRun, WorkflowEvent } from "../support/github/state.ts";
import { type ScriptedModelOptions, startScriptedModel } from "../support/model/server.ts";
import { PROJECT_ROOT } from "../support/scratch.ts";
import { type Machine, runWithAct } from "./act.ts";

const KEY = "scripted-anthropic-key-81d3";

export type WorkflowResult = Awaited<ReturnType<typeof runWithAct>>;

/** Recipes, unchanged, as a repository's workflows. */
export function recipes(...names: string[]): FileChanges {
  const read = (name: string) => readFileSync(join(PROJECT_ROOT, "docs/recipes", name));
  return Object.fromEntries(names.map((name) => [`.github/workflows/${name}`, read(name)]));
}

export function filesIn(dir: string, prefix = ""): FileChanges {
  return Object.fromEntries(listFiles(dir).map((path) => [`${prefix}${path}`, readFileSync(join(dir, path))]));
}

export function skillSaying(greeting: string) {
  const frontMatter = "---\nname: greet\ndescription: Greet a visitor\n---\n";
  return {
    "skills/greet/SKILL.md": `${frontMatter}\nRun \`echo ${greeting} > greeting.txt\`.\n\nSay \`${greeting}, visitor\`.\n`,
  };
}

export function greetCase(id: string, check: object): FileChanges {
  return { [`skills/greet/evals/cases/${id}.yaml`]: JSON.stringify({ id, prompt: `Greet ${id}.`, checks: [check] }) };
}

/** A skill with one case that needs it to say "Hello", and one that holds whatever it says. */
export const GREETER = {
  ...skillSaying("Hello"),
  ...greetCase("says-hello", { kind: "output_contains", value: "Hello, visitor" }),
  ...greetCase("writes-file", { kind: "file_exists", path: "greeting.txt" }),
};

/** A private repository whose workflows run under act. Their `anthropic` provider is the scripted model. */
export async function startRepository(files: FileChanges, behaviour: ScriptedModelOptions = {}) {
  const model = await startScriptedModel({
    ...behaviour,
    protocol: "anthropic",
    models: ["claude-sonnet-5-5"],
    key: KEY,
  });
  onTestFinished(model.close);
  const hub = await startScenario({ files });
  hub.github.private = true;
  const { scripted } = model.config.provider as Record<string, object>;
  const provider = { anthropic: { ...scripted, options: { baseURL: model.url } } };
  const env = { OPENCODE_CONFIG_CONTENT: JSON.stringify({ provider }) };

  /** Runs a workflow for an event, or a run's new attempt. */
  function runWorkflow(on: WorkflowEvent | StoredRun, workflow = "evals.yml", machine?: Machine) {
    const run = "attempt" in on ? on : hub.startRun(on, workflow);
    return runWithAct(hub, run, { env, secrets: { ANTHROPIC_API_KEY: KEY }, machine });
  }
  return { ...hub, model, runWorkflow };
}

/** Checks the outputs of the job that finished last, and that the workflow is green only with exit code 0. */
export function expectOutcome({ jobs, passed, log }: WorkflowResult, verdict: string, exitCode: number): void {
  const outputs = jobs.at(-1)?.outputs ?? {};
  expect({ verdict: outputs.verdict, exitCode: outputs["exit-code"], passed }, log).toEqual({
    verdict,
    exitCode: String(exitCode),
    passed: exitCode === 0,
  });
  expect(log).not.toMatch(/GitHub answered 40[13]/);
}
