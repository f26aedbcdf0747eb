import { execFile } from "node:child_process";
import type { Host } from "../../model/host.ts";
import { Refusal } from "../../model/problem.ts";

export type GitHost = Pick<Host, "env" | "signal">;

/** For fetching from `origin` when the checkout kept no credentials. */
export interface GitCredentials {
  token: string;
  /** The token is sent only to addresses below this one, such as `https://github.com`. */
  serverUrl: string;
}

export interface GitOptions {
  input?: string;
  /** An index file in place of the repository's own. */
  index?: string;
  credentials?: GitCredentials;
}

/** Set inside a hook, where they would point every command at the hook's repository. */
const REPOSITORY_VARIABLES = /^GIT_(DIR|WORK_TREE|INDEX_FILE|PREFIX|COMMON_DIR|OBJECT_DIRECTORY)$/;
const NO_GIT = { message: "Git could not be started.", fix: "Install it and put it on `PATH`." };
const OBJECT_ID = /^[0-9a-f]{40}([0-9a-f]{24})?$/;

/** Runs Git in `dir` without hooks or prompts. A non-zero exit is a result, not an error. */
export function tryGit(dir: string, args: string[], host: GitHost, options: GitOptions = {}) {
  // A job in a container does not own its own checkout.
  const ownership = host.env.GITHUB_ACTIONS ? ["-c", `safe.directory=${dir}`] : [];
  const inert = ["-c", "core.hooksPath=/dev/null", "-c", "core.fsmonitor=false", ...ownership];
  const env = { ...environmentOf(host, options.credentials), GIT_INDEX_FILE: options.index };
  const launch = { cwd: dir, env, signal: host.signal, encoding: "buffer", maxBuffer: Infinity } as const;
  return new Promise<{ ok: boolean; stdout: Buffer; stderr: string }>((resolve, reject) => {
    const child = execFile("git", [...inert, ...args], launch, (error, stdout, stderr) => {
      // The code of an exit is a number, and that of a failure to start or of an abort is a name.
      if (typeof error?.code !== "string") resolve({ ok: !error, stdout, stderr: stderr.toString().trim() });
      else reject(error.code === "ENOENT" ? new Refusal(NO_GIT) : error);
    });
    // If Git ends without reading its input, its exit code says why.
    child.stdin?.on("error", () => {}).end(options.input);
  });
}

/** Git's output, or a refusal with Git's own words. */
export async function runGit(dir: string, args: string[], host: GitHost, options?: GitOptions): Promise<Buffer> {
  const { ok, stdout, stderr } = await tryGit(dir, args, host, options);
  if (!ok) throw new Refusal({ message: `\`git ${args[0]}\` failed: ${stderr}` });
  return stdout;
}

/** Nothing if the clone has no such commit. Its parents are as it names them, also where a shallow clone lacks them. */
export async function readCommit(dir: string, ref: string, host: GitHost) {
  if (/[\r\n]/.test(ref)) return undefined;
  const output = (await runGit(dir, ["cat-file", "--batch"], host, { input: `${ref}^{commit}\n` })).toString();
  const [id = "", type] = output.split(" ", 2);
  if (type !== "commit" || !OBJECT_ID.test(id)) return undefined;
  const headers = output.slice(0, output.indexOf("\n\n")).split("\n");
  return { id, parents: headers.flatMap((line) => /^parent (.*)/.exec(line)?.[1] ?? []) };
}

export async function headCommit(dir: string, host: GitHost) {
  const head = await readCommit(dir, "HEAD", host);
  if (!head) throw new Refusal({ message: "The repository has no commit yet.", fix: "Commit your skills first." });
  return head;
}

/** The id of `ref`'s commit. A full id that the clone lacks is fetched from `origin`. */
export async function ensureCommit(dir: string, ref: string, host: GitHost, credentials?: GitCredentials) {
  const [known, shallow] = await Promise.all([
    readCommit(dir, ref, host),
    lineFrom(dir, ["rev-parse", "--is-shallow-repository"], host),
  ]);
  if (known) return known.id;
  if (!OBJECT_ID.test(ref)) {
    const fix = "Name a branch, tag or commit that this clone has. `git fetch` gets those that it lacks.";
    throw new Refusal({ message: `Git knows no commit \`${ref}\`.`, fix });
  }
  // A depth would turn a complete clone into a shallow one.
  const depth = shallow === "true" ? ["--depth=1"] : [];
  const quietly = ["--quiet", "--no-tags", "--no-recurse-submodules", "--no-auto-gc", "--no-write-fetch-head"];
  const { ok, stderr } = await tryGit(dir, ["fetch", ...quietly, ...depth, "origin", ref], host, { credentials });
  if (ok) return ref;
  const fix = "In a workflow, give the job `contents: read`, or check out with `fetch-depth: 0`.";
  throw new Refusal({ message: `The commit ${ref.slice(0, 7)} could not be fetched (${stderr}).`, fix });
}

/** Such as `origin/main`; without a remote, the local `main` or `master`. */
export async function defaultBranch(dir: string, host: GitHost): Promise<string | undefined> {
  const declared = await lineFrom(dir, ["symbolic-ref", "--quiet", "--short", "refs/remotes/origin/HEAD"], host);
  for (const branch of [...(declared ? [declared] : []), "origin/main", "origin/master", "main", "master", "trunk"]) {
    if (await readCommit(dir, branch, host)) return branch;
  }
  return undefined;
}

/** The commit at which HEAD left the default branch. */
export async function defaultBaseRef(dir: string, host: GitHost): Promise<string> {
  const branch = await defaultBranch(dir, host);
  const base = branch && (await lineFrom(dir, ["merge-base", "--end-of-options", "HEAD", branch], host));
  if (base) return base;
  const message = branch
    ? `HEAD and ${branch} have no commit in common in this clone.`
    : "No default branch was found.";
  throw new Refusal({ message, fix: "Name the commit to compare with, as in `--changed=REF` or `--base=REF`." });
}

async function lineFrom(dir: string, args: string[], host: GitHost): Promise<string | undefined> {
  const { ok, stdout } = await tryGit(dir, args, host);
  return ok ? stdout.toString().trim() : undefined;
}

/** The token goes by the environment, where other users of the machine cannot read it. */
function environmentOf(host: GitHost, credentials?: GitCredentials): NodeJS.ProcessEnv {
  const inherited = Object.entries(host.env).filter(([name]) => !REPOSITORY_VARIABLES.test(name));
  const env = { ...Object.fromEntries(inherited), GIT_TERMINAL_PROMPT: "0", GIT_NO_REPLACE_OBJECTS: "1", LC_ALL: "C" };
  if (!credentials?.token) return env;
  const next = Number(host.env.GIT_CONFIG_COUNT || 0);
  const key = `http.${credentials.serverUrl.replace(/\/$/, "")}/.extraheader`;
  const basic = Buffer.from(`x-access-token:${credentials.token}`).toString("base64");
  return {
    ...env,
    GIT_CONFIG_COUNT: String(next + 2),
    // The empty value drops the header that a checkout left behind: GitHub refuses two.
    [`GIT_CONFIG_KEY_${next}`]: key,
    [`GIT_CONFIG_VALUE_${next}`]: "",
    [`GIT_CONFIG_KEY_${next + 1}`]: key,
    [`GIT_CONFIG_VALUE_${next + 1}`]: `Authorization: basic ${basic}`,
  };
}
