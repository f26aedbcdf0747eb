import { readdirSync } from "node:fs";
import { join, relative, resolve, sep } from "node:path";
import * as z from "zod";
import { canonicalDigest } from "../evidence/digest.ts";
import { LIMITS } from "../model/limits.ts";
import { timestamp } from "../model/text.ts";
import { isWithin, statOf } from "../system/files.ts";
import { memoize, once } from "../system/memo.ts";
import { DAY_MS } from "./calendar.ts";
import { appendRecord, readRecords } from "./event-log.ts";

const INDEX_FILE = "reuse.ndjson";
const MOST_NAMED = 20;
export const REUSE_MS = 7 * DAY_MS;

const IndexLine = z.object({
  schema_version: z.literal(1),
  key: z.string(),
  /** The attempt's grading manifest, relative to the run's folder. */
  path: z.string(),
  /** When the agent ran. Reuse carries it over, so that evidence cannot outlive its week by being reused. */
  made_at: z.iso.datetime(),
  graded_at: z.number(),
  unnoticed: z.array(z.string()).optional(),
  /** As in `Likeness`. `listing` names the line that holds the `files`. */
  seen: z
    .object({
      outline: z.string(),
      noticed: z.string(),
      slot: z.string(),
      listing: z.string(),
      opened: z.array(z.string()).optional(),
    })
    .optional(),
});

const ListingLine = z.object({
  schema_version: z.literal(1),
  listing: z.string(),
  files: z.record(z.string(), z.string()),
});
type FileDigests = z.infer<typeof ListingLine>["files"];

/** What tells whether an attempt with other inputs would have gone the same way. */
export interface Likeness {
  /** Equal for a case's attempts whose inputs differ at most in files that an agent has to open. */
  outline: string;
  /** Equal where they differ at most in front matter that it is not shown. */
  noticed: string;
  /** Which of those attempts it is. */
  slot: string;
  /** The digest of each file that it may open. */
  files: FileDigests;
}

export interface StoredEvidence {
  manifest: string;
  madeAt: string;
  /** Set where its inputs were others: the first of the files that differ. */
  unnoticed?: string[];
}

/** Each run's folder lists its own evidence, so copying the folder is all that restoring it takes. */
export function openEvidenceIndex(runDir: string) {
  const known = once(() => readIndexes(resolve(runDir, "..")));
  const append = (line: object) => appendRecord(join(runDir, INDEX_FILE), { schema_version: 1, ...line });
  const digestOf = memoize((files: FileDigests) => canonicalDigest(files));
  const addListing = memoize((files: FileDigests) => append({ listing: digestOf(files), files }), digestOf);

  function findAlike({ outline, noticed, slot, files }: Likeness): StoredEvidence | undefined {
    const record = known().byOutline(outline);
    const opened = new Set(record.flatMap(({ seen }) => seen?.opened ?? []));
    const isBlind = record.some(({ seen }) => seen?.opened === undefined);
    for (const { seen, manifest, madeAt } of record.toReversed()) {
      const then = seen?.slot === slot && (!isBlind || seen.noticed === noticed) && known().listings.get(seen.listing);
      if (!then) continue;
      const unnoticed = Object.keys(files).filter((path) => files[path] !== then[path]);
      if (!unnoticed.some((path) => opened.has(path)))
        return { manifest, madeAt, unnoticed: unnoticed.slice(0, MOST_NAMED) };
    }
    return undefined;
  }

  return {
    /**
     * The most recently graded evidence of an earlier run that is under a week old. It has this key, or else is like it
     * but for files that no attempt on record opened.
     */
    find: (key: string, likeness?: Likeness): StoredEvidence | undefined =>
      known().byKey.get(key) ?? (likeness && findAlike(likeness)),
    add(key: string, manifest: string, likeness: Likeness & { opened?: string[] }, earlier?: StoredEvidence): void {
      const { madeAt = timestamp(), unnoticed } = earlier ?? {};
      const path = relative(runDir, manifest).split(sep).join("/");
      addListing(likeness.files);
      const seen = { ...likeness, files: undefined, listing: digestOf(likeness.files) };
      append({ key, path, made_at: madeAt, graded_at: Date.now(), unnoticed, seen });
    },
  };
}

function readIndexes(runsDir: string) {
  const oldest = Date.now() - REUSE_MS;
  const listings = new Map<string, FileDigests>();
  const entries = readdirSync(runsDir).flatMap((name) => {
    const dir = join(runsDir, name);
    const index = statOf(join(dir, INDEX_FILE));
    if (!index?.isFile() || index.size > LIMITS.transcriptBytes) return [];
    const { records } = readRecords(join(dir, INDEX_FILE));
    for (const { listing, files } of records.flatMap((record) => ListingLine.safeParse(record).data ?? []))
      listings.set(listing, files);
    return records
      .flatMap((record) => IndexLine.safeParse(record).data ?? [])
      .map((line) => ({ ...line, manifest: resolve(dir, line.path), madeAt: line.made_at }))
      .filter((line) => Date.parse(line.madeAt) >= oldest && isWithin(dir, line.manifest));
  });
  entries.sort((a, b) => a.graded_at - b.graded_at);
  const byOutline = memoize((outline: string) => entries.filter(({ seen }) => seen?.outline === outline));
  const byKey = new Map(entries.map(({ key, manifest, madeAt, unnoticed }) => [key, { manifest, madeAt, unnoticed }]));
  return { byKey, byOutline, listings };
}
