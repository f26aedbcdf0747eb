import { type CaseResult, NEVER_LOADED } from "../../model/results/case-result.ts";
import type { Report } from "../../model/results/report.ts";
import { reasonOf } from "../../model/results/unmet-checks.ts";
import { clip } from "../../model/text.ts";
import { htmlText, xmlAttribute } from "../markup/escape.ts";
import { toTerminal } from "../markup/terminal.ts";
import { caseEvidence } from "../sections/case-details.ts";
import { pendingGateChanges } from "../sections/gate-changes.ts";
import { runErrors, type Severity, severityOf } from "../severity.ts";
import { DISPLAY_LIMITS, type ReportView, viewOf } from "../view.ts";

type JunitOutcome = "failure" | "error" | "skipped";

interface TestCase {
  attributes: Attributes;
  remark?: string;
  problem?: { outcome: JunitOutcome; type: string; message: string; text?: string };
}

type Attributes = Record<string, string | number | undefined>;

const MESSAGE_LENGTH = 1000;

/** Only a measured failure is a failure. What is undecided is an error when it fails the run, and else skipped. */
function outcomeOf(severity: Severity, report: Report): JunitOutcome | undefined {
  if (severity === "pass" || severity === "flaky") return undefined;
  if (severity === "regression" || severity === "fail") return "failure";
  if (severity === "known") return "skipped";
  return severity === "error" || severity === "unrun" || report.gate.strict ? "error" : "skipped";
}

export function renderJunit(report: Report): string {
  const view = viewOf(report, DISPLAY_LIMITS.screen);
  const tests = [...report.cases.map((result) => caseTest(result, view)), ...runTests(report)];
  const count = (outcome: JunitOutcome) => tests.filter((test) => test.problem?.outcome === outcome).length;
  const totals = {
    tests: tests.length,
    failures: count("failure"),
    errors: count("error"),
    time: seconds(report.duration_ms),
  };
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites${attributes({ name: "eval-harness", ...totals })}>`,
    `  <testsuite${attributes({ name: report.run_id, ...totals, skipped: count("skipped") })}>`,
    ...tests.map(testXml),
    "  </testsuite>",
    "</testsuites>\n",
  ].join("\n");
}

function caseTest(result: CaseResult, view: ReportView): TestCase {
  const { case_id, skill, duration_ms, source, attribution, status, known_failure } = result;
  const severity = severityOf(result);
  const outcome = outcomeOf(severity, view.report);
  return {
    attributes: { name: case_id, classname: skill, time: seconds(duration_ms), file: source.file, line: source.line },
    remark: result.skill_use?.missed ? `${NEVER_LOADED}.` : undefined,
    problem: outcome && {
      outcome,
      type: outcome === "failure" && attribution.top !== "NOT_COMPARED" ? attribution.top : status,
      message: severity === "known" ? `Known failure: ${known_failure}` : reasonOf(result),
      text: toTerminal(caseEvidence(result, view), { colour: false }),
    },
  };
}

/** What keeps a run from PASS without being a case. A reader of this file alone must not see all green. */
function runTests(report: Report): TestCase[] {
  const test = (name: string, outcome: JunitOutcome, type: string, message: string, classname = "eval-harness") => ({
    attributes: { name, classname },
    problem: { outcome, type, message },
  });
  return [
    ...(report.skipped ?? []).map(({ skill, case_id, reason }) => test(case_id, "skipped", "skip", reason, skill)),
    ...runErrors(report).map((message, index) => test(`run error ${index + 1}`, "error", "ERROR", message)),
    ...pendingGateChanges(report).map(({ subject, description }) =>
      test(`gate change: ${subject}`, report.gate.strict ? "error" : "skipped", "NEEDS_REVIEW", description),
    ),
  ];
}

function testXml({ attributes: own, problem, remark }: TestCase): string {
  const out = remark ? `      <system-out>${remark}</system-out>\n` : "";
  if (!problem) return `    <testcase${attributes(own)}${out ? `>\n${out}    </testcase>` : "/>"}`;
  const { outcome, type, message, text = "" } = problem;
  const short = clip(message, MESSAGE_LENGTH);
  // `skipped` has no type in the common schemas.
  const details = attributes(outcome === "skipped" ? { message: `${type}: ${short}` } : { type, message: short });
  return `    <testcase${attributes(own)}>\n      <${outcome}${details}>${htmlText(text)}</${outcome}>\n${out}    </testcase>`;
}

function attributes(values: Attributes): string {
  return Object.entries(values)
    .map(([key, value]) => (value === undefined ? "" : ` ${key}="${xmlAttribute(String(value))}"`))
    .join("");
}

function seconds(ms: number | null): string | undefined {
  return ms === null ? undefined : (ms / 1000).toFixed(3);
}
