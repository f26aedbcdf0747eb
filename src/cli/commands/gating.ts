import { text } from "node:stream/consumers";
import { type Command, Option } from "commander";
import type { Answer } from "../../commands/answer.ts";
import { reconcileBudget, showBudget } from "../../commands/history/budget.ts";
import { promote, status, trend } from "../../commands/history/status.ts";
import { installHook, uninstallHook } from "../../commands/hook/install.ts";
import { evaluatePushes } from "../../commands/hook/pre-push.ts";
import type { Settings } from "../../model/settings.ts";
import { renderTerminal } from "../../report/formats/terminal.ts";
import { terminalText } from "../../report/markup/escape.ts";
import { withSettings } from "../answer.ts";
import { amount, wholeNumber } from "../options.ts";
import type { Terminal } from "../terminal.ts";

export function addGatingCommands(program: Command, terminal: Terminal): void {
  const answer = <Flags>(ask: (settings: Settings, flags: Flags) => Answer) =>
    withSettings(terminal, (settings, _, flags: Flags) => ask(settings, flags));

  const hook = program.command("hook").description("Run the cases that a push changes, from Git's pre-push hook");
  hook
    .command("install")
    .description("Add the pre-push hook, keeping any hook that is there")
    .action(async () => terminal.print(terminalText(await installHook(terminal.host))));
  hook
    .command("uninstall")
    .description("Remove it, and put the earlier hook back")
    .action(async () => terminal.print(terminalText(await uninstallHook(terminal.host))));
  hook
    .command("pre-push")
    .description("What the hook runs; it reads Git's list of pushed refs")
    .action(() => prePush(terminal));

  program
    .command("status")
    .description("Show whether regressions block, and the newest runs")
    .option("--skill <name>", "only runs of this skill")
    .option("--latest", "show the newest run's diff.md")
    .addOption(new Option("--promotion-ready", "as promote --check").conflicts("latest"))
    .option("--json", "print JSON; with --latest, that run's results")
    .action(answer(status));

  program
    .command("trend")
    .description("List past runs, oldest first")
    .option("--skill <name>", "only runs of this skill")
    .option("--last <n>", "how many runs", wholeNumber(1), 20)
    .option("--json", "print the runs as JSON")
    .action(answer(trend));

  program
    .command("promote")
    .description("Make regressions block, after enough green days")
    .option("--check", "only say whether promotion is due; exit 2 if not")
    .addOption(new Option("--force", "promote without the green days").conflicts("check"))
    .option("--json", "print the daily stats as JSON")
    .action(answer(promote));

  const budget = program
    .command("budget")
    .description("Show today's spend against the daily budget")
    .option("--json", "print the day as JSON")
    .action(answer(showBudget));
  budget
    .command("reconcile")
    .description("Settle today's unknown spend, so that budget-gated runs can go on")
    .requiredOption("--usd <amount>", "what it cost in all, besides what was measured", amount)
    .option("--reason <text>", "for the audit event")
    .action(answer(reconcileBudget));
}

async function prePush(terminal: Terminal): Promise<void> {
  const { host } = terminal;
  const refs = process.stdin.isTTY ? "" : await text(process.stdin);
  for await (const report of evaluatePushes(host, refs)) {
    terminal.print(renderTerminal(report, terminal));
    if (report.exit_code === 0) continue;
    const message = "The push is stopped. EVAL_BYPASS=1 git push goes ahead, and is recorded.";
    host.notify({ type: "warning", message });
    return terminal.exitWith(report.exit_code);
  }
}
