import { diffArrays } from "diff";

/** A run of changed lines. Lines keep their endings, and `start` counts the head's lines from 0. */
export interface Hunk {
  start: number;
  baseStart: number;
  removed: string[];
  added: string[];
}

/** Past this many changed lines a file counts as rewritten, which keeps the diff from taking quadratic time. */
const MOST_EDITS = 4000;

function linesOf(text: string): string[] {
  return text.match(/[^\n]*\n|[^\n]+/g) ?? [];
}

export function findHunks(base: string, head: string): Hunk[] {
  const [before, after] = [linesOf(base), linesOf(head)];
  const parts = diffArrays(before, after, {
    maxEditLength: MOST_EDITS,
    // A checkout that converts line endings must not turn every line into a change.
    comparator: (left, right) => left === right || left.replace(/\r?\n$/, "") === right.replace(/\r?\n$/, ""),
  });
  if (!parts) return [{ start: 0, baseStart: 0, removed: before, added: after }];

  const hunks: Hunk[] = [];
  let [start, baseStart] = [0, 0];
  let open: Hunk | undefined;
  for (const { added, removed, value } of parts) {
    if (added || removed) {
      if (!open) {
        open = { start, baseStart, removed: [], added: [] };
        hunks.push(open);
      }
      open[added ? "added" : "removed"] = value;
    } else open = undefined;
    if (!removed) start += value.length;
    if (!added) baseStart += value.length;
  }
  return hunks;
}

export function revertHunks(head: string, hunks: readonly Hunk[]): string {
  let lines = linesOf(head);
  for (const { start, added, removed } of hunks.toSorted((a, b) => b.start - a.start)) {
    lines = [...lines.slice(0, start), ...removed, ...lines.slice(start + added.length)];
  }
  return lines.map((line, index) => (line.endsWith("\n") || index === lines.length - 1 ? line : `${line}\n`)).join("");
}

export function formatHunk({ start, baseStart, removed, added }: Hunk): string {
  const range = (from: number, { length }: string[]) => `${length === 0 ? from : from + 1},${length}`;
  const marked = (mark: string, lines: string[]) => lines.map((line) => mark + line.replace(/\r?\n$/, ""));
  const header = `@@ -${range(baseStart, removed)} +${range(start, added)} @@`;
  return [header, ...marked("-", removed), ...marked("+", added)].join("\n");
}

/** The head's lines, from 1. Removed lines are placed at the line before the gap. */
export function linesOfHunk({ start, added }: Hunk): { start_line: number; end_line: number } {
  const first = added.length === 0 ? Math.max(1, start) : start + 1;
  return { start_line: first, end_line: Math.max(first, start + added.length) };
}
