import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { changedPaths, type GitHost } from "./git.ts";
import { ancestorsOf, statOf } from "./paths.ts";

const LFS_POINTER = /^version https:\/\/git-lfs\S+\noid sha256:([0-9a-f]{64})\n/;

/** Gives the working copy of a commit's file where only Git LFS or Git's own change of line endings makes it differ. */
export function createCheckoutReader(repository: string, commit: string, host: GitHost) {
  let changed: Promise<Set<string>> | undefined;
  const isUnchanged = async (path: string) => {
    changed ??= changedPaths(repository, commit, host).then((paths) => new Set(paths));
    const paths = await changed;
    return !ancestorsOf(path).some((part) => paths.has(part));
  };

  return async (path: string, content: Buffer): Promise<Buffer> => {
    const file = join(repository, path);
    const stats = statOf(file);
    if (!stats?.isFile() || stats.size === content.length) return content;
    const largeFileId = LFS_POINTER.exec(content.toString("latin1", 0, 200))?.[1];
    if (!largeFileId && (stats.size < content.length || stats.size > 2 * content.length)) return content;
    const working = readFileSync(file);
    if (largeFileId) return createHash("sha256").update(working).digest("hex") === largeFileId ? working : content;
    const hasOtherEndings = working.toString("latin1") === content.toString("latin1").replaceAll("\n", "\r\n");
    // The endings may be the author's own change, which breaks a script.
    return hasOtherEndings && (await isUnchanged(path)) ? working : content;
  };
}
