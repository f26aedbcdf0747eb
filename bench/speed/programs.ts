import { execFile } from "node:child_process";
import { realpathSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import pLimit from "p-limit";
import { claudeCode } from "../../src/agent/program/claude-code.ts";
import { codex } from "../../src/agent/program/codex.ts";
import type { AgentProgram } from "../../src/agent/program/program.ts";
import { DEMO_AGENTS, type DemoAgent } from "../../src/commands/demo.ts";
import { DEFAULT_PRICE } from "../../src/scripted-model/server.ts";
import type { ScriptedModel } from "../../test/support/model/server.ts";
import { atLeast, atMost, type Section, seconds, times } from "../table.ts";
import { CASES, race } from "./agent.ts";
import { confirmDone, type Peer, withWorkdirs } from "./agent-peers.ts";
import { CLI, plainEnvironment, scratch, timeProcess } from "./measure.ts";
import { installOnce, timePromptfoo } from "./promptfoo.ts";
import { ANSWER, projectFiles, SKILL_NAME, skillText } from "./workload.ts";

/** What promptfoo's providers load. They are given our copies of the programs, so theirs are left out. */
const SDKS = ["@anthropic-ai/claude-agent-sdk@0.3.358", "@openai/codex-sdk@0.169.0"];
const SDK_PREFIX = join(tmpdir(), `eval-harness-bench-sdks-${claudeCode.version}-${codex.version}`);

export const installSdks = () => installOnce(SDK_PREFIX, "--omit=optional", ...SDKS);

interface Rival {
  program: AgentProgram;
  /** The variables of a home that has the skill and the provider, and asks no other host. */
  home(model: ScriptedModel): Record<string, string>;
  provider(file: string, model: string, env: Record<string, string>): object;
  args(model: string): string[];
}

const skillIn = ({ skillsFolder }: AgentProgram) => ({ [`${skillsFolder}/${SKILL_NAME}/SKILL.md`]: skillText() });

const RIVALS: Rival[] = [
  {
    program: claudeCode,
    home: ({ url, providerEnv }) => ({
      ...providerEnv,
      HOME: scratch(skillIn(claudeCode)),
      ANTHROPIC_BASE_URL: url.replace(/\/v1$/, ""),
      IS_SANDBOX: "1",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      CLAUDE_CODE_DISABLE_BUNDLED_SKILLS: "1",
    }),
    provider: (file, model, env) => ({
      id: "anthropic:claude-agent-sdk",
      config: {
        ...{ model, env, path_to_claude_code_executable: file, setting_sources: ["user"], allow_all_tools: true },
        ...{ permission_mode: "bypassPermissions", allow_dangerously_skip_permissions: true },
      },
    }),
    args: (model) => ["--model", model, "--permission-mode", "bypassPermissions", "-p"],
  },
  {
    program: codex,
    home({ url, providerEnv }) {
      const config = [
        'model_provider = "scripted"',
        `model_providers.scripted = { name = "scripted", base_url = "${url}", env_key = "OPENAI_API_KEY" }`,
        "analytics.enabled = false",
        "features = { plugins = false, apps = false }",
        "skills.bundled.enabled = false",
      ];
      return { ...providerEnv, HOME: scratch({ ...skillIn(codex), ".codex/config.toml": config.join("\n") }) };
    },
    provider: (file, model, env) => ({
      id: "openai:codex-sdk",
      config: {
        ...{
          model,
          cli_env: env,
          codex_path_override: file,
          skip_git_repo_check: true,
          skip_codex_version_check: true,
        },
        ...{ sandbox_mode: "danger-full-access", approval_policy: "never" },
      },
    }),
    args: (model) => ["exec", "--model", model, "--skip-git-repo-check", "--dangerously-bypass-approvals-and-sandbox"],
  },
];

function sidesOf({ program, home, provider, args }: Rival): Peer[] {
  const agents = process.env.TEST_AGENTS_DIR ?? "";
  const file = realpathSync(join(agents, "..", program.builds[0] ?? ""));
  const { model } = DEMO_AGENTS[program.name as DemoAgent];
  const modelID = model.replace(/.*\//, "");

  const ours: Peer = async (tasks, { providerEnv }) => {
    const config = { runner: program.name, model, prices: { [model]: DEFAULT_PRICE }, concurrency: 8 };
    const cwd = scratch({ ...projectFiles(tasks), ".opencode/eval-harness.yaml": JSON.stringify(config) });
    const env = plainEnvironment(providerEnv);
    const command = [process.execPath, CLI, "run", "--all", "--strict", "--isolation=required"];
    return (await timeProcess(command, { cwd, env: { ...env, PATH: `${agents}:${env.PATH}` } })).ms;
  };

  const promptfoo: Peer = async (tasks, scripted) => {
    const [placed, env] = [withWorkdirs(tasks), plainEnvironment(home(scripted))];
    const config = {
      prompts: ["{{prompt}}"],
      providers: [provider(file, modelID, env)],
      defaultTest: { assert: [{ type: "contains", value: ANSWER }] },
      tests: placed.map(({ prompt, dir }) => ({ vars: { prompt }, options: { working_dir: dir } })),
    };
    const cwd = scratch({ "promptfooconfig.json": JSON.stringify(config) });
    symlinkSync(join(SDK_PREFIX, "node_modules"), join(cwd, "node_modules"));
    const { ms } = await timePromptfoo(cwd, env);
    confirmDone(placed);
    return ms;
  };

  /** One shared home, and no confinement, metering, grading or evidence. */
  const bareLoop: Peer = async (tasks, scripted) => {
    const [placed, env] = [withWorkdirs(tasks), plainEnvironment(home(scripted))];
    const started = performance.now();
    await pLimit(8).map(placed, ({ dir, prompt }) => {
      const running = promisify(execFile)(file, args(modelID), { cwd: dir, env });
      running.child.stdin?.end(prompt);
      return running;
    });
    confirmDone(placed);
    return performance.now() - started;
  };

  return [ours, promptfoo, bareLoop];
}

export const programSpeed: Section = {
  title: `${CASES} three-step cases on Claude Code and Codex, 8 at once, with an instant model (time a case)`,
  async *run() {
    for (const rival of RIVALS) {
      const [mine = 0, peer = 0, bare = 0] = await race(sidesOf(rival), 0);
      // Where the program alone is not twice as fast as promptfoo, nothing that runs it can be.
      const isBareTheLimit = peer / bare < 2 && peer / mine < 2;
      yield {
        measure: rival.program.title,
        ours: `${seconds(mine)}, ${times(peer / mine)} as fast as promptfoo, ${times(mine / bare)} the loop's time`,
        beside: `promptfoo: ${seconds(peer)}; the bare program in a loop: ${seconds(bare)}`,
        target: isBareTheLimit ? atMost(mine / bare, 1.25, times) : atLeast(peer / mine, 2, times),
      };
    }
  },
};
