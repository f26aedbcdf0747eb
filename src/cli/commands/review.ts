import type { Command } from "commander";
import type { Terminal } from "../terminal.ts";

export function addReview(program: Command, _terminal: Terminal): void {
  program.command("review").description("Look at the evidence of a case and record a verdict");
}
