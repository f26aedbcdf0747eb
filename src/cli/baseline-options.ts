import { type Command, Option } from "commander";
import type { SettingFlags } from "../model/settings.ts";
import { addEvaluationOptions, names } from "./options.ts";

export interface BaselineFlags extends SettingFlags {
  skill?: string[];
  case?: string[];
  all?: boolean;
  json?: boolean;
}

/** The flags of a command that runs cases in order to record them. */
export function addBaselineOptions(command: Command): Command {
  command
    .option("--skill <name>", "the cases of this skill; repeat it for several", names)
    .option("--case <id>", "only this case; repeat it for several", names)
    .addOption(new Option("--all", "the cases of every skill").conflicts("skill"))
    .option("--json", "print what was written as JSON")
    .hook("preAction", () => {
      const flags = command.opts<BaselineFlags>();
      if (!flags.skill && !flags.case && !flags.all) command.error("error: say which cases: --skill=NAME or --all.");
    });
  return addEvaluationOptions(command);
}
