import { basename, join } from "node:path";
import { quote } from "shlex";
import { secretsOf } from "../../../agent/setup.ts";
import { compareCase } from "../../../compare/comparison.ts";
import { caseOutcomeOf, conclusionOf } from "../../../engine/case-outcome.ts";
import { canonicalDigest, compareBytewise, listFiles, sha256 } from "../../../evidence/digest.ts";
import { createRedactor } from "../../../evidence/secrets/redaction.ts";
import {
  type HarnessRun,
  HOW_TO_WRITE_REPORT,
  isVitestReport,
  parseVitestReport,
  type VitestFile,
  type VitestTest,
} from "../../../evidence/vitest-report.ts";
import { errorGrade } from "../../../grading/grade.ts";
import { caseName } from "../../../model/case.ts";
import type { EnvironmentManifest } from "../../../model/environment.ts";
import type { Host } from "../../../model/host.ts";
import { LIMITS } from "../../../model/limits.ts";
import { unlessThrown } from "../../../model/problem.ts";
import type { BaselineLookup } from "../../../model/results/baseline.ts";
import { type CaseOutcome, type CaseResult, isVitestCase, VITEST_RUNNER } from "../../../model/results/case-result.ts";
import type { Grade } from "../../../model/results/check-result.ts";
import type { Report } from "../../../model/results/report.ts";
import { type Usage, unknownUsage } from "../../../model/usage.ts";
import { baselinePath, findBaseline, formatBaseline, toBaseline } from "../../../store/baselines.ts";
import { displayPath, readText, statOf, writeAtomically } from "../../../system/files.ts";
import { parseStoredJson } from "../../../system/stored-json.ts";
import { gradeVitestTest, unmeasuredGrade } from "./checks.ts";

const VITEST_BASELINES = ".opencode/vitest-evals";

export interface VitestReport {
  file: string;
  json: unknown;
}

/** It tells a report that is cut short, or mixed with other output, from a broken manifest. */
const REPORT_KEY = /"(numTotalTestSuites|testResults)"\s*:/;

/** Nothing if the file is no Vitest report. The reason for which it is no manifest either is then the one to show. */
export function readVitestReport(file: string): VitestReport | undefined {
  // A report holds the transcripts of all its tests.
  const text = unlessThrown(() => readText(file, LIMITS.transcriptBytes)) ?? "";
  if (!REPORT_KEY.test(text)) return undefined;
  const json = parseStoredJson(text, "Vitest report", { file, fix: HOW_TO_WRITE_REPORT });
  return isVitestReport(json) ? { file, json } : undefined;
}

export interface VitestOptions {
  /** The project whose Vitest reports these are. By default, the working directory. */
  root?: string;
  /** The tree that holds their baselines, such as the base commit's. By default, `root`. */
  baselineRoot?: string;
  /** Finds the baseline of a manifest's case, or of a test that has none committed. */
  baselineOf?: (outcome: CaseOutcome) => BaselineLookup;
}

interface TestSubject {
  suite: string;
  id: string;
  file: string;
  line?: number;
}

const LONGEST_NAME = 60;
const MISSING = "This test has a baseline but is not in the report. Run it, or delete its baseline.";

/** Each test as a case of its outermost suite. Pass all the reports at once: a baselined test in none is a case too. */
export function gradeVitestReports(reports: VitestReport[], options: VitestOptions, host: Host): CaseResult[] {
  if (reports.length === 0) return [];
  const { root = host.cwd, baselineRoot = root, baselineOf } = options;
  const redactor = createRedactor(secretsOf(undefined, host.env));
  const uses = new Map<string, number>();
  const name: Namer = (suiteTitle, title, file) => {
    const [suite, id] = [slugOf(suiteTitle), slugOf(title)];
    const use = (uses.get(`${suite}/${id}`) ?? 0) + 1;
    uses.set(`${suite}/${id}`, use);
    return { suite, id: use === 1 ? id : `${id}~${use}`, file };
  };

  // Vitest lists files in no fixed order, and tests of the same name are numbered in ours.
  const found = reports
    .flatMap(({ json, file }) => parseVitestReport(redactor.json(json), file))
    .sort((a, b) => compareBytewise(a.name, b.name))
    .flatMap((file) => outcomesIn(file, displayPath(root, file.name), name));
  const names = new Set(found.map(caseName));
  const missing = baselinedTests(baselineRoot)
    .map((subject) => outcomeFor(subject, unmeasuredGrade(MISSING)))
    .filter((outcome) => !names.has(caseName(outcome)));

  return [...found, ...missing].map((outcome) => {
    const committed = findBaseline(suiteFolder(baselineRoot, outcome.skill), outcome.case_id);
    const mayLookOn = baselineOf && committed.status === "absent" && outcome.status !== "ERROR";
    return compareCase(outcome, mayLookOn ? baselineOf(outcome) : committed);
  });
}

type Namer = (suiteTitle: string, title: string, file: string) => TestSubject;

function outcomesIn(testFile: VitestFile, file: string, name: Namer): CaseOutcome[] {
  const { name: path, status, message, assertionResults } = testFile;
  const outcomes = assertionResults.map((test) => {
    const [suite = basename(file), ...inner] = test.ancestorTitles;
    const subject = name(suite, [...inner, test.title].join(" "), file);
    const line = test.location?.line ?? lineOfFailure(test, path);
    return outcomeFor({ ...subject, line }, gradeVitestTest(subject.id, test, line), test);
  });
  const blamesTests = assertionResults.some((test) => test.status === "failed");
  if (status === "passed" || (blamesTests && message === "")) return outcomes;
  const subject = name(basename(file), "file", file);
  const reason = `The test file failed outside its tests: ${message || "a hook of a suite threw."}`;
  return [outcomeFor(subject, errorGrade(subject.id, "test", reason)), ...outcomes];
}

/** Vitest gives a test's own line only when asked to, but a failure's stack goes through the test. */
function lineOfFailure({ failureMessages }: VitestTest, path: string): number | undefined {
  const frame = failureMessages?.[0]?.split("\n").findLast((row) => /^\s+at /.test(row) && row.includes(`${path}:`));
  const line = /:(\d+):\d+\)?$/.exec(frame ?? "")?.[1];
  return line === undefined ? undefined : Number(line);
}

function outcomeFor({ suite, id, file, line = 1 }: TestSubject, grade: Grade, test?: VitestTest): CaseOutcome {
  const run = test?.meta?.harness?.run;
  const facts = { skill: { name: suite }, id, description: test?.title, source: { file, line } };
  const attempt = {
    ...grade,
    sample: 1,
    reused: false,
    usage: usageOf(run),
    duration_ms: typeof test?.duration === "number" ? Math.round(test.duration) : null,
    grading_manifest: null,
  };
  return {
    ...caseOutcomeOf({ ...facts, compareToBaseline: true }, conclusionOf(grade), [attempt]),
    env_manifest: { runner: VITEST_RUNNER, ...(run && environmentOf(run)) },
    rerun: test ? `npx vitest run ${quote(test.location ? `${file}:${line}` : file)}` : "npx vitest run",
  };
}

function usageOf(run: HarnessRun | undefined): Usage {
  const { inputTokens, outputTokens, metadata } = run?.usage ?? {};
  const earlier = metadata?.earlierRuns ?? { inputTokens: 0, outputTokens: 0, costUsd: 0 };
  const sum = (a?: number, b?: number) => (a === undefined || b === undefined ? undefined : a + b);
  const input_tokens = sum(inputTokens, earlier.inputTokens);
  const output_tokens = sum(outputTokens, earlier.outputTokens);
  const usd = sum(metadata?.costUsd, earlier.costUsd);
  const unknown = unknownUsage("The harness reported no cost.");
  const counted = input_tokens !== undefined && output_tokens !== undefined;
  return {
    tokens: counted ? { status: "measured", input_tokens, output_tokens } : unknown.tokens,
    cost: usd === undefined ? unknown.cost : { status: "measured", usd },
  };
}

function environmentOf({ session, usage }: HarnessRun): EnvironmentManifest {
  const model = [session.provider ?? usage.provider, session.model ?? usage.model].filter(Boolean).join("/");
  const prompt = session.events.find(({ role }) => role === "user")?.content;
  return { model_id: model || undefined, prompt_sha: prompt === undefined ? undefined : canonicalDigest(prompt) };
}

/** A name that is safe as a file's. One that has lost its end, or all of it, gets a digest. */
function slugOf(title: string): string {
  const lowercase = title.normalize().toLowerCase();
  const words = lowercase.match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  const letters = [...words.join("-")];
  if (letters.length > 0 && letters.length <= LONGEST_NAME) return letters.join("");
  return letters.slice(0, LONGEST_NAME - 8).join("") + sha256(title).slice(0, 8);
}

/** A suite stands in for a skill. Its folder holds only its baselines. */
function suiteFolder(root: string, name: string): { name: string; dir: string } {
  return { name, dir: join(root, VITEST_BASELINES, name) };
}

/** Each test that has a baseline. `file` is relative to the root. */
export function baselinedTests(root: string): TestSubject[] {
  const dir = join(root, VITEST_BASELINES);
  return (statOf(dir)?.isDirectory() ? listFiles(dir) : []).flatMap((path) => {
    const [suite = ""] = path.split("/");
    const id = basename(path, ".baseline.json");
    const isBaseline = baselinePath(suiteFolder(root, suite), id) === join(dir, path);
    return isBaseline ? [{ suite, id, file: `${VITEST_BASELINES}/${path}` }] : [];
  });
}

/** Records each test that passed, and gives the files written. No other result ever replaces a baseline. */
export function saveVitestBaselines(report: Report, root: string): string[] {
  const passed = report.cases.filter((result) => result.passed && isVitestCase(result));
  return passed.map((result) => {
    const file = baselinePath(suiteFolder(root, result.skill), result.case_id);
    writeAtomically(file, formatBaseline(toBaseline(result, { runId: report.run_id, trigger: report.trigger })));
    return file;
  });
}
