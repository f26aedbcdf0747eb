import { isDocument, readDocument } from "../../evidence/documents/document.ts";
import type { TranscriptOutline } from "../../evidence/transcript/outline.ts";
import { readTextStart, writtenFiles } from "../../evidence/workdir-files.ts";
import type { Evidence } from "../../model/evidence.ts";
import { statOf } from "../../system/files.ts";
import { countNewlines } from "../../system/text-lines.ts";
import { CHECKED_FILE_BYTES } from "../checked-file.ts";
import { createByProductTest } from "../judge/files.ts";
import { type Passage, type PassagePlace, passagesOf, Scope } from "./passages.ts";
import { compilePattern, type Finder, timeLimitFor } from "./pattern.ts";

interface Search {
  value: string;
  regex?: boolean;
  ignore_case?: boolean;
}

/** How far a pattern's match may reach from one block of plain text into the next. */
const PATTERN_OVERLAP = 16 * 1024;
const BATCH_CHARACTERS = 1024 * 1024;

/** Line ends, and the two ways to encode an accent, make no difference to a reader. */
function textAsRead(text: string): string {
  return text.replaceAll("\r\n", "\n").normalize();
}

export function compileSearch({ value, regex, ignore_case }: Search): Finder | Promise<Finder> {
  if (regex) return compilePattern(value.normalize(), ignore_case);
  const fold = (text: string) => (ignore_case ? text.toLowerCase() : text);
  const literal = fold(textAsRead(value));
  return (text) => fold(text).indexOf(literal);
}

/** The first hit in `scope`. Failing that, the first one elsewhere, which helps to explain the miss. */
export async function searchTranscript(
  transcript: TranscriptOutline,
  search: Search,
  scope: Scope | ((place: PassagePlace) => boolean),
): Promise<{ hit?: PassagePlace; elsewhere?: PassagePlace }> {
  const find = await compileSearch(search);
  const scopes: readonly string[] = Scope.options.slice(0, Scope.options.indexOf(scope as Scope) + 1);
  const counts = typeof scope === "function" ? scope : (place: PassagePlace) => scopes.includes(place.scope);
  // Only a value written as JSON is looked for in JSON, so that a plain word cannot match a key.
  const asJson = (search.regex ? /"/ : /["\\]/).test(search.value);
  const overlap = search.regex ? PATTERN_OVERLAP : search.value.normalize("NFD").length;
  // Batches keep the reading of a long transcript out of the pattern's time.
  const limited = search.regex ? timeLimitFor(search.value) : undefined;
  let elsewhere: PassagePlace | undefined;
  for (const batch of batchesOf(passagesOf(transcript, asJson, overlap))) {
    const match = () => batch.flatMap((passage) => matchIn(passage, find) ?? []);
    const places = limited ? limited(match) : match();
    const hit = places.find(counts);
    if (hit) return { hit };
    elsewhere ??= places[0];
  }
  return { elsewhere };
}

function matchIn({ text, place, verbatim }: Passage, find: Finder): PassagePlace | undefined {
  const read = textAsRead(text);
  const at = find(read);
  if (at < 0) return undefined;
  return verbatim ? { ...place, line: place.line + countNewlines(read.slice(0, at)) } : place;
}

function* batchesOf(passages: Iterable<Passage>): Generator<Passage[]> {
  let batch: Passage[] = [];
  let characters = 0;
  for (const passage of passages) {
    batch.push(passage);
    characters += passage.text.length + 1;
    if (characters < BATCH_CHARACTERS) continue;
    yield batch;
    [batch, characters] = [[], 0];
  }
  yield batch;
}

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
