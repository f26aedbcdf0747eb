import { createInterface } from "node:readline/promises";
import { Refusal } from "../model/problem.ts";
import type { Terminal } from "./terminal.ts";

export interface ProcessTerminal extends Terminal {
  showError(error: unknown): void;
  exitCode(): number;
  close(): void;
}

const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

export function openTerminal(): ProcessTerminal {
  const stop = new AbortController();
  const interrupt = () => stop.abort();
  for (const signal of STOP_SIGNALS) process.on(signal, interrupt);
  let code = 0;
  return {
    host: {
      cwd: process.cwd(),
      env: process.env,
      signal: stop.signal,
      notify: (event) => {
        if ("message" in event) process.stderr.write(`[eval-harness] ${event.message}\n`);
      },
    },
    colour: process.stdout.isTTY === true && process.stdout.hasColors(),
    print: (text) => void process.stdout.write(text.endsWith("\n") ? text : `${text}\n`),
    async confirm(question) {
      process.stderr.write(`${question} [y/N] `);
      for await (const answer of createInterface({ input: process.stdin, signal: stop.signal })) {
        return /^y(es)?$/i.test(answer.trim());
      }
      return false;
    },
    exitWith: (value) => {
      code = value;
    },
    exitCode: () => code,
    showError(error) {
      const text = error instanceof Refusal ? error.message : error instanceof Error ? error.stack : String(error);
      process.stderr.write(`eval-harness: ${text}\n`);
    },
    close() {
      for (const signal of STOP_SIGNALS) process.off(signal, interrupt);
    },
  };
}
