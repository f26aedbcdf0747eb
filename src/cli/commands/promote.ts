import type { Command } from "commander";
import type { Terminal } from "../terminal.ts";

export function addPromote(program: Command, _terminal: Terminal): void {
  program.command("promote").description("Make regressions block without --strict");
}
