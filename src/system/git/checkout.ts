import { hash } from "node:crypto";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, posix } from "node:path";
import { ancestorsOf, statOf } from "../files.ts";
import { type GitHost, runGit, tryGit } from "./git.ts";

const LFS_POINTER = /^version https:\/\/git-lfs\S+\noid sha256:([0-9a-f]{64})\n/;
const LFS_POINTER_BYTES = 1024;

const isAttributesFile = (path: string) => posix.basename(path) === ".gitattributes";
const namesIn = (listing: Buffer) => listing.toString().split("\0").filter(Boolean);

interface Copy {
  repository: string;
  commit: string;
  into: string;
  /** All of the commit's. */
  paths: string[];
}

/**
 * Turns files that were written as Git stores them into what a checkout of their commit holds: line endings, `ident`,
 * `working-tree-encoding`, Git LFS and other filters. It runs no filter; for those it relies on the working copy.
 */
export function createCheckoutConverter(copy: Copy, host: GitHost) {
  const { repository, commit, into } = copy;
  const hasAttributes = coveredBy(copy.paths);
  let changes: Promise<(path: string) => boolean> | undefined;

  return async (paths: string[]): Promise<void> => {
    const sizeIn = (tree: string, path: string) => statOf(join(tree, path))?.size;
    // Without attributes in the commit, `core.autocrlf` and the like may still have been at work.
    const doubtful = paths.filter((path) => hasAttributes(path) || sizeIn(repository, path) !== sizeIn(into, path));
    if (doubtful.length === 0) return;
    changes ??= findChanges(repository, commit, host);
    const isChanged = await changes;
    const left = doubtful.filter((path) => {
      const [working, written] = [join(repository, path), join(into, path)];
      const isSame = statOf(working)?.isFile() && (!isChanged(path) || pointsTo(written, working));
      if (isSame) writeFileSync(written, readFileSync(working));
      return !isSame && hasAttributes(path);
    });
    if (left.length > 0) await checkOut(copy, left, host);
  };
}

/** Whether an attributes file among `files` lies in a path's folder or above it. */
function coveredBy(files: string[]): (path: string) => boolean {
  const folders = new Set(files.filter(isAttributesFile).map((path) => posix.dirname(path)));
  return (path) => folders.size > 0 && ancestorsOf(path).some((part) => folders.has(part));
}

/** The index is asked too: compared with the working tree, a change can vanish in the very conversion. */
async function findChanges(repository: string, commit: string, host: GitHost) {
  const diff = (...side: string[]) =>
    runGit(repository, ["diff", ...side, "-z", "--name-only", "--no-renames", "--relative", commit, "--"], host);
  const changed = new Set((await Promise.all([diff(), diff("--cached")])).flatMap(namesIn));
  const hasOtherAttributes = coveredBy([...changed]);
  return (path: string) => hasOtherAttributes(path) || ancestorsOf(path).some((part) => changed.has(part));
}

function pointsTo(pointer: string, file: string): boolean {
  if ((statOf(pointer)?.size ?? 0) > LFS_POINTER_BYTES) return false;
  const id = LFS_POINTER.exec(readFileSync(pointer, "latin1"))?.[1];
  return id !== undefined && hash("sha256", readFileSync(file)) === id;
}

/** Git converts them itself, by the commit's own attributes, through an index that nobody else sees. */
async function checkOut({ repository, commit, into }: Copy, paths: string[], host: GitHost): Promise<void> {
  const scratch = mkdtempSync(join(into, ".index-"));
  try {
    const listed = await tryGit(repository, ["config", "-z", "--name-only", "--get-regexp", "^filter\\."], host);
    const options = [...namesIn(listed.stdout), "core.sparseCheckout", "core.splitIndex"].flatMap((key) => [
      "-c",
      `${key}=`,
    ]);
    const git = (args: string[], input?: string) =>
      runGit(repository, [...options, `--work-tree=${into}`, ...args], host, { input, index: join(scratch, "index") });
    await git(["read-tree", commit]);
    // A submodule's files are not in this index.
    const known = new Set(namesIn(await git(["ls-files", "-z"])));
    await git(["checkout-index", "--force", "-z", "--stdin"], paths.filter((path) => known.has(path)).join("\0"));
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
