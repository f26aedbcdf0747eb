import { join } from "node:path";
import { expect, test } from "vitest";
import { PROJECT_ROOT } from "../support/scratch.ts";
import { expectOutcome, filesIn, GREETER, recipes, startRepository } from "./repository.ts";

test("the weekly run calls the model afresh, and so notices that it has drifted", async () => {
  const { events, model, runWorkflow } = await startRepository({ ...GREETER, ...recipes("schedule.yml") });
  expectOutcome(await runWorkflow(events.schedule(), "schedule.yml"), "PASS", 0);
  model.behaviour.respond = () => ({ text: "I would rather not." });
  expectOutcome(await runWorkflow(events.schedule(), "schedule.yml"), "REGRESSION", 12);
});

test("evidence from an earlier step is graded and commented on, with no model", async () => {
  const repository = await startRepository({
    ...recipes("grade.yml"),
    ...filesIn(join(PROJECT_ROOT, "fixtures/format-0.5/bundle"), "sealed/"),
    "produce-evidence": '#!/bin/sh\ncp -R sealed "$1"\n',
  });
  const pull = repository.openPullRequest({ "README.md": "A change" });
  expectOutcome(await repository.runWorkflow(repository.events.pullRequest(pull, "opened"), "grade.yml"), "PASS", 0);
  expect(repository.comments(pull).map(({ body }) => body)).toEqual([expect.stringContaining("notes-quality")]);
  expect(repository.model.requests).toEqual([]);
});

test("a dispatched A/B shows in the job summary what the skill adds", async () => {
  const { events, runWorkflow } = await startRepository({ ...GREETER, ...recipes("ab.yml") });
  const result = await runWorkflow(events.dispatch({ base: "none", candidate: "greet" }), "ab.yml");
  expectOutcome(result, "PASS", 0);
  expect(result.jobs[0]?.summary).toMatch(/says-hello.*FAIL.*PASS/);
});
