import { type Command, Option } from "commander";
import { STRICT_EXIT_CODES } from "../../model/status.ts";
import type { Terminal } from "../terminal.ts";

export function addValidate(program: Command, terminal: Terminal): void {
  program
    .command("validate")
    .description("Check cases, config and baselines, with no model")
    .option("--skill <names>", "only these skills, separated by commas")
    .addOption(new Option("--all", "every skill (the default)").conflicts("skill"))
    .option("--json", "print the findings as JSON")
    .action(async (options: { skill?: string; json?: boolean }) => {
      const { describeValidation, validateProject } = await import("../../commands/validate.ts");
      const validation = await validateProject(terminal.host, options.skill?.split(","));
      terminal.print(options.json ? JSON.stringify(validation, null, 2) : describeValidation(validation));
      if (!validation.valid) terminal.exitWith(STRICT_EXIT_CODES.ERROR);
    });
}
