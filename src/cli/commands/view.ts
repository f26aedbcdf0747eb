import type { Command } from "commander";
import type { Terminal } from "../terminal.ts";

export function addView(program: Command, _terminal: Terminal): void {
  program.command("view").description("Write the HTML report of a run");
}
