import type { Environment } from "../model/host.ts";
import { messageOf, Refusal } from "../model/problem.ts";
import type { Octokit } from "./octokit.ts";

/** One repository, seen through one token. */
export type GitHub = ReturnType<typeof connectGitHub>;

type Requests<T> = (octokit: Octokit, repository: { owner: string; repo: string }) => Promise<T>;

/** The toolkit is loaded at the first request: it reads the event file as it loads, and would crash on a bad one. */
export function connectGitHub({ token, env }: { token: string; env: Environment }) {
  const [owner, repo] = jobVariable(env, "GITHUB_REPOSITORY").split("/");
  if (!owner || !repo) throw new Refusal({ message: "GITHUB_REPOSITORY is not of the form owner/name." });
  const baseUrl = jobVariable(env, "GITHUB_API_URL");
  const serverUrl = jobVariable(env, "GITHUB_SERVER_URL");
  let octokit: Promise<Octokit> | undefined;

  return {
    owner,
    serverUrl,
    repositoryUrl: `${serverUrl}/${owner}/${repo}`,
    hasArtifacts: whyNoArtifacts(serverUrl, env) === undefined,
    /** The job's variables, which say what the runner offers. */
    env,
    /** Makes requests, and throws a `GitHubFailure` if one fails. */
    async ask<T>(purpose: RequestPurpose, requests: Requests<T>): Promise<T> {
      if (token === "") throw new GitHubFailure("permission", purpose, "the token is empty", "Pass a token.");
      octokit ??= import("./octokit.ts").then(({ createOctokit }) => createOctokit(token, baseUrl));
      try {
        return await requests(await octokit, { owner, repo });
      } catch (error) {
        throw explainFailure(error, purpose);
      }
    },
  };
}

export function jobVariable(env: Environment, name: string): string {
  const value = env[name];
  if (value) return value;
  throw new Refusal({ message: `${name} is not set.`, fix: "Outside GitHub Actions, use the eval-harness command." });
}

export type FailureKind =
  "permission" | "not_found" | "expired" | "rate_limit" | "invalid" | "unavailable" | "unsupported";

/** What a request is for, in the words that its failure is reported in. */
export interface RequestPurpose {
  /** Completes "Could not …". */
  to: string;
  /** The entry of a workflow's `permissions` that allows it. */
  needs?: `${"actions" | "contents" | "pull-requests"}: ${"read" | "write"}`;
}

export class GitHubFailure extends Refusal {
  readonly kind: FailureKind;

  constructor(kind: FailureKind, purpose: RequestPurpose, cause: string, fix?: string) {
    super({ message: `Could not ${purpose.to}: ${cause.replace(/\.?\s*$/, ".")}`, fix });
    this.kind = kind;
  }
}

export function failedWith(error: unknown, ...kinds: FailureKind[]): error is GitHubFailure {
  return error instanceof GitHubFailure && kinds.includes(error.kind);
}

const LONGEST_CAUSE = 300;

/** Turns an error of one of GitHub's clients into a failure that says what to do. */
export function explainFailure(error: unknown, purpose: RequestPurpose): GitHubFailure {
  if (error instanceof GitHubFailure) return error;
  // An outage can answer with a whole HTML page, and Octokit appends a link to every message.
  const said = messageOf(error)
    .replace(/ - https:\/\/\S+$/, "")
    .replace(/\s+/g, " ")
    .slice(0, LONGEST_CAUSE);
  // Octokit gives status 500 to a request that nobody answered, so the response is what counts.
  const status = (error as { response?: { status?: number } } | undefined)?.response?.status;
  const cause = status === undefined ? said : `GitHub answered ${status} (${said})`;
  const fail = (kind: FailureKind, fix?: string) => new GitHubFailure(kind, purpose, cause, fix);

  if (status === 429 || (status === 403 && /rate limit/i.test(said))) {
    return fail("rate_limit", "Run the job again once the limit has been reset.");
  }
  if (status === 401) return fail("permission", "Check that the token is valid and has not expired.");
  // A 403 has other causes too, such as a locked conversation or a repository's settings.
  if (status === 403 && /access|forbidden|permission|rights/i.test(said)) {
    return fail("permission", purpose.needs && `The token needs \`${purpose.needs}\` in the job's \`permissions\`.`);
  }
  if (status === 404) return fail("not_found");
  if (status === 410) return fail("expired");
  if (status !== undefined && status < 500) return fail("invalid");
  return fail("unavailable", "Run the job again.");
}

/** For `catch`: such a failure gives undefined, and any other is thrown on. */
export function ignoring(...kinds: FailureKind[]) {
  return (error: unknown): undefined => {
    if (!failedWith(error, ...kinds)) throw error;
  };
}

export function whyNoArtifacts(serverUrl: string, env: Environment): string | undefined {
  // The artifact client's own test for GitHub Enterprise Server, which it does not export.
  if (!/^github\.com$|\.ghe\.com$|\.localhost$/.test(new URL(serverUrl).hostname)) {
    return "GitHub Enterprise Server does not have the artifact service that this Action uses";
  }
  return env.ACTIONS_RUNTIME_TOKEN && env.ACTIONS_RESULTS_URL ? undefined : "this runner offers no artifact service";
}
