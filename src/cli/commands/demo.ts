import type { Command } from "commander";
import type { Terminal } from "../terminal.ts";

export function addDemo(program: Command, _terminal: Terminal): void {
  program.command("demo").description("Show a regression being caught, with no key and no network");
}
