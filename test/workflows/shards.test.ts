import { expect, test } from "vitest";
import { downloadArtifact } from "../../src/github/artifact-transfer.ts";
import { type Artifact, listRunArtifacts } from "../../src/github/artifacts.ts";
import { readResults } from "../../src/store/runs.ts";
import { connect } from "../github/connection.ts";
import type { Scenario } from "../support/github/scenario.ts";
import type { StoredRun } from "../support/github/state.ts";
import { scratchDir } from "../support/scratch.ts";
import { expectOutcome, GREETER, greetCase, recipes, skillSaying, startRepository } from "./repository.ts";

const SUITE = {
  ...GREETER,
  ...greetCase("names-visitor", { kind: "output_contains", value: "visitor" }),
  ...greetCase("stays-calm", { kind: "output_not_contains", value: "Traceback" }),
  ...greetCase("tone", { kind: "human_review" }),
};

/** From the run's artifact, without what differs between any two runs: times, ids and paths. */
async function publishedCases(repository: Scenario, run: StoredRun) {
  const [github, dir] = [connect(repository), scratchDir()];
  const artifacts = await listRunArtifacts(github, run.id);
  await downloadArtifact(github, artifacts.find(({ name }) => name === `eval-harness-run-${run.id}`) as Artifact, dir);
  return readResults(dir).cases.map(({ case_id, status, regression, attribution, checks, attempts, cost }) => {
    return { case_id, status, regression, attribution, checks, cost, attempts: attempts.map((each) => each.status) };
  });
}

async function evaluateHarmfulEdit(recipe: string) {
  const repository = await startRepository({ ...SUITE, ...recipes(recipe) });
  const pull = repository.openPullRequest(skillSaying("Goodbye"));
  const result = await repository.runWorkflow(repository.events.pullRequest(pull, "opened"), recipe);
  expectOutcome(result, "REGRESSION", 12);
  expect(repository.comments(pull)).toHaveLength(1);
  return { jobs: result.jobs.map(({ id }) => id), cases: await publishedCases(repository, result.run) };
}

test("four shards, and a job with no write token, each merge to the results of one plain job", async () => {
  const plain = await evaluateHarmfulEdit("evals.yml");
  expect(plain.cases.map(({ status }) => status).sort()).toEqual(["FAIL", "NEEDS_REVIEW", "PASS", "PASS", "PASS"]);
  expect(await evaluateHarmfulEdit("shards.yml")).toEqual({
    jobs: ["plan", "shard", "shard", "shard", "shard", "evals"],
    cases: plain.cases,
  });
  expect(await evaluateHarmfulEdit("split-token.yml")).toEqual({ jobs: ["run", "evals"], cases: plain.cases });
});
