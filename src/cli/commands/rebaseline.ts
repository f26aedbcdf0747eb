import type { Command } from "commander";
import type { Terminal } from "../terminal.ts";

export function addRebaseline(program: Command, _terminal: Terminal): void {
  program.command("rebaseline").description("Run cases and replace their baselines");
}
