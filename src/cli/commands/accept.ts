import type { Command } from "commander";
import type { Terminal } from "../terminal.ts";

export function addAccept(program: Command, _terminal: Terminal): void {
  program.command("accept").description("Record a passing run of a case as its baseline");
}
