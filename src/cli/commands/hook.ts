import type { Command } from "commander";
import type { Terminal } from "../terminal.ts";

export function addHook(program: Command, _terminal: Terminal): void {
  program.command("hook").description("Install the pre-push hook");
}
