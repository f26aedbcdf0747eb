import type { Command } from "commander";
import type { Terminal } from "../terminal.ts";

export function addRun(program: Command, _terminal: Terminal): void {
  program.command("run", { isDefault: true }).description("Run cases and grade them");
}
