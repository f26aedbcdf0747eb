import type { DisplayLimits } from "../view.ts";
import {
  type Block,
  code,
  flatten,
  note,
  type SingleBlock,
  type Text,
  type TextWriter,
  type Tone,
  writeText,
} from "./document.ts";
import { htmlText, joinMarkdown, markdownCell, markdownCode, markdownFence, markdownText, oneLine } from "./escape.ts";
import { HTML } from "./html.ts";

/** GitHub allows 65,536 characters. The rest is for the bot's marker. */
export const COMMENT_BYTES = 65_000;
export const JOB_SUMMARY_BYTES = 1024 * 1024 - 1024;

const SIGNS: Record<Tone, string> = { good: "✅", bad: "❌", error: "💥", review: "👀", unknown: "❔", caution: "⚠️" };

const MARKDOWN: TextWriter = {
  plain: markdownText,
  code: markdownCode,
  strong: (written) => `**${written}**`,
  link: (label, url) => `[${markdownText(label)}](${url})`,
  badge: ({ badge, tone }) => (badge === "" ? SIGNS[tone] : `${SIGNS[tone]} ${markdownText(badge)}`),
  join: joinMarkdown,
};

/** Markdown is not read inside `<summary>`. Text from elsewhere goes there only as code. */
const SUMMARY: TextWriter = {
  ...HTML,
  code: (text) => HTML.code(oneLine(text)),
  badge: ({ badge, tone }) => `${SIGNS[tone]} ${htmlText(badge)}`,
};

export function toMarkdown(content: Block): string {
  const blocks = flatten(content);
  return `${blocks.map((block, at) => blockMarkdown(block, blocks[at - 1])).join("\n\n")}\n`;
}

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

function inline(text: Text): string {
  return writeText(text, MARKDOWN).trim();
}

/** At the start of a line, these would begin a heading, a list or a rule. */
function line(text: Text): string {
  return inline(text)
    .replace(/^[#+=|-]/, "\\$&")
    .replace(/^(\d+)([.)])(?= |$)/, "$1\\$2");
}

function blockMarkdown(block: SingleBlock, previous: SingleBlock | undefined): string {
  switch (block.type) {
    case "heading":
      return `${block.level === 1 ? "###" : "####"} ${inline(block.text)}`;
    case "paragraph":
      return block.quiet ? `<sub>${inline(block.text)}</sub>` : line(block.text);
    case "list":
      // Another bullet keeps two lists from running together.
      return block.items.map((item) => `${previous?.type === "list" ? "*" : "-"} ${line(item)}`).join("\n");
    case "table":
      return [tableRow(block.columns), `|${"---|".repeat(block.columns.length)}`, ...block.rows.map(tableRow)].join(
        "\n",
      );
    case "verbatim": {
      const { label, text, language } = block;
      if (label === undefined) return markdownFence(text, language);
      const short = language === "text" && text.length <= 100 && text === oneLine(text);
      return short ? line([`${label}: `, code(text)]) : `${line(`${label}:`)}\n\n${markdownFence(text, language)}`;
    }
    case "fold": {
      const summary = `<summary>${writeText(block.summary, SUMMARY)}</summary>`;
      return `<details${block.open ? " open" : ""}>${summary}\n\n${toMarkdown(block.blocks)}\n</details>`;
    }
  }
}

function tableRow(cells: readonly Text[]): string {
  return `| ${cells.map((cell) => markdownCell(inline(cell))).join(" | ")} |`;
}
