import { createHash } from "node:crypto";
import { caseName } from "../../model/case.ts";
import { groupBy } from "../../model/collections.ts";
import type { CaseResult } from "../../model/results/case-result.ts";
import type { Report } from "../../model/results/report.ts";
import { reasonOf } from "../../model/results/unmet-checks.ts";
import { clip } from "../../model/text.ts";
import { once } from "../../system/memo.ts";
import type { ListedCase } from "../browser/listed-case.ts";
import { formatCount } from "../figures.ts";
import { htmlText, scriptJson } from "../markup/escape.ts";
import { inlineHtml, remark, toHtml } from "../markup/html.ts";
import { causes } from "../sections/causes.ts";
import { gateChanges } from "../sections/gate-changes.ts";
import { footer, titleOf } from "../sections/headline.ts";
import { IID_NOTE, rankedDimensions, rankedReliability } from "../sections/measures.ts";
import { remarks } from "../sections/remarks.ts";
import { opening, waysToGreen } from "../sections/ways-to-green.ts";
import { badgeOf, problemsOf, SEVERITIES, severityOf, worstFirst } from "../severity.ts";
import { DISPLAY_LIMITS, name, nameOf, omitted, type ReportView, viewOf } from "../view.ts";
import type { EvidenceReader } from "./attempt.ts";
import { attemptsOf } from "./attempt-grid.ts";
import { caseDetailsHtml, caseRowHtml } from "./case.ts";
import { reliabilityPlot, scorePlot, shareBar } from "./plots.ts";

const MOST_REMARKS = 12;
const MOST_PLOTTED = 30;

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

const collator = once(() => new Intl.Collator("en", { numeric: true }));
/** `case-2` before `case-10`. */
export const byNumber = (a: string, b: string) => collator().compare(a, b);

function sharesOf({ report }: ReportView) {
  const groups = groupBy(worstFirst(report.cases), (result) => [severityOf(result)]);
  return [...groups].map(([severity, cases]) => ({ severity, ...SEVERITIES[severity], count: cases.length }));
}

function card(html: string): string {
  return html === "" ? "" : `<section class="card">${html}</section>`;
}

function overviewHtml(view: ReportView): string {
  const short = { ...view, limits: { ...view.limits, rows: MOST_REMARKS, cases: 3 } };
  const verdict = toHtml(opening(short)) + problemLinks(view) + shareBar(sharesOf(view)) + toHtml(footer(view));
  const findings = [gateChanges(view), causes(short), waysToGreen(view), remarks(short)];
  return `<header class="card verdict ${badgeOf(view.report.verdict).tone}">${verdict}</header>${card(toHtml(findings))}`;
}

function problemLinks({ groups, report }: ReportView): string {
  const problems = problemsOf(groups);
  if (problems.length === 0) return "";
  const items = problems.slice(0, MOST_REMARKS).map((result) => {
    const badge = inlineHtml(SEVERITIES[severityOf(result)]);
    return `<li>${badge} ${linkTo(result)} ${inlineHtml(clip(reasonOf(result), 160))}</li>`;
  });
  const more = toHtml(omitted(problems.length, MOST_REMARKS, "case", "below"));
  return `${report.exit_code === 0 ? "" : "<p>The check fails.</p>"}<ul class="problems">${items.join("")}</ul>${more}`;
}

function filtersHtml(view: ReportView): string {
  const chips = sharesOf(view).map(
    ({ severity, badge, tone, count }) =>
      `<label class="chip ${tone}"><input type="checkbox" name="severity" value="${severity}"> ${badge} <b>${formatCount(count)}</b></label>`,
  );
  const skills = [...new Set(view.report.cases.map((result) => result.skill))].sort(byNumber).map(htmlText);
  return `<form id="filters" class="row" autocomplete="off">
<h2>Cases</h2><output id="count" class="quiet"></output>
<select id="skill" aria-label="Skill"><option value="">All skills</option>${skills.map((skill) => `<option value="${skill}">${skill}</option>`).join("")}</select>
<input id="search" type="search" aria-label="Find a case" placeholder="Find a case">
<fieldset class="row" aria-label="Status">${chips.join("")}</fieldset>
</form>`;
}

function linkTo(result: CaseResult): string {
  return `<a href="#${htmlText(new URLSearchParams({ case: caseName(result) }).toString())}">${inlineHtml(nameOf(result))}</a>`;
}

function plotsHtml({ report }: ReportView): string {
  const scores = rankedDimensions(report.cases);
  const repeated = rankedReliability(report.cases).filter((result) => result.reliability?.status === "available");
  const rest = (total: number) => omitted(total, MOST_PLOTTED, "row", "under their cases");
  const label = (score: (typeof scores)[number]) => `${linkTo(score.result)} ${inlineHtml(name(score.dimension))}`;
  const intervals = reliabilityPlot(repeated.slice(0, MOST_PLOTTED), linkTo);
  return (
    card(scorePlot("Dimensions", scores.slice(0, MOST_PLOTTED), label) + toHtml(rest(scores.length))) +
    card(intervals && intervals + toHtml(rest(repeated.length), IID_NOTE))
  );
}
