import { expect, test } from "vitest";
import { BROKEN, EDITED, openRepository, RESPONDER, REVIEWED, reportOf } from "../repository.ts";

async function openReportedFork(files: Record<string, string>, fields = {}) {
  const repo = await openRepository((aCase) => aCase("greet", "hello", fields));
  const pull = repo.openPullRequest(files, { fork: "stranger" });
  const { run } = await repo.check(pull);
  await repo.runAction(repo.events.workflowRun(run), {}, RESPONDER);
  return { repo, pull, run };
}

test("a fork's comment shows a waiver, though the re-run raises no workflow_run", async () => {
  const { repo, pull, run } = await openReportedFork(BROKEN);
  expect(repo.sticky(pull)).not.toContain("Waived by");
  await repo.say(pull, "maintainer", "/eval waive SHA I have read it");
  expect([run.attempt, repo.sticky(pull)]).toEqual([2, expect.stringContaining("Waived by")]);
});

test("a fork's comment shows the result of the re-run that a review starts", async () => {
  const { repo, pull, run } = await openReportedFork(EDITED, REVIEWED);
  expect(repo.sticky(pull)).not.toContain("✅");
  repo.github.before("actions/get-workflow-run", () => repo.runAction(run));
  await repo.say(pull, "maintainer", "/eval review hello pass SHA");
  expect([run.conclusion, repo.sticky(pull)]).toEqual(["success", expect.stringContaining("✅")]);
});

test("a run that GitHub will not start again gets the advice that works", async () => {
  const repo = await openRepository(undefined, { "retention-days": 90 });
  const pull = repo.openPullRequest(BROKEN);
  const { run } = await repo.check(pull);
  for (const [attempt, daysAhead] of [
    [51, 0],
    [1, 31],
  ]) {
    Object.assign(run, { attempt });
    Object.assign(repo.github, { daysAhead });
    const { reply } = await repo.say(pull, "maintainer", "/eval waive SHA agreed");
    expect([run.attempt, reply?.body]).toEqual([attempt, expect.stringMatching(/command counts.*close and reopen/)]);
  }
});

test("Dependabot's run comments by itself, and has the key if that is one of its own secrets", async () => {
  const repo = await openRepository((aCase) => ({
    ...aCase("greet", "hello", { runner_config: { command: '[ "$GREETING" = of-dependabot ] && echo hello' } }),
    ".opencode/eval-harness.yaml": 'env: { GREETING: "{env:GREETING_KEY}" }',
  }));
  const pull = repo.openPullRequest(EDITED, { author: "dependabot[bot]" });
  const job = { secrets: { GREETING_KEY: "of-actions" }, dependabotSecrets: { GREETING_KEY: "of-dependabot" } };
  expect([(await repo.check(pull, {}, job)).code, repo.sticky(pull)]).toEqual([0, expect.stringContaining("✅")]);
});

/** One fix, proposed to the default branch and to another. */
async function openTwoPulls(fork?: string) {
  const repo = await openRepository();
  repo.commit({ VERSION: "1" }, { branch: "release" });
  const [one, other] = ["main", "release"].map((base) => repo.openPullRequest(BROKEN, { branch: "fix", base, fork }));
  const [ofOne, ofOther] = [await repo.check(one), await repo.check(other)];
  return { repo, one, other, run: ofOne.run, otherRun: ofOther.run };
}

test("a command starts its own pull request's run, past another's of that commit and one that was skipped", async () => {
  const { repo, one, run, otherRun } = await openTwoPulls();
  const skipped = repo.startRun(repo.events.pullRequest(one, "labeled"));
  Object.assign(skipped, { status: "completed", conclusion: "skipped" });
  await repo.say(one, "maintainer", "/eval waive SHA agreed");
  expect([run, otherRun, skipped].map(({ attempt }) => attempt)).toEqual([2, 1, 1]);
});

test("a fork's result goes to its own pull request, of two from one branch", async () => {
  const { repo, one, other, run } = await openTwoPulls("stranger");
  await repo.runAction(repo.events.workflowRun(run), {}, RESPONDER);
  expect([repo.comments(one).length, repo.comments(other).length]).toEqual([1, 0]);
});

test("a red is remembered past a run of the branch's other pull request", async () => {
  const { repo, one } = await openTwoPulls();
  repo.github.comments.length = 0;
  repo.commit(EDITED, one);
  expect(reportOf(await repo.check(one)).change?.earlier_reds?.cases).toHaveProperty(["greet/hello"]);
});
