import { lstatSync, readlinkSync, writeFileSync } from "node:fs";
import type { Readable, Writable } from "node:stream";
import { text } from "node:stream/consumers";
import type { Environment } from "../../model/host.ts";
import { statOf } from "../files.ts";
import { MARK_VARIABLE } from "../process/marks.ts";
import { findProgram, sendSignal, startProcess } from "../process/process.ts";
import { endsWithin } from "../process/timing.ts";
import { SYSTEM_FOLDERS } from "./host.ts";
import { type AccessRule, accessTo, type FileView, simplifyView } from "./view.ts";

const PROGRAMS = ["bwrap", "nsenter", "setpriv", "bash", "cat"] as const;
export type ConfinementTools = Record<(typeof PROGRAMS)[number], string> & { socat?: string };

const START_LIMIT_MS = 30_000;
const INFO_FD = 3;
const BLOCK_FD = 4;

/** The tools, or the name of the first that is missing. */
export function findConfinementTools(env: Environment): ConfinementTools | string {
  const found = PROGRAMS.map((name) => [name, findProgram(name, env.PATH)] as const);
  const missing = found.find(([, file]) => file === undefined);
  if (missing) return missing[0];
  return { ...(Object.fromEntries(found) as ConfinementTools), socat: findProgram("socat", env.PATH) };
}

/**
 * Starts a sandbox that shows `view`, and `temporaryDir` as `/tmp`. It lasts over many commands, so that a job which one
 * starts is there for the next, and ends with this process at the latest.
 */
export async function openSandbox(
  tools: ConfinementTools,
  view: FileView,
  { temporaryDir, ownNetwork = true }: { temporaryDir?: string; ownNetwork?: boolean } = {},
) {
  const args = [
    ...["--unshare-user", "--unshare-pid", "--unshare-ipc", "--die-with-parent", "--cap-drop", "ALL"],
    ...(ownNetwork ? ["--unshare-net"] : []),
    ...["--info-fd", `${INFO_FD}`, "--userns-block-fd", `${BLOCK_FD}`],
    ...(temporaryDir ? ["--bind", temporaryDir, "/tmp"] : []),
    ...mountArguments(view),
    // Root needs no capability to change the kernel's settings, and bubblewrap leaves them open.
    ...["--dev", "/dev", "--proc", "/proc", "--ro-bind", "/proc/sys", "/proc/sys", "--remount-ro", "/"],
    // No signal from inside can end process 1. Since it ignores its children, the kernel reaps the orphans.
    ...["--as-pid-1", tools.bash, "--norc", "-c", `trap '' CHLD; exec "$0"`, tools.cat],
  ];
  // Until it is set up, bubblewrap's child does not die with its parent, and only the mark finds it.
  const env = temporaryDir ? { [MARK_VARIABLE]: temporaryDir } : {};
  const holder = startProcess(tools.bwrap, args, { cwd: "/", env, stdio: Array(BLOCK_FD + 1).fill("pipe") });
  const [stdin, stdout, stderr, info, block] = holder.child.stdio as [Writable, Readable, Readable, Readable, Writable];
  block.on("error", () => {});
  const complaint = text(stderr).catch(() => "");
  const ready = new Promise<boolean>((resolve) => {
    stdout.once("data", () => resolve(true));
    void holder.exited.then(() => resolve(false));
  });

  try {
    const pid: number = JSON.parse(await text(info))["child-pid"];
    mapOwnUser(pid);
    block.end("\n");
    stdin.write("\n");
    if (!(await endsWithin(ready, START_LIMIT_MS)) || !(await ready)) throw new Error("The sandbox did not start.");
    const network = ownNetwork ? ["--net"] : [];
    return {
      /** Its first process, as the host numbers it. */
      pid,
      /** The words to put before a command so that it runs inside, with no privileges. */
      enter: enterArguments(tools, pid, ["--mount", "--pid", "--ipc", ...network]),
      /** The same for a program of ours that joins only its network. Absent where it has the machine's. */
      enterNetwork: ownNetwork ? enterArguments(tools, pid, network) : undefined,
      /** Ends every process inside. */
      async close() {
        if (holder.child.exitCode === null && holder.child.signalCode === null) sendSignal(pid, "SIGKILL");
        if (!(await endsWithin(holder.exited, START_LIMIT_MS))) await holder.stop();
      },
    };
  } catch (error) {
    await holder.stop();
    const reason = (await complaint).trim();
    throw reason ? new Error(reason) : error;
  }
}

/** Left to do this itself, bubblewrap nests a second user namespace, from which `nsenter` cannot join the mounts. */
function mapOwnUser(pid: number): void {
  const [uid, gid] = [process.getuid?.(), process.getgid?.()];
  writeFileSync(`/proc/${pid}/setgroups`, "deny");
  writeFileSync(`/proc/${pid}/uid_map`, `${uid} ${uid} 1`);
  writeFileSync(`/proc/${pid}/gid_map`, `${gid} ${gid} 1`);
}

function enterArguments(tools: ConfinementTools, pid: number, namespaces: string[]): string[] {
  // Root would have every capability inside, and could take the mounts apart. Anyone else has none by the time that
  // setpriv starts, not even the one that it takes to drop the rest, and `--no-new-privs` keeps it so.
  const dropped = process.getuid?.() === 0 ? ["--inh-caps=-all", "--bounding-set=-all"] : [];
  return [
    ...[tools.nsenter, `--target=${pid}`, "--user", ...namespaces, "--preserve-credentials"],
    ...[tools.setpriv, "--no-new-privs", ...dropped],
  ];
}

function mountArguments(view: FileView): string[] {
  const links = SYSTEM_FOLDERS.filter(
    (path) => lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() && accessTo(view, path) === "none",
  );
  return [...simplifyView(view).flatMap(mountOf), ...links.flatMap((path) => ["--symlink", readlinkSync(path), path])];
}

function mountOf({ path, access }: AccessRule): string[] {
  if (access !== "none") return [access === "write" ? "--bind" : "--ro-bind", path, path];
  const stats = statOf(path);
  if (!stats) return [];
  return stats.isDirectory() ? ["--tmpfs", path] : ["--ro-bind", "/dev/null", path];
}
