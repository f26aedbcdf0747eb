import { constants } from "node:os";
import { createInterface } from "node:readline";
import { isatty } from "node:tty";
import type { Host, ProgressEvent } from "../model/host.ts";
import { messageOf, Refusal } from "../model/problem.ts";
import { STRICT_EXIT_CODES } from "../model/status.ts";
import { terminalText } from "../report/markup/escape.ts";
import { hasCode } from "../system/files.ts";
import { explainedFileError } from "../system/write-errors.ts";
import { liveProgress, type Progress, plainProgress } from "./progress.ts";

/** What a command gets from the process: a host for its use case, and a way to answer. */
export type Terminal = ReturnType<typeof openTerminal>;

const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
/** npm passes on a Ctrl-C that we also get from the terminal, so two signals this close together are one. */
const ECHO_MS = 500;

export function openTerminal() {
  const { stdout, stderr } = process;
  const stdoutReserved = process.argv.includes("--json");
  let outputLost = false;
  let progress: Progress | undefined;
  /** Progress waits here while a question is open, which it would draw over. */
  let postponed: ProgressEvent[] | undefined;
  const notify: Progress["show"] = (event) => {
    if (postponed) return void postponed.push(event);
    progress ??= chooseProgress(stdoutReserved);
    progress.show(event);
  };
  const complain = (text: string) => stderr.write(`eval-harness: ${terminalText(text)}\n`);
  const stop = listenForStop(() => notify({ type: "info", message: "Stopping. Press Ctrl-C again to quit at once." }));

  // A reader such as `head` may leave early. The run still ends in order, and keeps its exit code.
  stderr.on("error", () => {});
  stdout.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code === "EPIPE" || outputLost) return;
    outputLost = true;
    complain(`The output cannot be written: ${error.message}`);
    process.exitCode = STRICT_EXIT_CODES.ERROR;
  });

  /** Asks on the terminal. Anything but yes, or no input at all, is no. */
  async function confirm(question: string): Promise<boolean> {
    progress?.clear();
    const events: ProgressEvent[] = [];
    postponed = events;
    stderr.write(`${terminalText(question)} [y/N] `);
    const answer = await readLine(stop.signal);
    postponed = undefined;
    for (const event of events) notify(event);
    return /^y(es)?$/i.test(answer);
  }
  const isAttended = isatty(0) && stderr.isTTY;
  const host: Host = {
    cwd: process.cwd(),
    env: process.env,
    signal: stop.signal,
    notify,
    ...(isAttended && { confirm }),
  };

  return {
    host,
    colour: hasColours(stdout),
    /** Writes the command's result to stdout, with a final newline. Progress goes to stderr through `host.notify`. */
    print(text: string) {
      progress?.clear();
      stdout.write(text.endsWith("\n") ? text : `${text}\n`);
    },
    confirm,
    exitWith(code: number) {
      if (!outputLost) process.exitCode = code;
    },
    /** Shows what stopped the command, and sets the exit code. */
    fail(thrown: unknown) {
      const error = hasCode(thrown, "ABORT_ERR") ? "The command was interrupted." : explainedFileError(thrown);
      progress?.clear();
      const isOurFault = error instanceof Error && !(error instanceof Refusal);
      complain((isOurFault && error.stack) || messageOf(error));
      process.exitCode = thrown instanceof Refusal ? thrown.exitCode : STRICT_EXIT_CODES.ERROR;
    },
    close() {
      progress?.clear();
      stop.release();
    },
  };
}

function hasColours(stream: NodeJS.WriteStream): boolean {
  return stream.isTTY === true && stream.hasColors();
}

function chooseProgress(stdoutReserved: boolean): Progress {
  const { stdout, stderr, env } = process;
  // Scripts written for 0.5 read the lines of a run and its cases from stdout.
  if (!stdout.isTTY && !stdoutReserved) return plainProgress(stdout, stderr);
  const live = stderr.isTTY && env.TERM !== "dumb" && !env.CI;
  return live ? liveProgress(stderr, hasColours(stderr)) : plainProgress(stderr, stderr);
}

/** The first signal asks the command to stop. A later one ends the process, whatever it is waiting for. */
function listenForStop(onStop: () => void): { signal: AbortSignal; release(): void } {
  const controller = new AbortController();
  let stoppedAt: number | undefined;
  const interrupt = (signal: NodeJS.Signals) => {
    if (stoppedAt === undefined) {
      stoppedAt = performance.now();
      onStop();
      controller.abort();
    } else if (performance.now() - stoppedAt > ECHO_MS) {
      process.exit(128 + constants.signals[signal]);
    }
  };
  for (const signal of STOP_SIGNALS) process.on(signal, interrupt);
  return {
    signal: controller.signal,
    release() {
      for (const signal of STOP_SIGNALS) process.off(signal, interrupt);
    },
  };
}

async function readLine(signal: AbortSignal): Promise<string> {
  const lines = createInterface({ input: process.stdin, signal });
  try {
    for await (const line of lines) return line.trim();
    return "";
  } finally {
    lines.close();
  }
}
