import { type AbCase, AbDelta, type AbReport } from "../../model/results/ab.ts";
import type { Coverage } from "../../model/usage.ts";
import {
  counted,
  formatCount,
  formatDelta,
  formatDuration,
  formatPercentChange,
  formatScore,
  formatTokens,
  formatUsd,
  UNAVAILABLE,
} from "../figures.ts";
import { type Block, fold, heading, joined, note, paragraph, strong, type Text, table } from "../markup/document.ts";
import { COMMENT_BYTES, fitMarkdown, JOB_SUMMARY_BYTES } from "../markup/markdown.ts";
import { toTerminal } from "../markup/terminal.ts";
import { abDifference, formatPoints } from "../sections/shifts.ts";
import { badgeOf } from "../severity.ts";
import { brief, DISPLAY_LIMITS, type DisplayLimits, name, someItems, someRows } from "../view.ts";

export function renderAbComment(report: AbReport, { limit = COMMENT_BYTES } = {}): string {
  return fitMarkdown((limits) => [answer(report, limits), details(report, limits)], DISPLAY_LIMITS.screen, limit);
}

export function renderAbJobSummary(report: AbReport): string {
  const blocksIn = (limits: DisplayLimits) => [answer(report, limits), details(report, limits)];
  return fitMarkdown(blocksIn, DISPLAY_LIMITS.page, JOB_SUMMARY_BYTES);
}

export function renderAbTerminal(report: AbReport, options: { colour: boolean }): string {
  return toTerminal([details(report, DISPLAY_LIMITS.page), answer(report, DISPLAY_LIMITS.page)], options);
}

function details(report: AbReport, limits: DisplayLimits): Block {
  const rank = (each: AbCase) => AbDelta.options.indexOf(each.delta);
  const cases = report.cases.toSorted((a, b) => rank(a) - rank(b));
  const resources = someRows(cases, limits, ["Case", "Attempts", "Cost", "Tokens", "Time"], resourceRow);
  return [
    someRows(cases, limits, ["Case", "Base", "Candidate", "Result", "Why"], caseRow),
    idleStatements(report, limits),
    dimensionChanges(cases, limits),
    report.summary.total > 0 && totals(report),
    fold("Cost, tokens and time of one attempt, by case", resources),
  ];
}

function answer(report: AbReport, limits: DisplayLimits): Block {
  const { won, lost, tied, undecided, statement } = report.summary.paired;
  const arm = (side: "base" | "candidate"): Text => {
    const [model, runner] = [report.model_overrides[side], report.runner_overrides?.[side]];
    const skill = report[side] === "none" ? "no skill" : name(report[side]);
    return [skill, runner && [" in ", name(runner)], model !== null && [" on ", name(model)]];
  };
  const notices = report.notices.map(({ level, message }) => [NOTICE_SIGNS[level], brief(message)]);
  const counts = [`${formatCount(won)} won`, `${formatCount(lost)} lost`, `${formatCount(tied)} tied`];
  return [
    heading([{ ...badgeOf(report.verdict), badge: "" }, " A/B: ", arm("candidate"), " against ", arm("base")], 1),
    abDifference(report, limits),
    paragraph(
      strong(report.verdict),
      ` (exit ${report.exit_code}) · ${counted(report.summary.total, "case")}: `,
      // Cases with one status on both sides can still differ by their statements, so "tied" alone would mislead.
      tied === report.summary.total
        ? "each has the same status on both sides"
        : joined([...counts, undecided > 0 && `${formatCount(undecided)} undecided`], " · "),
    ),
    won + lost > 0 && paragraph("By status alone: ", brief(statement)),
    someItems(notices, limits),
  ];
}

const NOTICE_SIGNS: Record<AbReport["notices"][number]["level"], Text> = {
  error: [badgeOf("ERROR"), ": "],
  warning: [{ badge: "Warning", tone: "caution" }, ": "],
  info: "",
};

const RESULTS: Record<AbDelta, Text> = {
  ERROR: "undecided",
  NEEDS_REVIEW: "undecided",
  INDETERMINATE: "undecided",
  REGRESSION: strong("lost"),
  BOTH_FAIL: "tied",
  IMPROVED: strong("won"),
  "=": "tied",
};

function caseRow(each: AbCase): Text[] {
  const { case_id, base_status, candidate_status, delta, hints, known_failure, statements_delta } = each;
  const result = RESULTS[delta] === "tied" && statements_delta ? formatPoints(statements_delta) : RESULTS[delta];
  const same = hints.base === hints.candidate;
  const why = [
    known_failure !== undefined && `known failure: ${brief(known_failure)}`,
    hints.candidate && `${same ? "both" : "candidate"}: ${brief(hints.candidate)}`,
    hints.base && !same && `base: ${brief(hints.base)}`,
  ];
  return [name(case_id), badgeOf(base_status), badgeOf(candidate_status), result, joined(why, " · ")];
}

/** Against `none`: what the agent does anyway says nothing about the skill. */
function idleStatements(report: AbReport, limits: DisplayLimits): Block[] {
  const without = (["base", "candidate"] as const).find((side) => report[side] === "none");
  if (!without) return [];
  const idle = report.cases.flatMap(({ case_id, statements = [] }) =>
    statements.filter((each) => each[without].held === each[without].of).map((each) => ({ case_id, ...each })),
  );
  return fold(
    `${counted(idle.length, "statement holds", "statements hold")} without the skill, and so cannot show what it adds`,
    someRows(idle, limits, ["Case", "Statement", "Held without the skill"], (each) => [
      name(each.case_id),
      brief(each.label),
      `${each[without].held} of ${each[without].of}`,
    ]),
  );
}

function dimensionChanges(cases: AbCase[], limits: DisplayLimits): Block[] {
  const scores = cases
    .flatMap(({ case_id, dimensions }) =>
      Object.entries(dimensions).map(([dimension, score]) => ({ case_id, dimension, ...score })),
    )
    .sort((a, b) => (a.delta || 2) - (b.delta || 2));
  const moved = scores.filter(({ delta }) => delta).length;
  return fold(
    `${counted(scores.length, "dimension")}, of which ${formatCount(moved)} changed`,
    someRows(scores, limits, ["Case", "Dimension", "Base", "Candidate", "Change"], (score) => [
      name(score.case_id),
      name(score.dimension),
      formatScore(score.base_score),
      formatScore(score.candidate_score),
      score.delta === null ? UNAVAILABLE : formatDelta(score.delta, formatScore),
    ]),
  );
}

type Format = (value: number) => string;
type Figure = number | null;

const shown = (value: Figure, format: Format) => (value === null ? UNAVAILABLE : format(value));

function totals({ summary: { cost, tokens, duration_ms: time } }: AbReport): Block {
  const row = (label: string, coverage: Coverage, base: Figure, candidate: Figure, delta: Figure, format: Format) => {
    const percent = delta && base ? ` (${formatPercentChange((delta / base) * 100)})` : "";
    const change = delta === null ? UNAVAILABLE : formatDelta(delta, format) + percent;
    return [label, shown(base, format), shown(candidate, format), change, coverage];
  };
  const rows = [
    row("Cost", cost.status, cost.base_usd, cost.candidate_usd, cost.delta_usd, formatUsd),
    row("Tokens", tokens.status, tokens.base, tokens.candidate, tokens.delta, formatTokens),
    row("Time", time.status, time.base, time.candidate, time.delta, formatDuration),
  ];
  return [
    table(["Total", "Base", "Candidate", "Change", "Coverage"], rows),
    note("Totals count one attempt of each case, so that sides with different numbers of attempts compare."),
  ];
}

function resourceRow({ case_id, attempts, resources: each }: AbCase): Text[] {
  const { duration_status, base_duration_ms, candidate_duration_ms, duration_delta_ms } = each;
  const cell = (coverage: Coverage, base: Figure, candidate: Figure, delta: Figure, format: Format) => {
    if (base === null && candidate === null) return coverage;
    return `${shown(base, format)} → ${shown(candidate, format)} (${delta === null ? coverage : formatDelta(delta, format)})`;
  };
  return [
    name(case_id),
    `${attempts.base} and ${attempts.candidate}`,
    cell(each.cost_status, each.base_cost_usd, each.candidate_cost_usd, each.cost_delta_usd, formatUsd),
    cell(each.tokens_status, each.base_tokens, each.candidate_tokens, each.tokens_delta, formatTokens),
    cell(duration_status, base_duration_ms, candidate_duration_ms, duration_delta_ms, formatDuration),
  ];
}
