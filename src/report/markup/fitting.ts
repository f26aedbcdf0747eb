import type { DisplayLimits } from "../view.ts";
import { type Block, flatten, note } from "./document.ts";
import { toMarkdown } from "./markdown.ts";

/** GitHub allows 65,536 characters. The rest is for the bot's marker. */
export const COMMENT_BYTES = 65_000;
export const JOB_SUMMARY_BYTES = 1024 * 1024 - 1024;

export const DISPLAY_LIMITS = {
  file: { rows: Number.POSITIVE_INFINITY, cases: 1000, checks: 50, characters: 10_000 },
  page: { rows: 500, cases: 100, checks: 20, characters: 4000 },
  screen: { rows: 40, cases: 15, checks: 8, characters: 3000 },
} satisfies Record<string, DisplayLimits>;

function halved({ rows, cases, checks, characters }: DisplayLimits): DisplayLimits {
  const half = (amount: number, least: number) => Math.max(least, Math.floor(amount / 2));
  return { rows: half(rows, 1), cases: half(cases, 0), checks: half(checks, 2), characters: half(characters, 400) };
}

/** Shows less of each section until the whole fits. Text is never cut in the middle, where it could break the markup. */
export function fitMarkdown(blocksIn: (limits: DisplayLimits) => Block, limits: DisplayLimits, bytes: number): string {
  const fits = (markdown: string) => Buffer.byteLength(markdown) <= bytes;
  const blocks = flatten(blocksIn(limits));
  const markdown = toMarkdown(blocks);
  if (fits(markdown)) return markdown;
  if (limits.rows > 1 || limits.cases > 0) return fitMarkdown(blocksIn, halved(limits), bytes);
  const opening = (count: number) => toMarkdown([blocks.slice(0, count), note("The rest is in the full report.")]);
  const fitting = blocks.findLastIndex((_, count) => fits(opening(count)));
  return opening(Math.max(0, fitting));
}
