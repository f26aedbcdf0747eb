import { join, relative } from "node:path";
import picomatch from "picomatch";
import { withEvaluator } from "../../engine/evaluator.ts";
import { jobsFor, withBases } from "../../engine/jobs.ts";
import type { SuiteEntry } from "../../model/case.ts";
import type { Host } from "../../model/host.ts";
import type { Report } from "../../model/results/report.ts";
import type { Settings } from "../../model/settings.ts";
import { affectedEntries } from "../../suite/change/affected.ts";
import { type Revision, withBase } from "../../suite/change/revision.ts";
import { locateProject } from "../../suite/settings/config-file.ts";
import { loadSettings } from "../../suite/settings/settings.ts";
import { type LoadedSuite, loadSuite } from "../../suite/suite.ts";
import { isWithin, realPath } from "../../system/files.ts";
import { readCommit, runGit } from "../../system/git/git.ts";
import { applyBypass } from "../run.ts";

interface Push {
  branch: string;
  commit: string;
  /** All zeros for a new branch. */
  remoteCommit: string;
}

const TRIGGER = "pre-push";

/** Runs the cases that each pushed branch changes. `refs` is what Git gives the hook on its standard input. */
export async function* evaluatePushes(host: Host, refs: string): AsyncGenerator<Report> {
  const pushes = parsePushes(refs);
  if (pushes.length === 0 || applyBypass(host, { trigger: TRIGGER })) return;
  for (const push of pushes) yield* evaluatePush(host, push);
}

async function* evaluatePush(top: Host, push: Push): AsyncGenerator<Report> {
  const projects = (await hostsOfProjects(top, push.commit)).map((host) => {
    const settings = loadSettings(host);
    return { host, settings, isGated: gates(settings.prePush, push) };
  });
  if (!projects.some(({ isGated }) => isGated)) return;
  // An outer project may find an inner one's skills too, but has not its config.
  const taken = new Set<string>();
  let hasRun = false;
  for (const { host, settings, isGated } of projects) {
    const start = isGated ? await startOf(push, settings.root, host) : undefined;
    const run = async (head: LoadedSuite, base?: Revision) => {
      const folderOf = ({ skill }: SuiteEntry) => relative(head.settings.root, skill.dir);
      const changed = isGated ? changedEntries(head, base) : [];
      const entries = changed.filter((entry) => !taken.has(folderOf(entry)));
      for (const entry of head.suite.entries) taken.add(folderOf(entry));
      if (entries.length === 0) return undefined;
      const jobs = withBases(jobsFor(entries, settings), base, head.settings);
      return withEvaluator(head.settings, host, { trigger: TRIGGER }, async ({ evaluate, finish }) =>
        finish(await evaluate(jobs)),
      );
    };
    const report = await withPushed(settings, host, push, (head) =>
      start === undefined ? run(head) : withBase(settings, host, start, (base) => run(head, base)),
    );
    hasRun ||= report !== undefined;
    if (report) yield report;
  }
  if (!hasRun) top.notify({ type: "info", message: `The push to ${push.branch} changes no case.` });
}

/** Tags and deletions change no branch's skills. */
function parsePushes(refs: string): Push[] {
  return refs.split("\n").flatMap((line) => {
    const [, commit, branch, remoteCommit] = / (\w+) refs\/heads\/(\S+) (\w+)$/.exec(line) ?? [];
    return commit && branch && remoteCommit && !/^0+$/.test(commit) ? { branch, commit, remoteCommit } : [];
  });
}

function gates({ include, exclude }: Settings["prePush"], { branch }: Push): boolean {
  const globs = include.length > 0 ? include : exclude;
  if (globs.length === 0) return true;
  // As in a shell's `case`, `*` crosses a slash. Git allows no colon in a branch's name, so one can stand in for it.
  const flatten = (name: string) => name.replaceAll("/", ":");
  const matches = picomatch(globs.map(flatten), { dot: true, nonegate: true });
  return matches(flatten(branch)) === include.length > 0;
}

/** What is pushed is evaluated, not what is being edited. A clean checkout of it also has the files that Git ignores. */
async function withPushed<T>(settings: Settings, host: Host, push: Push, use: (head: LoadedSuite) => Promise<T>) {
  const isCheckedOut = (await readCommit(settings.root, "HEAD", host))?.id === push.commit;
  const isClean = async () => (await runGit(settings.root, ["status", "--porcelain"], host)).length === 0;
  if (isCheckedOut && (await isClean())) return use({ settings, suite: loadSuite(settings) });
  return withBase(settings, host, push.commit, use);
}

function changedEntries(head: LoadedSuite, base: Revision | undefined): SuiteEntry[] {
  const { entries } = base ? affectedEntries(head, base) : head.suite;
  // A person's own skills, outside the repository, are no part of a push.
  const root = realPath(head.settings.root) ?? head.settings.root;
  return entries.filter((entry) => isWithin(root, entry.skill.dir));
}

/** What the remote has of the branch; of a new one, the newest of its commits that some remote has. */
async function startOf({ commit, remoteCommit }: Push, root: string, host: Host): Promise<string | undefined> {
  if (await readCommit(root, remoteCommit, host)) return remoteCommit;
  const listed = (await runGit(root, ["rev-list", "--boundary", commit, "--not", "--remotes"], host)).toString();
  return listed === "" ? commit : /^-(\w+)/m.exec(listed)?.[1];
}

const PROJECT_FILE = /^(.+?)\/\.opencode\/(?:eval-harness\.ya?ml$|skills(?:\/|$))/;
/** A project in such a folder is somebody's test data. */
const NOT_OURS = /(^|\/)(evals|_*fixtures_*|testdata|node_modules)(\/|$)/;

/**
 * Git starts a hook at the top of the repository, but a package of a monorepo has a config of its own.
 * Gives a host in each project that `commit` has, the innermost first.
 */
async function hostsOfProjects(host: Host, commit: string): Promise<Host[]> {
  if (host.env.EVAL_HARNESS_CONFIG || host.env.OPENCODE_SKILLS_ROOT) return [host];
  const paths = (await runGit(host.cwd, ["ls-tree", "-r", "-z", "--name-only", commit], host)).toString().split("\0");
  const folders = new Set(paths.flatMap((path) => PROJECT_FILE.exec(path)?.[1] ?? []));
  const homeOf = (cwd: string) => locateProject({ ...host, cwd }, {}).home;
  const homes = new Set(
    [...folders].filter((each) => !NOT_OURS.test(each)).map((each) => homeOf(join(host.cwd, each))),
  );
  homes.delete(homeOf(host.cwd));
  return [...[...homes].sort((one, other) => other.length - one.length).map((cwd) => ({ ...host, cwd })), host];
}
