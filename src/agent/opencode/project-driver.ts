import { existsSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Environment, Host } from "../../model/host.ts";
import { Refusal } from "../../model/problem.ts";
import type { Settings } from "../../model/settings.ts";
import { readText } from "../../system/files.ts";
import { statOf } from "../../system/paths.ts";
import { MARK_VARIABLE } from "../../system/process/marks.ts";
import { unlessAborted } from "../../system/process/timing.ts";
import { createRuntime } from "../runtime.ts";
import { knownSecretsOf } from "../setup.ts";
import { needsPackages } from "./case-config.ts";
import { parseConfig } from "./config-files.ts";
import { mergeConfigs, objectAt } from "./config-object.ts";
import { LOADER_VARIABLE, type LoaderConfig } from "./plugin/under-test.ts";
import { prepareServerHome, skipPackageInstall } from "./server/home.ts";
import { type Server, type ServerOptions, startServer } from "./server/server.ts";
import { loginVariables } from "./server-pool.ts";
import { openCodeOf } from "./service.ts";
import { faultOfCall } from "./session/faults.ts";
import { readBackSessions } from "./session/read-back.ts";
import { runSession, type SessionRequest } from "./session/session.ts";

interface ProjectRequest {
  plugin: URL;
  /** The module that OpenCode loads in the plugin's place. */
  loader: URL;
  agent: string;
  model: { providerID: string; id: string; variant?: string };
  /** Already part of the host's. These also win over our own. */
  environment: Record<string, string>;
  shutdownGraceMs: number;
}

export type ProjectDriver = ReturnType<typeof createProjectDriver>;

/** What OpenCode itself writes into a project as it starts. */
export const WRITTEN_AT_START =
  /^(\.opencode\/)?opencode\.jsonc?$|^\.opencode\/(package(-lock)?\.json|bun\.lock|\.gitignore)$/;

/** Inherited, they would lead the server to the user's own set-up, or Git to the user's repository. */
const LEADS_ELSEWHERE = /^(XDG_\w+_HOME|OPENCODE_CONFIG(_DIR)?|GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX))$/;
/** The fixture is a repository of its own in an empty home, so all that OpenCode finds is the fixture's. */
const FIXTURE_SETUP = /^OPENCODE_DISABLE_(PROJECT_CONFIG|EXTERNAL_SKILLS|CLAUDE_CODE)$/;
const HIDDEN_FROM_SHELL = ["OPENCODE_SERVER_PASSWORD", "OPENCODE_AUTH_CONTENT", "OPENCODE_CONFIG_CONTENT"];

const without = (env: Environment, names: RegExp) => Object.entries(env).filter(([name]) => !names.test(name));

/** OpenCode with one plugin, on a project that brings its own set-up. Unlike in an attempt, nothing confines the agent. */
export function createProjectDriver(settings: Settings, host: Host, request: ProjectRequest) {
  const { plugin, agent, model } = request;
  const runtime = createRuntime(settings, host);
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
      plugin: [request.loader.href, inline.plugin ?? []].flat(),
    });
    const own = prepareServerHome(home, { tools: await tools(), config }, host.env);
    const logins = [...new Set([model.providerID, ...Object.keys(setup.providers)])].map((providerID) => ({
      providerID,
      auth: setup.auth[providerID] ? objectAt(setup.auth, providerID) : undefined,
    }));
    const loaderConfig: LoaderConfig = { plugin: plugin.href, statusFile, hiddenVariables: HIDDEN_FROM_SHELL };
    return {
      ...Object.fromEntries([...without(host.env, LEADS_ELSEWHERE), ...without(own, FIXTURE_SETUP)]),
      ...loginVariables(home, logins, setup),
      OPENCODE_DISABLE_SHARE: "1",
      ...request.environment,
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
    const limits = { readyTimeoutMs: Number.POSITIVE_INFINITY, graceMs: request.shutdownGraceMs };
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
