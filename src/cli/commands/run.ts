import { type Command, InvalidArgumentError, Option } from "commander";
import { AGENTS } from "../../agent/runners.ts";
import { answerAb } from "../../commands/ab/ab.ts";
import { reportAnswer } from "../../commands/answer.ts";
import { type AcceptOptions, accept, recordBaselines } from "../../commands/baselines/baseline.ts";
import { rebaseline } from "../../commands/baselines/rebaseline.ts";
import { explainCase } from "../../commands/explain/explain.ts";
import { applyBypass, forecastRun, type RunRequest, runCases } from "../../commands/run.ts";
import type { SettingFlags } from "../../model/settings.ts";
import { STRICT_EXIT_CODES } from "../../model/status.ts";
import { parseShard, type Shard } from "../../suite/selection.ts";
import { loadSettings } from "../../suite/settings/settings.ts";
import { formatJson } from "../../system/files.ts";
import { printAnswer, withSettings } from "../answer.ts";
import {
  addEvaluationOptions,
  addSelectionOptions,
  amount,
  asRequest,
  names,
  repeated,
  type SelectionFlags,
  wholeNumber,
} from "../options.ts";
import type { Terminal } from "../terminal.ts";

interface RunFlags extends SettingFlags, SelectionFlags, RunRequest {
  report?: string[];
  json?: boolean;
  dryRun?: boolean;
}

export function addRunCommands(program: Command, terminal: Terminal): void {
  const command = program.command("run", { isDefault: true }).description("Run cases and grade them");
  addSelectionOptions(command, "say which cases to run: --skill=NAME, --all or --changed. See eval-harness --help.")
    .option("--tag <name>", "only the cases with this tag; repeat it for any of several", names)
    .option("--changed [ref]", "the cases that differ from a Git revision (default: where the branch began)")
    .option("--shard <i/n>", "only part i of n of the selection", shard)
    .option("--strict", "exit 12 to 16 unless the verdict is PASS")
    .option("--max-regressions <n>", "exit 12 above this many regressions", wholeNumber(0));
  addEvaluationOptions(command)
    .option("--report <format:path>", "also write a junit, sarif or html report; repeatable", repeated)
    .option("--dry-run", "show what would run and its likely cost")
    .option("--json", "print results.json alone on stdout")
    .optionsGroup("Advanced:")
    .addOption(new Option("--mode <mode>", "which model tier to use").choices(["smoke", "full", "2tier"]))
    .option("--stability-samples <n>", "run a failing case this many times in all, to see if it varies", wholeNumber(1))
    .option("--trigger <name>", "what started the run, for the history", "manual")
    // The 0.5 tool accepts these and does nothing with them.
    .addOption(new Option("--debug").hideHelp())
    .addOption(new Option("--pin-env <value>").hideHelp())
    .action((flags: RunFlags) => run(flags, terminal));

  const explain = program
    .command("explain")
    .description("Find the change that broke a case, by experiment")
    .requiredOption("--skill <name>", "the case's skill")
    .requiredOption("--case <id>", "the case that fails")
    .option("--base <ref>", "a Git revision at which it passed (default: where the branch began)")
    .option("--max-attempts <n>", "give up after this many attempts", wholeNumber(1), 60);
  addEvaluationOptions(explain).option("--json", "print the cause as JSON").action(withSettings(terminal, explainCase));

  const ab = program
    .command("ab")
    .description("Compare two skills, models or agents")
    .requiredOption("--base <side>", "a skill's NAME, NAME@GIT_REF, or none")
    .requiredOption("--candidate <side>", "the same, for the side under test")
    .option("--cases <ids>", "only these cases, with commas between them", names)
    .option("--base-model <provider/model>", "the model of every case on the base")
    .option("--candidate-model <provider/model>", "the model of every case on the candidate")
    .addOption(new Option("--base-runner <name>", "the agent of every case on the base").choices(AGENTS))
    .addOption(new Option("--candidate-runner <name>", "the same, on the candidate").choices(AGENTS))
    .option("--warn-cost-increase-pct <n>", "warn if the candidate costs more than this much extra", amount)
    .option("--trigger <name>", "what started the run, for the history", "ab-compare")
    .option("--json", "print results.json alone on stdout");
  addEvaluationOptions(ab).action(withSettings(terminal, answerAb));
}

async function run(flags: RunFlags, terminal: Terminal): Promise<void> {
  const { host } = terminal;
  const request = asRequest(flags);
  if (!flags.dryRun && applyBypass(host, request)) {
    if (flags.json) terminal.print(formatJson({ bypassed: true }));
    return;
  }
  const settings = loadSettings(host, { ...flags, reports: flags.report });
  if (flags.dryRun) return printAnswer(terminal, flags, await forecastRun(settings, host, request));

  const report = await runCases(settings, host, request);
  printAnswer(terminal, flags, reportAnswer(report));
  if (report.exit_code === STRICT_EXIT_CODES.REGRESSION) {
    host.notify({ type: "info", message: "EVAL_HARNESS_REGRESSION=1" });
  }
}

function shard(text: string): Shard {
  const parsed = parseShard(text);
  if (parsed) return parsed;
  throw new InvalidArgumentError("Write it as 2/4: the part, from 1, and the number of parts.");
}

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
