import { dirname, resolve } from "node:path";
import { setImmediate } from "node:timers/promises";
import { compareCase } from "../../compare/comparison.ts";
import { buildReport } from "../../compare/report.ts";
import type { Refused, Regraded } from "../../engine/manifest-grader.ts";
import { SEALED } from "../../evidence/manifest/format.ts";
import type { Host } from "../../model/host.ts";
import type { BaselineLookup } from "../../model/results/baseline.ts";
import type { CaseOutcome } from "../../model/results/case-result.ts";
import { type GatePolicy, type Notice, type Report, runFacts } from "../../model/results/report.ts";
import type { Settings } from "../../model/settings.ts";
import { newRunId } from "../../store/run-id.ts";
import { readVariable } from "../../suite/settings/variables.ts";
import { ancestorsOf } from "../../system/paths.ts";
import { type GraderFor, withManifestGrader } from "./manifest.ts";
import { createOutcomeList } from "./outcomes.ts";
import { findInputs } from "./search.ts";
import { gradeVitestReports, readVitestReport, type VitestFolders, type VitestReport } from "./vitest/report.ts";

export interface GradeRequest extends VitestFolders {
  strict?: boolean;
  /** In place of `strict`. */
  gate?: GatePolicy;
  trigger?: string;
  /** How `unsafe_shell` commands are confined, where the operator allows them. */
  settings?: Settings;
  /** Finds the baseline of a manifest's case. Without it, none is compared. */
  baselineOf?: (outcome: CaseOutcome) => BaselineLookup;
}

/** Grading seldom waits for anything, so it must pause now and then to hear Ctrl-C and the worker. */
const MANIFESTS_BETWEEN_PAUSES = 10;

/** Grades manifests, folders that hold them and Vitest reports, as one run. Calls no model and writes nothing. */
export function gradeManifests(paths: readonly string[], options: GradeRequest, host: Host): Promise<Report> {
  return withManifestGrader(host, (graderFor) => reportOn(paths, graderFor, options, host), options.settings);
}

export async function reportOn(
  paths: readonly string[],
  graderFor: GraderFor,
  options: GradeRequest,
  host: Host,
): Promise<Report> {
  const started = performance.now();
  const { files, runs } = findInputs(paths, host.cwd);
  const grade = graderFor([...files.keys()]);
  const list = createOutcomeList(host.cwd);
  const vitestReports: VitestReport[] = [];
  const workdirs = new Set<string>();
  let [seen, leftOut] = [0, 0];
  for (const [file, named] of files) {
    if (++seen % MANIFESTS_BETWEEN_PAUSES === 0) await setImmediate();
    if (host.signal.aborted) break;
    if (!named && isBelowAny(workdirs, file)) continue;
    const result = await grade(file);
    // The search already passes over a workdir of the usual name.
    const workdir = "manifest" in result ? result.manifest.evidence.workdir.path : SEALED.workdir;
    if (workdir !== SEALED.workdir) workdirs.add(resolve(dirname(file), workdir));
    const vitest = named && "refusal" in result ? readVitestReport(file) : undefined;
    if (vitest) vitestReports.push(vitest);
    else if (named || !isAside(result)) list.add(result);
    else if (!list.addToBase(result)) leftOut++;
  }
  if (!host.signal.aborted) for (const run of runs) list.addLostCases(run);

  const cases = [
    ...list.outcomes().map((outcome) => compareCase(outcome, options.baselineOf?.(outcome) ?? { status: "absent" })),
    ...gradeVitestReports(vitestReports, options, host),
  ];
  const message = `Left out ${leftOut} stability, base or A/B ${leftOut === 1 ? "attempt" : "attempts"}.`;
  const notices: Notice[] = leftOut > 0 ? [{ level: "info", message: `${message} Name a manifest to grade one.` }] : [];
  const strict = options.strict ?? readVariable(host.env, "EVAL_STRICT") ?? false;
  const facts = runFacts({
    run_id: newRunId("grade"),
    trigger: options.trigger ?? "grade",
    state: host.signal.aborted ? "interrupted" : "finished",
    duration_ms: Math.round(performance.now() - started),
    notices,
    gate: options.gate ?? { strict, blocking: false, max_regressions: null },
  });
  return buildReport(facts, cases);
}

/** An agent can write anything into its workdir, a manifest of its own included. */
function isBelowAny(workdirs: ReadonlySet<string>, file: string): boolean {
  return workdirs.size > 0 && ancestorsOf(dirname(file)).some((folder) => workdirs.has(folder));
}

function isAside(result: Regraded | Refused): boolean {
  const role = "manifest" in result ? result.manifest.attempt?.role : undefined;
  return role === "stability" || role === "side";
}
