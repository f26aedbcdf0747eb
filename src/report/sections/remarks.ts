import { groupBy } from "../../model/collections.ts";
import type { CaseResult } from "../../model/results/case-result.ts";
import type { Decision } from "../../model/results/pull-request.ts";
import { brokenChecks, fixedChecks, heldText, labelOf } from "../../model/results/unmet-checks.ts";
import { clip } from "../../model/text.ts";
import { counted, formatRate, formatUsd, shortCommit } from "../figures.ts";
import { type Block, code, joined, type Text, titled } from "../markup/document.ts";
import { isReused } from "../severity.ts";
import { brief, type DisplayLimits, name, nameOf, type ReportView, series, someItems } from "../view.ts";
import { earlierResults, namedChecks } from "./case-details.ts";

const caution = (word: string, ...text: Text[]): Text => [{ badge: word, tone: "caution" }, ": ", text];
const good = (word: string, ...text: Text[]): Text => [{ badge: word, tone: "good" }, ": ", text];

/** What does not set the verdict, but should not be missed. */
export function remarks(view: ReportView): Block {
  const { report, groups, limits } = view;
  const notices = (level: "warning" | "info") => report.notices.filter((notice) => notice.level === level);
  const passing = [...groups.flaky, ...groups.pass];
  const items = [
    ...unrun(view),
    ...notices("warning").map(({ message }) => caution("Warning", clip(message, limits.characters))),
    uncovered(view),
    ...(report.change?.decisions ?? []).map(decision),
    ...report.summary.triggers.map(({ skill, measured, total, precision, recall }) => [
      "Triggering of ",
      name(skill),
      `: precision ${formatRate(precision)}, recall ${formatRate(recall)}`,
      ` (${measured} of ${counted(total, "query", "queries")} measured).`,
    ]),
    unsteady(view),
    ...groups.flaky.map((result) => caution("Flaky", nameOf(result), flakiness(result))),
    ...passing.flatMap((result) => progress(result, view)),
    ...groups.known.map((result) =>
      caution("Known failure", nameOf(result), ` still fails (${brief(result.known_failure ?? "")}).`),
    ),
    ...caseWarnings(view),
    unnoticedEdits(view),
    ...notices("info").map(({ message }) => clip(message, limits.characters)),
  ];
  return titled("Worth knowing", someItems(items, limits));
}

function unrun({ groups, limits }: ReportView): Text[] {
  return [...groupBy(groups.unrun, (result) => [result.not_run ?? ""])].map(([reason, cases]) =>
    caution(`${counted(cases.length, "case")} not run`, series(cases, limits.rows, nameOf), `. ${brief(reason)}`),
  );
}

function unsteady({ report, limits }: ReportView): Text {
  const found = report.cases.flatMap(({ checks, base_name }) =>
    checks
      .filter((check) => check.ruling === "unsteady" && check.base_tally)
      .map((check) => `“${brief(labelOf(check))}” (${heldText(check, base_name)})`),
  );
  const listed = series(found, Math.min(3, limits.checks), (each) => each);
  return found.length > 0 && caution("Unsteady, and not shown to be worse", listed, ".");
}

function caseWarnings({ report }: ReportView): Text[] {
  const byWarning = [...groupBy(report.cases, (result) => result.warnings)];
  return byWarning.map(([warning, cases]) => caution("Warning", series(cases, 3, nameOf), `: ${brief(warning)}`));
}

function unnoticedEdits({ report, limits }: ReportView): Text {
  const spared = report.cases.filter((result) => isReused(result) && result.attempts.some((each) => each.unnoticed));
  if (spared.length === 0) return undefined;
  const files = [...new Set(spared.flatMap(({ attempts }) => attempts.flatMap(({ unnoticed = [] }) => unnoticed)))];
  const reason =
    files.length > 0
      ? ["no attempt on record opened ", series(files, limits.rows, name)]
      : "the names and descriptions by which skills are picked are unchanged";
  return good("No new attempt needed", series(spared, limits.rows, nameOf), ", because ", reason, ".");
}

function uncovered({ report: { uncovered_skills: skills }, limits }: ReportView): Text {
  const lack = ` changed and ${skills.length === 1 ? "has" : "have"} no cases. `;
  const advice = [code("eval-harness draft --skill=NAME"), " proposes some."];
  return skills.length > 0 && caution("Not covered", series(skills, limits.rows, name), lack, advice);
}

/** An attempt's own status also counts statements that block nothing. */
function flakiness({ attempts, stochastic }: CaseResult): string {
  const passes = stochastic?.sample_pass_count ?? attempts.filter((attempt) => attempt.status === "PASS").length;
  return passes < attempts.length
    ? ` passed, but only in ${passes} of ${attempts.length} attempts.`
    : " passed, but not every time.";
}

/** What moved in a passing case. */
function progress(result: CaseResult, { limits }: ReportView): Text[] {
  const broken = brokenChecks(result);
  return [
    broken.length > 0 &&
      caution("Optional check broken", nameOf(result), " no longer meets ", namedChecks(broken, limits), "."),
    improvement(result, limits),
    !!result.earlier?.length &&
      caution("Run again", nameOf(result), " passes now. Earlier: ", earlierResults(result), "."),
  ];
}

function improvement(result: CaseResult, limits: DisplayLimits): Text {
  if (result.known_failure !== undefined)
    return good("Passes now", nameOf(result), " is marked ", code("known_failure"), ". Remove the mark to guard it.");
  if (result.baseline?.status === "FAIL") return good("Fixed", nameOf(result), " failed on the base and passes now.");
  const fixed = fixedChecks(result);
  return fixed.length > 0 && good("Improved", nameOf(result), " now meets ", namedChecks(fixed, limits), ".");
}

const DECISIONS: Record<Decision["kind"], string> = {
  review: "reviewed",
  accept: "accepted the gate changes",
  waive: "waived the check",
  rerun: "asked for fresh attempts of",
  explain: "asked for the cause of",
  continue: "extended the budget",
};

function decision({ kind, by, commit, case: subject, reason, usd, own_pull_request, url }: Decision): Text {
  const words = [
    name(by),
    DECISIONS[kind],
    usd !== undefined && `by ${formatUsd(usd)}`,
    subject !== undefined && name(subject),
    commit !== undefined && ["at ", code(shortCommit(commit))],
    own_pull_request && "on their own pull request",
    url !== undefined && ["(", { link: "comment", url }, ")"],
  ];
  return [joined(words, " "), reason ? `: “${brief(reason)}”` : "."];
}
