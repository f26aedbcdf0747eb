import type { Command } from "commander";
import type { Terminal } from "../terminal.ts";

export function addBudget(program: Command, _terminal: Terminal): void {
  program.command("budget").description("Show or reconcile the day's spend");
}
