import { expect, test } from "vitest";
import type { StoredPull } from "../support/github/state.ts";
import { expectOutcome, GREETER, greetCase, recipes, skillSaying, startRepository } from "./repository.ts";

test("a change goes from a regression through a fix, a review and the merge queue to main, and is rebaselined", async () => {
  const repository = await startRepository({ ...GREETER, ...recipes("evals.yml", "commands.yml", "rebaseline.yml") });
  const { events, github, model, runWorkflow } = repository;
  expectOutcome(await runWorkflow(events.push()), "PASS", 0);

  // No baseline is committed: the one that main's run published decides.
  const pull = repository.openPullRequest(skillSaying("Goodbye"));
  expectOutcome(await runWorkflow(events.pullRequest(pull, "opened")), "REGRESSION", 12);
  const report = () => repository.comments(pull)[0]?.body ?? "";
  expect(report()).toMatch(new RegExp(`baseline.*main.*${events.push().sha.slice(0, 7)}`, "i"));

  repository.commit(skillSaying("Well met. Hello"), pull);
  expectOutcome(await runWorkflow(events.pullRequest(pull)), "PASS", 0);

  repository.commit(greetCase("tone", { kind: "human_review", rubric: "Is it friendly?" }), pull);
  const pending = await runWorkflow(events.pullRequest(pull));
  expectOutcome(pending, "NEEDS_REVIEW", 15);
  const command = `/eval review greet/tone pass ${repository.head(pull).slice(0, 7)}`;
  expect(report()).toContain(command);
  expect(report()).toContain("Well met. Hello, visitor");

  const attemptsSoFar = model.attempts();
  const review = repository.comment(pull, "maintainer", command);
  const answered = await runWorkflow(events.issueComment(review), "commands.yml");
  expect(pending.run, answered.log).toMatchObject({ attempt: 2, status: "queued" });
  expect(review.reactions).not.toEqual([]);
  expectOutcome(await runWorkflow(pending.run), "PASS", 0);

  const queued = events.mergeGroup(pull);
  for (const event of [() => queued, () => events.merge(pull, { queued })]) {
    const result = await runWorkflow(event());
    expectOutcome(result, "PASS", 0);
    expect(result.jobs[0]?.outputs.pass).toBe("3");
  }
  expect(model.attempts()).toBe(attemptsSoFar);

  const dispatch = events.dispatch({ skill: "greet", case: "says-hello", "accept-model-change": "false" });
  const rebaseline = await runWorkflow(dispatch, "rebaseline.yml");
  expect(github.pulls, rebaseline.log).toHaveLength(2);
  const proposal = github.pulls[1] as StoredPull;
  expect(github.git.changedFiles("main", repository.head(proposal))).toContain(
    "skills/greet/evals/baselines/says-hello.baseline.json",
  );
  const requestsSoFar = model.requests.length;
  expectOutcome(await runWorkflow(events.pullRequest(proposal, "opened")), "PASS", 0);
  expect(model.requests).toHaveLength(requestsSoFar);
});
