import { copyFileSync, cpSync, existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { listFiles } from "../evidence/digest.ts";
import type { AgentRequest } from "../model/agent.ts";
import { loadNameOf } from "../model/case.ts";
import { readText } from "../system/files.ts";
import { statOf } from "../system/paths.ts";
import { FaultError } from "./fault.ts";
import { type ConfigObject, permissionsOf } from "./opencode-config.ts";
import { type Orders, ordersFile } from "./plugin/orders.ts";
import { skipPackageInstall } from "./server-home.ts";
import type { PrivateSetup } from "./server-pool.ts";
import type { Shell } from "./shell.ts";
import type { Workspace } from "./workspace.ts";

/** They decide where the key is sent and what confines the agent, so a case has no say in them. */
const RESERVED_KEYS = ["provider", "enabled_providers", "disabled_providers", "shell", "server"];
/** Our plugin can apply these to one directory. Any other key has to pass through a server's own start. */
const SHAREABLE_KEYS = ["permission", "instructions"];

/** What a case needs a server of its own for, if anything. */
export function privateSetupOf({ opencode }: AgentRequest, { dir, work }: Workspace): PrivateSetup | undefined {
  const reserved = RESERVED_KEYS.find((key) => key in opencode);
  if (reserved) {
    const fix = "Providers belong in your OpenCode configuration, and `shell` and `server` are the harness's own.";
    throw new FaultError("configuration", `A case cannot set \`opencode.${reserved}\`. ${fix}`);
  }
  const variables: Record<string, string> = {};
  // OpenCode gets copies: it writes into a config folder, and must not load what the agent writes there.
  if (statOf(join(work, ".opencode"))?.isDirectory()) {
    const configDir = join(dir, ".opencode");
    cpSync(join(work, ".opencode"), configDir, { recursive: true });
    if (!needsPackages(configDir)) skipPackageInstall(configDir);
    variables.OPENCODE_CONFIG_DIR = configDir;
  }
  const configFile = copyBeside(work, ["opencode.jsonc", "opencode.json"]);
  if (configFile) variables.OPENCODE_CONFIG = configFile;
  const isShareable = Object.keys(opencode).every((key) => SHAREABLE_KEYS.includes(key));
  if (isShareable && Object.keys(variables).length === 0) return undefined;
  const { permission, instructions, ...config } = opencode;
  return { config, variables };
}

export function writeAttemptOrders(
  request: AgentRequest,
  workspace: Workspace,
  shell: Shell,
  shared: ConfigObject,
): void {
  const { work, skills, home, tmp } = workspace;
  const { temperature, stopOnSkill, opencode } = request;
  const ownFolders = [skills, home, tmp, "/tmp"].map((folder) => [join(folder, "*"), "allow"]);
  const named = [shared, opencode].flatMap((config) => config.instructions ?? []).map(String);
  const instructions = [["AGENTS.md", "CLAUDE.md"], ...named.map((name) => [name])].map((names) =>
    copyBeside(work, names),
  );
  writeOrders(work, {
    config: {
      skills: { paths: [skills] },
      permission: permissionsOf(opencode),
    },
    permission: {
      question: "deny",
      plan_enter: "deny",
      plan_exit: "deny",
      skill: skillRules(request, workspace),
      external_directory: Object.fromEntries(ownFolders),
    },
    instructions: instructions.flatMap((file) => file ?? []),
    attempt: {
      work,
      tmp,
      view: shell.view,
      shell: shell.program,
      sandboxPid: shell.sandboxPid,
      temperature,
      stopOnSkill,
    },
  });
}

/** Left alone, OpenCode also offers a skill of its own, and any example SKILL.md that lies inside a skill. */
function skillRules({ skills }: AgentRequest, { dir }: Workspace): ConfigObject {
  if (existsSync(join(dir, ".opencode"))) return { "customize-opencode": "deny" };
  return { "*": "deny", ...Object.fromEntries(skills.map((skill) => [loadNameOf(skill), "allow"])) };
}

export function writeOrders(directory: string, orders: Orders): void {
  writeFileSync(ordersFile(directory), JSON.stringify(orders));
}

/** Copies the first of these files that the workdir has to where the agent cannot turn it into a link. */
function copyBeside(work: string, names: string[]): string | undefined {
  const name = names.find((candidate) => !candidate.includes("..") && statOf(join(work, candidate))?.isFile());
  if (name === undefined) return undefined;
  const copy = join(work, "..", name.replaceAll("/", "-"));
  copyFileSync(join(work, name), copy);
  return copy;
}

export function needsPackages(configDir: string): boolean {
  const importsPluginPackage = (file: string) =>
    /\.[cm]?[jt]s$/.test(file) && /^(?!import type ).*["']@opencode-ai\/plugin/m.test(readText(join(configDir, file)));
  return existsSync(join(configDir, "package.json")) || listFiles(configDir).some(importsPluginPackage);
}
