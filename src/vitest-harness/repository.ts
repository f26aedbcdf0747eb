import { isUtf8 } from "node:buffer";
import { mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { lastWords } from "../agent/fault.ts";
import { checkWorkdir } from "../agent/workspace/limits.ts";
import { copyFiles } from "../agent/workspace/workspace.ts";
import { compareBytewise, fileDigests } from "../evidence/digest.ts";
import { listFixture } from "../evidence/inputs/visible-files.ts";
import type { Host } from "../model/host.ts";
import { Refusal } from "../model/problem.ts";
import { statOf } from "../system/files.ts";
import { runProcess } from "../system/process/process.ts";
import type { ChangedFile } from "./evidence.ts";
import type { ResolvedOptions } from "./options.ts";
import type { ProjectDriver } from "./project-driver.ts";

const GIT_CONFIG = "[user]\nname = eval-harness\nemail = eval-harness@example.invalid\n[init]\ndefaultBranch = main\n";
const GIT_COMMANDS = [["init"], ["add", "--all"], ["commit", "--allow-empty", "--message=Fixture"]];
const TEXT_BYTES = { aFile: 64 * 1024, inAll: 1024 * 1024 };

export const isContent = (path: string) => !/(^|\/)\.git\/|^\.opencode\/node_modules\//.test(path);

export function requirePath(options: ResolvedOptions, name: "fixture" | "plugin", kind: "folder" | "file"): string {
  const file = fileURLToPath(options[name]);
  if (kind === "file" ? statOf(file)?.isFile() : statOf(file)?.isDirectory()) return file;
  throw new Refusal({ file, message: `There is no such ${kind}.`, fix: `Correct the option \`${name}\`.` });
}

/** Copies the fixture and commits the copy, with none of the user's own Git settings. */
export async function createRepository({ work, home }: ProjectDriver, options: ResolvedOptions, host: Host) {
  const { files, refused } = listFixture({ from: requirePath(options, "fixture", "folder"), to: "." });
  for (const { link, reason } of refused) {
    throw new Refusal({ file: link, message: `This link ${reason}.`, fix: "Keep a fixture's links inside it." });
  }
  for (const folder of [work, home]) mkdirSync(folder);
  copyFiles(files, work);
  writeFileSync(join(home, ".gitconfig"), GIT_CONFIG);

  const { commandTimeoutMs: timeoutMs } = options;
  const env = { PATH: host.env.PATH, HOME: home, GIT_CONFIG_NOSYSTEM: "1" };
  for (const args of GIT_COMMANDS) {
    const result = await runProcess("git", args, { cwd: work, env, timeoutMs, signal: host.signal });
    host.signal.throwIfAborted();
    if (result.timedOut) throw new Error(`\`git ${args[0]}\` took over ${timeoutMs} ms. Raise \`commandTimeoutMs\`.`);
    if (result.exitCode !== 0) throw new Error(`\`git ${args[0]}\` failed${lastWords(result.stderr)}`);
  }
}

/** Compares contents, so a file that the agent committed, or that Git ignores, is found too. */
export async function changedFiles(work: string, digests: Record<string, string>): Promise<ChangedFile[]> {
  await checkWorkdir(work);
  const [before, after] = [new Map(Object.entries(digests)), new Map(Object.entries(fileDigests(work, isContent)))];
  const paths = [...new Map([...before, ...after]).keys()].filter((path) => before.get(path) !== after.get(path));
  let room = TEXT_BYTES.inAll;
  return paths.sort(compareBytewise).map((path) => {
    if (!after.has(path)) return { path, change: "deleted" };
    const file = { path, change: before.has(path) ? "modified" : "added" } as const;
    if (statSync(join(work, path)).size > Math.min(TEXT_BYTES.aFile, room)) return file;
    const bytes = readFileSync(join(work, path));
    if (!isUtf8(bytes)) return file;
    room -= bytes.length;
    return { ...file, text: bytes.toString() };
  });
}
