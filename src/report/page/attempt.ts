import type { SentToJudge } from "../../model/evidence.ts";
import type { CheckResult } from "../../model/results/check-result.ts";
import { counted } from "../figures.ts";
import { type Block, code, joined, note, type Text } from "../markup/document.ts";
import { htmlText } from "../markup/escape.ts";
import { detailsHtml, inlineHtml, preformatted, remark, toHtml } from "../markup/html.ts";

export type ShownStep = { nested?: boolean } & (
  | { kind: "message"; speaker: string; text: string; isMarkdown?: boolean }
  | { kind: "tool"; tool: string; gist: string; input: string; output?: string; failed?: boolean }
  | { kind: "gap"; steps: number }
);

export interface ShownFile {
  path: string;
  /** `present`: it did not change, or whether it did is not known. */
  change: "added" | "modified" | "deleted" | "present" | "missing";
  isChecked?: boolean;
  text?: string;
  /** A `data:` address. */
  image?: string;
  /** What of it the page lacks. */
  missing?: string;
}

/** What one attempt did, cut down to what a page can hold. */
export interface ShownAttempt {
  steps: ShownStep[];
  files: ShownFile[];
  omittedFiles: number;
  sentToJudge?: SentToJudge[];
  /** Why some or all of it cannot be shown. */
  problem?: string;
}

/** An attempt's manifest, in the folder of this run or of another. */
export type AttemptPlace = { path: string; run_id?: string };
export type FileDiff = { file: string; diff: string };

export interface EvidenceReader {
  checks(place: AttemptPlace): CheckResult[];
  attempt(place: AttemptPlace): ShownAttempt;
  diffs(base: AttemptPlace, now: AttemptPlace): FileDiff[];
}

const MOST_DIFFS = 20;

export function attemptHtml(attempt: ShownAttempt): string {
  const sent = (attempt.sentToJudge ?? []).map(sentToJudge).join("");
  return timeline(attempt) + files(attempt) + (sent && `<h5>What the judge was sent</h5>${sent}`);
}

export function diffsHtml(diffs: readonly FileDiff[]): string {
  const boxes = diffs
    .slice(0, MOST_DIFFS)
    .map(({ file, diff }) =>
      /^@@ [^\n]*$/.test(diff)
        ? fileBox([code(file), `: ${diff.slice(3)}`])
        : fileBox(code(file), preformatted(diff, "diff"), true),
    );
  return boxes.join("") + (diffs.length > MOST_DIFFS ? remark("More files differ than are shown.") : "");
}

/** The page's script renders Markdown, and keeps the text as it was written beside it. */
function said(text: string, isMarkdown = false): string {
  return `<p class="said${isMarkdown ? " markdown" : ""}">${htmlText(text.trim())}</p>`;
}

function sentToJudge({ model, target_file, system, prompt, images }: SentToJudge): string {
  const title = [code(model), " on ", target_file === null ? "the attempt" : code(target_file)];
  const notes = images.map((path) => note("With the image ", code(path)));
  return fileBox(title, preformatted(system) + preformatted(prompt) + toHtml(notes));
}

function timeline({ steps, problem }: ShownAttempt): string {
  const list = steps.length > 0 ? `<ol class="timeline">${steps.map(stepHtml).join("")}</ol>` : "";
  return list + (problem === undefined ? "" : remark(problem)) || remark("The transcript is empty.");
}

function stepHtml(step: ShownStep): string {
  const item = (tone: string, html: string) => `<li class="${tone}${step.nested ? " nested" : ""}">${html}</li>`;
  switch (step.kind) {
    case "gap":
      return item("level", remark(`… ${counted(step.steps, "more step")} in the transcript file`));
    case "message":
      return item("level", `<span class="quiet">${htmlText(step.speaker)}</span>${said(step.text, step.isMarkdown)}`);
    case "tool": {
      const failure: Text = step.failed && [{ badge: "failed", tone: "bad" }, " "];
      const summary = inlineHtml([{ strong: code(step.tool) }, " ", failure, code(step.gist)]);
      const value = (label: string, text?: string): Block =>
        text && { type: "verbatim", language: "text", label, text };
      const values = toHtml(value("Input", step.input), value("Result", step.output));
      return item(step.failed ? "bad" : "review", detailsHtml(`<span class="call one-line">${summary}</span>`, values));
    }
  }
}

function fileBox(summary: Text, content?: string, open = false): string {
  const title = inlineHtml(summary);
  return `<div class="file">${content === undefined ? title : detailsHtml(title, content, open)}</div>`;
}

function files({ files, omittedFiles }: ShownAttempt): string {
  const boxes = files.map(({ path, change, isChecked, text, image, missing }) => {
    const picture = image ? `<img alt="${htmlText(path)}" src="${htmlText(image)}">` : "";
    const body = text === undefined ? "" : /\.(md|markdown)$/i.test(path) ? said(text, true) : preformatted(text);
    const title = [code(path), " ", joined([change, isChecked && "read by a check", missing], ", ")];
    return fileBox(title, picture + body || undefined, isChecked || image !== undefined);
  });
  const more = omittedFiles > 0 ? remark(`… and ${counted(omittedFiles, "more file")} in the attempt's folder.`) : "";
  return boxes.length === 0 ? "" : `<h5>Files</h5>${boxes.join("")}${more}`;
}
