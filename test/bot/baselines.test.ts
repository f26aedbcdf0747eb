import { expect, test } from "vitest";
import { skillFile } from "../support/project.ts";
import { BROKEN, EDITED, openRepository, reportOf, statusesOf, WORKFLOW, WORKING } from "./repository.ts";

const sourceOf = (result: Parameters<typeof reportOf>[0]) => reportOf(result).cases[0]?.baseline?.source.kind;
const ten = Array.from({ length: 10 }, (_, index) => index);

test("of 10 skills with 10 cases, an edit of one runs its 10 cases, and a README push runs none", {
  tags: "slow",
}, async () => {
  const repo = await openRepository((aCase) =>
    Object.assign(
      {},
      ...ten.map((skill) => skillFile(`s${skill}`, "Say hello.")),
      ...ten.flatMap((skill) => ten.map((id) => aCase(`s${skill}`, `c${id}`))),
    ),
  );
  const pull = repo.openPullRequest(skillFile("s3", "Say hello twice."));
  expect((await repo.check(pull)).outputs).toMatchObject({ verdict: "PASS", total: "10" });
  expect(repo.newCalls().sort()).toEqual(ten.map((id) => `Use s3 for c${id}.`));

  repo.commit({ "README.md": "Hello." }, pull);
  expect(reportOf(await repo.check(pull)).summary).toMatchObject({ pass: 10, reused: 10 });
  expect(repo.newCalls()).toEqual([]);
});

test("a change that affects nothing passes without a request to the API, and leaves no comment or artifact", async () => {
  const repo = await openRepository();
  const pull = repo.openPullRequest({ "README.md": "Hello." });
  const result = await repo.check(pull);
  expect([result.code, result.outputs.verdict, result.outputs["total-cost-usd"]]).toEqual([0, "PASS", "0.00"]);
  expect(result.summary).toMatch(/affect/i);
  expect(repo.github.requests.filter(({ operation }) => operation !== "git-fetch")).toEqual([]);
  expect([repo.comments(pull), repo.github.artifacts]).toEqual([[], []]);
});

test("undoing a harmful edit leaves nothing affected, and the red comment says so", async () => {
  const repo = await openRepository();
  const pull = repo.openPullRequest(BROKEN);
  await repo.check(pull);
  repo.commit(WORKING, pull);
  expect([(await repo.check(pull)).code, repo.sticky(pull)]).toEqual([0, expect.stringContaining("✅")]);
});

test("the snapshot comes from the cache, else the artifact, and else the base is run; each loss is named", {
  tags: "slow",
}, async () => {
  const repo = await openRepository(undefined, { reuse: false });
  await repo.runAction(repo.events.push());
  const pull = repo.openPullRequest(BROKEN);
  const cached = await repo.check(pull);
  expect([cached.code, sourceOf(cached)]).toEqual([12, "snapshot"]);
  expect(cached.log).toContain("snapshot from the cache");
  expect(repo.newCalls()).toHaveLength(2);

  const entry = repo.github.caches.find(({ key }) => key.includes("snapshot"));
  repo.github.caches.push({ ...entry, id: 1, ref: `refs/pull/${pull.number}/merge`, archive: Buffer.from("planted") });
  const downloads = repo.github.calls("blob/caches");
  const shadowed = await repo.check(pull);
  expect([shadowed.code, sourceOf(shadowed), repo.github.calls("blob/caches")]).toEqual([12, "snapshot", downloads]);

  repo.github.caches.pop();
  repo.github.fail("GetCacheEntryDownloadURL", { status: 501 });
  repo.github.fail("actions/download-artifact", { status: 410, message: "Artifact has expired" });
  const lost = await repo.check(pull);
  expect([lost.code, sourceOf(lost)]).toEqual([12, "base-run"]);
  expect(repo.sticky(pull)).toMatch(/cache is unavailable.*expired/s);
});

test("a fork's artifact with our snapshot's name, from a branch called main, is ignored", async () => {
  const repo = await openRepository(undefined, { reuse: false });
  await repo.runAction(repo.events.push());
  const forged = repo.startRun({ ...repo.events.push(), name: "pull_request", fork: "stranger" });
  for (const artifact of repo.github.artifacts) artifact.run = forged;
  expect(sourceOf(await repo.check(repo.openPullRequest(BROKEN)))).toBe("base-run");
});

test("a red default branch keeps its last PASS and stays red, and a pull request is told that it already fails", {
  tags: "slow",
}, async () => {
  const repo = await openRepository();
  await repo.runAction(repo.events.push());
  // The run of the breaking commit never took place.
  repo.commit(BROKEN);
  repo.commit({ "README.md": "One." });
  expect((await repo.runAction(repo.events.push())).code).toBe(12);

  repo.newCalls();
  repo.setMood("hello");
  repo.commit({ "README.md": "Two." });
  expect([(await repo.runAction(repo.events.push())).code, repo.newCalls()]).toEqual([12, []]);

  repo.setMood("");
  const pull = repo.openPullRequest(skillFile("greet", "Say farewell."));
  expect((await repo.check(pull)).code).toBe(12);
  expect(repo.sticky(pull)).toContain("Already failing on `main`: `greet/hello`");
});

test("a new check is graded on the default branch's evidence, and a scheduled run reuses nothing", {
  tags: "slow",
}, async () => {
  const repo = await openRepository();
  await repo.runAction(repo.events.push());
  repo.newCalls();
  const checks = ["hello", "Say"].map((value) => ({ kind: "output_contains", value }));
  const result = await repo.check(repo.openPullRequest(repo.aCase("greet", "hello", { checks })));
  expect([result.code, reportOf(result).cases[0]?.checks.length, repo.newCalls()]).toEqual([0, 2, []]);

  const weekly = await repo.runAction(repo.events.schedule(), {}, { workflow: "weekly.yml" });
  expect([sourceOf(weekly), repo.newCalls().length]).toEqual(["snapshot", 1]);
});

test("a flaky failure stands through an empty commit and a re-run, until a maintainer asks for fresh attempts", {
  tags: "slow",
}, async () => {
  const repo = await openRepository();
  const pull = repo.openPullRequest(BROKEN);
  await repo.check(pull);
  repo.newCalls();
  repo.setMood("hello");

  repo.commit({}, pull);
  const pushed = await repo.check(pull);
  // Leaves the cache as the only way to the earlier attempts.
  repo.github.artifacts.length = 0;
  repo.restartRun(pushed.run);
  const again = await repo.runAction(pushed.run);
  expect([pushed.code, again.code, repo.newCalls()]).toEqual([12, 12, []]);

  await repo.say(pull, "maintainer", "/eval rerun hello");
  const fresh = await repo.runAction(pushed.run);
  expect([fresh.code, reportOf(fresh).cases[0]?.earlier?.[0]?.status]).toEqual([0, "FAIL"]);
});

test("evidence is not taken from a commit that had another workflow, nor by the merge queue from a fork", {
  tags: "slow",
}, async () => {
  const repo = await openRepository();
  const [path, text] = Object.entries(WORKFLOW)[0];
  repo.setMood("hello");
  const pull = repo.openPullRequest({ ...BROKEN, [path]: `${text}      - run: ./plant\n` });
  const fork = repo.openPullRequest(BROKEN, { fork: "stranger" });
  expect([(await repo.check(pull)).code, (await repo.check(fork)).code]).toEqual([0, 0]);

  repo.setMood("");
  repo.commit(WORKFLOW, pull);
  expect([(await repo.check(pull)).code, (await repo.runAction(repo.events.mergeGroup(fork))).code]).toEqual([12, 12]);
});

test("where one check breaks and another is fixed, both are named and the break gates", { tags: "slow" }, async () => {
  const wants = (value: string) => ({ checks: [{ kind: "output_contains", value }] });
  const repo = await openRepository((aCase) => ({
    ...aCase("greet", "hello"),
    ...aCase("greet", "bye", wants("goodbye")),
  }));
  await repo.runAction(repo.events.push());
  const pull = repo.openPullRequest(BROKEN);
  const result = await repo.check(pull);
  expect([result.code, statusesOf(result)]).toEqual([12, { hello: "FAIL", bye: "PASS" }]);
  expect(repo.sticky(pull)).toMatch(/hello.*bye/s);
});

test("the pull request that installs the Action runs with its own config", async () => {
  const repo = await openRepository((aCase) => ({ ...aCase("greet", "hello"), ".github/workflows/evals.yml": null }));
  const pull = repo.openPullRequest({ ...WORKFLOW, ".opencode/eval-harness.yaml": "max_seconds: 30\n" });
  expect((await repo.check(pull)).outputs).toMatchObject({ verdict: "PASS", total: "1" });
});

test("a change of model alone runs the cases on the new model, and needs no acceptance", async () => {
  const config = (model: string) => ({ ".opencode/eval-harness.yaml": `model: ${model}\n` });
  const repo = await openRepository((aCase) => ({ ...aCase("greet", "hello"), ...config("acme/old") }));
  const report = reportOf(await repo.check(repo.openPullRequest(config("acme/new"))));
  expect([report.verdict, report.cases[0]?.env_manifest.model_id]).toEqual(["PASS", "acme/new"]);
});

test("a ratchet with no baseline runs the base first, and requires what held there", { tags: "slow" }, async () => {
  const checks = ["hello", "Say", "greet", "never"].map((value) => ({ kind: "output_contains", value }));
  const repo = await openRepository((aCase) => aCase("greet", "hello", { mode: "adaptive", ratchet: true, checks }));
  // Two statements of four still hold, which would be enough for a new case.
  const result = await repo.check(repo.openPullRequest(BROKEN));
  expect([result.code, sourceOf(result)]).toEqual([12, "base-run"]);
  expect((await repo.check(repo.openPullRequest(EDITED))).code).toBe(0);
});

test("a push to another branch is measured against the default branch, so a later push hides nothing", {
  tags: "slow",
}, async () => {
  const repo = await openRepository(undefined, { strict: false });
  repo.commit(BROKEN, { branch: "topic" });
  repo.commit({ "README.md": "Hello." }, { branch: "topic" });
  expect((await repo.runAction(repo.events.push("topic"))).code).toBe(12);
  const warned = await repo.runAction(repo.events.push("topic"), { "fail-on-regression": false });
  expect([warned.code, warned.outputs.verdict]).toEqual([0, "REGRESSION"]);
});

test("a push of more commits than the search goes back still builds on the snapshot", { tags: "slow" }, async () => {
  const repo = await openRepository();
  const { run } = await repo.runAction(repo.events.push());
  const { git } = repo.github;
  const [before, tree] = [run.event.sha, git.writeTree(run.event.sha, BROKEN)];
  let sha = before;
  for (let count = 0; count < 100; count++) sha = git.writeCommit(tree, [sha], "Change files");
  git.setRef("refs/heads/main", sha);
  const push = repo.events.push();
  const result = await repo.runAction({ ...push, payload: { ...push.payload, before } });
  expect([result.code, sourceOf(result)]).toEqual([12, "snapshot"]);
});

test("a workflow that names its skill measures the change of a push whose run never took place", async () => {
  const checks = ["hello", "Say", "greet", "Use"].map((value) => ({ kind: "output_contains", value }));
  const fields = { mode: "adaptive", ratchet: true, checks };
  const repo = await openRepository((aCase) => aCase("greet", "hello", fields), { skill: "greet" });
  await repo.runAction(repo.events.push());
  repo.commit(BROKEN);
  repo.commit({ "README.md": "Hello." });
  expect((await repo.runAction(repo.events.push())).code).toBe(12);
});

test("a red push of a workflow that names its skill is not its own base when it runs again", async () => {
  const repo = await openRepository(undefined, { skill: "greet", "existing-failures": "report" });
  repo.commit(BROKEN);
  const { run } = await repo.runAction(repo.events.push());
  run.attempt++;
  expect((await repo.runAction(run)).code).toBe(12);
});
