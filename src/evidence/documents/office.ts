import { posix } from "node:path";
import type { XmlElement } from "@rgrove/parse-xml";
import { decodeText } from "../../system/files.ts";

const UNPACKED_MB = 32;
/** Of Excel's built-in number formats, those without which a number would be misread. */
const BUILT_IN_FORMATS: [first: number, last: number, format: string][] = [
  [9, 10, "0.00%"],
  [14, 17, "yyyy-mm-dd"],
  [18, 21, "hh:mm:ss"],
  [22, 22, "yyyy-mm-dd hh:mm"],
];

const nameOf = ({ name }: XmlElement) => name.slice(name.indexOf(":") + 1);
const childrenOf = ({ children }: XmlElement) => children.filter((child): child is XmlElement => "attributes" in child);

/** The outermost elements of that name. */
function all(element: XmlElement | undefined, name: string): XmlElement[] {
  return element ? childrenOf(element).flatMap((child) => (nameOf(child) === name ? [child] : all(child, name))) : [];
}

function attribute(element: XmlElement | undefined, name: RegExp): string {
  return Object.entries(element?.attributes ?? {}).find(([key]) => name.test(key))?.[1] ?? "";
}

/** The text of a .docx, .xlsx or .pptx file. Throws if it is damaged, or unpacks to more than the limit. */
export async function officeText(bytes: Uint8Array) {
  const [{ unzipSync }, { parseXml }] = await Promise.all([import("fflate"), import("@rgrove/parse-xml")]);
  let [unpacked, pictures] = [0, 0];
  // An entry is never inflated past the size that it declares.
  const entries = unzipSync(bytes, {
    filter({ name, size, originalSize }) {
      if (/\/(media|charts)\/[^/]+$/.test(name)) pictures++;
      if (!/\.(xml|rels)$/.test(name)) return false;
      unpacked += Math.max(size, originalSize);
      if (unpacked > UNPACKED_MB * 2 ** 20) throw new Error(`It unpacks to more than the limit of ${UNPACKED_MB} MB.`);
      return true;
    },
  });
  const open = (path: string): OfficePart => {
    const xmlAt = (name: string) => (entries[name] && parseXml(decodeText(entries[name])).root) || undefined;
    const folder = posix.dirname(path);
    const links = all(xmlAt(posix.join(folder, "_rels", `${posix.basename(path)}.rels`)), "Relationship");
    const follow = ({ attributes: { Target = "" } }: XmlElement) => {
      const part = open(posix.resolve("/", folder, Target).slice(1));
      if (!part.xml) throw new Error(`Its part ${Target} is missing.`);
      return part;
    };
    return {
      xml: xmlAt(path),
      linked: (type) => links.filter(({ attributes }) => type.test(attributes.Type ?? "")).map(follow),
      namedBy: (element) => links.filter(({ attributes }) => attributes.Id === attribute(element, /:id$/)).map(follow),
    };
  };
  const [main] = open("").linked(/\/officeDocument$/);
  const read = main?.xml && READERS.get(nameOf(main.xml));
  if (!main || !read) throw new Error("It holds no document, workbook or presentation.");
  const text = (await read(main)).join("\n").trim();
  return { text, unseen: pictures > 0 ? `its pictures and charts (${pictures})` : undefined };
}

interface OfficePart {
  xml?: XmlElement;
  linked(type: RegExp): OfficePart[];
  namedBy(element: XmlElement): OfficePart[];
}

const READERS = new Map<string, (main: OfficePart) => string[] | Promise<string[]>>([
  ["document", (main) => [proseOf(main.xml), ...main.linked(/\/(header|footer|\w+notes|comments)$/).map(aside)]],
  ["workbook", sheetsOf],
  [
    "presentation",
    (main) =>
      all(all(main.xml, "sldIdLst")[0], "sldId")
        .flatMap(main.namedBy)
        .map(({ xml, linked }, at) => `[Slide ${at + 1}]\n${proseOf(xml)}${linked(/\/notesSlide$/).map(aside)}`),
  ],
]);

function aside({ xml }: OfficePart): string {
  const text = proseOf(xml).trim();
  return xml && text ? `[${nameOf(xml).replace("hdr", "header").replace("ftr", "footer")}] ${text}` : "";
}

const SIGNS = new Map(Object.entries({ br: "\n", cr: "\n", tab: "\t", noBreakHyphen: "-", numPr: "- " }));

/** All three formats spell paragraphs, runs and tables with the same local names. */
function proseOf(element: XmlElement | undefined): string {
  if (!element) return "";
  const inner = () => childrenOf(element).map(proseOf).join("");
  const name = nameOf(element);
  if (name === "t") return element.text;
  if (SIGNS.has(name)) return SIGNS.get(name) ?? "";
  if (name === "p") return `${inner()}\n`;
  if (name === "tr") return `| ${inner()}\n`;
  if (name === "tc") return `${inner().trim().replaceAll("\n", " ")} | `;
  if (name === "ins") return inner() && `[inserted: ${inner()}]`;
  if (name === "delText") return `[deleted: ${element.text}]`;
  if (name === "comment" && element.attributes.ref) return `${element.attributes.ref}: ${inner()}\n`;
  if (name === "pStyle") return `[${attribute(element, /:val$/)}] `;
  // Tab stops, phonetic hints, slide numbers and the copy that is kept for older programs.
  return /^(tabs|tabLst|rPh|fld|Fallback|moveFrom)$/.test(name) ? "" : inner();
}

async function sheetsOf(main: OfficePart): Promise<string[]> {
  const { format, isDateFormat } = await import("numfmt");
  const strings = all(main.linked(/\/sharedStrings$/)[0]?.xml, "si").map(proseOf);
  const styles = main.linked(/\/styles$/)[0]?.xml;
  const codes = new Map(all(styles, "numFmt").map(({ attributes }) => [attributes.numFmtId, attributes.formatCode]));
  const formats = all(all(styles, "cellXfs")[0], "xf").map(
    ({ attributes: { numFmtId: id } }) =>
      codes.get(id) ?? BUILT_IN_FORMATS.find(([first, last]) => first <= Number(id) && Number(id) <= last)?.[2],
  );
  const countsFrom1904 = /^(1|true)$/.test(attribute(all(main.xml, "workbookPr")[0], /^date1904$/));

  function cellText(cell: XmlElement): string[] {
    const { r: place = "", t: type = "n", s: style } = cell.attributes;
    const raw = all(cell, "v")[0]?.text ?? "";
    const texts: Record<string, string | undefined> = { s: strings[Number(raw)], b: String(raw === "1") };
    const value = raw === "" ? proseOf(cell) : (texts[type] ?? raw);
    const code = type === "n" && raw !== "" && formats[Number(style)];
    const days = countsFrom1904 && code && /[dy]/i.test(code) && isDateFormat(code) ? 1462 : 0;
    const shown = code ? format(code, Number(raw) + days, { throws: false }) : value;
    // A library that writes a formula seldom computes it.
    const formula = all(cell, "f").map(({ text }) => ` (formula ${text ? `=${text.replace(/^=/, "")}` : "filled in"})`);
    const content = `${shown}${shown === value ? "" : ` (${value})`}${formula}`.trim();
    return content === "" ? [] : [`${place}: ${content}`];
  }

  return all(main.xml, "sheet").flatMap((sheet) => {
    const [part] = main.namedBy(sheet);
    const rows = all(part?.xml, "row").map((row) => all(row, "c").flatMap(cellText).join(" | "));
    return [`[Sheet ${sheet.attributes.name}]`, ...rows, ...(part?.linked(/\/comments$/).map(aside) ?? [])];
  });
}
