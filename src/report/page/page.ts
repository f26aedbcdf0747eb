import { createHash } from "node:crypto";
import { caseName } from "../../model/case.ts";
import type { Report } from "../../model/results/report.ts";
import type { ListedCase } from "../browser/listed-case.ts";
import { htmlText, scriptJson } from "../markup/escape.ts";
import { DISPLAY_LIMITS } from "../markup/fitting.ts";
import { inlineHtml, toHtml } from "../markup/html.ts";
import { titleOf } from "../sections/headline.ts";
import { severityOf, worstFirst } from "../severity.ts";
import { omitted, type ReportView, viewOf } from "../view.ts";
import { type EvidenceReader, remark } from "./attempt.ts";
import { attemptsOf } from "./attempt-grid.ts";
import { caseDetailsHtml, caseRowHtml } from "./case.ts";
import { byNumber, filtersHtml, overviewHtml, plotsHtml } from "./overview.ts";

export interface PageParts {
  script: string;
  style: string;
  /** Asked worst case first, and only while there is room. */
  reader?: EvidenceReader;
  /** The most bytes that the rows may take. The cases' pages may take three times as many. */
  shareBytes?: number;
}

const SHARE_BYTES = 12 * 1024 * 1024;
const IN_THE_RUN = "in the run's folder";

/** One file that needs nothing else. Its policy lets it load nothing, and run no script but ours. */
export function renderPage(report: Report, parts: PageParts): string {
  const view = viewOf(report, { ...DISPLAY_LIMITS.page, checks: 100 }, report.change?.pull_request !== undefined);
  const cases = listCases(view, parts);
  const plots = plotsHtml(view);
  const title = inlineHtml(titleOf(view)).replace(/<[^>]+>/g, "");
  const allow = (source: string) => `'sha256-${createHash("sha256").update(source).digest("base64")}'`;
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; script-src ${allow(parts.script)}; style-src ${allow(parts.style)}">
<title>${title} · eval-harness</title>
<style>${parts.style}</style>
</head>
<body>
<div class="masthead row quiet"><span><strong>eval-harness</strong> · run <code>${htmlText(report.run_id)}</code>${plots === "" ? "" : ' · <a href="#plots">plots</a>'}</span>
<label><input id="source" type="checkbox" autocomplete="off"> Markdown as written</label>
<select id="theme" aria-label="Theme" autocomplete="off"><option value="">System</option><option value="light">Light</option><option value="dark">Dark</option></select></div>
<main>
${overviewHtml(view)}
${filtersHtml(view)}
<noscript>The list of cases needs JavaScript.</noscript>
<div id="cases"></div>
<button id="more" type="button" hidden></button>
${toHtml(omitted(report.cases.length, cases.length, "case", IN_THE_RUN))}
<p class="quiet keys"><kbd>j</kbd> <kbd>k</kbd> next and previous case · <kbd>Enter</kbd> open · <kbd>/</kbd> find · <kbd>Esc</kbd> leave the field</p>
<div id="plots">${plots}</div>
</main>
<script id="data" type="application/json">${scriptJson(cases)}</script>
<script>${parts.script}</script>
</body>
</html>
`;
}

/** The worst cases are served first, so it is the passing ones that lose their evidence when room runs out. */
function listCases(view: ReportView, { reader, shareBytes = SHARE_BYTES }: PageParts): ListedCase[] {
  const left = { rows: shareBytes, details: 3 * shareBytes };
  const spend = <T>(share: keyof typeof left, content: T): T | undefined => {
    left[share] -= Buffer.byteLength(scriptJson(content));
    return left[share] >= 0 ? content : undefined;
  };
  const noRoom = remark(`The rest is ${IN_THE_RUN}.`);
  const cases: ListedCase[] = [];
  for (const result of worstFirst(view.report.cases.toSorted((a, b) => byNumber(caseName(a), caseName(b))))) {
    const identity = { name: caseName(result), skill: result.skill, severity: severityOf(result) };
    const row = spend("rows", { ...identity, rowHtml: caseRowHtml(result), detailsHtml: noRoom });
    if (!row) break;
    // No case may take the room of the problems after it.
    const room = left.details / Math.max(8, 2 * (view.problems.length - cases.length));
    if (room > 0)
      row.detailsHtml = spend("details", caseDetailsHtml(result, view, attemptsOf(result, reader), room)) ?? noRoom;
    cases.push(row);
  }
  return cases;
}
