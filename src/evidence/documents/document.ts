import { readFileSync, statSync } from "node:fs";
import { messageOf } from "../../model/problem.ts";
import { runInWorker } from "../../system/workers/pool.ts";
import { defineTask } from "../../system/workers/tasks.ts";
import { officeText } from "./office.ts";

/** `unseen` says what cannot be shown as text: all of it, or a part beside `text`. */
export interface DocumentText {
  text?: string;
  unseen?: string;
}

const DOCUMENT_MB = 32;

export const isDocument = (path: string) => /\.(pdf|(doc|xls|ppt)[xm]|(dot|xlt|pot|pps)x)$/i.test(path);

export const documentTask = defineTask(
  "read a document",
  (file: string) => {
    const bytes = readFileSync(file);
    return bytes.subarray(0, 2).toString() === "PK" ? officeText(bytes) : pdfText(bytes, file);
  },
  { ms: 30_000, heapMb: 512, growthMb: 1024 },
);

/** An agent made the file, so it is read in a thread that can be stopped, whichever thread asks. Never rejects. */
export async function readDocument(file: string): Promise<DocumentText> {
  try {
    if (statSync(file).size > DOCUMENT_MB * 2 ** 20) return { unseen: `it is over the limit of ${DOCUMENT_MB} MB` };
    return await runInWorker(documentTask, file);
  } catch (error) {
    return { unseen: `it cannot be read: ${messageOf(error).split("\n")[0]}` };
  }
}

async function pdfText(bytes: Buffer, file: string): Promise<DocumentText> {
  if (!/\.pdf$/i.test(file)) throw new Error("It is not a zip archive, as an office file is.");
  const { extractText, getDocumentProxy } = await import("unpdf");
  const pdf = await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0, stopAtErrors: true });
  try {
    const pages = (await extractText(pdf)).text.map((page, index) => `[Page ${index + 1}]\n${page}`);
    const blank = pages.filter((page) => /^.*\s*$/.test(page)).length;
    const fields = Object.entries((await pdf.getFieldObjects()) ?? {}).flatMap(([name, widgets]) =>
      widgets.flatMap((widget) => ("value" in widget ? [`[Field ${name}] ${widget.value ?? ""}`] : [])),
    );
    for (let page = 1; page <= pdf.numPages; page++) {
      const notes = (await (await pdf.getPage(page)).getAnnotations()).filter((note) => note.contentsObj?.str);
      fields.push(...notes.map((note) => `[Note on page ${page}] ${note.contentsObj.str}`));
    }
    const pictures = /\/Subtype\s*\/Image\b/.test(bytes.toString("latin1")) ? "its pictures" : undefined;
    const unseen = blank > 0 && fields.length === 0 ? `${blank} of its pages hold no text, as in a scan` : pictures;
    return { text: [...pages, ...new Set(fields)].join("\n"), unseen };
  } finally {
    await pdf.loadingTask.destroy();
  }
}
