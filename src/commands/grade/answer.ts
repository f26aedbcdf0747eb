import { appendFileSync, mkdirSync, writeFileSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import type { Refused, Regraded } from "../../engine/manifest-grader.ts";
import { parseReportRequests, writeReportFiles } from "../../engine/report-files.ts";
import { checksDocument } from "../../evidence/manifest/seal.ts";
import type { Host } from "../../model/host.ts";
import { describeProblem } from "../../model/problem.ts";
import { type AttemptRecord, isKnownFailure } from "../../model/results/case-result.ts";
import type { Report } from "../../model/results/report.ts";
import { STRICT_EXIT_CODES } from "../../model/status.ts";
import { counted } from "../../report/figures.ts";
import { readVariable } from "../../suite/settings/variables.ts";
import { formatJson, statOf } from "../../system/files.ts";
import { tuneForManyManifests } from "../../system/v8-flags.ts";
import { explainWrite } from "../../system/write-errors.ts";
import { type Answer, reportAnswer } from "../answer.ts";
import { reportOn } from "./grade.ts";
import { withManifestGrader } from "./manifest.ts";
import { readVitestReport, saveVitestBaselines } from "./vitest/report.ts";

export interface GradeFlags {
  manifest: string[];
  out?: string;
  strict?: boolean;
  json?: boolean;
  report?: string[];
  saveBaselines?: boolean;
}

const CASES_A_PIECE = 20;

/** One manifest gives its own document. Anything more is reported like a run. */
export async function answerGrade(given: GradeFlags, host: Host): Promise<Answer> {
  const flags = { ...given, strict: given.strict ?? readVariable(host.env, "EVAL_STRICT") };
  const requests = parseReportRequests(flags.report ?? [], host.cwd);
  const [first = "", ...others] = flags.manifest.map((path) => resolve(host.cwd, path));
  return withManifestGrader(host, async (graderFor) => {
    const result = others.length === 0 && !statOf(first)?.isDirectory() ? await graderFor([first])(first) : undefined;
    if (!result) tuneForManyManifests();
    const makeReport = async () => {
      const report = await reportOn(flags.manifest, result ? () => async () => result : graderFor, flags, host);
      if (requests.length > 0) await writeReportFiles(withFullPaths(report, host.cwd), requests, "/");
      return report;
    };
    if (!result || ("refusal" in result && readVitestReport(first)))
      return answerReport(await makeReport(), flags, host);
    if (flags.saveBaselines) host.notify({ type: "warning", message: "Only Vitest reports have baselines to save." });
    if (requests.length > 0) await makeReport();
    return "refusal" in result ? answerRefusal(result, host) : answerAttempt(result, flags, host);
  });
}

/** The page shows only evidence below one folder, and the manifests that were named may lie anywhere. */
function withFullPaths(report: Report, cwd: string): Report {
  const placed = (attempt: AttemptRecord) => {
    const link = attempt.grading_manifest;
    return { ...attempt, grading_manifest: link && { ...link, path: resolve(cwd, link.path) } };
  };
  return { ...report, cases: report.cases.map((result) => ({ ...result, attempts: result.attempts.map(placed) })) };
}

function answerRefusal({ refusal }: Refused, host: Host): Answer {
  const { caseId: case_id, expected, actual } = refusal;
  const diff_hint = describeProblem({ ...refusal.problem, file: undefined });
  host.notify({ type: "warning", message: refusal.message });
  const document = { schema_version: 1, passed: false, status: "ERROR", error: true, case_id, expected, actual };
  return { document: { ...document, diff_hint }, exitCode: STRICT_EXIT_CODES.ERROR };
}

function answerAttempt({ file, manifest, sha256, definition, grade }: Regraded, flags: GradeFlags, host: Host): Answer {
  const { attempt } = manifest;
  if (attempt?.policy && attempt.policy.mode !== "single") {
    const message = `This is sample ${attempt.sample} alone. For the status of its case, grade the case's folder.`;
    host.notify({ type: "info", message });
  }
  const document = {
    schema_version: 1,
    run_id: manifest.run_id ?? "external",
    case_id: manifest.case_id,
    known_failure: definition.knownFailure,
    ...checksDocument(definition, grade),
    grading_manifest: { path: basename(file), sha256 },
    provenance: manifest.provenance ?? {},
    evidence_artifacts: manifest.evidence.artifacts ?? [],
  };
  if (flags.out !== undefined) writePieces(resolve(host.cwd, flags.out), [formatJson(document)]);
  const isExcused = isKnownFailure({ status: grade.status, known_failure: definition.knownFailure });
  const gates = grade.status === "ERROR" || (flags.strict && !isExcused);
  return { document, exitCode: gates ? STRICT_EXIT_CODES[grade.status] : 0 };
}

function answerReport(report: Report, flags: GradeFlags, host: Host): Answer {
  if (flags.out !== undefined) writePieces(resolve(host.cwd, flags.out), jsonPieces(report));
  if (flags.saveBaselines) {
    const { length } = saveVitestBaselines(report, host.cwd);
    host.notify({ type: "info", message: `Saved ${counted(length, "baseline")}.` });
  }
  return { ...reportAnswer(report), pieces: jsonPieces(report) };
}

/** What `formatJson` gives, a few cases at a time. */
function* jsonPieces({ cases, ...head }: Report): Generator<string> {
  const [opening, closing] = ['{\n  "cases": [\n', "\n  ]\n}\n"];
  yield `${formatJson(head).slice(0, -"\n}\n".length)},${opening.slice(1)}`;
  for (let start = 0; start < cases.length; start += CASES_A_PIECE) {
    const end = start + CASES_A_PIECE;
    const members = formatJson({ cases: cases.slice(start, end) }).slice(opening.length, -closing.length);
    yield end < cases.length ? `${members},\n` : `${members}\n`;
  }
  yield closing.slice(1);
}

function writePieces(file: string, pieces: Iterable<string>): void {
  explainWrite(file, () => {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, "");
    for (const piece of pieces) appendFileSync(file, piece);
  });
}
