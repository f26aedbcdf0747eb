import { error, info, summary as jobSummary, notice, setOutput, warning } from "@actions/core";
import type { JobOutcome } from "../bot/job/context.ts";
import type { Redactor } from "../evidence/secrets/redaction.ts";
import type { ProgressEvent } from "../model/host.ts";
import { messageOf } from "../model/problem.ts";
import { progressLine } from "../report/formats/progress-line.ts";
import { oneLine, terminalText } from "../report/markup/escape.ts";

// All that the step says to the runner. The runner obeys commands in the log, so every text is made inert first.

/** GitHub shows ten of each level for a step, and the verdict needs one. */
const MOST_ANNOTATIONS = 9;
const ANNOTATORS = { error, warning, notice };

const inert = (text: string) => terminalText(oneLine(text));

export function logProgress(event: ProgressEvent, redactor: Redactor): void {
  if (event.type === "warning") {
    warning(inert(redactor.text(event.message)));
    return;
  }
  const line = progressLine(event);
  if (line !== undefined) info(redactor.text(line));
}

export async function showOutcome(outcome: JobOutcome): Promise<void> {
  const { exitCode, headline, summary, annotations = [], outputs } = outcome;
  // The number itself reaches only the runner's debug log.
  if (exitCode === 0) info(inert(`[eval-harness] ${headline}`));
  else error(inert(`${headline} Exit code ${exitCode}.`), { title: "eval-harness" });

  for (const level of ["error", "warning", "notice"] as const) {
    const ofLevel = annotations.filter((each) => each.level === level);
    for (const [index, { message, title, file, startLine, endLine }] of ofLevel.entries()) {
      if (index < MOST_ANNOTATIONS) ANNOTATORS[level](message, { title, file, startLine, endLine });
      else info(inert(`[eval-harness] ${title}: ${message}`));
    }
  }
  for (const [name, value] of Object.entries({ ...outputs, "exit-code": exitCode })) setOutput(name, value ?? "");
  if (summary === undefined) return;
  await jobSummary
    .addRaw(summary, true)
    .write()
    .catch((cause) => warning(inert(`The job summary could not be written: ${messageOf(cause)}`)));
}
