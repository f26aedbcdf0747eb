import fc from "fast-check";
import { expect, test } from "vitest";
import { findHunks, formatHunk, linesOfHunk, revertHunks } from "../../src/commands/explain/hunks.ts";

test("putting back every hunk gives the base", () => {
  const text = fc.array(fc.constantFrom("a\n", "b\n", "c\n", "\n")).map((lines) => lines.join(""));
  fc.assert(
    fc.property(text, text, (base, head) => {
      expect(revertHunks(head, findHunks(base, head))).toBe(base);
    }),
    { seed: 3 },
  );
});

test("a hunk has the head's lines and a diff, and can be put back alone", () => {
  const [base, head] = ["a\nb\nc\nd\ne\n", "new\na\nB\nB2\nc\ne\n"];
  const hunks = findHunks(base, head);
  expect(hunks.map(linesOfHunk)).toEqual([
    { start_line: 1, end_line: 1 },
    { start_line: 3, end_line: 4 },
    { start_line: 5, end_line: 5 },
  ]);
  expect(formatHunk(hunks[1])).toBe("@@ -2,1 +3,2 @@\n-b\n+B\n+B2");
  expect(revertHunks(head, [hunks[1]])).toBe("new\na\nb\nc\ne\n");
});

test("line endings alone are no change", () => {
  expect(findHunks("a\nb\n", "a\r\nb")).toEqual([]);
});
