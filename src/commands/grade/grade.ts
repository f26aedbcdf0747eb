import { readdirSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { setImmediate } from "node:timers/promises";
import { compareCase } from "../../compare/comparison.ts";
import { buildReport } from "../../compare/report.ts";
import type { Regraded } from "../../engine/manifest-grader.ts";
import { SEALED } from "../../evidence/manifest/format.ts";
import type { Host } from "../../model/host.ts";
import { Refusal } from "../../model/problem.ts";
import { type GatePolicy, type Notice, type Report, runFacts } from "../../model/results/report.ts";
import type { Settings } from "../../model/settings.ts";
import { newRunId } from "../../store/runs.ts";
import { readVariable } from "../../suite/settings/variables.ts";
import { ancestorsOf, statOf } from "../../system/files.ts";
import { expectManifests, type GraderFor, withManifestGrader } from "./manifest.ts";
import { createOutcomeList } from "./outcomes.ts";
import { gradeVitestReports, readVitestReport, type VitestOptions, type VitestReport } from "./vitest/report.ts";

export interface GradeRequest extends VitestOptions {
  strict?: boolean;
  /** In place of `strict`. */
  gate?: GatePolicy;
  trigger?: string;
  /** How `unsafe_shell` commands are confined, where the operator allows them. */
  settings?: Settings;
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
    else if (named || "refusal" in result || !isAside(result)) list.add(result);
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

function isAside({ manifest: { attempt } }: Regraded): boolean {
  return attempt?.role === "stability" || attempt?.role === "side";
}

const NEVER_EVIDENCE = new Set([".git", "node_modules"]);
/** An agent can write anything there, a manifest of its own included. */
const AGENT_FOLDERS = new Set<string>([SEALED.workdir, "sandbox"]);

/**
 * The files to grade, each with whether it was named itself, and the folders that hold a `results.json`.
 * A path that leads nowhere is a file, and is reported as refused.
 */
function findInputs(paths: readonly string[], cwd: string) {
  const files = new Map<string, boolean>();
  const runs = new Set<string>();

  /** Goes in the order of the paths, and follows no link. Gives the number of manifests. */
  function search(folder: string): number {
    const entries = readdirSync(folder, { withFileTypes: true });
    const has = (name: string) => entries.some((entry) => entry.name === name && entry.isFile());
    const manifest = has(SEALED.manifest) && join(folder, SEALED.manifest);
    if (manifest) expectManifests(files.set(manifest, files.get(manifest) ?? false).size);
    else if (has("results.json")) runs.add(folder);

    const isAttempt = manifest || has(SEALED.case);
    const below = entries
      .filter((entry) => entry.isDirectory() && !NEVER_EVIDENCE.has(entry.name))
      .filter((entry) => !(isAttempt && AGENT_FOLDERS.has(entry.name)))
      .map((entry) => entry.name);
    return below.sort().reduce((count, name) => count + search(join(folder, name)), manifest ? 1 : 0);
  }

  for (const path of paths) {
    const absolute = resolve(cwd, path);
    if (!statOf(absolute)?.isDirectory()) files.set(absolute, true);
    else if (search(absolute) === 0) {
      const fix = "Name a manifest, or a folder that `run` or `seal` wrote.";
      throw new Refusal({ file: path, message: `No ${SEALED.manifest} is in this folder or below it.`, fix });
    }
  }
  return { files, runs };
}
