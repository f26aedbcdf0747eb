import type { OpenedManifest } from "../evidence/grading-manifest.ts";
import { textsIn } from "../evidence/json-values.ts";
import { finalMessage, outlineTranscript } from "../evidence/transcript-outline.ts";
import { previewFile, writtenFiles } from "../evidence/workdir-files.ts";
import { clip, inline } from "../grading/excerpt.ts";
import type { Case } from "../model/case.ts";
import type { CaseResult } from "../model/case-result.ts";
import type { Evidence } from "../model/evidence.ts";
import { terminalText } from "../report/escape.ts";

const SHOWN = { calls: 100, files: 20, characters: 10_000 };

/** What a reviewer needs to decide. All that the agent wrote is indented, so that it cannot pose as a heading. */
export function describeEvidence(testCase: Case, result: CaseResult, { evidence }: OpenedManifest): string {
  const reviewChecks = testCase.checks.filter(({ kind }) => kind === "human_review");
  const files = writtenFiles(evidence);
  const sections: [string, string][] = [
    ["To review", reviewChecks.map(({ label }) => label).join("\n")],
    ["Prompt", testCase.prompt],
    ...transcriptSections(evidence),
    ...files
      .slice(0, SHOWN.files)
      .map(({ path, file }): [string, string] => [
        `File ${inline(path, 300)}`,
        clip(previewFile(file, SHOWN.characters) ?? "(binary)", SHOWN.characters) || "(empty)",
      ]),
    ["More files", files.length > SHOWN.files ? `${files.length - SHOWN.files} more are in ${evidence.workdir}` : ""],
    ["Checks", result.checks.map((check) => `${check.status} ${check.label ?? check.failed_check_id}`).join("\n")],
  ];
  const shown = sections.filter(([, body]) => body !== "");
  return terminalText(shown.map(([title, body]) => `${title}\n${indented(body)}`).join("\n\n"));
}

function transcriptSections({ transcript }: Evidence): [string, string][] {
  if (transcript.status === "unavailable") return [["Transcript", `(none: ${transcript.reason})`]];
  const outline = outlineTranscript(transcript.path);
  const calls: string[] = [];
  for (const entry of outline.entries()) {
    if (entry.type !== "tool_call") continue;
    if (calls.length === SHOWN.calls) {
      calls.push(`(the rest is in ${transcript.path})`);
      break;
    }
    calls.push(`${entry.subagent ? "(subagent) " : ""}${entry.tool}: ${inline(textsIn(entry.input).join(" "))}`);
  }
  return [
    ["Tool calls", calls.join("\n")],
    ["Final message", clip(finalMessage(outline), SHOWN.characters) || "(none)"],
  ];
}

function indented(text: string): string {
  const lines = text.trimEnd().split(/\r?\n/);
  return lines.map((line) => `  ${line}`).join("\n");
}
