import type { Command } from "commander";
import type { Terminal } from "../terminal.ts";

export function addDemo(program: Command, terminal: Terminal): void {
  program
    .command("demo")
    .description("Show a regression being caught, with no key and no network")
    .action(async () => {
      const { presentDemo } = await import("../demo-presentation.ts");
      await presentDemo(terminal);
    });
}
