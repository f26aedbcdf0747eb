import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { downloadArtifact } from "../../github/artifact-transfer.ts";
import type { Artifact } from "../../github/artifacts.ts";
import { messageOf, Refusal } from "../../model/problem.ts";
import { readText, writeAtomically } from "../../system/files.ts";
import { describeMismatch } from "../../system/stored-json.ts";
import type { JobContext } from "../job/context.ts";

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
  await downloadArtifact(context.github, artifact, dir, { maxBytes: MOST_BYTES });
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
