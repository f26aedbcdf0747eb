import { execFileSync } from "node:child_process";
import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";

/** Content by path; null deletes a file. */
export type FileChanges = Record<string, string | Uint8Array | null>;

export type GitStore = ReturnType<typeof createGitStore>;

/** The bare repository behind the stand-in. Forks keep their branches in it too, under `refs/forks/`. */
export function createGitStore(dir: string) {
  const index = join(dir, "scratch-index");
  const refs = new Map<string, string>();
  let commitsMade = 0;

  function git(args: string[], input?: string | Uint8Array): string {
    // Each commit is a second later than the last, so that history has one order and no two commits are equal.
    const date = `${1_800_000_000 + commitsMade} +0000`;
    const identity = ["AUTHOR", "COMMITTER"].flatMap((role) => [
      [`GIT_${role}_NAME`, "test"],
      [`GIT_${role}_EMAIL`, "test@example.invalid"],
      [`GIT_${role}_DATE`, date],
    ]);
    const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: "1", GIT_DIR: dir, GIT_INDEX_FILE: index };
    return execFileSync("git", args, {
      env: { ...env, ...Object.fromEntries(identity) },
      input,
      encoding: "utf8",
      stdio: "pipe",
    });
  }
  const line = (args: string[], input?: string | Uint8Array) => git(args, input).trim();

  /** The id of a revision, or undefined. */
  function resolve(revision: string): string | undefined {
    return /^[0-9a-f]{40}$/.exec(line(["cat-file", "--batch-check=%(objectname)"], `${revision}\n`))?.[0];
  }

  /** A file that starts with `#!` is executable. */
  function writeTree(base: string | undefined, changes: FileChanges): string {
    const stream: (string | Uint8Array)[] = ["commit refs/scratch\ncommitter test <> 0 +0000\ndata 0\n"];
    if (base) stream.push(`M 040000 ${resolve(`${base}^{tree}`)} ""\n`);
    for (const [path, content] of Object.entries(changes)) {
      const quoted = JSON.stringify(path);
      const bytes = Buffer.from(content ?? "");
      const mode = bytes.subarray(0, 2).toString() === "#!" ? "100755" : "100644";
      if (content === null) stream.push(`D ${quoted}\n`);
      else stream.push(`M ${mode} inline ${quoted}\ndata ${bytes.length}\n`, bytes, "\n");
    }
    stream.push('ls ""\n');
    const listing = line(["fast-import", "--quiet", "--force"], Buffer.concat(stream.map((part) => Buffer.from(part))));
    return listing.split(/\s/)[2] as string;
  }

  function writeCommit(tree: string, parents: string[], message: string): string {
    commitsMade++;
    return line(["commit-tree", tree, ...parents.flatMap((parent) => ["-p", parent]), "-m", message]);
  }

  const mergeBase = (one: string, other: string) => line(["merge-base", one, other]);

  /** Merges whole files: it throws if both sides changed the same one. */
  function mergeTrees(ours: string, theirs: string): string {
    rmSync(index, { force: true });
    git(["read-tree", "-i", "-m", "--aggressive", mergeBase(ours, theirs), ours, theirs]);
    return line(["write-tree"]);
  }

  mkdirSync(dir, { recursive: true });
  git(["init", "--quiet", "--bare", "--template=", "--initial-branch=main"]);
  git(["config", "uploadpack.allowAnySHA1InWant", "true"]);

  return {
    dir,
    resolve,
    writeTree,
    writeCommit,
    mergeBase,
    mergeTrees,
    ref: (name: string) => refs.get(name),
    setRef(name: string, sha: string) {
      git(["update-ref", name, sha]);
      refs.set(name, sha);
    },
    history: (sha: string) => line(["rev-list", sha]).split("\n"),
    /** Each commit's id and message, newest first. */
    log: (sha: string) =>
      [...git(["log", "-z", "--format=%H %B", sha]).matchAll(/(\w+) ([^\0]*)\0/g)].map(([, id, text = ""]) => [
        id,
        text.trim(),
      ]),
    parents: (sha: string) =>
      line(["rev-parse", `${sha}^@`])
        .split("\n")
        .filter(Boolean),
    message: (sha: string) => line(["log", "-1", "--format=%B", sha]),
    read: (revision: string, path: string) => git(["cat-file", "blob", `${revision}:${path}`]),
    changedFiles: (from: string, to: string) =>
      git(["diff", "--name-only", "-z", from, to]).split("\0").filter(Boolean),
  };
}
