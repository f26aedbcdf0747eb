import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { groupBy, sumOf } from "../../src/model/collections.ts";
import { packageRoot } from "../../src/system/package-root.ts";
import { sendSignal } from "../../src/system/process/process.ts";
import { median } from "../table.ts";

export const CLI = join(packageRoot(), "dist/cli.js");

export interface Measured {
  ms: number;
  /** The highest sum of resident memory over the process and its descendants, if asked for. */
  peakBytes: number;
  /** The same, with the files that a program maps counted once, however many of its processes share them. */
  peakUnsharedBytes: number;
  stdout: string;
}

export interface Launch {
  cwd: string;
  env: Record<string, string>;
  /** By default only 0. */
  exitCodes?: number[];
  /** Whether the output shows that another exit code does not matter. */
  excuse?(output: string): boolean;
  memory?: boolean;
}

const MEMORY_POLL_MS = 50;

/** Times a whole process. A run that does not end as it should is no measurement, so that throws. */
export async function timeProcess([command = "", ...args]: string[], launch: Launch): Promise<Measured> {
  const started = performance.now();
  const child = spawn(command, args, {
    cwd: launch.cwd,
    env: launch.env,
    stdio: ["ignore", "pipe", "pipe"],
    detached: true,
  });
  // promptfoo leaves OpenCode servers running, which would slow whatever is measured next.
  child.once("exit", () => child.pid && sendSignal(-child.pid, "SIGKILL"));
  let [peakBytes, peakUnsharedBytes] = [0, 0];
  const sample = () => {
    const processes = residentMemory(String(child.pid));
    const resident = sumOf(processes, ({ bytes }) => bytes);
    const programs = [...groupBy(processes, ({ program }) => [program]).values()];
    const repeated = sumOf(programs, (all) => {
      const mapped = all.map(({ fileBytes }) => fileBytes);
      return sumOf(mapped, Number) - Math.max(...mapped);
    });
    peakBytes = Math.max(peakBytes, resident);
    peakUnsharedBytes = Math.max(peakUnsharedBytes, resident - repeated);
  };
  const poll = launch.memory ? setInterval(sample, MEMORY_POLL_MS) : undefined;
  const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
  const ms = performance.now() - started;
  clearInterval(poll);
  if (!(launch.exitCodes ?? [0]).includes(code) && !launch.excuse?.(stdout + stderr)) {
    throw new Error(`${command} ${args.join(" ")} exited ${code}:\n${stdout.slice(-2000)}\n${stderr.slice(-2000)}`);
  }
  return { ms, peakBytes, peakUnsharedBytes, stdout };
}

function residentMemory(pid: string, parentCommand?: string): { program: string; bytes: number; fileBytes: number }[] {
  try {
    // Until a new child starts its own program, it shows its parent's command and memory.
    const command = readFileSync(`/proc/${pid}/cmdline`, "utf8");
    if (command === parentCommand) return [];
    const status = readFileSync(`/proc/${pid}/status`, "utf8");
    const bytesOf = (field: RegExp) => Number(field.exec(status)?.[1] ?? 0) * 1024;
    const [program = ""] = command.split("\0");
    const own = { program, bytes: bytesOf(/VmRSS:\s+(\d+)/), fileBytes: bytesOf(/RssFile:\s+(\d+)/) };
    const children = readdirSync(`/proc/${pid}/task`).flatMap(
      (task) => readFileSync(`/proc/${pid}/task/${task}/children`, "utf8").match(/\d+/g) ?? [],
    );
    return [own, ...children.flatMap((child) => residentMemory(child, command))];
  } catch {
    // It has just ended.
    return [];
  }
}

export async function medianOf(runs: number, measure: () => Promise<{ ms: number }>): Promise<number> {
  const times = [];
  for (let run = 0; run < runs; run++) times.push((await measure()).ms);
  return median(times);
}

let scratchRoot: string | undefined;

/** A new folder with these files, removed when the benchmark ends. */
export function scratch(files: Record<string, string> = {}): string {
  if (!scratchRoot) {
    const root = realpathSync(mkdtempSync(join(tmpdir(), "eval-harness-bench-")));
    process.on("exit", () => rmSync(root, { recursive: true, force: true }));
    scratchRoot = root;
  }
  const dir = mkdtempSync(join(scratchRoot, "dir-"));
  writeAll(dir, files);
  return dir;
}

export function writeAll(dir: string, files: Record<string, string>): void {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), content);
  }
}

/** All that a measured process gets from this machine. OpenCode and `rg` are on its PATH, already installed. */
export function plainEnvironment(extra: Record<string, string> = {}): Record<string, string> {
  const modules = join(packageRoot(), "node_modules");
  const tools = [join(modules, ".bin"), join(modules, `@vscode/ripgrep-${process.platform}-${process.arch}/bin`)];
  return { PATH: [dirname(process.execPath), ...tools, "/usr/bin", "/bin"].join(":"), HOME: scratch(), ...extra };
}
