import type { Command } from "commander";
import type { Terminal } from "../terminal.ts";

export function addInit(program: Command, _terminal: Terminal): void {
  program.command("init").description("Write the config, workflows and a starter case");
}
