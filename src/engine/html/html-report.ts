import { readFileSync, statSync } from "node:fs";
import { dirname, join, posix } from "node:path";
import * as z from "zod";
import { SEALED } from "../../evidence/manifest/format.ts";
import { openManifest } from "../../evidence/manifest/open.ts";
import { readTranscript } from "../../evidence/transcript/read.ts";
import { findWorkdirFile, readTextStart, type WorkdirFile, writtenFiles } from "../../evidence/workdir-files.ts";
import type { Evidence, GradingRecord } from "../../model/evidence.ts";
import { messageOf } from "../../model/problem.ts";
import { CheckResult } from "../../model/results/check-result.ts";
import type { Report } from "../../model/results/report.ts";
import type { AttemptPlace, EvidenceReader, ShownAttempt, ShownFile } from "../../report/page/attempt.ts";
import { byNumber, renderPage } from "../../report/page/page.ts";
import { resolveConfined } from "../../system/confined-path.ts";
import { displayPath, readText } from "../../system/files.ts";
import { tryParseJson } from "../../system/json-values.ts";
import { packageRoot } from "../../system/package-root.ts";
import { promptOf, stepsOf } from "./steps.ts";
import { comparable, textDiff } from "./text-diff.ts";

const MOST = { files: 20, names: 200, fileBytes: 64_000, checkedBytes: 256_000, imageBytes: 1_000_000, diff: 32_000 };
const Graded = z.object({ checks: z.array(CheckResult) });

export function renderHtmlReport(report: Report, runDir?: string): string {
  const built = (file: string) => readText(join(packageRoot(), "dist", file));
  const reader = runDir === undefined ? undefined : evidenceReader(report.run_id, runDir);
  return renderPage(report, { script: built("report-page.js"), style: built("report-style.css"), reader });
}

/** Evidence that is damaged or gone is named on the page, and does not stop it from being written. */
function evidenceReader(runId: string, runDir: string): EvidenceReader {
  // A path comes from a results file or a baseline, so it may not lead out of the folder.
  const find = ({ run_id = runId, path }: AttemptPlace) => {
    const found =
      run_id === runId
        ? resolveConfined(runDir, displayPath(runDir, path))
        : resolveConfined(dirname(runDir), `${run_id}/${path}`);
    if (found.status === "found") return found.path;
    throw new Error(run_id === runId ? `${path} is not in the run's folder.` : `its run, ${run_id}, is not kept here.`);
  };
  const checksAt = (place: AttemptPlace) =>
    Graded.parse(tryParseJson(readText(find({ ...place, path: posix.join(place.path, "..", SEALED.checks) })))).checks;
  const diffs = (base: AttemptPlace, now: AttemptPlace) =>
    outputDiffs(openManifest(find(base)).evidence, openManifest(find(now)).evidence);
  const unreadable = (problem: string): ShownAttempt => ({ steps: [], files: [], omittedFiles: 0, problem });
  return {
    checks: orElse(checksAt, () => []),
    attempt: orElse((place) => readAttempt(find(place)), unreadable),
    diffs: orElse(diffs, () => []),
  };
}

function orElse<T>(read: (...places: AttemptPlace[]) => T, instead: (problem: string) => T): typeof read {
  return (...places) => {
    try {
      return read(...places);
    } catch (error) {
      return instead(`The evidence cannot be shown: ${messageOf(error)}`);
    }
  };
}

function readAttempt(manifestFile: string): ShownAttempt {
  const { evidence, record, caseText, caseFile } = openManifest(manifestFile);
  const { transcript, observation } = evidence;
  const rest = { ...filesOf(evidence, record), sentToJudge: record?.sent_to_judge };
  if (transcript.status !== "available")
    return { steps: [], ...rest, problem: `There is no transcript: ${transcript.reason}` };
  const steps = stepsOf(readTranscript(transcript.path, observation?.turns));
  return { steps: [...promptOf(caseText, caseFile), ...steps], ...rest };
}

/** The files that checks name come first, whether or not the agent wrote them. */
function filesOf(evidence: Evidence, record?: GradingRecord): Pick<ShownAttempt, "files" | "omittedFiles"> {
  const before = evidence.observation?.initial_files;
  // A file that sealing redacted or left out cannot be compared with how it began.
  const isComparable = (path: string) => !record?.altered.includes(`workdir/${path}`);
  const written = new Set(writtenFiles(evidence).map(({ path }) => path));
  const named = record?.named_files ?? [];
  const deleted = deletedFiles(evidence).filter(isComparable);
  const paths = [...new Set([...named, ...[...written].sort(byNumber), ...deleted])];
  const files = paths.slice(0, named.length + MOST.names).map((path, index): ShownFile => {
    const found = findWorkdirFile(evidence, path);
    const isChecked = index < named.length;
    const existed = before && Object.hasOwn(before, path);
    if ("instead" in found) return { path, isChecked, change: existed && isComparable(path) ? "deleted" : "missing" };
    const change =
      before && !existed ? "added" : existed && isComparable(path) && written.has(path) ? "modified" : "present";
    if (index >= named.length + MOST.files) return { path, change, missing: "not shown" };
    const content = contentOf({ path, ...found }, isChecked ? MOST.checkedBytes : MOST.fileBytes);
    return { path, change, isChecked, ...content };
  });
  return { files, omittedFiles: paths.length - files.length };
}

function deletedFiles(evidence: Evidence): string[] {
  const before = Object.keys(evidence.observation?.initial_files ?? {});
  return before.filter((path) => "instead" in findWorkdirFile(evidence, path));
}

function contentOf({ path, file }: WorkdirFile, bytes: number): Partial<ShownFile> {
  const type = /\.(png|jpe?g|gif|webp|svg)$/i.exec(path)?.[1]?.toLowerCase().replace("svg", "svg+xml");
  const isImage = type !== undefined && statSync(file).size <= MOST.imageBytes;
  const image = isImage ? `data:image/${type};base64,${readFileSync(file, "base64")}` : undefined;
  const start = readTextStart(file, bytes);
  const missing = start ? (start.whole ? undefined : `only its first ${bytes / 1000} KB are shown`) : "not shown";
  return { image, text: start?.text, missing: image ? undefined : missing };
}

function outputDiffs(base: Evidence, now: Evidence) {
  const written = [now, base].flatMap(writtenFiles).map(({ path }) => path);
  return [...new Set([...written, ...[now, base].flatMap(deletedFiles)])].flatMap((file) => {
    const [before, after] = [findWorkdirFile(base, file), findWorkdirFile(now, file)];
    if ("instead" in before && "instead" in after) return [];
    if ("instead" in before || "instead" in after)
      return [{ file, diff: `@@ only ${"file" in before ? "on the base" : "here"}` }];
    const diff = textDiff(comparable(before.file), comparable(after.file), MOST.diff);
    return diff === "" ? [] : [{ file, diff }];
  });
}
