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

const workbookText = (properties: string, more = {}) =>
  textOf(`<workbook>${properties}<sheet name="S" r:id="worksheet"/></workbook>`, {
    "_rels/officeDocument.xml.rels": linksTo("worksheet", "styles"),
    "styles.xml": '<styleSheet><cellXfs><xf numFmtId="14"/><xf numFmtId="9"/></cellXfs></styleSheet>',
    "worksheet.xml": '<worksheet><row><c r="A1" s="0"><v>44620</v></c><c r="B1" s="1"><v>1</v></c></row></worksheet>',
    ...more,
  });

async function readChangedPdf(change: (pdf: PDFDocument) => unknown) {
  const pdf = await PDFDocument.load(await pdfFile("Name:"));
  await change(pdf);
  return readDocument(join(scratchDir({ "a.pdf": await pdf.save() }), "a.pdf"));
}

test("a hyphen that does not break, and a carriage return, keep numbers apart", async () => {
  const run = "<t>10</t><noBreakHyphen/><t>20</t><cr/><t>30</t>";
  expect(await textOf(`<document><p><r>${run}</r></p></document>`)).toBe("10-20\n30");
});

test.each([
  ['<workbookPr date1904="1"/>', "2026-03-01"],
  ['<workbookPr date1904="false"/>', "2022-02-28"],
])("in a workbook with %s, a date is %s", async (properties, date) => {
  expect(await workbookText(properties)).toContain(`A1: ${date} (44620) | B1: 100.00% (1)`);
});

test("a cell's comment is part of a workbook's text", async () => {
  const text = await workbookText("", {
    "_rels/worksheet.xml.rels": linksTo("comments"),
    "comments.xml": '<comments><comment ref="B1"><text><t>Source: the ledger</t></text></comment></comments>',
  });
  expect(text).toContain("[comments] B1: Source: the ledger");
});

test("what was typed onto a PDF's page is part of its text", async () => {
  const { text } = await readChangedPdf((pdf) => {
    const note = { Type: "Annot", Subtype: "FreeText", Rect: [60, 490, 200, 510], Contents: PDFString.of("Ada") };
    pdf.getPage(0).node.addAnnot(pdf.context.register(pdf.context.obj(note)));
  });
  expect(text).toContain("[Note on page 1] Ada");
});

test("a PDF's pictures count as not shown", async () => {
  const read = await readChangedPdf(async (pdf) => pdf.getPage(0).drawImage(await pdf.embedPng(Uint8Array.from(PNG))));
  expect(read).toEqual({ text: "[Page 1]\nName:", unseen: "its pictures" });
});
