import type { Command } from "commander";
import type { Terminal } from "../terminal.ts";

export function addStatus(program: Command, _terminal: Terminal): void {
  program.command("status").description("Show the gate and the newest runs");
}
