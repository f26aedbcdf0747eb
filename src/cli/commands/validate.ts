import type { Command } from "commander";
import type { Terminal } from "../terminal.ts";

export function addValidate(program: Command, _terminal: Terminal): void {
  program.command("validate").description("Check cases, config and baselines, with no model");
}
