import type { Command } from "commander";
import { type AcceptOptions, accept } from "../../commands/baselines/accept.ts";
import { recordBaselines } from "../../commands/baselines/baseline.ts";
import { rebaseline } from "../../commands/baselines/rebaseline.ts";
import { withSettings } from "../answer.ts";
import { addEvaluationOptions, addSelectionOptions, asRequest, type SelectionFlags } from "../options.ts";
import type { Terminal } from "../terminal.ts";

/** A command that runs cases in order to record them. */
function addRecording(command: Command, terminal: Terminal, record: typeof recordBaselines): void {
  addSelectionOptions(command, "say which cases: --skill=NAME or --all.");
  addEvaluationOptions(command.option("--json", "print what was written as JSON")).action(
    withSettings(terminal, (settings, host, flags: SelectionFlags) =>
      record(settings, host, { ...asRequest(flags), trigger: command.name() }),
    ),
  );
}

export function addBaselineCommands(program: Command, terminal: Terminal): void {
  const baselineCommand = program
    .command("baseline")
    .description("Run cases and, if all pass, record them as baselines")
    .option("--force", "replace baselines that exist")
    .option("--portable", "later runs do not count another model or OpenCode version as a change");
  addRecording(baselineCommand, terminal, recordBaselines);

  program
    .command("accept")
    .description("Make a recorded pass the baseline of a case")
    .requiredOption("--skill <name>", "the case's skill")
    .requiredOption("--case <id>", "the case")
    .option("--run <id>", "exactly this run (default: the newest that holds the case)")
    .option("--bless-env", "adopt the run's environment too")
    .option("--yes", "do not ask before adopting it")
    .option("--json", "print what was written as JSON")
    .action(
      withSettings(terminal, (settings, host, flags: Omit<AcceptOptions, "confirm"> & { yes?: boolean }) =>
        accept(settings, host, { ...flags, confirm: async (question) => flags.yes || terminal.confirm(question) }),
      ),
    );

  const rebaselineCommand = program
    .command("rebaseline")
    .description("Run cases and replace all of their baselines, or none")
    .option("--accept-model-change", "after a change of model, record failing cases too");
  addRecording(rebaselineCommand, terminal, rebaseline);
}
