import { join } from "node:path";
import { strToU8, zipSync } from "fflate";
import { PDFDocument, PDFString } from "pdf-lib";
import { expect, test } from "vitest";
import { readDocument } from "../../src/evidence/documents/document.ts";
import { officeText } from "../../src/evidence/documents/office.ts";
import { PNG, pdfFile } from "../support/documents.ts";
import { scratchDir } from "../support/scratch.ts";

const linksTo = (...types: string[]) =>
  `<Relationships>${types.map((type) => `<Relationship Id="${type}" Type="/${type}" Target="${type}.xml"/>`).join("")}</Relationships>`;

async function textOf(main: string, more: Record<string, string> = {}) {
  const parts = Object.entries({ "_rels/.rels": linksTo("officeDocument"), "officeDocument.xml": main, ...more });
  return (await officeText(zipSync(Object.fromEntries(parts.map(([name, xml]) => [name, strToU8(xml)]))))).text;
}

test("a hyphen that does not break, and a carriage return, keep numbers apart", async () => {
  const run = "<t>10</t><noBreakHyphen/><t>20</t><cr/><t>30</t>";
  expect(await textOf(`<document><p><r>${run}</r></p></document>`)).toBe("10-20\n30");
});

