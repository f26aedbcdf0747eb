import { lstatSync, mkdtempSync, rmSync } from "node:fs";
import { join } from "node:path";
import { quote } from "shlex";
import { fileDigest } from "../../evidence/digest.ts";
import { fixtureFiles } from "../../evidence/inputs/visible-files.ts";
import type { AgentRequest } from "../../model/agent.ts";
import { type Fixture, MAY_FAIL } from "../../model/case.ts";
import { clip } from "../../model/text.ts";
import { runInWorker } from "../../system/workers/pool.ts";
import { defineTask } from "../../system/workers/tasks.ts";
import { describeExit, FaultError, lastWords } from "../fault.ts";
import type { Sandbox } from "./sandbox.ts";
import { copyFiles, digestTask, type Workspace } from "./workspace.ts";

const REFUSE_JOBS = `[ -z "$(jobs -pr)" ] || { echo "A background job would end with the set-up. Start it from a stub."; exit 1; }`;

/** The shell's codes from here on say that a program could not start, or was killed. */
const NOT_STARTED = 126;

/**
 * They get a sandbox of their own, so that nothing changes the workdir between their end and the agent's start.
 * Describes those that were allowed to fail, and did, and gives the digest of each file that the workdir then holds.
 */
export async function runSetupCommands(
  { scripts, timeoutMs }: AgentRequest,
  workspace: Workspace,
  open: (workspace: Workspace) => Promise<Sandbox>,
  signal: AbortSignal,
) {
  const failures: string[] = [];
  const sandbox = await open({ ...workspace, dir: mkdtempSync(join(workspace.dir, "commands-")) });
  try {
    for (const [index, command] of (scripts?.commands ?? []).entries()) {
      const file = quote(join(workspace.setup, `commands/${index + 1}`));
      const script = `exec 2>&1; set -e -o pipefail; . ${file}; ${REFUSE_JOBS}`;
      const { exitCode, timedOut, stdout } = await sandbox.run(script, { timeoutMs, signal });
      signal.throwIfAborted();
      if (exitCode === 0 && !timedOut) continue;
      const ending = timedOut ? `did not end in ${timeoutMs / 1000} s` : describeExit(exitCode);
      const shown = clip(command.replace(MAY_FAIL, "").trim().replace(/\s+/g, " "), 80);
      const failure = `Command ${index + 1} of \`setup.commands\` (${shown}) ${ending}`;
      if (command.endsWith(MAY_FAIL) && !timedOut && (exitCode ?? NOT_STARTED) < NOT_STARTED) failures.push(failure);
      else throw new FaultError("configuration", `${failure}, so the agent was not started${lastWords(stdout)}`);
    }
  } finally {
    await sandbox.close();
  }
  return { failures, files: await runInWorker(digestTask, workspace.work) };
}

/** Gives the digest of each file. No process of the agent's may be left. */
export const checkFilesTask = defineTask("place the check files", (job: { work: string; checkFiles: Fixture[] }) => {
  const files = fixtureFiles(job.checkFiles);
  for (const { path } of files) clearWay(job.work, path);
  copyFiles(files, job.work);
  return Object.fromEntries(files.map(({ path }) => [path, fileDigest(join(job.work, path))]));
});

/** Removes what the agent left at the path, or in place of one of its folders: a link could lead anywhere. */
function clearWay(work: string, path: string): void {
  let place = work;
  for (const step of path.split("/")) {
    place = join(place, step);
    if (!lstatSync(place, { throwIfNoEntry: false })?.isDirectory()) break;
  }
  rmSync(place, { force: true, recursive: true });
}
