import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join, posix, resolve } from "node:path";
import { Refusal } from "../../model/problem.ts";
import { ancestorsOf, isWithin, statOf } from "../files.ts";
import { memoize } from "../memo.ts";
import { createCheckoutConverter } from "./checkout.ts";
import { type GitCredentials, type GitHost, runGit, tryGit } from "./git.ts";

interface Blob {
  path: string;
  mode: string;
  id: string;
  /** The repository or submodule that holds its content. */
  store: string;
}

export type CommitTree = Awaited<ReturnType<typeof openCommitTree>>;

const LINK = "120000";
const SUBMODULE = "160000";
const EXECUTABLE = "100755";
const LIST = ["ls-tree", "-r", "-z"];
const BLOBS_AT_ONCE = 2000;
const NO_CONTENT = { message: "This clone lacks the file's content.", fix: "Clone without `--filter`." };

/**
 * A commit's files and links, written into a folder as they are asked for. Paths are relative, with `/`; the top is `.`.
 * Reads objects directly, so that no hook or filter runs and `export-ignore` hides nothing.
 */
export async function openCommitTree(
  { repository, commit, into }: { repository: string; commit: string; into: string },
  host: GitHost,
  credentials?: GitCredentials,
) {
  const listing = await runGit(repository, [...LIST, commit], host);
  const blobs = withoutFilesBelowLinks(await blobsOf(repository, listing, host));
  const linkTargets = new Map<string, string>();
  const written = new Set<string>();
  const asked = new Set<string>();

  const paths = blobs.map(({ path }) => path);
  const convert = createCheckoutConverter({ repository, commit, into, paths }, host);

  const makeFolder = memoize((dir: string) => mkdirSync(dir, { recursive: true }));
  const writeBlob = ({ path, mode }: Blob, content: Buffer) => {
    const file = join(into, path);
    makeFolder(dirname(file));
    if (mode !== LINK) return writeFileSync(file, content, { mode: mode === EXECUTABLE ? 0o755 : 0o644, flag: "wx" });
    const target = resolve(repository, dirname(path), content.toString());
    const isInside = isWithin(repository, target);
    if (isInside) linkTargets.set(path, posix.relative(repository, target) || ".");
    symlinkSync(isInside ? join(into, linkTargets.get(path) ?? "") : target, file);
  };

  /** Writes these files and folders, and all that their links lead to. Says whether anything new was written. */
  const write = async (paths: string[]): Promise<boolean> => {
    const wanted = new Set(paths.filter((path) => !asked.has(path) && !written.has(path)));
    if (wanted.size === 0) return false;
    for (const path of wanted) asked.add(path);
    const onTheWay = new Set([...wanted].flatMap(ancestorsOf));
    const isNeeded = ({ path, mode }: Blob) =>
      !written.has(path) &&
      ((mode === LINK && onTheWay.has(path)) || ancestorsOf(path).some((part) => wanted.has(part)));
    const needed = blobs.filter(isNeeded);
    for await (const [blob, content] of readBlobs(needed, host, credentials)) {
      writeBlob(blob, content);
      written.add(blob.path);
    }
    await convert(needed.filter(({ mode }) => mode !== LINK).map(({ path }) => path));
    if (linkTargets.size === 0) return needed.length > 0;
    // A path through a link goes on below the link's target. Only a loop makes one longer than any real path.
    const beyondLinks = [...wanted, ...needed.map(({ path }) => path)].flatMap((path) =>
      ancestorsOf(path).flatMap((part) => {
        const target = linkTargets.get(part);
        return target === undefined || path.length > 512 ? [] : [posix.join(target, path.slice(part.length))];
      }),
    );
    return (await write(beyondLinks)) || needed.length > 0;
  };
  return { paths, write };
}

/** With the files of each submodule that is checked out and has the commit named for it. */
async function blobsOf(store: string, listing: Buffer, host: GitHost): Promise<Blob[]> {
  const blobs: Blob[] = [];
  for (const row of listing.toString().split("\0")) {
    const tab = row.indexOf("\t");
    const [mode = "", type, id = ""] = row.slice(0, tab).split(" ");
    const path = row.slice(tab + 1);
    if (/(^|\/)(\.\.?|\.git|)(\/|$)/i.test(path)) continue;
    if (type === "blob") blobs.push({ path, mode, id, store });
    const inner = join(store, path);
    if (mode !== SUBMODULE || !statOf(join(inner, ".git"))) continue;
    const { ok, stdout } = await tryGit(inner, [...LIST, id], host);
    for (const blob of ok ? await blobsOf(inner, stdout, host) : [])
      blobs.push({ ...blob, path: `${path}/${blob.path}` });
  }
  return blobs;
}

/** A crafted tree could put a file below a link, to have it written outside the folder. */
function withoutFilesBelowLinks(blobs: Blob[]): Blob[] {
  const links = new Set(blobs.filter(({ mode }) => mode === LINK).map(({ path }) => path.toLowerCase()));
  if (links.size === 0) return blobs;
  return blobs.filter(({ path }) => !ancestorsOf(posix.dirname(path.toLowerCase())).some((part) => links.has(part)));
}

async function* readBlobs(blobs: Blob[], host: GitHost, credentials?: GitCredentials): AsyncGenerator<[Blob, Buffer]> {
  for (const store of new Set(blobs.map((blob) => blob.store))) {
    const unread = blobs.filter((blob) => blob.store === store);
    while (unread.length > 0) {
      const batch = unread.splice(0, BLOBS_AT_ONCE);
      const input = batch.map(({ id }) => `${id}\n`).join("");
      yield* splitContents(batch, await runGit(store, ["cat-file", "--batch"], host, { input, credentials }));
    }
  }
}

function splitContents(blobs: Blob[], output: Buffer): [Blob, Buffer][] {
  let offset = 0;
  return blobs.map((blob) => {
    const start = output.indexOf("\n", offset) + 1;
    const size = Number(output.toString("latin1", offset, start).split(" ")[2]);
    if (Number.isNaN(size)) throw new Refusal({ file: blob.path, ...NO_CONTENT });
    offset = start + size + 1;
    return [blob, output.subarray(start, start + size)];
  });
}
