import { Command, CommanderError } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { USAGE_EXIT_CODE } from "../model/status.ts";
import { terminalText } from "../report/markup/escape.ts";
import { optimiseOnlyHottestCode } from "../system/v8-flags.ts";
import { addGradingCommands } from "./commands/grade.ts";
import { openTerminal } from "./terminal.ts";

/** Runs one command line and sets the exit code. */
export async function runProgram(args: string[]): Promise<void> {
  const terminal = openTerminal();
  const program = new Command("eval-harness")
    .description("Evaluate agent skills on real agents")
    .version(`eval-harness v${manifest.version}`)
    .configureOutput({ outputError: (text, write) => write(terminalText(text)) })
    .exitOverride();
  // Scripts grade one manifest at a time, and would wait each time for all the other commands to load.
  const add = args[0] === "grade" ? addGradingCommands : (await import("./commands/all.ts")).addAllCommands;
  add(program, terminal);
  if (args[0] !== "grade") optimiseOnlyHottestCode({ besideAgents: args[0] === "run" });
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
