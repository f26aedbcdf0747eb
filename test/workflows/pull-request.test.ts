import { expect, test } from "vitest";
import { runCli } from "../support/command.ts";
import { cleanEnvironment, scratchDir } from "../support/scratch.ts";
import { expectOutcome, filesIn, GREETER, recipes, skillSaying, startRepository } from "./repository.ts";

test("a harmful skill edit gives one comment and exit 12, and the fix edits that comment and goes green", async () => {
  const repository = await startRepository({ ...GREETER, ...recipes("evals.yml") });
  const { events, runWorkflow } = repository;
  const pull = repository.openPullRequest(skillSaying("Goodbye"));

  const harmful = await runWorkflow(events.pullRequest(pull, "opened"));
  expectOutcome(harmful, "REGRESSION", 12);
  expect(harmful.jobs[0]?.outputs).toMatchObject({ pass: "1", regressions: "1", attribution: "SKILL_CHANGED" });
  expect(harmful.jobs[0]?.summary).toContain("says-hello");
  const [comment, ...others] = repository.comments(pull);
  expect(others).toEqual([]);
  expect(comment?.body).toMatch(/says-hello.*PASS → .*FAIL.*SKILL_CHANGED/);

  repository.commit(skillSaying("Well met. Hello"), pull);
  expectOutcome(await runWorkflow(events.pullRequest(pull)), "PASS", 0);
  expect(repository.comments(pull)).toEqual([comment]);
  expect(comment?.body).toContain(repository.head(pull).slice(0, 7));
  expect(comment?.body).not.toContain("FAIL");
});

test("a repository with only a skill and its evals.json gets a comment on the pull request that `init` prepares", async () => {
  const evals = [{ id: 1, prompt: "Greet the visitor.", expectations: ["The answer says `Hello, visitor`"] }];
  const files = {
    ...skillSaying("Hello"),
    "skills/greet/evals/evals.json": JSON.stringify({ skill_name: "greet", evals }),
  };
  const repository = await startRepository(files);
  const clone = scratchDir(files);
  expect(await runCli(["init"], { cwd: clone, env: cleanEnvironment(scratchDir()) })).toMatchObject({ code: 0 });

  const pull = repository.openPullRequest(filesIn(clone));
  const installing = await repository.runWorkflow(repository.events.pullRequest(pull, "opened"));
  expectOutcome(installing, "PASS", 0);
  expect(installing.jobs[0]?.outputs).toMatchObject({ total: "1", pass: "1" });
  expect(repository.model.attempts("Greet the visitor.")).toBeGreaterThan(0);
  expect(repository.comments(pull).map(({ body }) => body)).toEqual([expect.stringContaining("greet")]);
});

test("a fork's run has no key and cannot comment, so the report workflow says INDETERMINATE for it", async () => {
  const repository = await startRepository({ ...GREETER, ...recipes("evals.yml", "forks.yml") });
  const { events, runWorkflow } = repository;
  const pull = repository.openPullRequest(skillSaying("Goodbye"), { fork: "outsider", branch: "main" });

  const { run, jobs, passed, log } = await runWorkflow(events.pullRequest(pull, "opened"));
  expect({ passed, ...jobs[0]?.outputs }, log).toMatchObject({ passed: false, "exit-code": "16" });
  expect(repository.comments(pull)).toEqual([]);

  const report = await runWorkflow(events.workflowRun(run), "forks.yml");
  expect(report.passed, report.log).toBe(true);
  expect(repository.comments(pull).map(({ body }) => body)).toEqual([expect.stringContaining("INDETERMINATE")]);
  expect(repository.model.requests).toEqual([]);
});
