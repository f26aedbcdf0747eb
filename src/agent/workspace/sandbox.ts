import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { quote } from "shlex";
import { LIMITS } from "../../model/limits.ts";
import { hostsOf, type Network } from "../../model/network.ts";
import { type Bridge, createBridge, PROXY_VARIABLES } from "../../system/network/bridge.ts";
import type { Uplink } from "../../system/network/proxy.ts";
import { endMarkedProcesses, MARK_VARIABLE, markedProcesses } from "../../system/process/marks.ts";
import { type ProcessResult, type RunProcessOptions, runProcess, sendSignal } from "../../system/process/process.ts";
import type { HostShare } from "../../system/sandbox/host.ts";
import { type ConfinementTools, openSandbox as confine } from "../../system/sandbox/sandbox.ts";
import type { FileView } from "../../system/sandbox/view.ts";
import { FaultError } from "../fault.ts";
import { withEnv } from "./variables.ts";
import type { Workspace } from "./workspace.ts";

/** How this machine runs an agent's commands. */
export interface ShellHost extends HostShare {
  bash: string;
  uplink: Uplink;
  /** Absent where commands run unconfined. */
  confinement?: ConfinementTools;
}

/** Where one attempt's commands run. Jobs that one command starts are there for the next, until it is closed. */
export interface Sandbox {
  /** Takes bash's arguments, and gives the command its own environment. Start it with an empty one, after `connect`. */
  program: string;
  view: FileView;
  /** What each command gets, the case's `env` included. */
  variables: Record<string, string>;
  /** Its first process. Absent where commands run unconfined. */
  pid?: number;
  /** Absent where commands have the machine's network. After these words and variables, a program of ours has theirs. */
  network?: { enter: string[]; variables: Record<string, string> };
  connect: Bridge["open"];
  serve: Bridge["serve"];
  /** The words with which a program outside starts a lasting one inside, whatever its own environment. */
  launcher(words: string[]): string[];
  /** Runs a shell command, or a program's words, in the workdir. */
  run(command: string | string[], options: SandboxCommand): Promise<ProcessResult>;
  close(): Promise<void>;
}

interface SandboxCommand extends Pick<RunProcessOptions, "input" | "timeoutMs" | "onStdout"> {
  signal: AbortSignal;
  /** They beat the case's. */
  variables?: Record<string, string>;
}

/** In blocks of 512 bytes, one past the limit, so that a file which reaches it is known to be too large. */
const FILE_SIZE_LIMIT = LIMITS.workdirBytes / 512 + 1;
/** To a socket's size, with F_SETPIPE_SZ. A Node program that exits at once loses the output that did not fit. */
const WIDEN_STDOUT = "/usr/bin/perl -e 'fcntl STDOUT, 1031, 2**18' 2>/dev/null || :";
/** Node gives a child sockets, with which `/dev/stdout` and its like cannot be opened. Each `cat` outlasts its group. */
const PIPED = `pass() { set -m; "$1" <&0 & }; exec < <(pass "$2"); wait $!
exec > >(pass "$2"); wait $!; exec 2> >(pass "$2" >&2); wait $!; ${WIDEN_STDOUT}; exec "$0" --norc -c "$1"`;

export async function openSandbox(
  host: ShellHost,
  workspace: Workspace,
  extra: Record<string, string>,
  network?: Network,
): Promise<Sandbox> {
  if (!host.confinement && network !== undefined && network !== "host") {
    const fix = "Run it on Linux with bubblewrap, or set `network: host`.";
    throw new FaultError("configuration", `\`network\` cannot be enforced on an agent that is not confined. ${fix}`);
  }
  const ownNetwork = host.confinement !== undefined && network !== "host";
  const { dir, work, skills, home, tmp, setup } = workspace;
  const folder = join(dir, "shell");
  const [program, inner] = [join(folder, "bash"), join(folder, "start")];
  const PATH = [join(home, ".local/bin"), host.variables.PATH || []].flat().join(delimiter);
  const places = { PATH, HOME: home, TMPDIR: tmp, SHELL: host.bash, EVAL_WORKDIR: work };
  // The machine's proxy is out of reach from a network of its own. Ours goes through it.
  const isUplink = ([name, value]: [string, string]) =>
    ownNetwork && /^(https?|all|no)_proxy$/i.test(name) && host.uplink.env[name] === value;
  const reachable = (given: Record<string, string>) =>
    Object.fromEntries(Object.entries(given).filter((entry) => !isUplink(entry)));
  const inherited = { ...reachable(host.variables), ...(ownNetwork && PROXY_VARIABLES) };
  const variables = withEnv({ ...inherited, ...places, EVAL_HARNESS_RUNNING: "1" }, reachable(extra), work);
  const stubs = join(setup, "stubs");
  const stubsFirst = existsSync(stubs) ? [`export PATH=${quote(stubs)}:"$PATH"`] : [];
  mkdirSync(folder);
  furnishHome(home, host);
  // A login shell gets a new PATH from the system's profile.
  writeFileSync(join(home, ".profile"), [exportLine(["PATH", variables.PATH ?? PATH]), ...stubsFirst, ""].join("\n"));
  // The case's variables are set only inside, where one such as LD_PRELOAD can do no harm.
  function writeStart(ofCommand?: Record<string, string>, words?: string[]): void {
    const lines = [
      'cd "$1" || exit; shift',
      `ulimit -f ${FILE_SIZE_LIMIT} 2>/dev/null`,
      ...Object.entries({ ...variables, ...ofCommand, [MARK_VARIABLE]: dir }).map(exportLine),
      ...stubsFirst,
      `exec ${(words ?? [host.bash, "--norc"]).map(quote).join(" ")} "$@"`,
    ];
    writeFileSync(inner, `${lines.join("\n")}\n`, { mode: 0o600 });
  }
  writeStart();

  async function run(command: string | string[], { variables, ...options }: SandboxCommand) {
    await bridge.open();
    const piped = (text: string) => (host.confinement ? [PIPED, host.bash, text, host.confinement.cat] : [text]);
    const [words, args] = Array.isArray(command) ? [command, []] : [undefined, ["-c", ...piped(command)]];
    writeStart(variables, words);
    return runProcess(first, [...entering, work, ...args], { ...options, cwd: work, env: {} });
  }

  const own = [work, skills, home, tmp].map((path) => ({ path, access: "write" as const }));
  const given = [folder, setup].filter(existsSync).map((path) => ({ path, access: "read" as const }));
  const view: FileView = [...host.view, ...own, ...given];
  const sandbox = host.confinement && (await confine(host.confinement, view, { temporaryDir: tmp, ownNetwork }));
  const [first = "", ...entering] = [...(sandbox?.enter ?? []), "/bin/sh", inner];
  const helpers = { dir, socat: host.confinement?.socat, libraryPath: host.uplink.env.LD_LIBRARY_PATH };
  const entrance = sandbox?.enterNetwork && { enter: sandbox.enterNetwork, ...helpers };
  const bridge = createBridge(entrance, network === "host" ? [] : hostsOf(network), host.uplink);

  let hasLaunched = false;
  function launcher(words: string[]): string[] {
    hasLaunched = true;
    return ["/usr/bin/env", "-i", `${MARK_VARIABLE}=${dir}`, program, "-c", `exec ${words.map(quote).join(" ")}`];
  }

  async function close(): Promise<void> {
    const closed = sandbox?.close() ?? endMarkedProcesses(dir);
    // nsenter stops when its child is paused, and the sandbox cannot end until it has reaped that child.
    if (sandbox && hasLaunched) for (const pid of markedProcesses(dir)) sendSignal(pid, "SIGCONT");
    await Promise.all([closed, bridge.close()]);
  }
  try {
    const start = [first, ...entering].map(quote).join(" ");
    // OpenCode waits out its time limit for a shell that a signal has ended, so this one stays to give an exit code.
    writeFileSync(program, `#!/bin/sh\ntrap : TERM\n${start} "$PWD" "$@"\n`, { mode: 0o700 });
  } catch (error) {
    await close();
    throw error;
  }
  const joined = sandbox?.enterNetwork && { enter: sandbox.enterNetwork, variables: inherited };
  const { open: connect, serve } = bridge;
  return { program, view, variables, pid: sandbox?.pid, network: joined, connect, serve, launcher, run, close };
}

/** Git needs a name to commit under, and npm and pip a place to install to. */
function furnishHome(home: string, { confinement }: ShellHost): void {
  const files = {
    ".gitconfig": "[user]\nname = Agent\nemail = agent@example.invalid\n",
    ".npmrc": "prefix=~/.local\n",
    // Where the system's folders are read-only, pip falls back on the home folder and can break nothing.
    ...(confinement && { ".config/pip/pip.conf": "[global]\nbreak-system-packages = true\n" }),
  };
  mkdirSync(join(home, ".local/lib"), { recursive: true });
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(home, path)), { recursive: true });
    writeFileSync(join(home, path), text);
  }
}

function exportLine([name, value]: [string, string]): string {
  if (/^[A-Za-z_]\w*$/.test(name)) return `export ${name}=${quote(value)}`;
  throw new FaultError("configuration", `"${name}" in \`env\` is not a variable's name. Use letters, digits and _.`);
}
