import type { Command } from "commander";
import { STRICT_EXIT_CODES } from "../../model/status.ts";
import type { Terminal } from "../terminal.ts";

export function addDoctor(program: Command, terminal: Terminal): void {
  program
    .command("doctor")
    .description("Check tools, model, credentials and isolation")
    .option("--model <provider/model>", "the model to check, in place of the configured one")
    .option("--live", "make one small call to each model, to try its key")
    .option("--json", "print the findings as JSON")
    .action(async ({ json, ...options }: { model?: string; live?: boolean; json?: boolean }) => {
      const { describeDiagnosis, diagnose } = await import("../../commands/doctor.ts");
      const diagnosis = await diagnose(terminal.host, options);
      terminal.print(json ? JSON.stringify(diagnosis, null, 2) : describeDiagnosis(diagnosis));
      if (!diagnosis.healthy) terminal.exitWith(STRICT_EXIT_CODES.ERROR);
    });
}
