import type { Isolation } from "../model/agent.ts";
import type { Host } from "../model/host.ts";
import { Refusal } from "../model/problem.ts";
import type { Settings } from "../model/settings.ts";
import { statOf, writeAtomically } from "../system/files.ts";
import { findRegistries } from "../system/network/registries.ts";
import { findProgram } from "../system/process/process.ts";
import { shareHost } from "../system/sandbox/host.ts";
import { findConfinementTools } from "../system/sandbox/sandbox.ts";
import { prepareConfinement, probeConfinement } from "../system/sandbox/setup.ts";
import { judgeService } from "./judge-service.ts";
import { oncePerRun } from "./runtime.ts";
import type { ShellHost } from "./workspace/sandbox.ts";

const RISK = "Unconfined, it can read and change all that you can, your keys and its own case files included.";
const CONSENT = "While this file exists, eval-harness runs agents unconfined where it cannot confine them.\n";

export const isolationOf = oncePerRun(({ settings, host, kept }) => kept(establishIsolation(settings, host)));

export const shellHostOf = oncePerRun(async (runtime): Promise<ShellHost> => {
  const { env } = runtime.host;
  const found = (await isolationOf(runtime)).kind === "bubblewrap" ? findConfinementTools(env) : undefined;
  const confinement = typeof found === "object" ? found : undefined;
  const { root, configRoot, stateDir, skillRoots, outsideFolders, evalFiles } = runtime.settings;
  const { files, variables } = judgeService.setupOf(runtime);
  const project = [root, configRoot, stateDir, ...skillRoots, ...outsideFolders, ...Object.values(evalFiles).flat()];
  const share = shareHost(env, [...project, ...files, runtime.scratch().dir], confinement !== undefined);
  const uplink = { env: { ...env, ...variables }, registries: findRegistries({ ...share.variables, ...variables }) };
  return { ...share, confinement, uplink, bash: findProgram("bash", share.variables.PATH) ?? "/bin/sh" };
});

/** Nothing runs unconfined unless the user has said so. */
export async function establishIsolation(settings: Settings, host: Host): Promise<Isolation> {
  const { isolation: level, consentFile } = settings;
  if (level === "none") return { kind: "none", reason: "`isolation: none` is set" };
  const mayInstall = level === "required" && host.env.GITHUB_ACTIONS;
  const found = await (mayInstall ? prepareConfinement(host) : probeConfinement(host.env));
  if (found.kind !== "none" || level === "auto") return found;

  const message = `The agent cannot be confined on this machine: ${found.reason}.`;
  const remedy = process.platform === "linux" ? "Install bubblewrap and util-linux" : "Use Linux with bubblewrap";
  if (level === "required") {
    throw new Refusal({ message, fix: `${remedy}, or set \`isolation: none\` in place of \`required\`. ${RISK}` });
  }
  const allowed = { ...found, reason: `${found.reason}; allowed by ${consentFile}` };
  if (statOf(consentFile)?.isFile()) return allowed;
  if (await host.confirm?.(`${message} ${RISK}\nRun agents unconfined on this machine, now and from now on?`)) {
    writeAtomically(consentFile, CONSENT);
    return allowed;
  }
  throw new Refusal({ message, fix: `${remedy}, or set EVAL_ISOLATION=none to run it unconfined. ${RISK}` });
}
