import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join, posix, resolve } from "node:path";
import { Refusal } from "../model/problem.ts";
import { type GitCredentials, type GitHost, runGit } from "./git.ts";
import { ancestorsOf, isWithin, statOf } from "./paths.ts";

interface Blob {
  path: string;
  mode: string;
  id: string;
}

/** A commit's files, written into a folder as they are asked for. Paths are relative, with `/`; the top is `.`. */
export interface CommitTree {
  /** Every file and link. */
  paths: string[];
  /** Writes these files and folders, and all that their links lead to. Says whether anything new was written. */
  write(paths: string[]): Promise<boolean>;
}

const LINK = "120000";
const EXECUTABLE = "100755";
const BLOBS_AT_ONCE = 2000;
const LFS_POINTER = /^version https:\/\/git-lfs\S+\noid sha256:([0-9a-f]{64})\n/;

/** Reads objects directly, so that no hook or filter runs and `export-ignore` hides nothing. */
export async function openCommitTree(
  { repository, commit, into }: { repository: string; commit: string; into: string },
  host: GitHost,
  credentials?: GitCredentials,
): Promise<CommitTree> {
  const blobs = parseListing((await runGit(repository, ["ls-tree", "-r", "-z", commit], host)).toString());
  const linkTargets = new Map<string, string>();
  const written = new Set<string>();
  const asked = new Set<string>();

  const writeBlob = ({ path, mode }: Blob, content: Buffer) => {
    const file = join(into, path);
    mkdirSync(dirname(file), { recursive: true });
    if (mode !== LINK) {
      const options = { mode: mode === EXECUTABLE ? 0o755 : 0o644, flag: "wx" };
      return writeFileSync(file, asCheckedOut(content, join(repository, path)), options);
    }
    const target = resolve(repository, dirname(path), content.toString());
    const isInside = isWithin(repository, target);
    if (isInside) linkTargets.set(path, posix.relative(repository, target) || ".");
    symlinkSync(isInside ? join(into, linkTargets.get(path) ?? "") : target, file);
  };

  const write = async (paths: string[]): Promise<boolean> => {
    const wanted = new Set(paths.filter((path) => !asked.has(path)));
    if (wanted.size === 0) return false;
    for (const path of wanted) asked.add(path);
    const onTheWay = new Set([...wanted].flatMap(ancestorsOf));
    const isNeeded = ({ path, mode }: Blob) =>
      !written.has(path) &&
      ((mode === LINK && onTheWay.has(path)) || ancestorsOf(path).some((part) => wanted.has(part)));
    const needed = blobs.filter(isNeeded);
    for (let start = 0; start < needed.length; start += BLOBS_AT_ONCE) {
      for (const [blob, content] of await readBlobs(
        repository,
        needed.slice(start, start + BLOBS_AT_ONCE),
        host,
        credentials,
      )) {
        writeBlob(blob, content);
        written.add(blob.path);
      }
    }
    // A path through a link goes on below the link's target. Only a loop makes one longer than any real path.
    const beyondLinks = [...wanted, ...needed.map(({ path }) => path)].flatMap((path) =>
      ancestorsOf(path).flatMap((part) => {
        const target = linkTargets.get(part);
        return target === undefined || path.length > 512 ? [] : [posix.join(target, path.slice(part.length))];
      }),
    );
    return (await write(beyondLinks)) || needed.length > 0;
  };
  return { paths: blobs.map(({ path }) => path), write };
}

/** Leaves out submodules, and whatever a crafted tree could use to write outside the folder. */
function parseListing(listing: string): Blob[] {
  const blobs = listing.split("\0").flatMap((row) => {
    const tab = row.indexOf("\t");
    const [mode = "", type, id = ""] = row.slice(0, tab).split(" ");
    const path = row.slice(tab + 1);
    return type === "blob" && !/(^|\/)(\.\.?|\.git|)(\/|$)/i.test(path) ? [{ path, mode, id }] : [];
  });
  const links = new Set(blobs.filter(({ mode }) => mode === LINK).map(({ path }) => path.toLowerCase()));
  if (links.size === 0) return blobs;
  return blobs.filter(({ path }) => !ancestorsOf(posix.dirname(path.toLowerCase())).some((part) => links.has(part)));
}

async function readBlobs(repository: string, blobs: Blob[], host: GitHost, credentials?: GitCredentials) {
  const input = blobs.map(({ id }) => `${id}\n`).join("");
  const output = await runGit(repository, ["cat-file", "--batch"], host, { input, credentials });
  let offset = 0;
  return blobs.map((blob) => {
    const start = output.indexOf("\n", offset) + 1;
    const size = Number(output.toString("latin1", offset, start).split(" ")[2]);
    if (Number.isNaN(size)) {
      throw new Refusal({
        file: blob.path,
        message: "This clone lacks the file's content.",
        fix: "Clone without `--filter`.",
      });
    }
    offset = start + size + 1;
    return [blob, output.subarray(start, start + size)] as const;
  });
}

/** The working copy, where that is the same content after Git LFS or a change of line endings. */
function asCheckedOut(content: Buffer, workingFile: string): Buffer {
  const stats = statOf(workingFile);
  if (!stats?.isFile() || stats.size === content.length) return content;
  const largeFileId = LFS_POINTER.exec(content.toString("latin1", 0, 200))?.[1];
  if (!largeFileId && (stats.size < content.length || stats.size > 2 * content.length)) return content;
  const working = readFileSync(workingFile);
  const isSame = largeFileId
    ? createHash("sha256").update(working).digest("hex") === largeFileId
    : working.toString("latin1") === content.toString("latin1").replaceAll("\n", "\r\n");
  return isSame ? working : content;
}
