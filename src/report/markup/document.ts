/** What `condition && part` gives when there is nothing to say. */
type Absent = false | null | undefined | "";

/** What a report says, apart from where it is shown. Strings are plain text: each writer escapes all of them. */
export type Text =
  string | { code: string } | { strong: Text } | { link: string; url: string } | Badge | Absent | readonly Text[];

export type Tone = "good" | "bad" | "error" | "review" | "unknown" | "caution";

/** A word with a sign and a colour. The word alone carries the meaning. */
export interface Badge {
  badge: string;
  tone: Tone;
}

export type SingleBlock =
  | { type: "heading"; text: Text; level: 1 | 2 }
  | { type: "paragraph"; text: Text; quiet?: boolean }
  | { type: "list"; items: Text[] }
  | { type: "table"; columns: string[]; rows: Text[][] }
  | { type: "verbatim"; text: string; language: "text" | "diff" | "sh"; label?: string }
  | { type: "fold"; summary: Text; blocks: SingleBlock[]; open?: boolean };

/** Blocks nest as text does, and a writer flattens them. */
export type Block = SingleBlock | Absent | readonly Block[];

export function flatten(blocks: Block): SingleBlock[] {
  if (!blocks) return [];
  return "type" in blocks ? [blocks] : blocks.flatMap(flatten);
}

export const code = (text: string): Text => ({ code: text });
export const strong = (...text: Text[]): Text => ({ strong: text });
export const heading = (text: Text, level: 1 | 2 = 2): SingleBlock => ({ type: "heading", text, level });
export const paragraph = (...text: Text[]): SingleBlock => ({ type: "paragraph", text });
export const note = (...text: Text[]): SingleBlock => ({ type: "paragraph", text, quiet: true });
export const labelled = (label: string, text: Text): Text => [strong(`${label}:`), " ", text];

export function list(all: Text[]): SingleBlock[] {
  const items = all.filter((item) => !isEmpty(item));
  return items.length === 0 ? [] : [{ type: "list", items }];
}

/** Leaves out each column that is empty in every row. */
export function table(columns: string[], rows: Text[][]): SingleBlock[] {
  if (rows.length === 0) return [];
  const used = columns.map((_, index) => rows.some((row) => !isEmpty(row[index])));
  const keep = <T>(cells: T[]) => cells.filter((_, index) => used[index]);
  return [{ type: "table", columns: keep(columns), rows: rows.map(keep) }];
}

export function fold(summary: Text, content: Block, open = false): SingleBlock[] {
  const blocks = flatten(content);
  return blocks.length === 0 ? [] : [{ type: "fold", summary, blocks, open }];
}

export function titled(title: Text, blocks: Block): Block {
  return flatten(blocks).length > 0 && [heading(title), blocks];
}

/** Skips the parts that are absent or empty. */
export function joined(parts: readonly Text[], separator: string): Text[] {
  return parts.filter((part) => !isEmpty(part)).flatMap((part, index) => (index === 0 ? [part] : [separator, part]));
}

/** The text between two others, or nothing if it is empty. */
export function between(before: string, text: Text, after = ""): Text {
  return !isEmpty(text) && [before, text, after];
}

function isEmpty(text: Text): boolean {
  return !text || (isSequence(text) && text.every(isEmpty));
}

function isSequence(text: Text): text is readonly Text[] {
  return Array.isArray(text);
}

/** How one destination writes each kind of text. */
export interface TextWriter {
  plain(text: string): string;
  code(text: string): string;
  strong(written: string): string;
  link(label: string, url: string): string;
  badge(badge: Badge): string;
  join?(written: string[]): string;
}

export function writeText(text: Text, writer: TextWriter): string {
  if (!text) return "";
  if (typeof text === "string") return writer.plain(text);
  if (isSequence(text)) {
    const parts = text.map((part) => writeText(part, writer));
    return writer.join?.(parts) ?? parts.join("");
  }
  if ("code" in text) return writer.code(text.code);
  if ("strong" in text) return writer.strong(writeText(text.strong, writer));
  if ("badge" in text) return writer.badge(text);
  // A report may come from a fork's artifact, so its links are not trusted to be web addresses.
  return /^https?:\/\/[\w.:/?=&#%~+-]+$/.test(text.url) ? writer.link(text.link, text.url) : writer.plain(text.link);
}
