import type { Report } from "../../model/results/report.ts";
import { type Block, titled } from "../markup/document.ts";
import { COMMENT_BYTES, fitMarkdown, JOB_SUMMARY_BYTES, toMarkdown } from "../markup/markdown.ts";
import { caseDetails } from "../sections/case-details.ts";
import { caseTable } from "../sections/case-table.ts";
import { causes } from "../sections/causes.ts";
import { gateChanges } from "../sections/gate-changes.ts";
import { footer } from "../sections/headline.ts";
import { dimensions, passes, reliability, statements } from "../sections/measures.ts";
import { remarks } from "../sections/remarks.ts";
import { opening, waysToGreen } from "../sections/ways-to-green.ts";
import { DISPLAY_LIMITS, type DisplayLimits, type ReportView, viewOf } from "../view.ts";

const SECTIONS = [opening, gateChanges, cases, causes, waysToGreen, remarks, evidence, footer];

/** The table needs a heading only to set it apart from the gate changes. */
function cases(view: ReportView): Block {
  return view.report.change?.gate_changes.length ? titled("Cases", caseTable(view)) : caseTable(view);
}

function evidence(view: ReportView): Block {
  const blocks = [caseDetails, dimensions, statements, reliability, passes].map((section) => section(view));
  return view.problems.length > 0 ? titled("Evidence", blocks) : blocks;
}

function blocksOf(view: ReportView): Block {
  return SECTIONS.map((section) => section(view));
}

function renderWithin(report: Report, most: DisplayLimits, limit: number): string {
  const view = viewOf(report, most, report.change?.pull_request !== undefined);
  return fitMarkdown((limits) => blocksOf({ ...view, limits }), most, limit);
}

/** `limit` is in bytes of UTF-8, which are never fewer than characters. */
export function renderComment(report: Report, { limit = COMMENT_BYTES } = {}): string {
  return renderWithin(report, DISPLAY_LIMITS.screen, limit);
}

export function renderJobSummary(report: Report): string {
  return renderWithin(report, DISPLAY_LIMITS.page, JOB_SUMMARY_BYTES);
}

/** A run's `diff.md`, which lists every case. */
export function renderDiff(report: Report): string {
  return toMarkdown(blocksOf(viewOf(report, DISPLAY_LIMITS.file)));
}
