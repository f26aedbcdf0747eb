import { type CaseResult, isOnlyGraded } from "../../model/results/case-result.ts";
import type { CheckResult } from "../../model/results/check-result.ts";
import { brokenChecks, fixedChecks, labelOf, unmetChecks } from "../../model/results/unmet-checks.ts";
import type { Status } from "../../model/status.ts";
import { clip } from "../../model/text.ts";
import { type Block, code, fold, joined, labelled, list, paragraph, type Text } from "../markup/document.ts";
import { badgeOf } from "../severity.ts";
import {
  brief,
  type DisplayLimits,
  name,
  namesOf,
  omittedCases,
  type ReportView,
  series,
  someBlocks,
} from "../view.ts";
import { failsOnBase } from "./case-table.ts";
import { checkEvidence, checkTitle, valueBlock } from "./check-details.ts";
import { COMMENT_COMMANDS, reviewCommand } from "./ways-to-green.ts";

const MOST_ATTEMPTS = 20;

const SUBJECTS: Record<Status, string> = {
  PASS: "",
  FAIL: ": expected and actual",
  ERROR: ": what went wrong",
  NEEDS_REVIEW: ": what to review",
  INDETERMINATE: ": what is missing",
};

/** Each case that needs attention, folded. One that waits for a reviewer is open, and is not crowded out. */
export function caseDetails(view: ReportView): Block {
  const { problems, groups, limits } = view;
  const shown = [...new Set([...problems.slice(0, limits.cases), ...groups.review.slice(0, limits.cases)])];
  const folds = shown.map((result) => {
    const summary = [badgeOf(result.status), " ", namesOf(result, view, 1), SUBJECTS[result.status]];
    return fold(summary, caseEvidence(result, view), result.status === "NEEDS_REVIEW");
  });
  return [folds, shown.length > 0 && omittedCases(view, shown)];
}

export function caseEvidence(result: CaseResult, view: ReportView): Block {
  const { limits } = view;
  const unmet = unmetChecks(result);
  return [
    someBlocks(unmet, limits.checks, "check", (check) => [
      paragraph(checkTitle(check, limits, result.base_name)),
      checkEvidence(check, limits),
    ]),
    result.status === "FAIL" && valueBlock("The agent's answer", unmet.find((check) => check.answer)?.answer, limits),
    caseFacts(result, limits),
    caseCommands(result, view),
  ];
}

export function caseFacts(result: CaseResult, limits: DisplayLimits): Block {
  const { stability, source, attempts, cause, description } = result;
  const { top, next_step } = result.attribution;
  const checks = (label: string, some: CheckResult[]) => some.length > 0 && labelled(label, namedChecks(some, limits));
  const [broken, fixed] = [brokenChecks(result), fixedChecks(result)];
  // "PASS → FAIL" above the unmet checks already says that all of them broke.
  const allBroke = result.regression && fixed.length === 0 && broken.length === unmetChecks(result).length;
  const statuses = series(attempts, MOST_ATTEMPTS, ({ status, reused }) => (reused ? `${status} (reused)` : status));
  const sameness = stability.byte_identical ? "the same" : "different";
  const needsAdvice = cause?.outcome !== "found" && !isOnlyGraded(result);
  return list([
    !allBroke && checks("Broken since the baseline", broken),
    checks("Fixed since the baseline", fixed),
    failsOnBase(result) && labelled("Not new", "it already fails on the base."),
    top !== "NOT_COMPARED" && labelled("What changed", attribution(result, limits)),
    needsAdvice && next_step && labelled("Next step", clip(next_step, limits.characters)),
    attempts.some(({ status, reused }) => reused || status !== result.status) && labelled("Attempts", statuses),
    stability.performed && labelled("Stability", `${stability.samples} runs gave ${sameness} results.`),
    !!result.earlier?.length && labelled("Earlier", earlierResults(result)),
    labelled("Case", [name(`${source.file}:${source.line}`), description && ` · ${brief(description)}`]),
  ]);
}

export function namedChecks(checks: CheckResult[], limits: DisplayLimits): Text {
  return series(checks, Math.max(limits.checks, 3), (check) => `“${brief(labelOf(check))}”`);
}

export function earlierResults({ earlier = [] }: CaseResult): Text {
  return series(earlier, 5, ({ status, reason }) => `${status} (${brief(reason)})`);
}

function attribution({ attribution, env_delta }: CaseResult, limits: DisplayLimits): Text {
  const keys = env_delta.keys_changed.filter((key) => key !== "__no_baseline__");
  const evidence = attribution.explanation
    ? clip(attribution.explanation, limits.characters)
    : keys.length > 0 && ["Differs from the baseline: ", series(keys, 10, name), "."];
  const also = attribution.also_observed.length > 0 && `Also observed: ${attribution.also_observed.join(", ")}.`;
  return joined([`${attribution.top}.`, evidence, also], " ");
}

export function caseCommands(result: CaseResult, { report, offersCommands, limits }: ReportView): Block {
  const command = (label: string, text: string): Block => ({ type: "verbatim", language: "sh", label, text });
  if (result.status !== "NEEDS_REVIEW" || isOnlyGraded(result))
    return result.rerun && command("Reproduce", clip(result.rerun, limits.characters));
  if (!offersCommands) return command("Review", reviewCommand(result));
  return [
    command("To approve it, comment", COMMENT_COMMANDS.review(report, result, "pass")),
    paragraph("To reject it: ", code(`${COMMENT_COMMANDS.review(report, result, "fail")} REASON`)),
  ];
}
