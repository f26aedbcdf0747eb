import { groupBy } from "../../model/collections.ts";
import type { AbReport, AbShift } from "../../model/results/ab.ts";
import type { CaseResult } from "../../model/results/case-result.ts";
import { isMetric } from "../../model/results/check-result.ts";
import type { Tally } from "../../model/sampling.ts";
import { directionOf, pairedShift } from "../../stats/paired.ts";
import { sizeOf } from "../../stats/sequential.ts";
import { counted, formatDelta, formatRate, formatScore } from "../figures.ts";
import { type Block, paragraph, strong, type Text } from "../markup/document.ts";
import { type DisplayLimits, name, nameOf, type ReportView, someItems } from "../view.ts";
import { rankedDimensions } from "./measures.ts";

/** The base is attempted where the head did badly, which alone makes the head look a few points worse. */
const LEAST_FOR_STATEMENTS = 0.12;
const LEAST_FOR_SCORES = 0.05;
/** One case's score that moves this far is worth a line, though no test can back it. */
const LEAST_FOR_ONE_SCORE = 0.25;

const points = (size: number) => String(Math.round(size * 100));
const verb = ({ difference }: AbShift) => (difference < 0 ? "falls" : "rises");

/** A fall or rise across many statements, or in a score. It does not set the verdict. */
export function shifts({ report: { cases }, limits }: ReportView): Block {
  const shift = statementShift(cases);
  const ofStatements = shift && [
    strong(
      `The share of statements that hold ${verb(shift)} from ${formatRate(shift.before)} to ${formatRate(shift.after)}`,
    ),
    ` (${counted(shift.count, "statement")} measured on both sides; ${certainty(shift, points)}).`,
  ];
  return someItems([ofStatements, ...scoreSentences(cases)], limits);
}

/** Undefined where chance may explain it. */
export function statementShift(cases: readonly Pick<CaseResult, "checks">[]): AbShift | undefined {
  const rate = (tally: Tally) => tally.passes / sizeOf(tally);
  const groups = cases.map(({ checks }) =>
    checks.flatMap(({ tally, base_tally }) =>
      tally && base_tally && sizeOf(tally) > 0 ? [{ before: rate(base_tally), after: rate(tally) }] : [],
    ),
  );
  const shift = pairedShift(groups, { outcomes: true });
  return shift && directionOf(shift) !== 0 && Math.abs(shift.difference) >= LEAST_FOR_STATEMENTS ? shift : undefined;
}

function scoreSentences(cases: readonly CaseResult[]): Text[] {
  const scores = rankedDimensions(cases).flatMap(({ result, dimension, base, now }) => {
    const isScore = result.checks.some((check) => isMetric(check) && check.dimension === dimension);
    return isScore && typeof base === "number" && now !== null ? [{ result, dimension, before: base, after: now }] : [];
  });
  const sentence = (subject: Text, shift: AbShift): Text => [
    strong(["The score ", subject, ` ${verb(shift)} from ${formatScore(shift.before)} to ${formatScore(shift.after)}`]),
    ` (${formatDelta(shift.difference, formatScore)}; ${certainty(shift, formatScore)}).`,
  ];
  return [...groupBy(scores, ({ dimension }) => [dimension])].flatMap(([dimension, own]) => {
    const all = pairedShift(own.map((score) => [score]));
    if (all && directionOf(all) !== 0 && Math.abs(all.difference) >= LEAST_FOR_SCORES)
      return [sentence(name(dimension), all)];
    return own.flatMap((score) => {
      const one = pairedShift([[score]]);
      return one && Math.abs(one.difference) >= LEAST_FOR_ONE_SCORE
        ? [sentence([name(dimension), " of ", nameOf(score.result)], one)]
        : [];
    });
  });
}

export function formatPoints(difference: number): string {
  return `${formatDelta(difference, points)} points`;
}

/** In an A/B run: what the sides' statements and scores differ by, and how sure that is. */
export function abDifference(report: AbReport, limits: DisplayLimits): Block {
  const { statements, scores = {} } = report.summary;
  const ofScores = Object.entries(scores).map(([dimension, shift]) => [
    name(dimension),
    ` goes from ${formatScore(shift.before)} to ${formatScore(shift.after)}: `,
    `${formatDelta(shift.difference, formatScore)} (${certainty(shift, formatScore)}).`,
  ]);
  return [statements && paragraph(statementsSentence(report, statements)), someItems(ofScores, limits)];
}

function statementsSentence({ base }: AbReport, shift: AbShift): Text {
  const [before, after] = [formatRate(shift.before), formatRate(shift.after)];
  const [subject, loss, otherwise] =
    base === "none" ? ["skill", "The skill loses", "without it"] : ["candidate", "The base wins", "with the base"];
  const direction = directionOf(shift);
  const outcome = direction > 0 ? `The ${subject} wins` : loss;
  return [
    direction === 0
      ? `No clear difference (${formatPoints(shift.difference)}).`
      : strong(`${outcome} by ${points(Math.abs(shift.difference))} points.`),
    ` With the ${subject} ${after} of statements hold, ${otherwise} ${before}`,
    ` (${counted(shift.count, "statement")}; ${certainty(shift, points)}).`,
  ];
}

function certainty({ interval, cases }: AbShift, format: (size: number) => string): string {
  if (!interval) return "one case gives no interval";
  const ends = [interval.lower, interval.upper].map((end) => formatDelta(end, format));
  return `95% interval ${ends.join(" to ")}, paired in ${counted(cases, "case")}`;
}
