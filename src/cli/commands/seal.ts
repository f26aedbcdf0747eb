import type { Command } from "commander";
import type { Terminal } from "../terminal.ts";

export function addSeal(program: Command, _terminal: Terminal): void {
  program.command("seal").description("Write a grading manifest for a case, workdir and transcript");
}
