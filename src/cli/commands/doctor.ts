import type { Command } from "commander";
import type { Terminal } from "../terminal.ts";

export function addDoctor(program: Command, _terminal: Terminal): void {
  program.command("doctor").description("Check tools, model, credentials and isolation");
}
