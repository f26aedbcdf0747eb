import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import type { ScriptedModelOptions } from "../support/model/server.ts";
import { PROJECT_ROOT } from "../support/scratch.ts";
import { filesIn, startRepository } from "../workflows/repository.ts";
import { freshMachine } from "./machine.ts";

const WORKFLOW = ".github/workflows/live-smoke.yml";
const read = (file: string) => readFileSync(join(PROJECT_ROOT, file), "utf8");

/** Dispatches the workflow on a copy of this project, and gives each assumption's outcome. */
async function dispatch(behaviour: ScriptedModelOptions) {
  const files = [WORKFLOW, ".ci/smoke-report.mjs", "action.yml", "package.json"].map((file) => [file, read(file)]);
  const folders = ["dist/", "fixtures/demo/", "skills/"].map((folder) => filesIn(join(PROJECT_ROOT, folder), folder));
  const { events, runWorkflow } = await startRepository(
    Object.assign(Object.fromEntries(files), ...folders),
    behaviour,
  );
  const declared = Object.entries<{ default: string }>(parse(read(WORKFLOW)).on.workflow_dispatch.inputs);
  const inputs = Object.fromEntries(declared.map(([name, input]) => [name, input.default]));

  const { passed, jobs, log } = await runWorkflow(events.dispatch(inputs), "live-smoke.yml", freshMachine());
  const rows = [...(jobs[0]?.summary ?? "").matchAll(/^\| (.+?) \| (held|BROKEN|not tried) \|/gm)];
  const those = (outcome: string) => rows.filter((row) => row[2] === outcome).map((row) => row[1]);
  return { passed, log, held: those("held"), broken: those("BROKEN"), untried: those("not tried") };
}

test("the live smoke test is green when every assumption holds", async () => {
  const { log, held, ...outcome } = await dispatch({ usage: { input: 1000, output: 50, cached: 800 } });
  expect(outcome, log).toEqual({ passed: true, broken: [], untried: [expect.stringContaining("AppArmor")] });
  expect(held).toHaveLength(9);
});

test("the live smoke test is red, and names the assumption, when the provider caches nothing", async () => {
  const { log, passed, broken } = await dispatch({ usage: { input: 1000, output: 50, cached: 0 } });
  expect({ passed, broken }, log).toEqual({ passed: false, broken: [expect.stringContaining("prompt cache")] });
});
