import { type Case, caseName, isMalformed } from "../model/case.ts";
import type { Host } from "../model/host.ts";
import { describeProblem, messageOf, Refusal, usageRefusal } from "../model/problem.ts";
import type { Settings } from "../model/settings.ts";
import { findRun, hasResults, isOrdinaryRun, listStoredRuns, readResults } from "../store/runs.ts";
import { loadSuite } from "../suite/suite.ts";

/** What `--skill` and `--case` say to a command that is about one case. */
export interface CaseFlags {
  skill: string;
  case: string;
}

export function loadNamedCase(settings: Settings, flags: CaseFlags): Case {
  const [entry, ...others] = loadSuite(settings, { skills: [flags.skill], cases: [flags.case] }).entries;
  if (!entry || others.length > 0) throw usageRefusal("Name one case by its id.");
  if (isMalformed(entry)) throw new Refusal({ message: entry.problems.map(describeProblem).join("\n") });
  return entry;
}

/** The result of `skill/id` in exactly that run, or else in the newest finished run that holds it. */
export function findRecordedCase(settings: Settings, host: Host, name: string, runId?: string) {
  if (runId !== undefined) {
    const { dir } = findRun(settings.stateDir, runId);
    const { state, cases } = readResults(dir);
    if (state !== "finished")
      throw new Refusal({ message: `Run ${runId} did not finish.`, fix: "Choose one that did." });
    const result = cases.find((each) => caseName(each) === name);
    if (result) return { runId, dir, result };
    throw usageRefusal(`Run ${runId} does not hold ${name}.`, "Choose one that does.");
  }
  for (const run of listStoredRuns(settings.stateDir)) {
    if (!isOrdinaryRun(run.id) || !hasResults(run)) continue;
    try {
      const { state, cases } = readResults(run.dir);
      const result = cases.find((each) => caseName(each) === name);
      if (result && state === "finished") return { runId: run.id, dir: run.dir, result };
    } catch (error) {
      host.notify({ type: "warning", message: `Skipped a run. ${messageOf(error)}` });
    }
  }
  throw new Refusal({ message: `No finished run holds ${name}.`, fix: "Run it first, with `eval-harness run`." });
}
