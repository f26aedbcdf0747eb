import type { Command } from "commander";
import type { Terminal } from "../terminal.ts";

export function addTrend(program: Command, _terminal: Terminal): void {
  program.command("trend").description("Show verdicts over time");
}
