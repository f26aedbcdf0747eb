import { expect, test } from "vitest";
import { skillFile } from "../support/project.ts";
import { BROKEN, EDITED, openRepository, reportOf, SAYS_SKILL, WORKFLOW, WORKING } from "./repository.ts";

const REMEMBERED = /Red earlier on this pull request, at `[0-9a-f]+`: `greet\/hello`/;
const UNKNOWN = "may have been red, and its result cannot be read";
const [[WORKFLOW_PATH, WORKFLOW_TEXT]] = Object.entries(WORKFLOW);

/** A pull request that broke its skill, and was red. From then on the agent is lucky. */
async function openRedPull() {
  const repo = await openRepository(undefined, { sampling: "adaptive" });
  const pull = repo.openPullRequest(BROKEN);
  const red = await repo.check(pull);
  expect(red.code).toBe(12);
  repo.setMood("hello");
  let blanks = 0;
  return {
    repo,
    pull,
    red,
    pushBlankLine: (more = {}) =>
      repo.commit({ ...skillFile("greet", `Say goodbye.${"\n".repeat(++blanks)}`), ...more }, pull),
    async expectLeadOfFive(words: string | RegExp = REMEMBERED) {
      const { code, cases } = await repo.check(pull).then((result) => ({ ...result, ...reportOf(result) }));
      expect([code, cases[0]?.attempts.length]).toEqual([0, 5]);
      expect(repo.sticky(pull)).toMatch(words);
    },
  };
}

test("after a red, a blank line in the skill needs a lead of five, and the comment tells of the red", async () => {
  const { pushBlankLine, expectLeadOfFive } = await openRedPull();
  pushBlankLine();
  await expectLeadOfFive();
});

const slow = { tags: "slow" } as const;

test(
  "a comment in the workflow, or an optional check that comes and goes, keeps the failed attempts",
  slow,
  async () => {
    const { repo, pull, red } = await openRedPull();
    const failed = reportOf(red).cases[0]?.attempts.map(() => ({ status: "FAIL", reused: true })) ?? [];
    repo.setMood("");
    const checks = [
      { kind: "output_contains", value: "hello" },
      { kind: "output_contains", value: "Say", required: false },
    ];
    for (const files of [
      { [WORKFLOW_PATH]: `# Evals\n${WORKFLOW_TEXT}` },
      repo.aCase("greet", "hello", { checks }),
      repo.aCase("greet", "hello"),
    ]) {
      repo.commit(files, pull);
      const { exit_code, cases } = reportOf(await repo.check(pull));
      expect([exit_code, cases[0]?.attempts.slice(0, failed.length)]).toMatchObject([12, failed]);
      expect(repo.sticky(pull)).toMatch(REMEMBERED);
    }
  },
);

test("a red outlasts five pushes whose runs break, a push that affects nothing, and our comment", slow, async () => {
  const { repo, pull, pushBlankLine, expectLeadOfFive } = await openRedPull();
  for (let count = 0; count < 5; count++) {
    repo.commit({ ".opencode/eval-harness.yaml": `max_seconds: [${count}` }, pull);
    expect((await repo.check(pull)).code).toBe(13);
  }
  repo.commit({ ...WORKING, ".opencode/eval-harness.yaml": null }, pull);
  expect([(await repo.check(pull)).code, repo.sticky(pull)]).toEqual([0, expect.stringMatching(REMEMBERED)]);
  repo.github.comments.length = 0;
  pushBlankLine();
  await expectLeadOfFive();
});

test("the comment remembers where no result can be downloaded, and GitHub where it is gone too", slow, async () => {
  const { repo, pushBlankLine, expectLeadOfFive } = await openRedPull();
  repo.github.fail("actions/download-artifact", { status: 410, message: "Artifact has expired" });
  await expectLeadOfFive();
  repo.github.comments.length = 0;
  pushBlankLine();
  await expectLeadOfFive(UNKNOWN);
});

test("deleting our comment and running all jobs again needs a lead of five", slow, async () => {
  const { repo, pull, red } = await openRedPull();
  repo.github.comments.length = 0;
  repo.restartRun(red.run);
  expect(reportOf(await repo.runAction(red.run)).cases[0]?.attempts).toHaveLength(5);
  expect(repo.sticky(pull)).toContain(UNKNOWN);
});

test("a case whose attempts all timed out has been red", slow, async () => {
  const repo = await openRepository(
    (aCase) => aCase("greet", "hello", { budget: { max_seconds: 2 } }),
    { sampling: "adaptive", concurrency: 8 },
    `grep -q slowly "$EVAL_SKILLS_DIR"/*/SKILL.md && sleep 60; ${SAYS_SKILL}`,
  );
  const pull = repo.openPullRequest(skillFile("greet", "Say hello slowly."));
  expect((await repo.check(pull)).code).toBe(13);
  repo.commit(EDITED, pull);
  expect(reportOf(await repo.check(pull)).cases[0]?.attempts).toHaveLength(5);
  expect(repo.sticky(pull)).toMatch(REMEMBERED);
});

test("shards remember a red, and a case that never was red needs two passes as before", slow, async () => {
  const repo = await openRepository(
    (aCase) => ({
      ...aCase("greet", "hello"),
      ...aCase("greet", "say", { checks: [{ kind: "output_contains", value: "Say" }] }),
    }),
    { sampling: "adaptive" },
  );
  const pull = repo.openPullRequest(BROKEN);
  const inShards = async () => {
    const run = repo.startRun(repo.events.pullRequest(pull));
    for (const shard of ["1/2", "2/2"]) await repo.runAction(run, { shard });
    return reportOf(await repo.runAction(run, { command: "merge" }, { checkout: false }));
  };
  expect((await inShards()).verdict).toBe("REGRESSION");
  repo.commit(EDITED, pull);
  expect((await inShards()).cases.map(({ attempts }) => attempts.length)).toEqual([5, 2]);
  expect(repo.sticky(pull)).toMatch(REMEMBERED);
});

test("a case whose edit only awaited acceptance has not been red", async () => {
  const repo = await openRepository(undefined, { sampling: "adaptive" });
  const pull = repo.openPullRequest(repo.aCase("greet", "hello", { prompt: "Greet me." }));
  const { run } = await repo.check(pull);
  await repo.say(pull, "maintainer", "/eval accept SHA");
  expect(reportOf(await repo.runAction(run)).cases[0]?.attempts).toHaveLength(2);
  expect(repo.sticky(pull)).not.toContain(UNKNOWN);
});
