import { copyFileSync, createWriteStream, mkdirSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { type Entry, openPromise } from "yauzl";
import { fileDigest } from "../evidence/digest.ts";
import { LIMITS } from "../model/limits.ts";
import { messageOf } from "../model/problem.ts";
import { walkFolders } from "../system/tree-files.ts";
import { type Artifact, artifactUrl, askArtifactService } from "./artifacts.ts";
import { type GitHub, GitHubFailure, type RequestPurpose } from "./client.ts";

// An artifact cannot hold a path with one of "*:<>?|\ or a line break in it, and an agent is free to
// write such a file. These paths travel percent-encoded, so that sealed evidence comes back whole.
const CODES = "0A|0D|22|25|2A|3A|3C|3E|3F|5C|7C";
const TO_ENCODE = new RegExp(String.raw`["*:<>?|\\\r\n]|%(?=${CODES})`, "g");
const TO_DECODE = new RegExp(`%(?:${CODES})`, "g");

export function encodeArtifactPath(path: string): string {
  return path.replace(TO_ENCODE, (found) => `%${found.charCodeAt(0).toString(16).toUpperCase().padStart(2, "0")}`);
}

export function decodeArtifactPath(path: string): string {
  return path.replace(TO_DECODE, decodeURIComponent);
}

/** Uploads a folder's plain files to the current run. A name can be used once in a run. */
export function uploadArtifact(
  github: GitHub,
  { name, dir, retentionDays }: { name: string; dir: string; retentionDays?: number },
) {
  return askArtifactService(github, { to: `upload the artifact ${name}` }, async (client) => {
    const paths = listUploadable(dir);
    const send = async (root: string) => {
      const files = paths.map((path) => join(root, encodeArtifactPath(path)));
      const { id, digest } = await client.uploadArtifact(name, files, root, { retentionDays });
      if (id === undefined) throw new Error("the service gave it no id");
      return { id, digest: `sha256:${digest}`, url: artifactUrl(github, { id }) };
    };
    if (paths.every((path) => encodeArtifactPath(path) === path)) return send(dir);
    return withTransitFolder(github, (copy) => {
      for (const path of paths) copyEncoded(dir, path, copy);
      return send(copy);
    });
  });
}

/** Files, and empty folders with a closing slash. The client would follow a link and publish what it points to. */
function listUploadable(root: string): string[] {
  return [...walkFolders(root)].flatMap(([folder, entries]) => {
    const files = entries.filter((entry) => entry.isFile()).map(({ name }) => folder + name);
    return files.length > 0 || folder === "" || entries.some((entry) => entry.isDirectory()) ? files : [folder];
  });
}

function copyEncoded(from: string, path: string, to: string): void {
  const target = join(to, encodeArtifactPath(path));
  const isFolder = path.endsWith("/");
  mkdirSync(isFolder ? target : dirname(target), { recursive: true });
  if (!isFolder) copyFileSync(join(from, path), target);
}

/** A folder for an artifact on its way up or down. */
async function withTransitFolder<T>({ env }: GitHub, use: (dir: string) => Promise<T>): Promise<T> {
  const dir = mkdtempSync(join(env.RUNNER_TEMP ?? tmpdir(), "eval-harness-artifact-"));
  try {
    return await use(dir);
  } finally {
    rmSync(dir, { recursive: true, force: true });
  }
}

/** Unpacks an artifact into `dir`, once its size and digest have been checked. Its content is still only a claim. */
export async function downloadArtifact(
  github: GitHub,
  artifact: Artifact,
  dir: string,
  maxBytes = LIMITS.workdirBytes,
): Promise<void> {
  const purpose: RequestPurpose = { to: `download the artifact ${artifact.name}`, needs: "actions: read" };
  if (artifact.size > maxBytes) {
    throw new GitHubFailure("invalid", purpose, `it is over the limit of ${maxBytes / 2 ** 20} MB`);
  }
  await withTransitFolder(github, async (transit) => {
    const fetchArchive = artifact.runId === undefined ? fetchFromOwnRun : fetchFromAnyRun;
    const archive = await fetchArchive(github, purpose, artifact.id, transit);
    try {
      if (artifact.digest && artifact.digest !== `sha256:${fileDigest(archive)}`) {
        throw new Error("its content does not match its digest");
      }
      await extractArchive(archive, dir, maxBytes);
    } catch (error) {
      throw new GitHubFailure("invalid", purpose, messageOf(error));
    }
  });
}

function fetchFromOwnRun(github: GitHub, purpose: RequestPurpose, id: number, transit: string): Promise<string> {
  return askArtifactService(github, purpose, async (client) => {
    // The client's own unpacking has no limits.
    await client.downloadArtifact(id, { path: transit, skipDecompress: true });
    const [saved = ""] = readdirSync(transit);
    return join(transit, saved);
  });
}

/** Plain REST, which needs no artifact service. */
function fetchFromAnyRun(github: GitHub, purpose: RequestPurpose, id: number, transit: string): Promise<string> {
  return github.ask(purpose, async (octokit, repository) => {
    const { data } = await octokit.rest.actions.downloadArtifact({
      ...repository,
      artifact_id: id,
      archive_format: "zip",
      request: { parseSuccessResponseBody: false },
    });
    const archive = join(transit, "artifact.zip");
    await pipeline(data as AsyncIterable<Uint8Array>, createWriteStream(archive));
    return archive;
  });
}

/**
 * Unpacks a zip file that anyone may have made. Its sizes are added up before a byte is written, and only plain
 * files are created. yauzl refuses paths that leave the folder, and entries that are larger than they claim.
 */
async function extractArchive(file: string, dir: string, maxBytes: number): Promise<void> {
  const zip = await openPromise(file, { autoClose: false });
  try {
    if (zip.entryCount > LIMITS.workdirFiles) throw new Error(`it has over ${LIMITS.workdirFiles} files`);
    const entries: Entry[] = [];
    for await (const entry of zip.eachEntry()) entries.push(entry);
    if (entries.reduce((sum, entry) => sum + entry.uncompressedSize, 0) > maxBytes) {
      throw new Error(`unpacked, it is over the limit of ${maxBytes / 2 ** 20} MB`);
    }
    for (const entry of entries) {
      const target = join(dir, decodeArtifactPath(entry.fileName));
      const isFolder = entry.fileName.endsWith("/");
      mkdirSync(isFolder ? target : dirname(target), { recursive: true });
      if (isFolder) continue;
      const mode = (entry.externalFileAttributes >>> 16) & 0o100 ? 0o755 : 0o644;
      await pipeline(await zip.openReadStreamPromise(entry), createWriteStream(target, { mode }));
    }
  } finally {
    zip.close();
  }
}
