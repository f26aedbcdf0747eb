import { caseName } from "../../model/case.ts";
import { type CaseResult, NEVER_LOADED } from "../../model/results/case-result.ts";
import { type CheckResult, isHarnessError } from "../../model/results/check-result.ts";
import type { Decision } from "../../model/results/pull-request.ts";
import type { Report } from "../../model/results/report.ts";
import { sumCosts } from "../../model/usage.ts";
import {
  counted,
  formatCost,
  formatCount,
  formatDuration,
  formatPercentChange,
  formatTokens,
  shortCommit,
} from "../figures.ts";
import { describeShortfall } from "../formats/estimate.ts";
import { type Block, between, code, joined, note, paragraph, strong, type Text } from "../markup/document.ts";
import { badgeOf, isReused } from "../severity.ts";
import { brief, name, nameOf, type ReportView, series, someItems } from "../view.ts";
import { pendingGateChanges } from "./gate-changes.ts";
import { shifts } from "./shifts.ts";

/** The answer: what happened, to how many cases, and whether it fails the check. */
export function headline(view: ReportView): [title: Text, rest: Block] {
  const { report, limits } = view;
  const errors = report.notices.filter((notice) => notice.level === "error");
  const items = errors.map((notice) => [badgeOf("ERROR"), " ", brief(notice.message)]);
  const notices = someItems(items, limits);
  return [
    [{ ...badgeOf(report.verdict), badge: "" }, " ", titleOf(view), waiverOf(report) && " (waived)"],
    [shortfall(view), paragraph(tallies(view)), unmeasured(view), notices, shifts(view), consequence(report)],
  ];
}

/** What a green verdict would otherwise be taken to cover. */
function unmeasured({ report: { cases, skipped = [] }, limits }: ReportView): Block {
  const missed = cases.filter((result) => result.skill_use?.missed);
  const reasons = series(skipped, limits.rows, (each) => [name(caseName(each)), ` (${brief(each.reason)})`]);
  return [
    missed.length > 0 && paragraph(strong(NEVER_LOADED), ": ", series(missed, limits.rows, nameOf), "."),
    skipped.length > 0 && paragraph(strong(`${counted(skipped.length, "case")} skipped`), ": ", reasons, "."),
  ];
}

function shortfall({ report: { shortfall, change }, offersCommands }: ReportView): Block[] {
  if (!shortfall) return [];
  const way = offersCommands
    ? ["Comment ", code(`/eval continue ${shortfall.usd.toFixed(2)}`), " to go on; nothing is paid twice."]
    : change
      ? ["Raise ", code("budget-usd"), ", or re-run the job."]
      : ["Raise ", code("EVAL_BUDGET_USD"), "; with ", code("--reuse"), " nothing is paid twice."];
  return [paragraph(strong(describeShortfall(shortfall)), " ", way)];
}

export function waiverOf(report: Report): Decision | undefined {
  if (report.verdict === "PASS" || report.exit_code !== 0) return undefined;
  return report.change?.decisions.findLast((decision) => decision.kind === "waive");
}

/** What was said of a key that is missing, refused or out of credit. A case that is keyless by design is INDETERMINATE. */
export function keyFaultOf({ cases }: Report): string | undefined {
  const isOfKey = (check: CheckResult) =>
    isHarnessError(check) && (check.actual === "authentication" || check.actual === "credit");
  return (
    cases.flatMap(({ checks }) => checks.filter(isOfKey))[0]?.diff_hint ??
    cases.find(({ status, not_run }) => status === "INDETERMINATE" && not_run !== undefined)?.not_run
  );
}

export function titleOf(view: ReportView): Text {
  const { report, groups } = view;
  if (report.state === "started") return "The run has not finished";
  if (report.state === "interrupted") return "The run was interrupted";
  if (report.verdict === "PASS") return passTitle(view);
  const changes = pendingGateChanges(report).length;
  const some = (cases: CaseResult[], one: string, many?: string) =>
    cases.length > 0 && counted(cases.length, one, many);
  const failures = [
    some(groups.error, "error"),
    some(groups.regression, "regression"),
    some(groups.fail, groups.regression.length > 0 ? "other failure" : "failure"),
  ];
  const failed = [groups.error, groups.regression, groups.fail].flat();
  const waiting = [
    some(groups.review, "case needs review", "cases need review"),
    some(groups.indeterminate, "case lacks evidence", "cases lack evidence"),
  ];
  const obstacle = keyFaultOf(report) ? "No working key for the model" : report.shortfall && "The budget ran out";
  const parts = [
    obstacle ?? (report.verdict === "ERROR" && groups.error.length === 0 && "The evaluation is incomplete"),
    ...(failed.length > 0 ? [[joined(failures, ", "), " in ", skillsOf(failed)]] : waiting),
    some(groups.unrun, "case not run", "cases not run"),
    changes > 0 && counted(changes, "gate change to accept", "gate changes to accept"),
  ];
  const title = joined(parts, " · ");
  return title.length > 0 ? title : report.verdict;
}

function passTitle({ report, groups }: ReportView): Text {
  const { total, pass } = report.summary;
  if (total === 0) return "No case is affected by this change";
  const known = groups.known.length;
  if (known > 0)
    return `${formatCount(pass)} of ${counted(total, "case")} passed, with ${counted(known, "known failure")}`;
  if (report.skipped?.length)
    return `${counted(total, "case")} passed, and ${formatCount(report.skipped.length)} skipped`;
  return [total === 1 ? "1 case passed in " : `All ${counted(total, "case")} passed in `, skillsOf(report.cases)];
}

function skillsOf(cases: readonly CaseResult[]): Text {
  const skills = [...new Set(cases.map((result) => result.skill))];
  return skills.length > 3 ? counted(skills.length, "skill") : series(skills, 3, name);
}

function tallies({ report, groups }: ReportView): Text {
  const { summary, change } = report;
  const some = (count: number, word: string) => count > 0 && `${formatCount(count)} ${word}`;
  const statuses = [
    some(summary.pass, "PASS"),
    some(summary.fail, groups.known.length > 0 ? `FAIL (${formatCount(groups.known.length)} known)` : "FAIL"),
    some(summary.error, "ERROR"),
    some(summary.needs_review, "NEEDS_REVIEW"),
    some(summary.indeterminate, "INDETERMINATE"),
  ];
  const ran = summary.total - groups.unrun.length;
  return [
    strong(report.verdict),
    ` (exit ${report.exit_code}) · `,
    ran === summary.total ? counted(ran, "case") : `${formatCount(ran)} of ${counted(summary.total, "case")} ran`,
    change && [" at ", code(shortCommit(change.commit))],
    between(": ", joined(statuses, " · ")),
  ];
}

function consequence(report: Report): Block[] {
  if (report.state !== "finished") return [paragraph("These results are partial and prove nothing about the rest.")];
  const waiver = waiverOf(report);
  if (waiver) {
    const own = waiver.own_pull_request ? " on their own pull request" : "";
    const reason = waiver.reason ? `: “${brief(waiver.reason)}”` : "";
    return [paragraph("Waived by ", name(waiver.by), `${own}${reason}. The check passes, and no status has changed.`)];
  }
  if (report.gate.regression_threshold_exceeded) {
    return [paragraph(`That is more regressions than the ${report.gate.max_regressions} allowed.`)];
  }
  if (report.verdict === "PASS" || report.exit_code !== 0) return [];
  const setting = report.change ? "strict: true" : "--strict";
  return [paragraph("This is only a warning. With ", code(setting), " it would fail the check.")];
}

export function footer({ report }: ReportView): Block {
  const { change, isolation } = report;
  const reused = report.cases.filter(isReused).length;
  const parts = [
    report.cases.length > 0 && [formatCost(report.spend), costChange(report.cases)],
    report.cases.length > 0 && tokens(report),
    formatDuration(report.duration_ms),
    reused > 0 && `${counted(reused, "case")} regraded from earlier evidence`,
    baselines(report.cases),
    isolation && `isolation: ${isolation.kind}${isolation.reason ? ` (${brief(isolation.reason)})` : ""}`,
    change?.artifact_url !== undefined && { link: "full report and evidence", url: change.artifact_url },
    change?.run_url !== undefined && { link: "workflow run", url: change.run_url },
  ];
  return note(joined(parts, " · "));
}

function tokens({ summary }: Report): string {
  const { status, input_tokens, output_tokens } = summary.resources.tokens;
  if (status === "unavailable") return "tokens unavailable";
  const total = `${formatTokens((input_tokens ?? 0) + (output_tokens ?? 0))} tokens`;
  return status === "partial" ? `at least ${total} (partial)` : total;
}

/** One attempt of each case now against one on its baseline, over the cases where both were measured. */
function costChange(cases: readonly CaseResult[]): string {
  let [base, now, compared] = [0, 0, 0];
  for (const { baseline, attempts } of cases) {
    if (typeof baseline?.attempt_cost_usd !== "number" || attempts.length === 0) continue;
    const { usd } = sumCosts(attempts.map((attempt) => attempt.usage.cost));
    if (usd === null) continue;
    base += baseline.attempt_cost_usd;
    now += usd / attempts.length;
    compared += 1;
  }
  if (base === 0) return "";
  const scope = compared < cases.length ? `, over ${counted(compared, "case")}` : "";
  return ` (${formatPercentChange(((now - base) / base) * 100)} an attempt against the baseline${scope})`;
}

function baselines(cases: readonly CaseResult[]): Text {
  const sources = [...new Set(cases.flatMap((result) => result.baseline?.source.description ?? []))];
  if (sources.length > 0) return ["compared with ", series(sources, 3, brief)];
  return cases.some((result) => result.evaluation_type === "regression") ? "no baseline" : "";
}
