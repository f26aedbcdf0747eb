import { Command, CommanderError } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { USAGE_EXIT_CODE } from "../model/status.ts";
import { addBaselineCommands } from "./commands/baselines.ts";
import { addGradingCommands } from "./commands/grade.ts";
import { addHistoryCommands } from "./commands/history.ts";
import { addAb, addExplain, addRun } from "./commands/run.ts";
import { addHook, addSetupCommands } from "./commands/setup.ts";
import { openTerminal } from "./terminal.ts";

/** By their heading in the help. */
const COMMANDS = {
  "Getting started:": [addSetupCommands],
  "Commands:": [addRun, addExplain, addAb, addGradingCommands, addBaselineCommands],
  "Advanced, for gating pushes without the Action:": [addHook, addHistoryCommands],
};

/** Runs one command line and sets the exit code. */
export async function runProgram(args: string[]): Promise<void> {
  const terminal = openTerminal();
  const program = new Command("eval-harness")
    .description("Evaluate agent skills on real agents")
    .version(`eval-harness v${manifest.version}`)
    .exitOverride();
  for (const [heading, adders] of Object.entries(COMMANDS)) {
    program.commandsGroup(heading);
    for (const add of adders) add(program, terminal);
  }
  try {
    refuseUnknownCommand(program, args);
    await program.parseAsync(args, { from: "user" });
  } catch (error) {
    if (error instanceof CommanderError) terminal.exitWith(error.exitCode === 0 ? 0 : USAGE_EXIT_CODE);
    else terminal.fail(error);
  } finally {
    terminal.close();
  }
}

const REMOVED_COMMANDS = ["apply", "calibrate", "metaeval"];

/** Left to the default command, such a word would get a message about the arguments of `run`. */
function refuseUnknownCommand(program: Command, [word = "-"]: string[]): void {
  const known = ["help", ...program.commands.map((command) => command.name())];
  if (word.startsWith("-") || known.includes(word)) return;
  program.error(
    REMOVED_COMMANDS.includes(word)
      ? `error: '${word}' was a command of 0.5 and is gone. See docs/migration.md.`
      : `error: unknown command '${word}'. See eval-harness --help.`,
  );
}
