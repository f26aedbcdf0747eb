import { existsSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { needsPackages } from "../agent/opencode/case-config.ts";
import { parseConfig } from "../agent/opencode/config-files.ts";
import { mergeConfigs } from "../agent/opencode/config-object.ts";
import { loginVariables, prepareServerHome, skipPackageInstall } from "../agent/opencode/server/home.ts";
import { type Server, type ServerOptions, startServer } from "../agent/opencode/server/server.ts";
import { openCodeOf } from "../agent/opencode/service.ts";
import { faultOfCall } from "../agent/opencode/session/faults.ts";
import { runSession, type SessionRequest } from "../agent/opencode/session/session.ts";
import { createRuntime } from "../agent/runtime.ts";
import { knownSecretsOf } from "../agent/setup.ts";
import type { Environment, Host } from "../model/host.ts";
import { Refusal } from "../model/problem.ts";
import { loadSettings } from "../suite/settings/settings.ts";
import { readText, statOf } from "../system/files.ts";
import { MARK_VARIABLE } from "../system/process/marks.ts";
import { unlessAborted } from "../system/process/timing.ts";
import type { ResolvedOptions } from "./options.ts";
import { LOADER_VARIABLE, type LoaderConfig } from "./plugin-under-test.ts";
import { readBackSessions } from "./read-back.ts";

export type ProjectDriver = ReturnType<typeof createProjectDriver>;

/** What OpenCode itself writes into a project as it starts. */
export const WRITTEN_AT_START =
  /^(\.opencode\/)?opencode\.jsonc?$|^\.opencode\/(package(-lock)?\.json|bun\.lock|\.gitignore)$/;

/** The module that OpenCode loads in the plugin's place. */
const LOADER = new URL(import.meta.url.endsWith(".ts") ? "plugin-loader.ts" : "evals-plugin.js", import.meta.url);
/** Inherited, they would lead the server to the user's own set-up, or Git to the user's repository. */
const LEADS_ELSEWHERE = /^(XDG_\w+_HOME|OPENCODE_CONFIG(_DIR)?|GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX))$/;
/** The fixture is a repository of its own in an empty home, so all that OpenCode finds is the fixture's. */
const FIXTURE_SETUP = /^OPENCODE_DISABLE_(PROJECT_CONFIG|EXTERNAL_SKILLS|CLAUDE_CODE)$/;

const without = (env: Environment, names: RegExp) => Object.entries(env).filter(([name]) => !names.test(name));

/** OpenCode with one plugin, on a project that brings its own set-up. Unlike in an attempt, nothing confines the agent. */
export function createProjectDriver(host: Host, options: ResolvedOptions) {
  const { plugin, agent, model } = options;
  const runtime = createRuntime(loadSettings(host), host);
  const { password, close } = runtime;
  const { tools, priceOf } = openCodeOf(runtime);
  const setup = openCodeOf(runtime).setup();
  const [work, home] = [join(runtime.scratch().dir, "work"), join(runtime.scratch().dir, "home")];
  const statusFile = join(home, "plugin-status.json");
  let started: Server | undefined;

  /** Lays out the server's home and gives its environment. */
  async function prepareServer(): Promise<Environment> {
    const projectConfig = join(work, ".opencode");
    if (statOf(projectConfig)?.isDirectory() && !needsPackages(projectConfig)) skipPackageInstall(projectConfig);
    const inline = parseConfig(host.env.OPENCODE_CONFIG_CONTENT ?? "", "OPENCODE_CONFIG_CONTENT");
    // A refused `doom_loop` would end the session.
    const config = mergeConfigs({ permission: { question: "deny", doom_loop: "allow" } }, inline, {
      provider: setup.providers,
      plugin: [LOADER.href, inline.plugin ?? []].flat(),
    });
    const own = prepareServerHome(home, { tools: await tools(), config }, host.env);
    const loaderConfig: LoaderConfig = { plugin: plugin.href, statusFile };
    return {
      ...Object.fromEntries([...without(host.env, LEADS_ELSEWHERE), ...without(own, FIXTURE_SETUP)]),
      ...loginVariables(home, [model.providerID, ...Object.keys(setup.providers)], setup),
      OPENCODE_DISABLE_SHARE: "1",
      // They are already part of the host's, and also win over our own.
      ...options.environment,
      // These already hold the caller's values, or must not be replaced.
      PATH: own.PATH,
      OPENCODE_CONFIG_CONTENT: own.OPENCODE_CONFIG_CONTENT,
      [MARK_VARIABLE]: own[MARK_VARIABLE],
      [LOADER_VARIABLE]: JSON.stringify(loaderConfig),
    };
  }

  /** Throws unless the plugin has loaded and the agent exists. */
  async function openProject({ client }: Server): Promise<void> {
    const { data: agents = [] } = await client.app.agents({ directory: work }).catch((error) => {
      throw new Error(faultOfCall(error).message);
    });
    const { error } = existsSync(statusFile) ? JSON.parse(readText(statusFile)) : { error: "OpenCode skipped it." };
    if (error !== null) {
      throw new Refusal({ file: fileURLToPath(plugin), message: `The plugin did not load. ${error}` });
    }
    if (!agents.some(({ name }) => name === agent)) {
      const known = agents.filter(({ hidden }) => !hidden).map(({ name }) => name);
      throw new Refusal({ message: `There is no agent "${agent}".`, fix: `Choose from: ${known.join(", ")}.` });
    }
  }

  async function start(signal: AbortSignal, onOutput: ServerOptions["onOutput"]) {
    const [{ opencode: program }, env] = [await tools(), await prepareServer()];
    const limits = { readyTimeoutMs: Number.POSITIVE_INFINITY, graceMs: options.shutdownGraceMs };
    const server = await startServer({ program, cwd: home, env, password, signal, onOutput, ...limits });
    started = server;
    await unlessAborted(openProject(server), AbortSignal.any([signal, server.lost]));
    const session = { directory: work, agent, variant: model.variant, signal: host.signal };
    return {
      ask: (turn: Pick<SessionRequest, "prompt" | "timeoutMs" | "onPart">) =>
        runSession(server, { ...turn, ...session, model: { providerID: model.providerID, modelID: model.id } }),
      readBack: () => readBackSessions(server, work),
    };
  }

  const secrets = knownSecretsOf(runtime);
  return { work, home, secrets, tools, priceOf, start, stop: async () => started?.stop(), close };
}
