import { cpSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { git, writeFiles } from "../support/scratch.ts";
import { BROKEN, gateChangesOf, openRepository, REVIEWED, reportOf, statusesOf, WRITER } from "./repository.ts";

const BASELINE = "skills/greet/evals/baselines/hello.baseline.json";
const rebaseline = { command: "rebaseline", skill: "greet" };

test("a rebaseline opens one pull request, which is green without an agent call unless it is tampered with", async () => {
  const repo = await openRepository();
  await repo.runAction(repo.events.dispatch(), rebaseline, WRITER);
  const second = await repo.runAction(repo.events.dispatch(), rebaseline, WRITER);
  const [pull, other] = repo.github.pulls;
  expect([second.code, other, git(second.workspace, "status", "--porcelain")]).toEqual([0, undefined, ""]);
  expect(pull?.body).toMatch(/hello.*PASS.*"event": "rebaseline"/s);

  repo.newCalls();
  expect([(await repo.check(pull)).code, repo.newCalls()]).toEqual([0, []]);
  const recorded = repo.github.git.read(repo.head(pull), BASELINE) ?? "";
  repo.commit({ [BASELINE]: JSON.stringify({ ...JSON.parse(recorded), passed: false, checks_checksum: null }) }, pull);
  expect((await repo.check(pull)).code).toBe(15);
});

test("a failure is rebaselined only for a real change of model, and the branch is pushed if no pull request may be opened", {
  tags: "slow",
}, async () => {
  const repo = await openRepository(undefined, { model: "acme/old" });
  await repo.runAction(repo.events.push());
  repo.commit(BROKEN);
  const dispatch = (more: object) => repo.runAction(repo.events.dispatch(), { ...rebaseline, ...more }, WRITER);
  expect((await dispatch({})).code).toBe(12);
  expect((await dispatch({ "accept-model-change": true })).code).toBe(13);

  repo.github.actionsMayOpenPullRequests = false;
  const pushed = await dispatch({ "accept-model-change": true, model: "acme/new" });
  expect([pushed.code, repo.github.pulls]).toEqual([0, []]);
  const branch = /\.\.\.(.+)\?/.exec(pushed.outputs["pull-request-url"] ?? "")?.[1];
  expect(pushed.summary).toContain("open it yourself");

  const byHand = await repo.check(repo.openPullRequest({}, { branch }));
  expect([byHand.code, gateChangesOf(byHand)]).toEqual([0, ["baseline_changed greet/hello"]]);
});

test("`ab` fetches a branch that the checkout lacks, and posts its table beside the run's comment", async () => {
  const repo = await openRepository();
  const pull = repo.openPullRequest(BROKEN);
  const { run } = await repo.check(pull);
  const result = await repo.runAction(run, { command: "ab", base: "greet@main", candidate: "greet" });
  expect(result.outputs).toMatchObject({ verdict: "REGRESSION", "exit-code": "12", regressions: "1" });
  expect(repo.comments(pull).map(({ body }) => /A\/B/.test(body))).toEqual([false, true]);
});

test("`ab` without `strict` fails on a regression, though another case awaits a review", async () => {
  const repo = await openRepository((aCase) => ({ ...aCase("greet", "hello"), ...aCase("greet", "tone", REVIEWED) }));
  const sides = { command: "ab", base: "greet@main", candidate: "greet", strict: false };
  const { code, outputs } = await repo.check(repo.openPullRequest(BROKEN), sides);
  expect([code, outputs.regressions, outputs["needs-review"]]).toEqual([12, "1", "1"]);
});

test("`grade` takes evidence from a step or an artifact, and compares it with the snapshot of its own key", async () => {
  const repo = await openRepository();
  const grade = { command: "grade", "comment-key": "graded" };
  const produced = await repo.runAction(repo.events.push());
  const prepare = (workspace: string) =>
    cpSync(dirname(produced.outputs["results-path"] ?? ""), join(workspace, "evidence"), { recursive: true });
  expect((await repo.runAction(produced.run, { ...grade, manifest: "evidence" }, { prepare })).code).toBe(0);

  const pull = repo.openPullRequest(BROKEN);
  const { run } = await repo.check(pull, { comment: false });
  repo.newCalls();
  const graded = await repo.runAction(run, { ...grade, artifact: `eval-harness-run-${run.id}` });
  expect([graded.code, reportOf(graded).cases[0]?.baseline?.source.kind, repo.newCalls()]).toEqual([
    12,
    "snapshot",
    [],
  ]);
  expect(repo.sticky(pull)).toMatch(/key=graded.*SKILL_CHANGED/s);
});

test("`grade` gives a Vitest suite baselines, and dropping its failing test is a gate change", async () => {
  const repo = await openRepository(undefined, { command: "grade", manifest: "report.json" });
  const reporting = (statuses: Record<string, string>) => ({
    prepare(workspace: string) {
      const meta = { harness: { name: "app", run: { session: { events: [] }, usage: {}, errors: [] } } };
      const assertionResults = Object.entries(statuses).map(([title, status]) => {
        const failureMessages = status === "failed" ? ["AssertionError: expected 1 to be 2"] : [];
        return { ancestorTitles: ["app"], title, fullName: `app ${title}`, status, failureMessages, meta };
      });
      const testResults = [{ name: join(workspace, "a.eval.ts"), status: "passed", message: "", assertionResults }];
      writeFiles(workspace, { "report.json": JSON.stringify({ numTotalTests: 2, success: true, testResults }) });
    },
  });
  expect((await repo.runAction(repo.events.push(), {}, reporting({ greets: "passed", waves: "passed" }))).code).toBe(0);
  const pull = repo.openPullRequest({ "app.ts": "" });
  expect((await repo.check(pull, {}, reporting({ greets: "failed", waves: "passed" }))).code).toBe(12);
  const dropped = await repo.check(pull, {}, reporting({ waves: "passed" }));
  expect([dropped.code, gateChangesOf(dropped)]).toEqual([15, ["case_removed app/greets"]]);
});

test("the input `tag` selects cases, and a rebaseline of one tag leaves that of another open", {
  tags: "slow",
}, async () => {
  const repo = await openRepository((aCase) => ({
    ...aCase("greet", "quick", { tags: ["smoke"] }),
    ...aCase("greet", "long", { tags: ["nightly"] }),
  }));
  expect(statusesOf(await repo.runAction(repo.events.dispatch(), { tag: "smoke" }))).toEqual({ quick: "PASS" });

  for (const tag of ["smoke", "nightly"]) await repo.runAction(repo.events.dispatch(), { ...rebaseline, tag }, WRITER);
  expect(repo.github.pulls).toMatchObject([
    { title: "Rebaseline 1 case", body: expect.stringContaining("quick") },
    { title: "Rebaseline 1 case", body: expect.stringContaining("long") },
  ]);
});

test("a rebaseline is accepted behind another in the queue, and once that one is merged into its branch", {
  tags: "slow",
}, async () => {
  const fields = { mode: "adaptive", ratchet: true };
  const repo = await openRepository((aCase) => ({ ...aCase("greet", "a", fields), ...aCase("greet", "b", fields) }));
  for (const id of ["a", "b"]) await repo.runAction(repo.events.dispatch(), { ...rebaseline, case: id }, WRITER);
  const [older, newer] = repo.github.pulls;
  const ahead = repo.events.mergeGroup(newer);
  repo.startRun(ahead);
  const queued = await repo.runAction(repo.events.mergeGroup(older, { behind: ahead }));

  const { git } = repo.github;
  const parents = [repo.head(older), repo.events.merge(newer).sha] as const;
  git.setRef(`refs/heads/${older.branch}`, git.writeCommit(git.mergeTrees(...parents), [...parents], "Merge main"));
  expect([queued.code, (await repo.check(older)).code]).toEqual([0, 0]);
});
