import { closeSync, lstatSync, openSync, readdirSync, statfsSync, writeFileSync } from "node:fs";
import { setTimeout as sleep, setImmediate as yieldToOthers } from "node:timers/promises";
import { LIMITS, workdirMeter } from "../../model/limits.ts";
import { messageOf, Refusal } from "../../model/problem.ts";
import { countNewlines } from "../../system/text-lines.ts";
import { DISK_FULL, FaultError } from "../fault.ts";
import type { Workspace } from "./workspace.ts";

const CHECK_EVERY_MS = 1000;
const LEAST_FREE_BYTES = 2 ** 20;
const ENTRIES_A_TURN = 2000;

/** Throws if the workdir is past a limit, or cannot serve as evidence. */
export async function checkWorkdir(workdir: string): Promise<void> {
  await measure([workdir], (error) => {
    const reason = messageOf(error).slice(0, 200);
    throw new FaultError("limit", `The agent left a part of the workdir unreadable: ${reason}…`);
  });
  // A write that found no room would otherwise be graded as the skill's failure.
  const { blocks, bavail, bsize } = statfsSync(workdir);
  if (blocks > 0 && bavail * bsize < LEAST_FREE_BYTES) throw new FaultError("infrastructure", DISK_FULL);
}

/** Gives a signal that is aborted if the agent fills the disk while it works. Watches until `done` is aborted. */
export function watchWorkspace({ work, skills, home, tmp }: Workspace, done: AbortSignal): AbortSignal {
  const excess = new AbortController();
  async function watch() {
    for (let pause = CHECK_EVERY_MS; ; ) {
      await sleep(pause, undefined, { signal: done });
      const started = performance.now();
      // Files come and go while the agent works, so errors mean nothing yet.
      await measure([work], () => {});
      await measure([skills, home, tmp], () => {}).catch(({ message }: Error) => {
        throw new FaultError("limit", message.replace("The workdir", "What the agent wrote beside its workdir"));
      });
      pause = Math.max(CHECK_EVERY_MS, 20 * (performance.now() - started));
    }
  }
  watch().catch((error) => error instanceof FaultError && excess.abort(error));
  return excess.signal;
}

/** Follows no link and opens no file, so a loop or a FIFO is just an entry. */
async function measure(roots: string[], onError: (error: unknown) => void): Promise<void> {
  const pending = [...roots];
  const [countFile, countFolder] = [workdirMeter(), workdirMeter()];
  for (let path = pending.pop(), seen = 1; path !== undefined; path = pending.pop(), seen++) {
    try {
      const stats = lstatSync(path);
      if (stats.isDirectory()) {
        countFolder(0);
        for (const name of readdirSync(path)) pending.push(`${path}/${name}`);
      } else countFile(stats.size);
    } catch (error) {
      if (error instanceof Refusal) throw new FaultError("limit", error.message);
      onError(error);
    }
    if (seen % ENTRIES_A_TURN === 0) await yieldToOthers();
  }
}

/** Writes straight to the file, so that a long transcript takes no memory. Throws past the limit. */
export function openTranscript(path: string) {
  const descriptor = openSync(path, "wx");
  let [size, lines, isMidLine] = [0, 0, false];
  return {
    write(data: string | Buffer): void {
      size += Buffer.byteLength(data);
      if (size > LIMITS.transcriptBytes) {
        throw new FaultError("limit", `The transcript is over the limit of ${LIMITS.transcriptBytes / 2 ** 20} MB.`);
      }
      writeFileSync(descriptor, data);
      const text = data.toString("latin1");
      lines += countNewlines(text);
      if (text !== "") isMidLine = !text.endsWith("\n");
    },
    /** Ends a line that is open, and gives the number of the next. */
    startLine(): number {
      if (isMidLine) this.write("\n");
      return lines + 1;
    },
    close: () => closeSync(descriptor),
  };
}
