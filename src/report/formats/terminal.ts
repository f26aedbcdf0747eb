import type { Forecast } from "../../model/results/forecast.ts";
import type { Report } from "../../model/results/report.ts";
import { counted, formatUsd } from "../figures.ts";
import { type Block, fold, list, paragraph, strong, table } from "../markup/document.ts";
import { toTerminal } from "../markup/terminal.ts";
import { caseEvidence } from "../sections/case-details.ts";
import { caseTable, transition } from "../sections/case-table.ts";
import { causeOf, causes, type Explained } from "../sections/causes.ts";
import { gateChanges } from "../sections/gate-changes.ts";
import { footer, headline } from "../sections/headline.ts";
import { dimensions, reliability, statements } from "../sections/measures.ts";
import { remarks } from "../sections/remarks.ts";
import { waysToGreen } from "../sections/ways-to-green.ts";
import { DISPLAY_LIMITS, namesOf, type ReportView, viewOf } from "../view.ts";
import { describeEstimate } from "./estimate.ts";

/** The verdict comes last, since that is where a terminal leaves the reader. */
const SECTIONS = [measures, problems, causes, gateChanges, remarks, waysToGreen];

export function renderTerminal(report: Report, options: { colour: boolean }): string {
  const view = viewOf(report, { ...DISPLAY_LIMITS.screen, characters: 1000 });
  const [title, verdict] = headline(view);
  return toTerminal([SECTIONS.map((section) => section(view)), fold(strong(title), [verdict, footer(view)])], options);
}

/** The outcome of one experiment, in full. */
export function renderCause(subject: Explained, options: { colour: boolean }): string {
  const all = Number.POSITIVE_INFINITY;
  return toTerminal(causeOf(subject, { rows: all, cases: all, checks: all, characters: all }), options);
}

function measures(view: ReportView): Block {
  const short = { ...view, limits: { ...view.limits, rows: 12 } };
  return [dimensions, statements, reliability].map((section) => section(short));
}

function problems(view: ReportView): Block {
  const shown = view.problems.slice(0, view.limits.cases);
  const folds = shown.map((result) => {
    const type = result.evaluation_type !== "regression" && ` (${result.evaluation_type})`;
    const summary = [transition(result), " ", strong(namesOf(result, view, view.limits.rows)), type];
    return fold(summary, caseEvidence(result, view));
  });
  return [folds, caseTable({ ...view, problems: view.problems.slice(shown.length) })];
}

export function renderForecast(forecast: Forecast, options: { colour: boolean }): string {
  const ready = forecast.cases.filter((entry) => entry.status === "ready");
  const rows = ready.map(({ name, model, sampling, attempts, likely_cost_usd: usd }) => [
    name,
    model,
    sampling === "adaptive" ? `${attempts} or more` : String(attempts),
    usd === null ? "unknown" : formatUsd(usd),
  ]);
  const remarks = [
    ...forecast.cases.flatMap((entry) =>
      entry.status === "malformed" ? entry.problems.map((problem) => `${entry.name} would be ERROR: ${problem}`) : [],
    ),
    ...forecast.uncovered_skills.map((skill) => `${skill} changed and has no cases.`),
    ...forecast.warnings,
  ];
  const expected = ready.length > 0 ? ` Expect ${describeEstimate(forecast.estimate)}` : "";
  const total = `Dry run: ${counted(ready.length, "case")} would run.${expected}`;
  return toTerminal(
    [table(["Case", "Model", "Attempts", "Likely cost"], rows), list(remarks), paragraph(total)],
    options,
  );
}
