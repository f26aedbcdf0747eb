import type { CaseResult } from "../../model/results/case-result.ts";
import type { Interval } from "../../model/results/reliability.ts";
import { formatDelta, formatInterval, formatScore } from "../figures.ts";
import { htmlText } from "../markup/escape.ts";
import type { DimensionScore } from "../sections/measures.ts";
import { badgeOf } from "../severity.ts";

const at = (value: number) => `${(Math.min(1, Math.max(0, value)) * 100).toFixed(1)}%`;
const dot = (value: number, kind: string) => `<circle class="${kind}" cx="${at(value)}" cy="50%" r="5"/>`;
const span = ({ lower, upper }: Interval, kind: string) =>
  `<line class="${kind}" x1="${at(lower)}" x2="${at(upper)}" y1="50%" y2="50%"/>`;

/** One line of a plot from 0 to 1. Its figures stand beside it, so the drawing is hidden from screen readers. */
const row = (labelHtml: string, marks: string, figures: string) =>
  `<li><span>${labelHtml}</span><svg aria-hidden="true">${marks}</svg><span>${htmlText(figures)}</span></li>`;

function plot(title: string, legend: string, rows: string[]): string {
  if (rows.length === 0) return "";
  const axis =
    '<li class="axis" aria-hidden="true"><span></span><span><span>0</span><span>0.5</span><span>1</span></span></li>';
  return `<figure class="plot"><figcaption class="row"><h3>${title}</h3><span>${legend}</span></figcaption><ul>${rows.join("")}${axis}</ul></figure>`;
}

export function scorePlot<T extends DimensionScore>(title: string, scores: T[], label: (score: T) => string): string {
  const rows = scores.map((score) => scoreRow(label(score), score));
  return plot(title, "○ base · ● now", rows);
}

function scoreRow(label: string, { base, now, delta }: DimensionScore): string {
  const tone = delta === undefined || Math.abs(delta) < 0.005 ? "level" : delta < 0 ? "bad" : "good";
  const marks = [
    typeof base === "number" && now !== null ? span({ lower: base, upper: now }, `move ${tone}`) : "",
    typeof base === "number" ? dot(base, "base") : "",
    now === null ? "" : dot(now, `now ${tone}`),
  ];
  const change = delta === undefined ? "" : ` (${formatDelta(delta, formatScore)})`;
  const figures = `${base === undefined ? "" : `${formatScore(base)} → `}${formatScore(now)}${change}`;
  return row(label, marks.join(""), figures);
}

export function reliabilityPlot(cases: CaseResult[], label: (result: CaseResult) => string): string {
  const rows = cases.flatMap((result) => {
    if (result.reliability?.status !== "available") return [];
    const { wilson, success_rate, successes, attempts } = result.reliability;
    const { tone } = badgeOf(result.status);
    const marks = span(wilson, `interval ${tone}`) + dot(success_rate, `now ${tone}`);
    return row(label(result), marks, `${successes} of ${attempts} · ${formatInterval(wilson)} (Wilson)`);
  });
  return plot("Reliability", "● share of attempts passed · ━ its interval", rows);
}

/** The run's cases as one bar. */
export function shareBar(shares: { count: number; tone: string }[]): string {
  let total = 0;
  let parts = "";
  for (const { count, tone } of shares) {
    parts += `<rect class="${tone}" x="${total}" width="${count}" height="1"/>`;
    total += count;
  }
  if (total === 0) return "";
  return `<svg class="shares" aria-hidden="true" viewBox="0 0 ${total} 1" preserveAspectRatio="none">${parts}</svg>`;
}
