import type { AbShift } from "../../model/results/ab.ts";
import type { CaseResult } from "../../model/results/case-result.ts";
import { isMetric } from "../../model/results/check-result.ts";
import type { Tally } from "../../model/sampling.ts";
import { directionOf, pairedShift } from "../../stats/paired.ts";
import { sizeOf } from "../../stats/sequential.ts";
import { counted, formatDelta, formatRate, formatScore } from "../figures.ts";
import { type Block, strong, type Text } from "../markup/document.ts";
import { name, nameOf, type ReportView, someItems } from "../view.ts";
import { certainty, points } from "./ab-difference.ts";
import { rankedDimensions } from "./measures.ts";

/** The base is attempted where the head did badly, which alone makes the head look a few points worse. */
const LEAST_FOR_STATEMENTS = 0.12;
const LEAST_FOR_SCORES = 0.05;
/** One case's score that moves this far is worth a line, though no test can back it. */
const LEAST_FOR_ONE_SCORE = 0.25;

const verb = ({ difference }: AbShift) => (difference < 0 ? "falls" : "rises");

/** A fall or rise across many statements, or in a score. It does not set the verdict. */
export function shifts({ report: { cases }, limits }: ReportView): Block[] {
  const shift = statementShift(cases);
  const ofStatements = shift && [
    strong(
      `The share of statements that hold ${verb(shift)} from ${formatRate(shift.before)} to ${formatRate(shift.after)}`,
    ),
    ` (${counted(shift.count, "statement")} measured on both sides; ${certainty(shift, points)}).`,
  ];
  return someItems([...(ofStatements ? [ofStatements] : []), ...scoreSentences(cases)], limits, (item) => item);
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
  return [...new Set(scores.map(({ dimension }) => dimension))].flatMap((dimension) => {
    const own = scores.filter((score) => score.dimension === dimension);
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
