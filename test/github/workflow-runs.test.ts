import { expect, test } from "vitest";
import { getRun, listRuns, listTrustedRuns, rerunWorkflow } from "../../src/github/workflow-runs.ts";
import { startScenario } from "../support/github/scenario.ts";
import { connect } from "./connection.ts";

test("only this repository's own runs of the branch are trusted, however many a fork's `main` adds", async () => {
  const hub = await startScenario();
  const { events, startRun } = hub;
  const trusted = [events.push(), events.schedule(), events.dispatch()].map((event) => startRun(event).id);
  const own = hub.openPullRequest({});
  startRun(events.push(), "another.yml");
  startRun(events.push(own.branch));
  startRun(events.issueComment(hub.comment(own, "stranger", "hello")));
  startRun({ ...events.push(), fork: "outsider" });
  const fromFork = events.pullRequest(hub.openPullRequest({}, { fork: "outsider", branch: "main" }));
  for (let count = 0; count < 120; count++) startRun(fromFork);

  const runs = await listTrustedRuns(connect(hub), { workflow: "evals.yml", branch: "main" });
  expect(runs.map(({ id }) => id)).toEqual(trusted.reverse());
});

test("a run says where it came from, and is found by its head commit", async () => {
  const hub = await startScenario();
  const github = connect(hub);
  const pull = hub.openPullRequest({}, { fork: "outsider" });
  const run = await getRun(github, hub.startRun(hub.events.pullRequest(pull)).id);
  expect(run).toMatchObject({ headOwner: "outsider", fromThisRepository: false });
  expect(await listRuns(github, { headSha: hub.head(pull) })).toEqual([run]);
  expect(await listRuns(github, { workflow: "never-ran.yml" })).toEqual([]);
});

test("a run is started again once it has finished, by a token that may", async () => {
  const hub = await startScenario();
  const run = hub.startRun(hub.events.push());
  expect(await rerunWorkflow(connect(hub), run.id)).toBe("running");
  run.status = "completed";
  await expect(rerunWorkflow(connect(hub, { permissions: { actions: "read" } }), run.id)).rejects.toThrow(
    "`actions: write`",
  );
  expect(await rerunWorkflow(connect(hub), run.id)).toBe("started");
  expect(run.attempt).toBe(2);
});

test("a run too old to start again is not blamed on the token", async () => {
  const hub = await startScenario();
  const run = Object.assign(hub.startRun(hub.events.push()), { status: "completed" });
  hub.github.daysAhead = 31;
  await expect(rerunWorkflow(connect(hub), run.id)).rejects.toMatchObject({
    kind: "invalid",
    message: expect.stringMatching(/over a month ago\)\.$/),
  });
});
