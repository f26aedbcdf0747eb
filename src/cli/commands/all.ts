import type { Command } from "commander";
import type { Terminal } from "../terminal.ts";
import { addGatingCommands } from "./gating.ts";
import { addGradingCommands } from "./grade.ts";
import { addBaselineCommands, addRunCommands } from "./run.ts";
import { addSetupCommands } from "./setup.ts";

export function addAllCommands(program: Command, terminal: Terminal): void {
  addSetupCommands(program.commandsGroup("Getting started:"), terminal);
  addRunCommands(program.commandsGroup("Commands:"), terminal);
  addGradingCommands(program, terminal);
  addBaselineCommands(program, terminal);
  addGatingCommands(program.commandsGroup("Advanced, for gating pushes without the Action:"), terminal);
}
