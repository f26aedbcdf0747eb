import type { AbReport, AbShift } from "../../model/results/ab.ts";
import { directionOf } from "../../stats/paired.ts";
import { counted, formatDelta, formatRate, formatScore } from "../figures.ts";
import { type Block, fold, paragraph, strong, type Text } from "../markup/document.ts";
import { brief, type DisplayLimits, name, someItems, someRows } from "../view.ts";

export const points = (size: number) => String(Math.round(size * 100));

export function formatPoints(difference: number): string {
  return `${formatDelta(difference, points)} points`;
}

/** What the sides' statements and scores differ by, and how sure that is. */
export function abDifference(report: AbReport, limits: DisplayLimits): Block {
  const { statements, scores = {} } = report.summary;
  return [
    statements && paragraph(statementsSentence(report, statements)),
    someItems(Object.entries(scores), limits, ([dimension, shift]) => [
      name(dimension),
      ` goes from ${formatScore(shift.before)} to ${formatScore(shift.after)}: `,
      `${formatDelta(shift.difference, formatScore)} (${certainty(shift, formatScore)}).`,
    ]),
  ];
}

function statementsSentence({ base }: AbReport, shift: AbShift): Text {
  const [before, after] = [formatRate(shift.before), formatRate(shift.after)];
  const direction = directionOf(shift);
  const lead = (winner: string, loser: string) => {
    const margin = `by ${points(Math.abs(shift.difference))} points`;
    if (direction > 0) return strong(`${winner} wins ${margin}.`);
    return direction < 0 ? strong(`${loser} ${margin}.`) : `No clear difference (${formatPoints(shift.difference)}).`;
  };
  const detail = `(${counted(shift.count, "statement")}; ${certainty(shift, points)}).`;
  if (base === "none") {
    const rates = `With the skill ${after} of statements hold, without it ${before}`;
    return [lead("The skill", "The skill loses"), ` ${rates} ${detail}`];
  }
  const rates = `With the candidate ${after} of statements hold, with the base ${before}`;
  return [lead("The candidate", "The base wins"), ` ${rates} ${detail}`];
}

export function certainty({ interval, cases }: AbShift, format: (size: number) => string): string {
  if (!interval) return "one case gives no interval";
  const ends = [interval.lower, interval.upper].map((end) => formatDelta(end, format));
  return `95% interval ${ends.join(" to ")}, paired in ${counted(cases, "case")}`;
}

/** Against `none`: what the agent does anyway says nothing about the skill. */
export function idleStatements(report: AbReport, limits: DisplayLimits): Block[] {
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
