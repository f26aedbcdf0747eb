import type { Command } from "commander";
import type { Terminal } from "../terminal.ts";

export function addGrade(program: Command, _terminal: Terminal): void {
  program.command("grade").description("Grade recorded evidence, with no model");
}
