import { basename, dirname, join } from "node:path";
import { quote } from "shlex";
import { caseOutcomeOf, conclusionOf } from "../../engine/case-outcome.ts";
import type { Refused, Regraded } from "../../engine/manifest-grader.ts";
import { errorGrade, unavailableGrade } from "../../grading/grade.ts";
import { concludeAttempts } from "../../grading/sampling/conclusion.ts";
import { describeProblem, unlessRefused } from "../../model/problem.ts";
import type { AttemptResult, CaseOutcome } from "../../model/results/case-result.ts";
import { unknownUsage } from "../../model/usage.ts";
import { readResults } from "../../store/runs.ts";
import { displayPath } from "../../system/files.ts";

const NO_SKILL = "external";

/** The attempts of one case in one run, or one manifest that stands alone. */
type GradedSeries = [Regraded, ...Regraded[]];

/** Turns manifests into the cases of a report, in the order in which they come. Paths are shown from `cwd`. */
export function createOutcomeList(cwd: string) {
  const rows: (CaseOutcome | GradedSeries)[] = [];
  const openSeries = new Map<string, GradedSeries>();
  const bases = new Map<string, Regraded[]>();
  const [files, cases] = [new Set<string>(), new Set<string>()];

  function add(result: Regraded | Refused): void {
    files.add(result.file);
    if ("refusal" in result) return void rows.push(refusedOutcome(result, cwd));
    const { run_id, case_id, attempt } = result.manifest;
    const counts = attempt?.role === "sample" || (attempt?.role === "external" && attempt.policy !== undefined);
    if (!counts) return void rows.push(conclude([result], cwd, "single"));

    cases.add(JSON.stringify([run_id, attempt.skill, case_id]));
    const key = seriesKey(result, attempt.escalated);
    const series = openSeries.get(key);
    const twin = series?.find((other) => sampleOf(other) === attempt.sample);
    if (twin?.sha256 === result.sha256) return;
    if (series && !twin) return void series.push(result);
    const started: GradedSeries = [result];
    openSeries.set(key, started);
    rows.push(started);
  }

  /** Takes an attempt of the base, if this is one by which a case was judged. */
  function addToBase(result: Regraded): boolean {
    const policy = result.manifest.attempt?.policy;
    if (policy?.mode !== "adaptive" || !policy.ofBase) return false;
    const earlier = bases.get(caseKey(result)) ?? [];
    if (!earlier.some(({ sha256 }) => sha256 === result.sha256)) bases.set(caseKey(result), [...earlier, result]);
    return true;
  }

  /** A run's results list every planned case, so one whose evidence is gone cannot drop out unseen. */
  function addLostCases(runDir: string): void {
    // Many tools write a file of this name.
    const report = unlessRefused(() => readResults(runDir));
    for (const result of report?.cases ?? []) {
      const { skill, case_id, grading_manifest: link, not_run } = result;
      if (cases.has(JSON.stringify([report?.run_id, skill, case_id]))) continue;
      if (link && files.has(join(runDir, link.path))) continue;
      const why = link ? `${link.path} is missing` : (not_run ?? result.checks[0]?.diff_hint);
      rows.push(errorOutcome(skill, case_id, result.source, `The run holds no evidence of this case: ${why}`));
    }
  }

  function outcomes(): CaseOutcome[] {
    const withBase = (series: GradedSeries) => conclude(series, cwd, undefined, bases.get(caseKey(series[0])));
    return rows.flatMap((row) => {
      if (!Array.isArray(row)) return [row];
      const [first] = row;
      if (!first.manifest.attempt?.escalated && openSeries.has(seriesKey(first, true))) return [];
      const smoke = first.manifest.attempt?.escalated ? openSeries.get(seriesKey(first, false)) : undefined;
      const warnings = smoke ? [`The smoke tier was ${withBase(smoke).status}; this is the full tier.`] : [];
      return [{ ...withBase(row), warnings }];
    });
  }

  return { add, addToBase, addLostCases, outcomes };
}

function seriesKey({ manifest: { run_id, case_id, case_file, attempt } }: Regraded, escalated = false): string {
  return JSON.stringify([run_id, attempt?.skill, case_id, case_file.sha256, escalated]);
}

function caseKey({ manifest: { run_id, case_id, attempt } }: Regraded): string {
  return JSON.stringify([run_id, attempt?.skill, case_id, attempt?.escalated ?? false]);
}

function sampleOf({ manifest }: Regraded): number {
  return manifest.attempt?.sample ?? 1;
}

function conclude(series: GradedSeries, cwd: string, mode?: "single", onBase: Regraded[] = []): CaseOutcome {
  const [{ manifest, definition, environment, caseFile, file }] = series;
  const policy = mode ? { mode } : (manifest.attempt?.policy ?? { mode: "single" });
  const attempts: AttemptResult[] = [];
  let next = 1;
  for (const result of series.toSorted((a, b) => sampleOf(a) - sampleOf(b))) {
    if (policy.mode !== "single" && sampleOf(result) > next) attempts.push(missingAttempt(result, next));
    attempts.push(attemptOf(result, cwd));
    next = sampleOf(result) + 1;
  }

  const base = onBase[0] && { definition: onBase[0].definition, attempts: onBase.map((each) => attemptOf(each, cwd)) };
  const named = manifest.attempt?.skill ?? environment.skill_under_test ?? definition.document.skill_under_test;
  const skill = { name: typeof named === "string" ? named : NO_SKILL };
  const source = { ...definition.source, file: manifest.attempt?.source_file ?? displayPath(cwd, caseFile) };
  const shown = displayPath(cwd, policy.mode === "single" ? file : dirname(dirname(file)));
  const { conclusion } = concludeAttempts(definition, attempts, policy, base);
  const outcome = caseOutcomeOf({ ...definition, skill, source }, conclusion, attempts);
  return { ...outcome, env_manifest: environment, rerun: rerunCommand(shown) };
}

function attemptOf(result: Regraded, cwd: string): AttemptResult {
  const { grade, manifest, usage, durationMs, file, sha256 } = result;
  return {
    status: grade.status,
    checks: grade.checks,
    quality: grade.quality,
    sample: sampleOf(result),
    fault: manifest.attempt?.fault,
    reused: false,
    usage,
    duration_ms: durationMs,
    grading_manifest: { path: displayPath(cwd, file), sha256 },
  };
}

function missingAttempt({ definition }: Regraded, sample: number): AttemptResult {
  const reason = `the manifest of sample ${sample} is missing`;
  const nothing = { reused: false, usage: unknownUsage(reason), duration_ms: null, grading_manifest: null };
  return { ...unavailableGrade(definition, reason), sample, ...nothing };
}

function refusedOutcome({ file, refusal }: Refused, cwd: string): CaseOutcome {
  const shown = displayPath(cwd, file);
  const id = refusal.caseId ?? basename(dirname(file));
  const reason = describeProblem({ ...refusal.problem, file: shown });
  return { ...errorOutcome(NO_SKILL, id, { file: shown, line: 1 }, reason), rerun: rerunCommand(shown) };
}

function errorOutcome(name: string, id: string, source: CaseOutcome["source"], reason: string): CaseOutcome {
  return caseOutcomeOf({ skill: { name }, id, source }, conclusionOf(errorGrade(id, "harness", reason)), []);
}

function rerunCommand(path: string): string {
  return `eval-harness grade --manifest=${quote(path)}`;
}
