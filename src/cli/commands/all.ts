import type { Command } from "commander";
import type { Terminal } from "../terminal.ts";
import { addGradingCommands } from "./grade.ts";
import { addHistoryCommands } from "./history.ts";
import { addAb, addBaselineCommands, addExplain, addRun } from "./run.ts";
import { addHook, addSetupCommands } from "./setup.ts";

/** By their heading in the help. */
const COMMANDS = {
  "Getting started:": [addSetupCommands],
  "Commands:": [addRun, addExplain, addAb, addGradingCommands, addBaselineCommands],
  "Advanced, for gating pushes without the Action:": [addHook, addHistoryCommands],
};

export function addAllCommands(program: Command, terminal: Terminal): void {
  for (const [heading, adders] of Object.entries(COMMANDS)) {
    program.commandsGroup(heading);
    for (const add of adders) add(program, terminal);
  }
}
