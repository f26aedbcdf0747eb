import { type Command, Option } from "commander";
import picocolors from "picocolors";
import { DEMO_AGENTS, type DemoAgent, runDemo } from "../../commands/demo.ts";
import { doctor } from "../../commands/doctor.ts";
import { draftCases } from "../../commands/draft/draft.ts";
import { answerInit } from "../../commands/init/init.ts";
import { answerValidate } from "../../commands/validate.ts";
import { Refusal } from "../../model/problem.ts";
import type { Report } from "../../model/results/report.ts";
import { renderComment } from "../../report/formats/comment.ts";
import { answerWith, withSettings } from "../answer.ts";
import { addEvaluationOptions, names } from "../options.ts";
import type { Terminal } from "../terminal.ts";

export function addSetupCommands(program: Command, terminal: Terminal): void {
  program
    .command("init")
    .description("Write the config and the workflows")
    .option("--model <provider/model>", "the model to evaluate with")
    .option("--skill <names>", "report only on these skills, separated by commas", names)
    .action(answerWith(terminal, answerInit));

  const draft = program
    .command("draft")
    .description("Have the model propose cases, and keep what needs the skill")
    .requiredOption("--skill <name>", "the skill to draft cases for");
  addEvaluationOptions(draft)
    .option("--json", "print what was kept and dropped as JSON")
    .action(withSettings(terminal, draftCases));

  program
    .command("validate")
    .description("Check skills, cases, config and baselines, with no model")
    .option("--skill <names>", "only these skills, separated by commas", names)
    .addOption(new Option("--all", "every skill (the default)").conflicts("skill"))
    .option("--json", "print the findings as JSON")
    .action(answerWith(terminal, answerValidate));

  program
    .command("doctor")
    .description("Check tools, model, credentials and isolation")
    .option("--model <provider/model>", "the model to check, in place of the configured one")
    .option("--runner <name>", "the agent to check, in place of the configured one")
    .option("--live", "make one small call to each model, to try its key")
    .option("--json", "print the findings as JSON")
    .action(answerWith(terminal, doctor));

  program
    .command("demo")
    .description("Show a regression being caught, with no key and no network")
    .addOption(new Option("--runner <name>", "the agent").choices(Object.keys(DEMO_AGENTS)).default("opencode"))
    .action(({ runner }: { runner: DemoAgent }) => presentDemo(terminal, runner));
}

const OPENING = `runs a sample skill, release-notes, in a temporary folder.
The model is scripted: a local program that obeys simple sentences in SKILL.md. It is not a language model.
It also plays the judge, and its tokens and costs are made up.`;

const CLOSING = "To try your own skills, run `eval-harness init` in their repository.";

/** The regression is the point of the demo, so it exits 0 when that is caught. */
async function presentDemo({ host, print, colour }: Terminal, runner: DemoAgent): Promise<void> {
  const { bold, green, red } = picocolors.createColors(colour);
  const heading = (text: string) => print(`\n${bold(text)}\n\n`);
  const list = ({ cases }: Report) => {
    for (const { case_id, description, passed, status, cause } of cases) {
      print(`${(passed ? green : red)(status)}  ${case_id}: ${description}`);
      for (const { file, start_line, end_line } of cause?.changes ?? []) {
        print(`      Caused by lines ${start_line}-${end_line} of ${file}`);
      }
    }
  };

  print(`Real ${DEMO_AGENTS[runner].title} ${OPENING}`);
  heading("1. Run its cases, and record them as baselines");
  const report = await runDemo(host, runner, {
    baselined: list,
    edited(patch) {
      heading("2. A pull request rewords the skill in three places");
      print(patch.replace(/^-.*/gm, (line) => red(line)).replace(/^\+.*/gm, (line) => green(line)));
      heading("3. Run the cases again, and find out by experiment which lines are to blame");
    },
  });
  list(report);
  if (report.verdict !== "REGRESSION") {
    throw new Refusal({ message: `The demo should end in a regression, but its verdict is ${report.verdict}.` });
  }

  heading(`4. The check fails with exit code ${report.exit_code}, and the reviewer gets this comment (as Markdown)`);
  print(renderComment(report));
  print(`\n${CLOSING}`);
}
