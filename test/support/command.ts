import { spawn } from "node:child_process";
import { join } from "node:path";
import { PROJECT_ROOT } from "./scratch.ts";

export const CLI = join(PROJECT_ROOT, "dist/cli.js");

/** Starts the built command. `done` resolves when it has ended, whatever its exit code. */
export function startCli(args: string[], options: { cwd: string; env: Record<string, string>; input?: string }) {
  const child = spawn(process.execPath, [CLI, ...args], { cwd: options.cwd, env: options.env });
  const output = { stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"] as const) {
    child[stream].setEncoding("utf8").on("data", (text) => {
      output[stream] += text;
    });
  }
  child.stdin.end(options.input);
  const done = new Promise<{ code: number | null; stdout: string; stderr: string }>((resolve) =>
    child.on("close", (code) => resolve({ code, ...output })),
  );
  return { child, output, done };
}

export function runCli(...parameters: Parameters<typeof startCli>) {
  return startCli(...parameters).done;
}
