import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { createOpencodeClient } from "@opencode-ai/sdk/v2/client";
import pLimit from "p-limit";
import type { ScriptedModel } from "../../test/support/model/server.ts";
import { plainEnvironment, scratch, timeProcess } from "./measure.ts";
import { timePromptfoo } from "./promptfoo.ts";
import { ANSWER, SKILL_NAME, skillText, type Task } from "./workload.ts";

/** Each peer does the tasks and gives its time in milliseconds. Making its folders is not counted. */
export type Peer = (tasks: readonly Task[], model: ScriptedModel) => Promise<number>;

const NO_DOWNLOADS = {
  OPENCODE_DISABLE_MODELS_FETCH: "1",
  OPENCODE_DISABLE_AUTOUPDATE: "1",
  OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
  OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
};

/** A home with the skill and the provider, in which OpenCode has nothing left to install. */
function homeFor(model: ScriptedModel, config: object = {}): Record<string, string> {
  const lock = { packages: { "": { dependencies: { "@opencode-ai/plugin": "*" } } } };
  const HOME = scratch({
    ".config/opencode/opencode.json": JSON.stringify({ ...model.config, ...config }),
    ".config/opencode/package-lock.json": JSON.stringify(lock),
    ".config/opencode/node_modules/.keep": "",
    [`.config/opencode/skills/${SKILL_NAME}/SKILL.md`]: skillText(),
  });
  return { ...NO_DOWNLOADS, HOME, SCRIPTED_API_KEY: model.env.SCRIPTED_API_KEY };
}

export function withWorkdirs(tasks: readonly Task[]) {
  return tasks.map((task) => ({ ...task, dir: scratch({ "input.txt": task.input }) }));
}

export function confirmDone(tasks: ReturnType<typeof withWorkdirs>): void {
  for (const { id, dir, count } of tasks) {
    if (Number(readFileSync(join(dir, "count.txt"), "utf8")) !== count) throw new Error(`The peer did not do ${id}.`);
  }
}

export const processEach: Peer = async (tasks, model) => {
  const placed = withWorkdirs(tasks);
  let total = 0;
  for (const { dir, prompt } of placed) {
    const command = ["opencode", "run", "--model", model.model, "--format", "json", "--dir", dir, prompt];
    total += (await timeProcess(command, { cwd: dir, env: plainEnvironment(homeFor(model)) })).ms;
  }
  confirmDone(placed);
  return total;
};

export const promptfooAt =
  (concurrency: number): Peer =>
  async (tasks, model) => {
    const placed = withWorkdirs(tasks);
    const [provider_id, name] = model.model.split("/");
    const [apiKey, tools] = [model.env.SCRIPTED_API_KEY, { bash: true, skill: true }];
    const config = {
      prompts: ["{{prompt}}"],
      providers: [{ id: "opencode:sdk", config: { provider_id, model: name, apiKey, tools } }],
      defaultTest: { assert: [{ type: "contains", value: ANSWER }] },
      tests: placed.map(({ prompt, dir }) => ({ vars: { prompt }, options: { working_dir: dir } })),
    };
    // It starts several servers at once, and they would race to create OpenCode's database.
    const home = homeFor(model);
    await timeProcess(["opencode", "session", "list"], { cwd: scratch(), env: plainEnvironment(home) });
    const { ms } = await timePromptfoo(scratch({ "promptfooconfig.json": JSON.stringify(config) }), home, concurrency);
    confirmDone(placed);
    return ms;
  };

/** The least that a server can do: tuned for speed, with no confinement, grading or evidence. */
export const bareLoop: Peer = async (tasks, model) => {
  const placed = withWorkdirs(tasks);
  const env = plainEnvironment({
    ...homeFor(model, { snapshot: false, lsp: false, formatter: false }),
    OPENCODE_MODELS_PATH: join(scratch({ "models.json": "{}" }), "models.json"),
    OPENCODE_DISABLE_FFF: "1",
    OPENCODE_EXPERIMENTAL_DISABLE_FILEWATCHER: "1",
    OPENCODE_DISABLE_PROJECT_CONFIG: "1",
    OPENCODE_DB: ":memory:",
  });
  const started = performance.now();
  const server = spawn("opencode", ["serve", "--hostname=127.0.0.1", "--port=0"], { cwd: scratch(), env });
  try {
    let baseUrl: string | undefined;
    for await (const line of createInterface(server.stdout)) {
      baseUrl = /listening on (\S+)/.exec(line)?.[1];
      if (baseUrl) break;
    }
    if (!baseUrl) throw new Error("OpenCode did not start.");
    await pLimit(8).map(placed, async ({ dir, prompt }) => {
      const client = createOpencodeClient({ baseUrl, directory: dir });
      const { data } = await client.session.create({ title: "bench" }, { throwOnError: true });
      await client.session.prompt({ sessionID: data.id, parts: [{ type: "text", text: prompt }] });
      await client.instance.dispose();
    });
    confirmDone(placed);
    return performance.now() - started;
  } finally {
    if (server.kill("SIGKILL")) await once(server, "close");
  }
};
