import { cpSync, existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import picomatch from "picomatch";
import { listFiles } from "../../evidence/digest.ts";
import type { AgentRequest } from "../../model/agent.ts";
import { loadNameOf } from "../../model/case.ts";
import type { McpServers } from "../../model/mcp.ts";
import { isClosed } from "../../model/network.ts";
import { readText, statOf } from "../../system/files.ts";
import { FaultError } from "../fault.ts";
import type { OpenAttempt } from "../runner.ts";
import type { Sandbox } from "../workspace/sandbox.ts";
import { copyFiles, stagedFolderOf, type Workspace } from "../workspace/workspace.ts";
import { type ConfigObject, permissionsOf, pluginsOf } from "./config-object.ts";
import { type DirectoryConfig, directoryConfigFile } from "./plugin/directory-config.ts";
import { skipPackageInstall } from "./server/home.ts";
import type { PrivateSetup } from "./server-pool.ts";

/** They decide where the key is sent and what confines the agent, so a case has no say in them. */
const RESERVED_KEYS = ["provider", "enabled_providers", "disabled_providers", "shell", "server"];
/** Our plugin can apply these to one directory. Any other key has to pass through a server's own start. */
const SHAREABLE_KEYS = ["permission", "instructions"];
/** For its start, which may install it, and for each call. */
const MCP_LIMIT_MS = 100_000;

/** As far as can be told before the workdir is filled. */
export function mayNeedOwnServer({ opencode, fixtures }: AgentRequest): boolean {
  return !isShareable(opencode) || fixtures.some(({ to }) => /^(\.$|\.?opencode)/.test(to));
}

function isShareable(opencode: ConfigObject): boolean {
  return Object.keys(opencode).every((key) => SHAREABLE_KEYS.includes(key));
}

/** What a case needs a server of its own for, if anything. */
export function privateSetupOf({ opencode }: AgentRequest, { dir, work }: Workspace): PrivateSetup | undefined {
  checkCaseConfig(opencode);
  const variables: Record<string, string> = {};
  // OpenCode gets copies: it writes into a config folder, and must not load what the agent writes there.
  if (statOf(join(work, ".opencode"))?.isDirectory()) {
    const configDir = join(dir, ".opencode");
    cpSync(join(work, ".opencode"), configDir, { recursive: true });
    if (!needsPackages(configDir)) skipPackageInstall(configDir);
    variables.OPENCODE_CONFIG_DIR = configDir;
  }
  const [configFile] = firstFileOf(work, ["opencode.jsonc", "opencode.json"]);
  if (configFile) {
    // What it refers to lies beside it.
    cpSync(work, join(dir, "project"), { recursive: true });
    variables.OPENCODE_CONFIG = join(dir, "project", configFile);
  }
  if (isShareable(opencode) && Object.keys(variables).length === 0) return undefined;
  const { permission, instructions, ...config } = opencode;
  return { config: { ...config, plugin: pluginsOf(config, work) }, variables };
}

function checkCaseConfig(opencode: ConfigObject): void {
  const reserved = RESERVED_KEYS.find((key) => key in opencode);
  if (reserved) {
    const fix = "Providers belong in your OpenCode configuration, and `shell` and `server` are the harness's own.";
    throw new FaultError("configuration", `A case cannot set \`opencode.${reserved}\`. ${fix}`);
  }
  // OpenCode would fill them in from outside the sandbox.
  if (/\{(env|file):/.test(JSON.stringify(opencode))) {
    const fix = "Write the text out, or move the setting to `opencode` in the config.";
    throw new FaultError("configuration", `A case's \`opencode\` cannot use {env:…} or {file:…}. ${fix}`);
  }
}

export function configureAttempt({ request, workspace, sandbox }: OpenAttempt, shared: ConfigObject): void {
  const { work, tmp } = workspace;
  const { temperature, stopOnSkill, opencode } = request;
  const { view, network, program: shell, pid: sandboxPid } = sandbox;
  const hasUser = request.user !== undefined;
  configureDirectory(work, {
    config: {
      skills: { paths: request.skills.map((skill) => stagedFolderOf(skill, workspace)) },
      // These search through a service, which `network` would not hold.
      permission: {
        ...permissionsOf(opencode),
        ...(isClosed(request.network) && { websearch: "deny", codesearch: "deny" }),
      },
      ...(request.mcp && { mcp: mcpConfigOf(request.mcp, sandbox) }),
    },
    permission: {
      plan_enter: "deny",
      plan_exit: "deny",
      skill: skillRules(request, workspace),
      // With the star these keys stay apart from the user's, so that all of the user's rules come later, and win.
      "read*": { "*.env": "allow", "*.env.*": "allow" },
      "external_directory*": outsideRules(workspace, sandbox),
    },
    instructions: copyInstructions(work, shared, opencode),
    attempt: { work, tmp, view, shell, sandboxPid, network, temperature, stopOnSkill, hasUser },
  });
}

function mcpConfigOf(servers: McpServers, { launcher }: Sandbox): ConfigObject {
  const entries = Object.entries(servers).map(([name, { command, args, env }]) => {
    const words = ["env", ...Object.entries(env).map((pair) => pair.join("=")), command, ...args];
    return [name, { type: "local", command: launcher(words), timeout: MCP_LIMIT_MS }];
  });
  return Object.fromEntries(entries);
}

/** Without a sandbox, OpenCode's own check is all that keeps a careless command from the user's files. */
function outsideRules({ skills, home, tmp }: Workspace, { pid }: Sandbox): ConfigObject {
  const folders = pid === undefined ? [skills, home, tmp, "/tmp", "/dev"] : [""];
  return Object.fromEntries(folders.map((folder) => [join(folder, "*"), "allow"]));
}

/** Left alone, OpenCode also offers a skill of its own, and any example SKILL.md that lies inside a skill. */
function skillRules({ skills }: AgentRequest, { dir }: Workspace): ConfigObject {
  if (existsSync(join(dir, ".opencode"))) return { "customize-opencode": "deny" };
  return { "*": "deny", ...Object.fromEntries(skills.map((skill) => [loadNameOf(skill), "allow"])) };
}

export function configureDirectory(directory: string, directoryConfig: DirectoryConfig): void {
  writeFileSync(directoryConfigFile(directory), JSON.stringify(directoryConfig));
}

/** The workdir's AGENTS.md, and those of its files that `instructions` names. */
function copyInstructions(work: string, shared: ConfigObject, own: ConfigObject): string[] {
  const patternsOf = ({ instructions = [] }: ConfigObject) => [instructions].flat().map(String);
  const matching = (pattern: string) =>
    listFiles(work).filter((file) => picomatch.isMatch(file, pattern, { dot: true }));
  const unmatched = patternsOf(own).find((pattern) => matching(pattern).length === 0);
  if (unmatched !== undefined) {
    const message = `\`opencode.instructions\` names "${unmatched}", which is no fixture of the case.`;
    throw new FaultError("configuration", message);
  }
  const named = [shared, own].flatMap(patternsOf).flatMap(matching);
  const files = new Set([...firstFileOf(work, ["AGENTS.md", "CLAUDE.md"]), ...named]);
  // OpenCode reads copies, which the agent cannot turn into links.
  const folder = join(work, "../project");
  const originals = [...files].map((path) => ({ path, from: join(work, path) }));
  copyFiles(originals, folder);
  return originals.map(({ path }) => join(folder, path));
}

function firstFileOf(work: string, names: string[]): string[] {
  return names.filter((name) => statOf(join(work, name))?.isFile()).slice(0, 1);
}

export function needsPackages(configDir: string): boolean {
  const importsPluginPackage = (file: string) =>
    /\.[cm]?[jt]s$/.test(file) && /^(?!import type ).*["']@opencode-ai\/plugin/m.test(readText(join(configDir, file)));
  return existsSync(join(configDir, "package.json")) || listFiles(configDir).some(importsPluginPackage);
}
