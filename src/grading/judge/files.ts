import { readFileSync, statSync } from "node:fs";
import { posix } from "node:path";
import ignore from "ignore";
import { isDocument, readDocument } from "../../evidence/documents/document.ts";
import type { Redactor } from "../../evidence/secrets/redaction.ts";
import {
  findWorkdirFile,
  isToolOutput,
  readTextStart,
  type WorkdirFile,
  workdirFiles,
  writtenFiles,
} from "../../evidence/workdir-files.ts";
import type { JudgeImage } from "../../model/agent.ts";
import type { Evidence } from "../../model/evidence.ts";
import { memoize } from "../../system/memo.ts";
import { CHECKED_FILE_BYTES } from "../checked-file.ts";
import { cutMiddle, type ViewSection } from "./sections.ts";

/** In base64, a larger image is over the 5 MB that providers take. */
const MOST = { files: 200, listed: 100, documents: 20, images: 8, imageBytes: 3_750_000, ignoreBytes: 100_000 };
const IMAGE_STARTS = { png: /^89504e47/, jpeg: /^ffd8ff/, gif: /^47494638/, webp: /^52494646.{8}57454250/ };

const LOCK_FILE =
  /(^|\/)([^/]+\.lockb?|(package|pnpm)-lock\.\w+|npm-shrinkwrap\.json|go\.sum|[^/]+\.lock\.(json|hcl))$/;
const BUILD_OUTPUT =
  /(^|\/)(dist|build|target|coverage|\.(next|nuxt|output|svelte-kit|turbo|gradle|terraform|tox|\w*cache))\/|\.(min\.\w+|(js|css)\.map|tsbuildinfo|pyc|class|o)$/;

export function createFileShower(takesImages: boolean, redactor: Redactor) {
  const images: JudgeImage[] = [];
  let documents = 0;

  async function contentOf({ path, file }: WorkdirFile): Promise<{ text?: string; unseen?: string }> {
    const { size } = statSync(file);
    if (size > CHECKED_FILE_BYTES) return { unseen: `it is over the limit of ${CHECKED_FILE_BYTES / 2 ** 20} MB` };
    if (isDocument(path) && size > 0) {
      return ++documents > MOST.documents
        ? { unseen: `only ${MOST.documents} documents are read` }
        : readDocument(file);
    }
    const text = readTextStart(file, size)?.text;
    if (text !== undefined) return { text };
    const bytes = readFileSync(file);
    const [type] = Object.entries(IMAGE_STARTS).find(([, start]) => start.test(bytes.toString("hex", 0, 12))) ?? [];
    if (!type) return { unseen: `it is binary, of ${size} bytes` };
    if (!takesImages) return { unseen: "it is an image, and the judge's model takes none" };
    if (size > MOST.imageBytes || images.length >= MOST.images) return { unseen: "it is past the limits for images" };
    if (redactor.bytes(bytes) !== bytes) return { unseen: "it is an image that holds a secret" };
    images.push({ path, url: `data:image/${type};base64,${bytes.toString("base64")}` });
    return {};
  }

  async function show(role: string, found: WorkdirFile): Promise<ViewSection> {
    const { text, unseen } = await contentOf(found);
    const remark = text === "" ? ", empty" : text || unseen ? "" : `, attached as image ${images.length}`;
    return { title: `${role} ${JSON.stringify(found.path)}${remark}`, body: text && cutMiddle(text), unseen };
  }

  return { show, images };
}

/** What the agent wrote, changed and deleted, and the inputs that `mentions` names. The rest is only listed. */
export async function fileSections(
  evidence: Evidence,
  mentions: string,
  show: ReturnType<typeof createFileShower>["show"],
): Promise<ViewSection[]> {
  const before = evidence.observation?.initial_files ?? {};
  const written = writtenFiles(evidence);
  const isWritten = new Set(written.map(({ path }) => path));
  const inputs = workdirFiles(evidence).filter(
    ({ path }) => Object.hasOwn(before, path) && !isWritten.has(path) && !isToolOutput(path),
  );
  const isNamed = (path: string) => mentions.includes(posix.basename(path));
  const isByProduct = createByProductTest(evidence, isNamed);

  const work = written.filter(({ path }) => !isByProduct(path));
  const read = inputs.filter(({ path }) => isNamed(path) && !isByProduct(path)).slice(0, MOST.files);
  const sections = [];
  for (const found of work.slice(0, MOST.files)) {
    sections.push(await show(Object.hasOwn(before, found.path) ? "File changed" : "File written", found));
  }
  for (const found of read) sections.push(await show("Input file", found));

  const pathsOf = (files: WorkdirFile[]) => files.map(({ path }) => path);
  const isGone = (path: string) => !isToolOutput(path) && "instead" in findWorkdirFile(evidence, path);
  return [
    ...sections,
    ...listing("More files written", pathsOf(work.slice(MOST.files)), `only ${MOST.files} files are read`),
    ...listing("Files deleted", Object.keys(before).filter(isGone)),
    ...listing("Ignored, built or lock files written, listed only", pathsOf(written).filter(isByProduct)),
    ...listing("Other input files, listed only", pathsOf(inputs.filter((found) => !read.includes(found)))),
  ];
}

function listing(title: string, paths: string[], unseen?: string): ViewSection[] {
  const more = paths.length > MOST.listed ? [`… and ${paths.length - MOST.listed} more`] : [];
  return paths.length === 0 ? [] : [{ title, body: [...paths.slice(0, MOST.listed), ...more].join("\n"), unseen }];
}

/** Ignored files, build output and lock files. A document, or a report that is named, is work even in `build/`. */
export function createByProductTest(evidence: Evidence, isNamed = (_path: string) => true) {
  const isIgnored = createIgnoreTest(evidence);
  const isDeliverable = (path: string) => isDocument(path) || (/\.(md|csv|png|svg)$/.test(path) && isNamed(path));
  return (path: string) =>
    LOCK_FILE.test(path) || (!isDeliverable(path) && (BUILD_OUTPUT.test(path) || isIgnored(path)));
}

function createIgnoreTest(evidence: Evidence): (path: string) => boolean {
  const rulesIn = memoize((folder: string) => {
    const found = findWorkdirFile(evidence, `${folder}.gitignore`);
    const text = "file" in found ? readTextStart(found.file, MOST.ignoreBytes)?.text : undefined;
    return ignore({ ignorecase: false, allowRelativePaths: true }).add(text ?? "");
  });
  return (path) => {
    const starts = [0, ...[...path.matchAll(/\//g)].map(({ index }) => index + 1)];
    const matches = starts.map((at) => rulesIn(path.slice(0, at)).test(path.slice(at)));
    return matches.findLast(({ ignored, unignored }) => ignored || unignored)?.ignored ?? false;
  };
}
