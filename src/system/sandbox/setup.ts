import { existsSync } from "node:fs";
import type { Isolation } from "../../model/agent.ts";
import type { Environment, Host } from "../../model/host.ts";
import { messageOf } from "../../model/problem.ts";
import { realPath } from "../files.ts";
import { findProgram, runProcess } from "../process/process.ts";
import { NETWORK_VARIABLE, pickVariables, shareHost } from "./host.ts";
import { findConfinementTools, openSandbox } from "./sandbox.ts";

const PROFILE_FILE = "/etc/apparmor.d/eval-harness-bwrap";
const STEP_LIMIT_MS = 180_000;

/** Tries a real sandbox, since a host may have bubblewrap and still forbid what it needs. */
export async function probeConfinement(env: Environment): Promise<Isolation> {
  if (process.platform !== "linux") return { kind: "none", reason: "bubblewrap runs only on Linux" };
  const tools = findConfinementTools(env);
  if (typeof tools === "string") {
    return { kind: "none", reason: `${tools === "bwrap" ? "bubblewrap" : tools} is not installed` };
  }
  try {
    const sandbox = await openSandbox(tools, shareHost(env, [], true).view);
    const [command = "", ...args] = [...sandbox.enter, "/bin/sh", "-c", ":"];
    const result = await runProcess(command, args, { env: {}, timeoutMs: STEP_LIMIT_MS }).finally(sandbox.close);
    if (result.exitCode !== 0) throw new Error(result.stderr.trim());
    return { kind: "bubblewrap" };
  } catch (error) {
    return { kind: "none", reason: `bubblewrap cannot start a sandbox here (${messageOf(error)})` };
  }
}

/** For a job's runner: probes, and only if that fails installs bubblewrap, then lets it alone make user namespaces. */
export async function prepareConfinement(host: Host): Promise<Isolation> {
  let isolation = await probeConfinement(host.env);
  if (isolation.kind === "bubblewrap" || process.platform !== "linux") return isolation;
  try {
    if (!findProgram("bwrap", host.env.PATH)) {
      host.notify({ type: "info", message: "Installing bubblewrap to confine the agent." });
      await installBubblewrap(host);
      isolation = await probeConfinement(host.env);
    }
    const bwrap = findProgram("bwrap", host.env.PATH);
    if (isolation.kind === "bubblewrap" || !bwrap || !hasAppArmor(host.env)) return isolation;
    host.notify({ type: "info", message: "Adding an AppArmor profile that lets bubblewrap make user namespaces." });
    await runAsRoot(host, ["tee", PROFILE_FILE], profileFor(realPath(bwrap) ?? bwrap));
    await runAsRoot(host, ["apparmor_parser", "--replace", PROFILE_FILE]);
    return await probeConfinement(host.env);
  } catch (error) {
    return { kind: "none", reason: `${isolation.reason}, and ${messageOf(error)}` };
  }
}

async function installBubblewrap(host: Host): Promise<void> {
  const install = "apt-get install -y --no-install-recommends -o DPkg::Lock::Timeout=60 socat bubblewrap".split(" ");
  // The image's package lists are usually fresh enough, and updating them is the slow part.
  await runAsRoot(host, install).catch(async () => {
    await runAsRoot(host, ["apt-get", "update"]);
    await runAsRoot(host, install);
  });
}

function hasAppArmor(env: Environment): boolean {
  return findProgram("apparmor_parser", env.PATH) !== undefined || existsSync("/sys/kernel/security/apparmor");
}

function profileFor(bwrap: string): string {
  return `abi <abi/4.0>,\nprofile eval-harness-bwrap "${bwrap}" flags=(unconfined) {\n  userns,\n}\n`;
}

async function runAsRoot(host: Host, command: string[], input?: string): Promise<void> {
  const sudo = findProgram("sudo", host.env.PATH);
  if (!sudo) throw new Error("there is no sudo to set it up with");
  const env = pickVariables(host.env, /^PATH$/, NETWORK_VARIABLE);
  const result = await runProcess(sudo, ["-n", ...command], {
    env,
    input,
    signal: host.signal,
    timeoutMs: STEP_LIMIT_MS,
  });
  if (result.exitCode === 0) return;
  const said = result.stderr.trim().split("\n").at(-1);
  throw new Error(`\`sudo -n ${command.slice(0, 2).join(" ")}\` failed${said ? ` (${said})` : ""}`);
}
