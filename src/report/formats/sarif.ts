import { isAbsolute } from "node:path";
import { pathToFileURL } from "node:url";
import manifest from "../../../package.json" with { type: "json" };
import { sha256 } from "../../evidence/digest.ts";
import { caseName } from "../../model/case.ts";
import { type CaseResult, isKnownFailure } from "../../model/results/case-result.ts";
import type { CheckResult } from "../../model/results/check-result.ts";
import type { Report } from "../../model/results/report.ts";
import { labelOf, reasonOf, unmetChecks } from "../../model/results/unmet-checks.ts";
import { clip } from "../../model/text.ts";
import { formatJson } from "../../system/files.ts";
import { showControls } from "../markup/escape.ts";
import { runErrors, worstFirst } from "../severity.ts";

const MESSAGE_LENGTH = 1000;

interface SarifResult {
  result: CaseResult;
  /** Absent when no check explains the status, as when a case was not run. */
  check?: CheckResult;
}

/** SARIF 2.1.0: one result for each unmet check of each case that did not pass. */
export function renderSarif(report: Report): string {
  const findings = worstFirst(report.cases.filter((result) => result.status !== "PASS")).flatMap(findingsOf);
  const broken = report.cases.filter((result) => result.status === "ERROR");
  const checks = new Map(findings.map((finding) => [ruleId(finding), finding.check]));
  const rules = [...checks].map(([id, check]) => ({ id, shortDescription: message(check ? labelOf(check) : id) }));
  const errors = [...new Set([...runErrors(report), ...broken.map(reasonOf)])];
  const invocation = {
    // Code scanning refuses an unsuccessful run whole. That is right only where an empty one would close every alert.
    executionSuccessful: report.verdict !== "ERROR" || findings.length > 0,
    exitCode: report.exit_code,
    toolExecutionNotifications: errors.map((text) => ({ level: "error", message: message(text) })),
  };
  const run = {
    tool: { driver: { name: "eval-harness", version: manifest.version, rules } },
    invocations: [invocation],
    results: findings.map(sarifResult),
    properties: { run_id: report.run_id, verdict: report.verdict },
  };
  return formatJson({ $schema: "https://json.schemastore.org/sarif-2.1.0.json", version: "2.1.0", runs: [run] });
}

function findingsOf(result: CaseResult): SarifResult[] {
  const unmet = unmetChecks(result).map((check) => ({ result, check }));
  return unmet.some(({ check }) => check.required) ? unmet : [{ result }, ...unmet];
}

function ruleId({ result, check }: SarifResult): string {
  return check?.failed_check_id ?? `case:${result.status}`;
}

/** Only a measured failure is an error in the skill. What broke the evaluation is an error of the invocation. */
function levelOf({ result, check }: SarifResult): "error" | "warning" | "note" {
  if (check?.required === false || isKnownFailure(result)) return "note";
  const { status } = check ?? result;
  return status === "FAIL" ? "error" : "warning";
}

function sarifResult(finding: SarifResult) {
  const { result, check } = finding;
  const changes = result.cause?.outcome === "found" ? result.cause.changes : [];
  return {
    ruleId: ruleId(finding),
    level: levelOf(finding),
    message: message(
      `${caseName(result)} is ${result.status}: ${check ? check.diff_hint || labelOf(check) : reasonOf(result)}`,
    ),
    locations: [location(result.source.file, check?.line ?? result.source.line)],
    relatedLocations: changes.flatMap(({ file, start_line, end_line }, id) =>
      file === undefined
        ? []
        : [{ id, ...location(file, start_line, end_line), message: message("The cause, by experiment") }],
    ),
    partialFingerprints: { "check/v1": sha256(`${caseName(result)}\n${ruleId(finding)}`) },
    properties: {
      skill: result.skill,
      case_id: result.case_id,
      status: result.status,
      regression: result.regression,
      attribution: result.attribution.top,
      expected: check?.expected,
      actual: check?.actual,
    },
  };
}

/** In a SARIF message, braces mark a placeholder and `[text](target)` is a link. */
function message(text: string): { text: string } {
  return { text: clip(showControls(text), MESSAGE_LENGTH).replace(/[{}]/g, "$&$&").replaceAll("](", "] (") };
}

/** Going through UTF-8 replaces half a surrogate pair, on which `encodeURIComponent` throws. */
function uriPart(name: string): string {
  return encodeURIComponent(Buffer.from(name).toString());
}

function location(file: string, startLine?: number, endLine?: number) {
  const uri = isAbsolute(file) ? pathToFileURL(file).href : file.split("/").map(uriPart).join("/");
  const first = Math.max(1, startLine ?? 1);
  const region = { startLine: first, endLine: Math.max(first, endLine ?? 1) };
  return { physicalLocation: { artifactLocation: { uri }, region } };
}
