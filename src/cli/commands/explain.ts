import type { Command } from "commander";
import type { Terminal } from "../terminal.ts";

export function addExplain(program: Command, _terminal: Terminal): void {
  program.command("explain").description("Find the change that broke a case, by experiment");
}
