import { decideGate } from "../compare/gate.ts";
import { groupBy } from "../model/collections.ts";
import type { Host } from "../model/host.ts";
import { messageOf } from "../model/problem.ts";
import type { CaseResult } from "../model/results/case-result.ts";
import type { GatePolicy, Report } from "../model/results/report.ts";
import type { Settings } from "../model/settings.ts";
import { appendEvent, type RunEvent } from "../store/history.ts";
import { readDaySpend, whyBlocked } from "../store/ledger.ts";
import { assessPromotion, isPromoted, markPromoted } from "../store/promotion.ts";
import { pruneRuns } from "../store/runs.ts";

export function gatePolicy(settings: Settings): GatePolicy {
  return {
    strict: settings.strict,
    blocking: isPromoted(settings.stateDir),
    max_regressions: settings.maxRegressions ?? null,
  };
}

/** The run's result stands whatever happens here, so a chore that fails only warns. */
export function recordRun(settings: Settings, report: Report, host: Host): void {
  const attempt = (chore: string, work: () => void) => {
    try {
      work();
      return true;
    } catch (error) {
      host.notify({ type: "warning", message: `Could not ${chore}. ${messageOf(error)}` });
      return false;
    }
  };
  const recorded = attempt("add this run to the history", () => appendRun(settings, report));
  if (recorded && report.verdict === "PASS") attempt("test for promotion", () => autoPromote(settings, host));
  attempt("read the ledger", () => warnOfUnknownSpend(settings, report, host));
  attempt("prune old runs", () => pruneRuns(settings));
}

function appendRun(settings: Settings, report: Report): void {
  const { run_id, trigger, verdict, state, summary } = report;
  const skills = skillResults(report);
  const names = Object.keys(skills);
  const subject = names.length > 1 ? { skills } : { skill: names[0] };
  appendEvent(settings.stateDir, { event: "run", run_id, ...subject, trigger, verdict, state, summary });
  for (const { kind, by, reason, commit } of report.change?.decisions ?? []) {
    if (kind === "waive") appendEvent(settings.stateDir, { event: "bypass", run_id, trigger, by, reason, commit });
  }
}

function skillResults(report: Report): NonNullable<RunEvent["skills"]> {
  const bySkill = groupBy(report.cases, (result) => [result.skill]);
  const resultOf = (cases: CaseResult[]) => ({
    verdict: decideGate(report, cases).verdict,
    pass: cases.filter((result) => result.passed).length,
    total: cases.length,
  });
  return Object.fromEntries([...bySkill].map(([skill, cases]) => [skill, resultOf(cases)]));
}

function warnOfUnknownSpend(settings: Settings, report: Report, host: Host): void {
  const cap = settings.budget.dailyUsd;
  if (cap === undefined || report.spend.status === "measured") return;
  const blocked = whyBlocked(readDaySpend(settings), cap);
  if (blocked) host.notify({ type: "warning", message: `Later runs today are blocked. ${blocked}` });
}

function autoPromote(settings: Settings, host: Host): void {
  if (!settings.promotion.auto || isPromoted(settings.stateDir) || !assessPromotion(settings).ready) return;
  markPromoted(settings.stateDir, { forced: false, auto: true });
  const message = `Promoted after ${settings.promotion.days} green days: from now on a regression exits 12.`;
  host.notify({ type: "info", message });
}
