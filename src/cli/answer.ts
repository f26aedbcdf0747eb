import type { Command } from "commander";
import type { Answer } from "../commands/answer.ts";
import type { Host } from "../model/host.ts";
import type { SettingFlags, Settings } from "../model/settings.ts";
import { terminalJson } from "../report/markup/escape.ts";
import { toTerminal } from "../report/markup/terminal.ts";
import { loadSettings } from "../suite/settings/settings.ts";
import { formatJson } from "../system/files.ts";
import type { Terminal } from "./terminal.ts";

type Answering = Answer | Promise<Answer>;

/** A command's action, which asks a use case and prints its answer. */
export function answerWith<Flags>(terminal: Terminal, ask: (host: Host, flags: Flags) => Answering) {
  return async (_: unknown, command: Command) =>
    printAnswer(terminal, command.optsWithGlobals(), await ask(terminal.host, command.opts() as Flags));
}

/** The same, for a use case that needs the settings. */
export function withSettings<Flags>(
  terminal: Terminal,
  ask: (settings: Settings, host: Host, flags: Flags) => Answering,
) {
  return answerWith(terminal, (host, flags: Flags & SettingFlags) => ask(loadSettings(host, flags), host, flags));
}

/** As text or, with `--json`, as a document. */
export function printAnswer(terminal: Terminal, { json }: { json?: boolean }, answer: Answer): void {
  const { document, pieces, preface, blocks, exitCode = 0 } = answer;
  if (json || !(preface || blocks)) {
    for (const piece of pieces ?? [formatJson(document)]) terminal.print(terminalJson(piece));
  } else {
    const parts = [preface?.(terminal.colour), blocks && toTerminal(blocks, terminal)];
    terminal.print(parts.filter(Boolean).join("\n"));
  }
  terminal.exitWith(exitCode);
}
