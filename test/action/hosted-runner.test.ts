import { chmodSync, cpSync, existsSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { WORKFLOW } from "../bot/repository.ts";
import { startScenario } from "../support/github/scenario.ts";
import type { WorkflowEvent } from "../support/github/state.ts";
import { startScriptedModel } from "../support/model/server.ts";
import { caseFile, skillFile } from "../support/project.ts";
import { PROJECT_ROOT, scratchDir, writeFiles } from "../support/scratch.ts";

const MODULES = realpathSync(join(PROJECT_ROOT, "node_modules"));

/** The Action's own files alone, no OpenCode on PATH, and an `npm` that links to this project's packages. */
function prepareRunner() {
  const dir = scratchDir();
  for (const name of ["dist", "package.json", "action.yml"]) {
    cpSync(join(PROJECT_ROOT, name), join(dir, "action", name), { recursive: true });
  }
  const log = join(dir, "installs");
  writeFiles(dir, {
    "bin/npm": `#!/bin/sh
      echo "$2" >> '${log}'
      mkdir -p node_modules/.bin
      case "$2" in
        opencode-ai@*) ln -s '${MODULES}/.bin/opencode' node_modules/.bin/ ;;
        @vscode/ripgrep@*) ln -s '${MODULES}/@vscode' node_modules/ ;;
      esac`,
  });
  chmodSync(join(dir, "bin/npm"), 0o755);
  const folders = (process.env.PATH ?? "").split(delimiter).filter((folder) => !existsSync(join(folder, "opencode")));
  return {
    job: { actionDir: join(dir, "action"), env: { PATH: [join(dir, "bin"), ...folders].join(delimiter) } },
    newInstalls() {
      const installs = existsSync(log) ? readFileSync(log, "utf8") : "";
      rmSync(log, { force: true });
      return installs;
    },
  };
}

test("a bare runner installs OpenCode, and the default branch caches it even when it reuses all evidence", async () => {
  const model = await startScriptedModel();
  onTestFinished(() => model.close());
  const greeting = (words: string) => skillFile("greet", `Say \`${words}\`.`);
  const hub = await startScenario({
    files: { ...WORKFLOW, ...greeting("hello"), ...caseFile("greet", "hello") },
    inputs: { model: model.model, isolation: "none", sampling: "single" },
    env: model.env,
  });
  const runner = prepareRunner();
  const run = async (event: WorkflowEvent) => {
    const requests = model.requests.length;
    const { code, log } = await hub.runAction(event, {}, runner.job);
    expect(code, log).toBe(0);
    return {
      calledModel: model.requests.length > requests,
      installed: runner.newInstalls().includes("opencode-ai@"),
      cached: hub.github.caches.some(({ key }) => key.startsWith("eval-harness-tools-")),
    };
  };

  const pull = hub.openPullRequest(greeting("hello there"));
  expect(await run(hub.events.pullRequest(pull))).toEqual({ calledModel: true, installed: true, cached: false });
  expect(await run(hub.events.merge(pull))).toEqual({ calledModel: false, installed: true, cached: true });
  const next = hub.openPullRequest(greeting("hello again"));
  expect(await run(hub.events.pullRequest(next))).toEqual({ calledModel: true, installed: false, cached: true });
});
