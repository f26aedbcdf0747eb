import { caseName } from "../../model/case.ts";
import type { CaseResult } from "../../model/results/case-result.ts";
import { reasonOf } from "../../model/results/unmet-checks.ts";
import { clip } from "../../model/text.ts";
import { once } from "../../system/memo.ts";
import { formatCount } from "../figures.ts";
import type { Tone } from "../markup/document.ts";
import { htmlText } from "../markup/escape.ts";
import { inlineHtml, toHtml } from "../markup/html.ts";
import { causes } from "../sections/causes.ts";
import { gateChanges } from "../sections/gate-changes.ts";
import { footer } from "../sections/headline.ts";
import { IID_NOTE, rankedDimensions, rankedReliability } from "../sections/measures.ts";
import { remarks } from "../sections/remarks.ts";
import { opening, waysToGreen } from "../sections/ways-to-green.ts";
import { badgeOf, problemsOf, SEVERITIES, type Severity, severityOf } from "../severity.ts";
import { name, nameOf, omitted, type ReportView } from "../view.ts";
import { reliabilityPlot, scorePlot, shareBar } from "./plots.ts";

const SEVERITY_LABELS: Record<Severity, [label: string, tone: Tone]> = {
  error: ["Error", "error"],
  regression: ["Regression", "bad"],
  fail: ["Fail", "bad"],
  review: ["Needs review", "review"],
  indeterminate: ["Indeterminate", "unknown"],
  unrun: ["Not run", "error"],
  known: ["Known failure", "caution"],
  flaky: ["Flaky pass", "caution"],
  pass: ["Pass", "good"],
};

const collator = once(() => new Intl.Collator("en", { numeric: true }));
/** `case-2` before `case-10`. */
export const byNumber = (a: string, b: string) => collator().compare(a, b);

const MOST_REMARKS = 12;
const MOST_PLOTTED = 30;

function sharesOf({ groups }: ReportView) {
  return SEVERITIES.filter((severity) => groups[severity].length > 0).map((severity) => {
    const [label, tone] = SEVERITY_LABELS[severity];
    return { severity, label, tone, count: groups[severity].length };
  });
}

function card(html: string): string {
  return html === "" ? "" : `<section class="card">${html}</section>`;
}

export function overviewHtml(view: ReportView): string {
  const short = { ...view, limits: { ...view.limits, rows: MOST_REMARKS, cases: 3 } };
  const verdict = toHtml(opening(short)) + problemLinks(view) + shareBar(sharesOf(view)) + toHtml(footer(view));
  const findings = [gateChanges(view), causes(short), waysToGreen(view), remarks(short)];
  return `<header class="card verdict ${badgeOf(view.report.verdict).tone}">${verdict}</header>${card(toHtml(findings))}`;
}

function problemLinks({ groups, report }: ReportView): string {
  const problems = problemsOf(groups);
  if (problems.length === 0) return "";
  const items = problems.slice(0, MOST_REMARKS).map((result) => {
    const [badge, tone] = SEVERITY_LABELS[severityOf(result)];
    return `<li>${inlineHtml({ badge, tone })} ${linkTo(result)} ${inlineHtml(clip(reasonOf(result), 160))}</li>`;
  });
  const more = toHtml(omitted(problems.length, MOST_REMARKS, "case", "below"));
  return `${report.exit_code === 0 ? "" : "<p>The check fails.</p>"}<ul class="problems">${items.join("")}</ul>${more}`;
}

export function filtersHtml(view: ReportView): string {
  const chips = sharesOf(view).map(
    ({ severity, label, tone, count }) =>
      `<label class="chip ${tone}"><input type="checkbox" name="severity" value="${severity}"> ${label} <b>${formatCount(count)}</b></label>`,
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

export function plotsHtml({ report }: ReportView): string {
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
