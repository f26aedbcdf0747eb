import type { createLogUpdate } from "log-update";
import type { ProgressEvent } from "../model/host.ts";
import { clip } from "../model/text.ts";
import { formatCount, formatDuration } from "../report/figures.ts";
import { progressLine } from "../report/formats/progress-line.ts";
import { code, type Text } from "../report/markup/document.ts";
import { inlineTerminal } from "../report/markup/terminal.ts";
import { badgeOf } from "../report/severity.ts";

export interface Progress {
  show(event: ProgressEvent): void;
  /** Takes anything that is being redrawn off the screen, so that other output can follow. */
  clear(): void;
}

/** A line an event. `results` gets those that scripts parse, and `messages` the rest. */
export function plainProgress(results: NodeJS.WriteStream, messages: NodeJS.WriteStream): Progress {
  return {
    show(event) {
      const line = progressLine(event);
      if (line !== undefined) ("message" in event ? messages : results).write(`${line}\n`);
    },
    clear() {},
  };
}

const FRAME_MS = 100;
const SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
const BAR_WIDTH = 20;
const MOST_RUNNING = 6;

/** Finished cases scroll by. Below them, a bar and the running cases are redrawn. */
export function liveProgress(screen: NodeJS.WriteStream, colour: boolean): Progress {
  const running = new Set<string>();
  let run = { finished: 0, total: 0, started: Date.now() };
  let frame: ReturnType<typeof createLogUpdate> | undefined;
  let timer: NodeJS.Timeout | undefined;
  const written = (text: Text) => inlineTerminal(text, { colour });

  async function draw(): Promise<void> {
    const library = await import("log-update");
    if (timer === undefined) return;
    frame ??= library.createLogUpdate(screen, { showCursor: true });
    const elapsed = Date.now() - run.started;
    const bar = "█".repeat(Math.floor((BAR_WIDTH * run.finished) / Math.max(1, run.total))).padEnd(BAR_WIDTH, "░");
    const spinner = SPINNER.charAt(Math.floor(elapsed / FRAME_MS) % SPINNER.length);
    const counts = `${formatCount(run.finished)}/${formatCount(run.total)}`;
    const names = [...running].slice(0, MOST_RUNNING).map((name) => written(["  ", code(clip(name, 70))]));
    frame([`${spinner} ${bar} ${counts} · ${formatDuration(elapsed)}`, ...names].join("\n"));
  }

  function lineOf(event: ProgressEvent): string | undefined {
    if (event.type !== "case-finished") return progressLine(event);
    const { status, duration_ms, flaky } = event.result;
    const time = duration_ms === null ? "" : `  ${formatDuration(duration_ms)}`;
    return written([badgeOf(status), " ", event.name, flaky ? " (flaky)" : "", time]);
  }

  return {
    show(event) {
      if (event.type === "run-started") run = { finished: 0, total: event.total, started: Date.now() };
      if (event.type === "case-started") running.add(event.name);
      if (event.type === "case-finished") {
        running.delete(event.name);
        run = { ...run, finished: event.finished, total: event.total };
      }
      if (!("message" in event)) timer ??= setInterval(() => void draw(), FRAME_MS).unref();
      const line = lineOf(event);
      if (line === undefined) return;
      frame?.clear();
      screen.write(`${line}\n`);
    },
    clear() {
      clearInterval(timer);
      timer = undefined;
      frame?.clear();
    },
  };
}
