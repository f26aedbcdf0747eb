import { join } from "node:path";
import { Refusal } from "../../model/problem.ts";
import type { Report } from "../../model/results/report.ts";
import { STRICT_EXIT_CODES, Verdict } from "../../model/status.ts";
import { annotationsOf } from "../../report/formats/annotations.ts";
import { renderJobSummary } from "../../report/formats/comment.ts";
import { resultsPath } from "../../store/runs.ts";
import type { JobOutcome } from "./context.ts";

export function jobOutcomeOf(report: Report, runDir: string, links?: JobOutcome["outputs"]): JobOutcome {
  const { summary, verdict, exit_code: exitCode } = report;
  const classes = report.cases.map(({ attribution }) => attribution.top).filter((top) => top !== "NOT_COMPARED");
  const extent = report.nothing_affected ? "no case is affected" : `${summary.pass} of ${summary.total} cases passed`;
  return {
    exitCode,
    headline: `${verdict}: ${extent}.`,
    summary: renderJobSummary(report),
    annotations: annotationsOf(report),
    outputs: {
      verdict,
      total: summary.total,
      pass: summary.pass,
      fail: summary.fail,
      error: summary.error,
      "needs-review": summary.needs_review,
      indeterminate: summary.indeterminate,
      regressions: summary.regression_count,
      attribution: [...new Set(classes)].sort().join(","),
      "total-cost-usd": formatCost(report.spend.usd),
      ...pathsIn(runDir),
      ...links,
    },
  };
}

/** A refusal that carries no verdict's exit code, such as one of usage, is ERROR. */
export function verdictOfRefusal(error: unknown): { verdict: Verdict; exitCode: number } {
  const code = error instanceof Refusal ? error.exitCode : undefined;
  const verdict = Verdict.options.find((each) => each !== "PASS" && STRICT_EXIT_CODES[each] === code) ?? "ERROR";
  return { verdict, exitCode: STRICT_EXIT_CODES[verdict] };
}

export function pathsIn(runDir: string): JobOutcome["outputs"] {
  return { "report-path": join(runDir, "diff.md"), "results-path": resultsPath(runDir) };
}

/** A plain decimal with at least two places, never an exponent: shell scripts read it. */
function formatCost(usd: number | null): string {
  return usd === null ? "null" : usd.toFixed(9).replace(/0{1,7}$/, "");
}

/** A refusal is expected, and its message says all. */
export function stackOfFault(error: unknown): string | undefined {
  return error instanceof Error && !(error instanceof Refusal) ? error.stack : undefined;
}
