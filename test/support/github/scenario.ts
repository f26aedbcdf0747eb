import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { type Inputs, type JobOptions, startActionStep } from "./action-step.ts";
import { createEvents } from "./events.ts";
import type { FileChanges } from "./git-store.ts";
import { startStandIn } from "./server.ts";
import {
  addComment,
  addPull,
  branchRef,
  DEFAULT_BRANCH,
  editComment,
  headOf,
  restartRun,
  type StoredComment,
  type StoredPull,
  type StoredRun,
  type WorkflowEvent,
} from "./state.ts";

export interface ScenarioOptions extends Pick<JobOptions, "env" | "secrets"> {
  /** The first commit of the default branch. */
  files?: FileChanges;
  /** Given to every run of the Action. */
  inputs?: Inputs;
}

export type Scenario = Awaited<ReturnType<typeof openScenario>>;
export type ActionResult = Awaited<ReturnType<Scenario["runAction"]>>;

/**
 * A repository on the GitHub stand-in, closed when the test ends.
 *
 *     const hub = await startScenario({ files, env: model.env });
 *     await hub.runAction(hub.events.push());
 *     const pull = hub.openPullRequest({ "skills/greet/SKILL.md": edited });
 *     const { code, outputs } = await hub.runAction(hub.events.pullRequest(pull));
 *     hub.comments(pull);
 */
export async function startScenario(options: ScenarioOptions = {}): Promise<Scenario> {
  const scenario = await openScenario(options);
  onTestFinished(scenario.close);
  return scenario;
}

/** For a scenario that several tests share. `close` throws if a request broke GitHub's contract. */
export async function openScenario({ files = {}, inputs: sharedInputs, ...shared }: ScenarioOptions = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "eval-harness-github-")));
  const github = await startStandIn(join(root, "origin.git"));
  const { git } = github;
  const activeJobs = new Map<StoredRun, number>();
  const failedAttempts = new Set<string>();

  /** Adds a commit to a branch. A new branch starts from the default one. */
  function commit(changes: FileChanges, to: { branch: string; fork?: string } = { branch: DEFAULT_BRANCH }): string {
    const parent = git.ref(branchRef(to)) ?? git.ref(branchRef({ branch: DEFAULT_BRANCH }));
    const sha = git.writeCommit(git.writeTree(parent, changes), parent ? [parent] : [], "Change files");
    git.setRef(branchRef(to), sha);
    return sha;
  }

  function startRun(event: WorkflowEvent, workflow = "evals.yml"): StoredRun {
    const run = { id: github.nextId(), attempt: 1, workflow, event, createdAt: github.now() };
    github.runs.push({ ...run, status: "in_progress", conclusion: null });
    return github.runs.at(-1) as StoredRun;
  }

  /** Given an event, starts a run with one job. Given a run, adds a job to its current attempt. */
  function startAction(
    on: WorkflowEvent | StoredRun,
    inputs: Inputs = {},
    job: JobOptions & { workflow?: string } = {},
  ) {
    const run = "attempt" in on ? on : startRun(on, job.workflow);
    const attempt = `${run.id}/${run.attempt}`;
    const options = { ...shared, ...job, env: { ...shared.env, ...job.env } };
    const { child, done } = startActionStep(github, root, run, { ...sharedInputs, ...inputs }, options);
    Object.assign(run, { status: "in_progress", conclusion: null });
    activeJobs.set(run, (activeJobs.get(run) ?? 0) + 1);
    const finished = done.then((result) => {
      if (result.code !== 0) failedAttempts.add(attempt);
      activeJobs.set(run, (activeJobs.get(run) ?? 0) - 1);
      const conclusion = failedAttempts.has(attempt) ? "failure" : "success";
      if (activeJobs.get(run) === 0) Object.assign(run, { status: "completed", conclusion });
      return result;
    });
    return { child, run, done: finished };
  }

  commit(files);
  return {
    root,
    github,
    events: createEvents(github),
    commit,
    startRun,
    startAction,
    runAction: (...parameters: Parameters<typeof startAction>) => startAction(...parameters).done,
    /** "Re-run all jobs", pressed by a person. Pass the run to `runAction` next. */
    restartRun: (run: StoredRun) => restartRun(github, run),

    /** By `author`, who has write permission, or by the owner of a `fork`. Push to it with `commit(changes, pull)`. */
    openPullRequest(changes: FileChanges, details: Partial<StoredPull> = {}): StoredPull {
      const { fork, branch = `change-${github.pulls.length + 1}` } = details;
      commit(changes, { branch, fork });
      const defaults = { title: "Change a skill", body: "", author: fork ?? "author", base: DEFAULT_BRANCH };
      return addPull(github, { ...defaults, ...details, branch });
    },
    head: (pull: StoredPull) => headOf(github, pull),
    comments: (pull: StoredPull) => github.comments.filter(({ pullRequest }) => pullRequest === pull.number),
    /** `admin`, `maintainer` and `author` have write permission; nobody else has. */
    comment: (pull: StoredPull, author: string, body: string) => addComment(github, pull.number, author, body),
    editComment: (comment: StoredComment, body: string) => editComment(github, comment, body),

    async close() {
      await github.close();
      rmSync(root, { recursive: true, force: true });
      if (github.violations.length > 0) throw new Error(github.violations.join("\n"));
    },
  };
}
