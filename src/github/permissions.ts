import { memoize } from "../system/memo.ts";
import { type GitHub, ignoring } from "./client.ts";

const answersOf = memoize((github: GitHub) => memoize((login: string) => askCanWrite(github, login)));

/** Asks once for each person. A comment's `author_association` is no permission, so it is never used. */
export function canWrite(github: GitHub, login: string): Promise<boolean> {
  return answersOf(github)(login);
}

async function askCanWrite(github: GitHub, username: string): Promise<boolean> {
  if (username === "") return false;
  const asked = github.ask({ to: `look up the permission of ${username}` }, (octokit, repository) =>
    octokit.rest.repos.getCollaboratorPermissionLevel({ ...repository, username }),
  );
  const permission = (await asked.catch(ignoring("not_found")))?.data.permission;
  // "write" covers the maintain role, and "read" covers triage.
  return permission === "admin" || permission === "write";
}
