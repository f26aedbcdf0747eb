import fc from "fast-check";
import { XMLValidator } from "fast-xml-parser";
import { expect, test } from "vitest";
import { annotationsOf } from "../../src/report/formats/annotations.ts";
import { renderComment } from "../../src/report/formats/comment.ts";
import { renderJunit } from "../../src/report/formats/junit.ts";
import { progressLine } from "../../src/report/formats/progress-line.ts";
import { renderSarif } from "../../src/report/formats/sarif.ts";
import { renderTerminal } from "../../src/report/formats/terminal.ts";
import { markdownCode, markdownFence, markdownText } from "../../src/report/markup/escape.ts";
import { readAs } from "./markdown.ts";
import { HOSTILE_PIECES, hostileReport } from "./reports.ts";

const mixture = fc
  .array(fc.constantFrom(...HOSTILE_PIECES), { minLength: 1, maxLength: 8 })
  .map((pieces) => pieces.join(""))
  .filter((text) => text.trim() !== "");

function forHostileText(assertion: (text: string) => void) {
  const examples = HOSTILE_PIECES.filter((piece) => piece.trim() !== "").map((piece): [string] => [piece]);
  fc.assert(fc.property(mixture, assertion), { seed: 37, numRuns: examples.length + 100, examples });
}

const STRUCTURE = [
  "details",
  "/details",
  "summary",
  "/summary",
  "h3",
  "h4",
  "table",
  "tr",
  "td",
  "ul",
  "li",
  "sub",
  "strong",
];
const OUR_TAGS = new Set([...STRUCTURE, "p", "pre", "code", "thead", "tbody", "th"]);

test("no text changes the structure of a comment, mentions anyone, links anywhere or spells the marker", () => {
  const plain = readAs(renderComment(hostileReport("plain")));
  forHostileText((text) => {
    const markdown = renderComment(hostileReport(text));
    const { tags, count, prose, rows } = readAs(markdown);
    expect(tags.filter((tag) => !OUR_TAGS.has(tag?.replace("/", "") ?? ""))).toEqual([]);
    expect(STRUCTURE.map(count)).toEqual(STRUCTURE.map(plain.count));
    expect(rows[1]?.at(-1)).toBe(plain.rows[1]?.at(-1));
    expect(prose).not.toMatch(/@\w|#\d|:\/\/|www\./);
    expect(markdown).not.toContain("<!-- eval-harness");
  });
});

test("no text reaches a log as a control character or a runner's command", () => {
  forHostileText((text) => {
    const report = hostileReport(text);
    const log = [
      renderTerminal(report, { colour: false }),
      progressLine({ type: "warning", message: text }),
      ...report.cases.map((result) =>
        progressLine({ type: "case-finished", name: text, shortName: text, result, finished: 1, total: 1 }),
      ),
      ...annotationsOf(report).flatMap(({ title, message }) => [title, message]),
    ].join("\n");
    expect(log).not.toMatch(/[^\P{Cc}\t\n]|\u202e|##\[|^\s*::/mu);
  });
});

test("no text breaks JUnit or SARIF", () => {
  forHostileText((text) => {
    const report = hostileReport(text);
    const xml = renderJunit(report);
    expect(XMLValidator.validate(xml)).toBe(true);
    expect(xml).not.toMatch(/[^\P{Cc}\t\n]|\p{Cs}|\uffff|\]\]>/u);
    expect(xml.match(/<testcase /g)).toHaveLength(8);
    expect(JSON.parse(renderSarif(report)).runs).toHaveLength(1);
    const messages = JSON.parse(renderSarif(report)).runs[0].results.map(({ message }) => message.text);
    expect(messages.join("")).not.toMatch(/[^\P{Cc}\t\n]|\p{Cs}|\u202e/u);
  });
});

test.each(["a_b *c* _d_ <e> [f](g) ~h~ \\i &amp;", "costs $5 or $x$", "ask @team about #12", "a | b", "one ` tick"])(
  "%s reads the same after escaping",
  (text) => {
    for (const escaped of [markdownText(text), markdownCode(text), markdownFence(text)]) {
      expect(readAs(escaped).text.trim()).toBe(text);
    }
  },
);
