import type { CaseResult } from "../../model/results/case-result.ts";
import { isFromSampling } from "../../model/results/check-result.ts";
import { heldText, reasonOf, unmetChecks } from "../../model/results/unmet-checks.ts";
import { counted } from "../figures.ts";
import { type Block, between, joined, type Text, table } from "../markup/document.ts";
import { badgeOf } from "../severity.ts";
import { brief, namesOf, omittedCases, type ReportView } from "../view.ts";

export function caseTable(view: ReportView): Block {
  const { problems, limits, alike } = view;
  // "regression" beside a status reads as a verdict, so types are shown only where they differ from the default.
  const typed = problems.some((result) => result.evaluation_type !== "regression");
  const shown = problems.slice(0, limits.rows);
  const rows = shown.map((result) => [
    namesOf(result, view, limits.rows),
    typed && !alike.get(result)?.length && result.evaluation_type,
    alike.get(result)?.length ? badgeOf(result.status) : transition(result),
    finding(result),
    observed(result),
  ]);
  const status = problems.some((result) => result.baseline !== null) ? "Base → now" : "Status";
  return [table(["Case", "Type", status, "What failed", "What changed"], rows), omittedCases(view, shown)];
}

/** "PASS → FAIL", or the status alone where there is no baseline. */
export function transition(result: CaseResult): Text {
  return [result.baseline && `${result.baseline.status} → `, badgeOf(result.status)];
}

export function failsOnBase(result: CaseResult): boolean {
  return result.status === "FAIL" && (result.existing_failure || result.baseline?.status === "FAIL");
}

function finding(result: CaseResult): Text {
  const unmet = unmetChecks(result);
  const others = unmet.filter((check) => check.required && !isFromSampling(check)).length - 1;
  const fixed = result.baseline?.fixed_checks.length ?? 0;
  const { stochastic } = result;
  const held = unmet[0]?.ruling && result.status !== "ERROR" ? heldText(unmet[0], result.base_name) : "";
  const needsCount = result.status === "FAIL" && held === "" && !(unmet[0] && isFromSampling(unmet[0]));
  const remarks = [
    held,
    others > 0 && `and ${counted(others, "more check")}`,
    fixed > 0 && `${counted(fixed, "check")} fixed`,
    needsCount && stochastic && `passed ${stochastic.sample_pass_count} of ${stochastic.samples}`,
    failsOnBase(result) && "already fails on the base",
  ];
  return [brief(reasonOf(result)), between(" (", joined(remarks, "; "), ")")];
}

function observed({ attribution }: CaseResult): string {
  return attribution.top === "NOT_COMPARED" ? "" : [attribution.top, ...attribution.also_observed].join(", ");
}
