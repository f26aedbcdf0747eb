import type { Command } from "commander";
import type { Terminal } from "../terminal.ts";

export function addBaseline(program: Command, _terminal: Terminal): void {
  program.command("baseline").description("Run cases and record them as baselines");
}
