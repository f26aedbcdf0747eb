import { type Command, InvalidArgumentError } from "commander";
import { answerGrade, type GradeFlags } from "../../commands/grade/answer.ts";
import { type SealOptions, sealEvidence } from "../../commands/grade/seal.ts";
import { type ReviewOptions, review } from "../../commands/review.ts";
import { viewRun } from "../../commands/view.ts";
import { terminalText } from "../../report/markup/escape.ts";
import { answerWith, printAnswer, withSettings } from "../answer.ts";
import { numberWhere, repeated, wholeNumber } from "../options.ts";
import type { Terminal } from "../terminal.ts";

export function addGradingCommands(program: Command, terminal: Terminal): void {
  program
    .command("grade")
    .description("Grade recorded evidence, with no model")
    .requiredOption(
      "--manifest <path>",
      "a manifest, a folder to search, or a Vitest report; may be repeated",
      repeated,
    )
    .option("--out <file>", "also write the result document to this file")
    .option("--strict", "exit 14, 15 or 16 unless the result is PASS")
    .option("--json", "print the result document; one manifest always does")
    .option("--report <format:path>", "write a junit, sarif or html report; may be repeated", repeated)
    .option("--save-baselines", "record the passing tests of Vitest reports as baselines")
    .action(answerWith(terminal, (host, flags: GradeFlags) => answerGrade(flags, host)));

  program
    .command("seal")
    .description("Write a grading manifest for evidence from any producer")
    .requiredOption("--case <file>", "the case file")
    .requiredOption("--workdir <folder>", "the folder that the agent worked in")
    .option("--transcript <file>", "what the agent said: plain text or JSON lines")
    .option("--environment <file>", "an environment manifest")
    .option("--out <folder>", "the folder that holds the evidence, or a new one for redacted copies")
    .option("--run-id <id>", "the producer's name for the run (default: external)")
    .option("--skill <name>", "the skill under which reports list the case")
    .option("--sample <n>", "which attempt of a stochastic case this is", wholeNumber(1))
    .option("--provenance <json>", "any JSON that says where the evidence came from")
    .option("--json", "print the manifest's path and digest as JSON")
    .action(async (options: SealOptions & { json?: boolean }) => {
      const sealed = await sealEvidence(options, terminal.host);
      printAnswer(terminal, options, { document: sealed, preface: () => terminalText(sealed.path) });
    });

  program
    .command("review")
    .description("Show a run's evidence for a case, and record a verdict on it")
    .requiredOption("--skill <name>", "the case's skill")
    .requiredOption("--case <id>", "the case")
    .option("--run <id>", "the run (default: the newest that holds the case)")
    .option("--verdict <pass|fail>", "record this verdict; without it, the evidence is shown", verdict)
    .option("--reason <text>", "why")
    .option("--reviewer <name>", "who decided (default: Git's user.name)")
    .option("--score <0..1>", "the check's score (default: 1 for pass, 0 for fail)", score)
    .option("--json", "print the evidence, or the recorded review, as JSON")
    .action(withSettings(terminal, review));

  program
    .command("view")
    .description("Write the HTML report of a run, and print its path")
    .option("--run <run>", "a run's id or folder, such as a downloaded artifact (default: the newest run)")
    .option("--out <file>", "where to write it (default: report.html in the run's folder)")
    .action(answerWith(terminal, viewRun));
}

function verdict(text: string): ReviewOptions["verdict"] {
  const upper = text.toUpperCase();
  if (upper === "PASS" || upper === "FAIL") return upper;
  throw new InvalidArgumentError("Give pass or fail.");
}

const score = numberWhere((value) => value >= 0 && value <= 1, "a number from 0 to 1, such as 0.75");
