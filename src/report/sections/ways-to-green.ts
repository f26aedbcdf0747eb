import { caseName } from "../../model/case.ts";
import { type CaseResult, caseCommand, isOnlyGraded, isVitestCase } from "../../model/results/case-result.ts";
import { type Report, RUN_STOPPED } from "../../model/results/report.ts";
import { reasonOf } from "../../model/results/unmet-checks.ts";
import { caseFlags } from "../../model/text.ts";
import { shortCommit } from "../figures.ts";
import { type Block, code, heading, joined, labelled, list, paragraph, type Text, titled } from "../markup/document.ts";
import { brief, nameOf, type ReportView, series } from "../view.ts";
import { failsOnBase } from "./case-table.ts";
import { placeOf } from "./causes.ts";
import { pendingGateChanges } from "./gate-changes.ts";
import { headline, keyFaultOf, waiverOf } from "./headline.ts";

const MEND_TEST = "fix what broke the test. If the new behaviour is right, update the test.";
const AFTER_SUSPICION =
  "it did worse here, and its test was not finished. Mend the regressions first, or make the check steadier.";
const WITHOUT_KEY =
  "these cases cannot run here. After a waiver, they run in the merge queue or on the default branch.";

const isGreen = (report: Report) => report.verdict === "PASS" || waiverOf(report) !== undefined;

/** The headline, with the one thing to do right under its title. */
export function opening(view: ReportView): Block {
  const [title, rest] = headline(view);
  const step = !isGreen(view.report) && firstStep(view);
  return [heading(title, 1), step && paragraph(labelled("To do", step)), rest];
}

/** Nothing can be measured without a key. After that, a proved regression matters more than a case that broke down. */
function firstStep(view: ReportView): Text {
  const { report, groups } = view;
  const keyFault = keyFaultOf(report);
  const stop = report.notices.find(({ message }) => message.startsWith(RUN_STOPPED))?.message;
  // A run that gets no key by design, as a fork's does, cannot be given one.
  if (keyFault && report.verdict === "ERROR")
    return [`give the run a key that works and has credit, then ${again(view)}. `, brief(stop ?? keyFault)];
  if (stop) return [`remove the cause, then ${again(view)}. `, brief(stop)];
  // The headline says how to extend the budget.
  if (report.shortfall) return undefined;
  const [result] = [groups.regression, groups.error, groups.fail, groups.review].flat();
  if (result?.status === "NEEDS_REVIEW") return ["review ", nameOf(result), "."];
  if (result?.status === "ERROR") return ["fix what kept ", nameOf(result), ` from a verdict, then ${again(view)}.`];
  const blamed = result?.cause?.outcome === "found" ? result.cause.changes : [];
  if (result && blamed.length > 0)
    return ["undo or mend ", series(blamed, 3, placeOf), ", which broke ", nameOf(result), "."];
  if (result)
    return ["fix ", nameOf(result), result.regression ? ", which passed on the base: " : ": ", brief(reasonOf(result))];
  if (pendingGateChanges(report).length > 0) return "undo the gate changes, or have them accepted.";
  if (keyFault) return ["have these cases run where there is a key. ", brief(keyFault)];
  const [open] = groups.indeterminate;
  return open
    ? ["get a verdict for ", nameOf(open), ": ", brief(reasonOf(open))]
    : `remove what stopped the run, then ${again(view)}.`;
}

/** What clears one case. */
export function nextStepFor(result: CaseResult, view: ReportView): Text {
  if (result.passed || result.known_failure !== undefined) return undefined;
  if (result.status === "ERROR") return labelled("Error", afterError(view));
  if (result.status === "NEEDS_REVIEW") return "Read what the agent did, and give your verdict.";
  if (result.status === "INDETERMINATE") return labelled("No evidence", afterIndeterminate(result, view));
  return result.regression
    ? labelled("Regression", afterRegression(result, view))
    : labelled("Failure", afterFailure([result]));
}

function afterError(view: ReportView): string {
  const others = view.groups.regression.length + view.groups.fail.length > 0 ? " The other cases' failures stand." : "";
  return `fix what it names, then ${again(view)}.${others}`;
}

/** For each kind of red in the report, what clears it. The commands name the worst case of that kind. */
export function waysToGreen(view: ReportView): Block {
  const { report, groups } = view;
  if (isGreen(report)) return [];
  const [regressed] = groups.regression;
  const [waiting] = groups.review;
  const isSuspect = ({ checks }: CaseResult) => checks.some(({ ruling }) => ruling === "suspect");
  const undecided = groups.indeterminate.find((result) => !isSuspect(result));
  const incomplete = report.state !== "finished" || groups.unrun.some((result) => result.status === "ERROR");
  const keyless = groups.unrun.some((result) => result.status === "INDETERMINATE");
  const broken = groups.error.length > 0 || (report.verdict === "ERROR" && !incomplete);
  const ways = [
    broken && labelled("Error", afterError(view)),
    incomplete && labelled("Unfinished", `remove what stopped the run, then ${again(view)}.`),
    regressed && labelled("Regression", afterRegression(regressed, view)),
    groups.fail.length > 0 && labelled("Failure", afterFailure(groups.fail)),
    waiting && labelled("Review", afterReview(waiting, view)),
    groups.indeterminate.some(isSuspect) && labelled("Suspect", AFTER_SUSPICION),
    undecided && labelled("No evidence", afterIndeterminate(undecided, view)),
    keyless && labelled("Not run", WITHOUT_KEY),
    pendingGateChanges(report).length > 0 && labelled("Gate changes", afterGateChange(view)),
    view.offersCommands &&
      report.exit_code !== 0 &&
      report.state === "finished" &&
      labelled("Or merge as it is", [
        code(COMMENT_COMMANDS.waive(report)),
        " lets the check pass, and is recorded as a bypass. Commands need write permission.",
      ]),
  ];
  return titled("How to get to green", list(ways));
}

function again({ report }: ReportView): string {
  return report.change ? "push or re-run the job" : "run again";
}

function afterRegression(result: CaseResult, { report, offersCommands, groups }: ReportView): Text {
  if (isVitestCase(result)) return MEND_TEST;
  if (isOnlyGraded(result)) return "fix what broke the case. If the new behaviour is right, update the case.";
  const found = result.cause?.outcome === "found";
  const explain = offersCommands ? COMMENT_COMMANDS.explain(result) : caseCommand("explain", result);
  const newModel = groups.regression.some(({ attribution }) =>
    [attribution.top, ...attribution.also_observed].includes("MODEL_CHANGED"),
  );
  const rebaseline = report.change
    ? ["dispatch the rebaseline workflow with ", code("accept-model-change")]
    : code(`${caseCommand("rebaseline", result)} --accept-model-change`);
  const sentences = [
    found ? "undo or mend the cause shown above." : "fix what broke the case.",
    result.cause === undefined && [code(explain), " looks for the lines that did it."],
    `If the new behaviour is right, update the case${offersCommands ? " and accept that gate change" : ""}.`,
    newModel && ["To adopt the new model as it is: ", rebaseline, "."],
    offersCommands &&
      !found && ["If you suspect noise, ", code(COMMENT_COMMANDS.rerun(result)), " makes fresh attempts."],
  ];
  return joined(sentences, " ");
}

function afterFailure(failures: CaseResult[]): Text {
  if (failures.every(isVitestCase)) return MEND_TEST;
  return [
    failures.every(failsOnBase) ? "it was there before this change. Fix" : "fix",
    " the skill or the case, or set ",
    code("known_failure: REASON"),
    " in the case, which keeps it on show without failing the check.",
  ];
}

function afterReview(result: CaseResult, { report, offersCommands }: ReportView): Text {
  if (isOnlyGraded(result))
    return "a review must be part of the sealed evidence. Record it, and make the evidence again.";
  if (!offersCommands) return [code(reviewCommand(result)), " shows the evidence and records your verdict."];
  return ["read the evidence below, then comment ", code(COMMENT_COMMANDS.review(report, result, "pass")), "."];
}

function afterIndeterminate(result: CaseResult, view: ReportView): Text {
  const retry =
    view.offersCommands && !isOnlyGraded(result) ? ["comment ", code(COMMENT_COMMANDS.rerun(result))] : again(view);
  const tooEven = result.stochastic?.mode === "adaptive" && result.attempts.some(({ status }) => status === "FAIL");
  if (tooEven && result.stochastic?.unavailable_samples === 0) {
    return ["its attempts were too mixed to decide. Make the skill or the case steadier, or ", retry, "."];
  }
  return ["nothing is known to be broken. Supply what is missing, then ", retry, "."];
}

function afterGateChange({ report, offersCommands }: ReportView): Text {
  return [
    "undo them, or have someone with write permission comment ",
    code(COMMENT_COMMANDS.accept(report)),
    offersCommands ? "." : " on the pull request.",
  ];
}

function caseWord(result: CaseResult): string {
  const name = caseName(result);
  return /[\s"'\\]/.test(name) ? JSON.stringify(name) : name;
}

function commitWord(report: Report): string {
  return shortCommit(report.change?.commit ?? "SHA");
}

/** The comments by which a maintainer answers, ready to paste. */
export const COMMENT_COMMANDS = {
  review: (report: Report, result: CaseResult, verdict: "pass" | "fail") =>
    `/eval review ${caseWord(result)} ${verdict} ${commitWord(report)}`,
  accept: (report: Report) => `/eval accept ${commitWord(report)}`,
  waive: (report: Report) => `/eval waive ${commitWord(report)} REASON`,
  rerun: (result: CaseResult) => `/eval rerun ${caseWord(result)}`,
  explain: (result: CaseResult) => `/eval explain ${caseWord(result)}`,
};

/** A review is of the stored run, whatever its model. */
export const reviewCommand = (result: CaseResult) => `eval-harness review ${caseFlags(result)}`;
