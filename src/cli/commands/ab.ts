import type { Command } from "commander";
import type { Terminal } from "../terminal.ts";

export function addAb(program: Command, _terminal: Terminal): void {
  program.command("ab").description("Compare two skills, two models, or both");
}
