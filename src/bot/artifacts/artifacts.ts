import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { downloadArtifact, uploadArtifact } from "../../github/artifact-transfer.ts";
import type { Artifact } from "../../github/artifacts.ts";
import { messageOf, Refusal } from "../../model/problem.ts";
import { readText, writeAtomically } from "../../system/files.ts";
import { describeMismatch } from "../../system/stored-json.ts";
import { type JobContext, tolerate } from "../job/context.ts";

/** `run` holds the evidence and the HTML report, `results` only the small documents that other jobs read. */
export type ArtifactKind = "run" | "results" | "snapshot" | "rebaseline" | "ab";

export type NamedArtifact = ReturnType<typeof parseName>[number];

const NAME =
  /^eval-harness-(?<kind>[a-z]+)-\d+(?:\.key-(?<key>[\w-]+))?(?:\.shard-(?<index>\d+)-of-(?<count>\d+))?(?:\.attempt-(?<attempt>\d+))?(?:\.of-(?<content>[\w-]{22}))?$/;

/** Uploads a folder under our name for it. If that fails, a warning says so and names the `consequence`. */
export function keepArtifact(
  context: JobContext,
  kind: ArtifactKind,
  consequence: string,
  { content, ...upload }: { dir: string; content?: string; retentionDays?: number },
) {
  const name = artifactName(context, kind, content);
  return tolerate(context, consequence, () => uploadArtifact(context.github, { name, ...upload }));
}

/** In the simplest case `eval-harness-run-<run id>`, as the 0.5 action named it. */
function artifactName({ run, inputs: { key, shard } }: JobContext, kind: ArtifactKind, content?: string): string {
  return [
    `eval-harness-${kind}-${run.id}`,
    key && `key-${key}`,
    shard && `shard-${shard.index}-of-${shard.count}`,
    run.attempt > 1 && `attempt-${run.attempt}`,
    content && `of-${content}`,
  ]
    .filter(Boolean)
    .join(".");
}

/** Our artifacts of one kind, latest attempt first. Without a key, those of every use of the Action. */
export function ownArtifacts(artifacts: readonly Artifact[], kind: ArtifactKind, key?: string): NamedArtifact[] {
  return artifacts
    .flatMap(parseName)
    .filter((artifact) => artifact.kind === kind && (key === undefined || artifact.key === key))
    .sort((one, other) => other.attempt - one.attempt);
}

/** `content` is a fingerprint: of a snapshot, by which its cached copy is known; of the plan that a shard was part of. */
function parseName(artifact: Artifact) {
  const { kind, key = "", index, count, attempt = 1, content } = NAME.exec(artifact.name)?.groups ?? {};
  const shard = index ? { index: Number(index), count: Number(count) } : undefined;
  return kind ? [{ ...artifact, kind, key, shard, attempt: Number(attempt), content }] : [];
}

/** 132 bits of a digest: short enough that a receipt holds thousands, too long to be matched on purpose. */
export function fingerprint(digest: string): string {
  return Buffer.from(digest, "hex").toString("base64url").slice(0, 22);
}

// Jobs and runs tell each other things in small artifacts of JSON documents.

/** Such an artifact may be a stranger's, and it is read into memory. */
const MOST_BYTES = 256 * 2 ** 20;
const LONGEST_REASON = 200;

/** A new folder that holds these documents, ready to upload. */
export function writeDocuments(context: JobContext, documents: Record<string, unknown>): string {
  const dir = newFolder(context);
  for (const [name, document] of Object.entries(documents)) writeAtomically(join(dir, name), JSON.stringify(document));
  return dir;
}

/** Gives the folder that the documents are in. */
export async function downloadDocuments(context: JobContext, artifact: Artifact): Promise<string> {
  const dir = newFolder(context);
  await downloadArtifact(context.github, artifact, dir, MOST_BYTES);
  return dir;
}

/** `origin` completes "The results.json of …". */
export function readDocument<T>(dir: string, name: string, schema: z.ZodType<T>, origin: string): T {
  try {
    return schema.parse(JSON.parse(readText(join(dir, name), MOST_BYTES)));
  } catch (error) {
    const reason = error instanceof z.ZodError ? describeMismatch(error) : messageOf(error).replace(dir, ".");
    throw new Refusal({ message: `The ${name} of ${origin} cannot be read (${reason.slice(0, LONGEST_REASON)}).` });
  }
}

export function newFolder({ tempDir }: JobContext): string {
  return mkdtempSync(join(tempDir, "files-"));
}
