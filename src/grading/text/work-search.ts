import { isDocument, readDocument } from "../../evidence/documents/document.ts";
import type { TranscriptOutline } from "../../evidence/transcript/outline.ts";
import { readTextStart, writtenFiles } from "../../evidence/workdir-files.ts";
import type { Evidence } from "../../model/evidence.ts";
import { statOf } from "../../system/paths.ts";
import { CHECKED_FILE_BYTES } from "../checked-file.ts";
import { createByProductTest } from "../judge/files.ts";
import { timeLimitFor } from "./pattern.ts";
import { compileSearch, type Search, searchTranscript, textAsRead } from "./text-search.ts";

/** The first written file that holds the text. Failing that, one that could not be read in full. */
export async function searchWrittenFiles(
  evidence: Evidence,
  search: Search,
): Promise<{ hit?: string; unread?: string }> {
  const find = await compileSearch(search);
  const limited = timeLimitFor(search.value);
  const isByProduct = createByProductTest(evidence);
  let unread: string | undefined;
  for (const { path, file } of writtenFiles(evidence).filter(({ path }) => !isByProduct(path))) {
    const size = statOf(file)?.size ?? 0;
    const content = isDocument(path)
      ? await readDocument(file)
      : readTextStart(file, Math.min(size, CHECKED_FILE_BYTES));
    if (content && (content.text === undefined || size > CHECKED_FILE_BYTES)) unread ??= path;
    if (limited(() => find(textAsRead(content?.text ?? ""))) >= 0) return { hit: path };
  }
  return { unread };
}

/** Whether the agent found the text in a file that it then changed. To say that it took it out is not to use it. */
export async function stoodInChangedFile(evidence: Evidence, transcript: TranscriptOutline, search: Search) {
  const before = evidence.observation?.initial_files ?? {};
  const changed = writtenFiles(evidence).filter(({ path }) => Object.hasOwn(before, path));
  const isChanged = (file = "") => changed.some(({ path }) => `/${file}`.endsWith(`/${path}`));
  return (await searchTranscript(transcript, search, ({ file }) => isChanged(file))).hit !== undefined;
}
