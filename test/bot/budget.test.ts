import { expect, test } from "vitest";
import { skillFile } from "../support/project.ts";
import { EDITED, openRepository, reportOf, SAYS_SKILL, statusesOf } from "./repository.ts";

const agentAt = (usd: number) => `echo '{"cost_usd":${usd}}' > "$EVAL_USAGE_FILE"; ${SAYS_SKILL}`;

function repositoryOf(count: number, inputs: object, usd: number, promptOf = (index: number) => `Task ${index}`) {
  return openRepository(
    (aCase) =>
      Object.assign(
        {},
        ...Array.from({ length: count }, (_, index) => aCase("greet", `c${index}`, { prompt: promptOf(index) })),
      ),
    { ...inputs },
    agentAt(usd),
  );
}

test("a budget gives whole verdicts, the comment says what is missing, and `continue` pays for that alone", async () => {
  const repo = await repositoryOf(4, { sampling: "adaptive", "budget-usd": 2.5 }, 0.54);
  const pull = repo.openPullRequest(EDITED);
  const first = await repo.check(pull);
  expect(reportOf(first)).toMatchObject({ exit_code: 13, spend: { usd: 2.16 }, summary: { pass: 2, not_run: 2 } });
  const opening = repo.sticky(pull)?.split("\n").slice(0, 8).join("\n") ?? "";
  expect(opening).toContain("The budget left 2 cases without a verdict");
  const paidFor = new Set(repo.newCalls());

  const { reply } = await repo.say(pull, "maintainer", /\/eval continue [\d.]+/.exec(opening)?.[0] ?? "");
  expect(reply?.body).toContain("extended the budget by");
  expect(reportOf(await repo.runAction(first.run))).toMatchObject({
    exit_code: 0,
    spend: { usd: 2.16 },
    change: { decisions: [{ kind: "continue", by: "maintainer" }] },
  });
  expect(repo.newCalls().filter((prompt) => paidFor.has(prompt))).toEqual([]);
});

test("a small grant buys no more than itself, a later push gets the extended budget, and a bad amount is refused", {
  tags: "slow",
}, async () => {
  const repo = await repositoryOf(8, { "budget-usd": 3 }, 1);
  const pull = repo.openPullRequest(EDITED);
  const { run } = await repo.check(pull);
  for (const amount of ["", "0", "-5", "1e3", "2,50", "99999"]) {
    expect((await repo.say(pull, "maintainer", `/eval continue ${amount}`)).reply?.body).toContain("Give US dollars");
  }
  await repo.say(pull, "maintainer", "/eval continue $2");
  expect(reportOf(await repo.runAction(run))).toMatchObject({
    spend: { usd: 2 },
    summary: { pass: 5 },
    shortfall: { usd: 3 },
  });
  repo.commit(skillFile("greet", "Say hello, twice."), pull);
  expect(reportOf(await repo.check(pull)).spend).toMatchObject({ usd: 5 });
});

test("of 81 cases with no snapshot, the one about the edited line gets a verdict in the first run", {
  tags: "slow",
}, async () => {
  const promptOf = (index: number) => (index === 70 ? "Greet a duchess" : `Greet guest ${index}`);
  const repo = await repositoryOf(81, { sampling: "adaptive" }, 0.54, promptOf);
  const result = await repo.check(repo.openPullRequest(skillFile("greet", "Say hello.\nBow to a duchess.")));
  expect(reportOf(result)).toMatchObject({
    spend: { usd: 9.72 },
    summary: { pass: 9, not_run: 72 },
    shortfall: { cases: 72 },
  });
  expect(statusesOf(result).c70).toBe("PASS");
});

test("shards keep within the budget together, and the amount that the comment names finishes them all", {
  tags: "slow",
}, async () => {
  const repo = await repositoryOf(7, { "budget-usd": 5 }, 1);
  const pull = repo.openPullRequest(EDITED);
  const { run } = await repo.check(pull, { command: "plan", shards: 2 });
  const runShards = async () => {
    for (const shard of ["1/2", "2/2"]) await repo.runAction(run, { shard });
    return reportOf(await repo.runAction(run, { command: "merge" }, { checkout: false }));
  };
  const first = await runShards();
  expect(first).toMatchObject({ spend: { usd: 4 }, shortfall: { cases: 3 } });
  await repo.say(pull, "maintainer", `/eval continue ${first.shortfall?.usd}`);
  expect(await runShards()).toMatchObject({ exit_code: 0, spend: { usd: 3 } });
});

test("a small grant does not cut the budget of the merge queue", { tags: "slow" }, async () => {
  const repo = await repositoryOf(4, { "budget-usd": 3 }, 1);
  const pull = repo.openPullRequest(EDITED, { fork: "stranger" });
  await repo.check(pull);
  await repo.say(pull, "maintainer", "/eval continue 1");
  expect(reportOf(await repo.runAction(repo.events.mergeGroup(pull)))).toMatchObject({
    exit_code: 0,
    spend: { usd: 4 },
  });
});
