import colours from "picocolors";
import { type Block, flatten, type SingleBlock, type Text, type Tone, writeText } from "./document.ts";
import { defuseCommands, oneLine, terminalText } from "./escape.ts";

type Palette = ReturnType<typeof colours.createColors>;

const SIGNS: Record<Tone, string> = { good: "✓", bad: "✗", error: "!", review: "?", unknown: "?", caution: "!" };
const HUES = {
  good: "green",
  bad: "red",
  error: "magenta",
  review: "blue",
  unknown: "yellow",
  caution: "yellow",
} as const;

export function toTerminal(blocks: Block, options: { colour: boolean }): string {
  const palette = colours.createColors(options.colour);
  const lines = flatten(blocks).flatMap((block, at, all) => {
    const isApart = at > 0 && all[at - 1]?.type !== "heading";
    return [...(isApart ? [""] : []), ...blockLines(block, palette)];
  });
  // Pieces that are harmless alone can spell a command together.
  return defuseCommands(`${lines.join("\n")}\n`);
}

export function inlineTerminal(text: Text, options: { colour: boolean }): string {
  return inline(text, colours.createColors(options.colour));
}

function inline(text: Text, palette: Palette): string {
  const plain = (content: string) => terminalText(content.replace(/\r?\n|\t/g, " "));
  return writeText(text, {
    plain,
    code: (content) => palette.cyan(plain(content)),
    strong: palette.bold,
    link: (label, url) => `${plain(label)}: ${url}`,
    badge: ({ badge, tone }) => palette[HUES[tone]](`${SIGNS[tone]} ${plain(badge)}`.trimEnd()),
  });
}

const indented = (line: string) => (line === "" ? line : `  ${line}`);

function blockLines(block: SingleBlock, palette: Palette): string[] {
  switch (block.type) {
    case "heading":
      return [palette.bold(inline(block.text, palette))];
    case "paragraph":
      return [block.quiet ? palette.dim(inline(block.text, palette)) : inline(block.text, palette)];
    case "list":
      return block.items.map((item) => `- ${inline(item, palette)}`);
    case "table":
      return tableLines(block.columns, block.rows, palette);
    case "verbatim":
      return verbatimLines(block, palette);
    case "fold":
      return [
        inline(block.summary, palette),
        ...block.blocks.flatMap((each) => blockLines(each, palette)).map(indented),
      ];
  }
}

function verbatimLines({ text, language, label }: SingleBlock & { type: "verbatim" }, palette: Palette): string[] {
  const paint = (line: string) => {
    if (language === "diff" && line.startsWith("+")) return palette.green(line);
    return language === "diff" && line.startsWith("-") ? palette.red(line) : line;
  };
  const lines = terminalText(text).split("\n").map(paint);
  if (label === undefined) return lines.map(indented);
  const caption = palette.dim(`${terminalText(oneLine(label))}:`);
  return lines.length === 1 ? [`${caption} ${lines[0]}`] : [caption, ...lines.map(indented)];
}

const NO_COLOUR = colours.createColors(false);

function tableLines(columns: string[], rows: Text[][], palette: Palette): string[] {
  const widthOf = (cell: Text) => inline(cell, NO_COLOUR).length;
  const widths = columns.map((column, at) =>
    rows.reduce((most, row) => Math.max(most, widthOf(row[at])), column.length),
  );
  const aligned = (cells: readonly Text[]) =>
    cells
      .map((cell, at) => inline(cell, palette) + " ".repeat((widths[at] ?? 0) - widthOf(cell)))
      .join("  ")
      .trimEnd();
  return [palette.dim(aligned(columns)), ...rows.map(aligned)];
}
