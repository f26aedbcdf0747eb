import { messageOf } from "../model/problem.ts";
import { type GitHub, ignoring } from "./client.ts";

/** The commit itself and then its ancestors, newest first; 100 at most. */
export async function listAncestors(github: GitHub, sha: string, limit: number): Promise<string[]> {
  const { data } = await github.ask(
    { to: `read the history of ${sha}`, needs: "contents: read" },
    (octokit, repository) => octokit.rest.repos.listCommits({ ...repository, sha, per_page: limit }),
  );
  return data.map((commit) => commit.sha);
}

/** Of the commits that `head` has and `base` lacks, oldest first; 100 at most. */
export async function listMessagesAhead(github: GitHub, base: string, head: string): Promise<string[]> {
  return (await compare(github, base, head, 100)).commits.map(({ commit }) => commit.message);
}

export async function fetchMergeBase(github: GitHub, base: string, head: string): Promise<string> {
  return (await compare(github, base, head, 1)).merge_base_commit.sha;
}

async function compare(github: GitHub, base: string, head: string, per_page: number) {
  const { data } = await github.ask(
    { to: `compare ${base} with ${head}`, needs: "contents: read" },
    (octokit, repository) =>
      octokit.rest.repos.compareCommitsWithBasehead({ ...repository, basehead: `${base}...${head}`, per_page }),
  );
  return data;
}

/** Git's id for a file's content at a commit. Undefined if it has no such file. */
export async function fileDigestAt(github: GitHub, ref: string, path: string): Promise<string | undefined> {
  const asked = github.ask({ to: `read ${path} at ${ref}`, needs: "contents: read" }, (octokit, repository) =>
    octokit.rest.repos.getContent({ ...repository, ref, path }),
  );
  const data = (await asked.catch(ignoring("not_found")))?.data;
  return Array.isArray(data) ? undefined : data?.sha;
}

export interface NewCommit {
  branch: string;
  parent: string;
  message: string;
  /** Text by path from the repository's root. */
  files: Record<string, string>;
}

/** Makes one commit on `parent` and points the branch at it, whatever the branch held. Needs no Git credentials. */
export async function commitFiles(github: GitHub, { branch, parent, message, files }: NewCommit): Promise<string> {
  const purpose = { to: `push the branch ${branch}`, needs: "contents: write" } as const;
  const entries = Object.entries(files).map(
    ([path, content]) => ({ path, mode: "100644", type: "blob", content }) as const,
  );
  return github.ask(purpose, async ({ rest: { git } }, repository) => {
    const base = await git.getCommit({ ...repository, commit_sha: parent });
    const tree = await git.createTree({ ...repository, base_tree: base.data.tree.sha, tree: entries });
    const { sha } = (await git.createCommit({ ...repository, message, tree: tree.data.sha, parents: [parent] })).data;
    await git.createRef({ ...repository, ref: `refs/heads/${branch}`, sha }).catch((error) => {
      if (!/already exists/i.test(messageOf(error))) throw error;
      return git.updateRef({ ...repository, ref: `heads/${branch}`, sha, force: true });
    });
    return sha;
  });
}
