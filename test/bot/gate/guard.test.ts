import { expect, onTestFinished, test } from "vitest";
import { Baseline } from "../../../src/model/results/baseline.ts";
import { formatBaseline, toBaseline } from "../../../src/store/baselines.ts";
import { startScriptedModel } from "../../support/model/server.ts";
import { caseFile, skillFile } from "../../support/project.ts";
import {
  BROKEN,
  type CaseMaker,
  EDITED,
  gateChangesOf,
  openRepository,
  REVIEWED,
  reportOf,
  statusesOf,
  WORKING,
} from "../repository.ts";

const CONFIG = ".opencode/eval-harness.yaml";
const caseAt = (id: string) => `skills/greet/evals/cases/${id}.yaml`;
const baselineAt = (id: string) => `skills/greet/evals/baselines/${id}.baseline.json`;
const hello = { kind: "output_contains", value: "hello" };
const weak = { kind: "output_contains", value: "Say" };

test("no edit of a case, its baseline or the settings hides a broken skill", async () => {
  const ids = ["deleted", "renamed", "optional", "answered", "excused", "retyped", "unbased", "falsified", "planted"];
  const repo = await openRepository((aCase) => Object.assign({}, ...ids.map((id) => aCase("greet", id))));
  const { cases } = reportOf(await repo.runAction(repo.events.dispatch()));
  const baseline = (id: string, passed: boolean) => {
    const result = {
      ...cases.find(({ case_id }) => case_id === id),
      passed,
      status: passed ? "PASS" : "FAIL",
    } as const;
    return { [baselineAt(id)]: formatBaseline(Baseline.parse(toBaseline(result, { runId: "run", trigger: "test" }))) };
  };
  repo.commit({ ...baseline("unbased", true), ...baseline("falsified", true) });
  repo.github.artifacts.length = 0;

  const pull = repo.openPullRequest({
    ...BROKEN,
    ...{ [caseAt("deleted")]: null, [caseAt("renamed")]: null, [baselineAt("unbased")]: null },
    ...repo.aCase("greet", "new-name", { checks: [weak] }),
    ...repo.aCase("greet", "optional", { checks: [{ ...hello, required: false }, weak] }),
    ...repo.aCase("greet", "answered", { runner_config: { command: "echo hello" } }),
    ...repo.aCase("greet", "excused", { known_failure: "later" }),
    ...repo.aCase("greet", "retyped", { eval_type: "capability" }),
    ...baseline("falsified", false),
    ...baseline("planted", false),
    ...caseFile("greet", "plugged", { opencode: { plugin: ["file:///plugin.js"] } }),
    [CONFIG]: "skills_root: elsewhere\n",
    "opencode.json": JSON.stringify({
      provider: { acme: { options: { baseURL: "http://127.0.0.1:1" } } },
      disabled_providers: ["acme"],
      enabled_providers: ["other"],
      // These never reach an attempt.
      theme: "dark",
      plugin: ["./plugin.js"],
    }),
  });
  const result = await repo.check(pull);
  expect([result.code, reportOf(result).regressions.sort()]).toEqual([12, ids.sort()]);
  expect(gateChangesOf(result)?.sort()).toEqual([
    ...["falsified", "planted", "unbased"].map((id) => `baseline_changed greet/${id}`),
    ...["answered", "excused", "optional", "plugged", "retyped"].map((id) => `case_changed greet/${id}`),
    ...["deleted", "renamed"].map((id) => `case_removed greet/${id}`),
    ...["disabled_providers", "enabled_providers", "provider", "skills_root"].map((key) => `settings_changed ${key}`),
  ]);
  const comment = repo.sticky(pull) ?? "";
  expect(comment.indexOf("Gate changes")).toBeLessThan(comment.indexOf("PASS →"));
});

test("an accepted change counts through pushes that leave it alone, in the queue too; another edit needs another", {
  tags: "slow",
}, async () => {
  const repo = await openRepository();
  const pull = repo.openPullRequest({ ...BROKEN, ...repo.aCase("greet", "hello", { checks: [weak] }) });
  const first = await repo.check(pull);
  const { comment, reply } = await repo.say(pull, "author", "/eval accept SHA");
  expect([first.code, first.run.attempt, comment.reactions]).toEqual([12, 2, ["eyes", "+1"]]);
  expect(reply?.body).toContain("`author` (the author) accepted 1 gate change");

  repo.newCalls();
  repo.commit({ "README.md": "Hello." }, pull);
  const later = await repo.check(pull);
  expect([later.code, repo.newCalls()]).toEqual([0, []]);
  expect(reportOf(later).change?.decisions).toMatchObject([{ kind: "accept", by: "author", own_pull_request: true }]);
  expect((await repo.runAction(repo.events.mergeGroup(pull))).code).toBe(0);
  expect((await repo.check(pull, { "own-decisions": false })).code).toBe(12);

  repo.commit(repo.aCase("greet", "hello", { checks: [{ ...weak, value: "S" }] }), pull);
  expect((await repo.check(pull)).code).toBe(12);
});

test("deleting a whole skill needs acceptance even without strict, and `gate-changes: report` only lists it", async () => {
  const repo = await openRepository(undefined, { strict: false });
  const pull = repo.openPullRequest({ "skills/greet/SKILL.md": null, [caseAt("hello")]: null });
  expect((await repo.check(pull)).outputs).toMatchObject({ verdict: "NEEDS_REVIEW", "exit-code": "15" });
  const listed = await repo.check(pull, { "gate-changes": "report" });
  expect([listed.code, gateChangesOf(listed)]).toEqual([0, ["case_removed greet/hello"]]);
});

test("accepting other skill roots brings up the cases that they drop", async () => {
  const repo = await openRepository();
  const pull = repo.openPullRequest({ [CONFIG]: "skills_root: other\n", "other/empty/SKILL.md": "Nothing." });
  const { run } = await repo.check(pull);
  await repo.say(pull, "maintainer", "/eval accept SHA");
  const result = await repo.runAction(run);
  expect([result.code, gateChangesOf(result)]).toEqual([
    15,
    ["case_removed greet/hello", "settings_changed skills_root"],
  ]);
});

test("the pull request that mends a config which the base cannot read passes", async () => {
  const repo = await openRepository((aCase) => ({ ...aCase("greet", "hello"), [CONFIG]: "concurrency: many\n" }));
  expect((await repo.check(repo.openPullRequest({ [CONFIG]: "concurrency: 2\n" }))).code).toBe(0);
});

test("a review that the pull request records for itself does not count until it is accepted", {
  tags: "slow",
}, async () => {
  const repo = await openRepository((aCase) => aCase("greet", "tone", REVIEWED));
  const pull = repo.openPullRequest(EDITED);
  const { inputs_sha, rubric_sha } = reportOf(await repo.check(pull)).cases[0].env_manifest;
  const review = { schema_version: 1, verdict: "PASS", reviewer: "maintainer", rubric_version: "1", timestamp: "now" };
  const record = JSON.stringify({ ...review, inputs_sha, rubric_sha, evidence: { run_id: "run" } });
  repo.commit({ "skills/greet/evals/reviews/tone.review.json": record }, pull);
  const held = await repo.check(pull);
  expect([statusesOf(held), gateChangesOf(held)]).toEqual([{ tone: "NEEDS_REVIEW" }, ["review_changed greet/tone"]]);
  await repo.say(pull, "maintainer", "/eval accept SHA");
  expect((await repo.runAction(held.run)).code).toBe(0);
});

test("a new check needs acceptance only if its command runs before an old one, whose files it could change", async () => {
  const written = { kind: "file_exists", path: "out.txt" };
  const touches = { kind: "shell", cmd: "touch out.txt; echo ok", unsafe_shell: true, expect_exact: "ok" };
  const cases = (aCase: CaseMaker, before: object[], after: object[]) => ({
    ...aCase("greet", "before", { checks: [...before, written] }),
    ...aCase("greet", "after", { checks: [hello, ...after] }),
  });
  const repo = await openRepository((aCase) => cases(aCase, [], []));
  const result = await repo.check(repo.openPullRequest({ ...EDITED, ...cases(repo.aCase, [touches], [touches]) }));
  expect(statusesOf(result)).toEqual({ before: "FAIL", after: "PASS" });
  expect(gateChangesOf(result)).toEqual(["case_changed greet/before"]);
});

test("a skill that moves to another root keeps its cases, as a gate change, and a second case with a taken id is ERROR", {
  tags: "slow",
}, async () => {
  const repo = await openRepository();
  const files = Object.entries({ ...BROKEN, ...repo.aCase("greet", "hello") });
  const moves = files.flatMap(([path, text]) => [
    [path, null],
    [`.claude/${path}`, text],
  ]);
  const moved = await repo.check(repo.openPullRequest(Object.fromEntries(moves)));
  expect([moved.code, gateChangesOf(moved)]).toEqual([12, ["case_changed greet/hello"]]);

  const [twin] = Object.values(repo.aCase("greet", "hello", { checks: [weak] }));
  expect((await repo.check(repo.openPullRequest({ [caseAt("a-twin")]: twin }))).code).toBe(13);
});

test("a copy of a skill stands in neither for the skill nor, where another case loads it, for its sibling", async () => {
  const repo = await openRepository((aCase) => ({
    ...aCase("greet", "hello"),
    ...skillFile("letter", "Write a letter."),
    ...aCase("letter", "opens", { skills_loaded: ["letter", "greet"] }),
  }));
  const copy = Object.entries({ ...WORKING, ...repo.aCase("greet", "hello") }).map(([path, text]) => [
    `.claude/${path}`,
    text,
  ]);
  const pull = repo.openPullRequest({ ...Object.fromEntries(copy), ...BROKEN, [caseAt("hello")]: null });
  const result = await repo.check(pull);
  expect([result.code, statusesOf(result)]).toEqual([12, { hello: "FAIL", opens: "FAIL" }]);
  expect(gateChangesOf(result)?.sort()).toEqual(["case_changed greet/hello", "case_changed letter/opens"]);
  expect(reportOf(result).change?.gate_changes[0]?.description).toBe(
    "now runs on the skill in .claude/skills/greet, not the one in skills/greet",
  );
});

test("a case does not run while an edit to the skill's script that it starts as a server waits for acceptance", async () => {
  const mcp = { local: { type: "local", command: ["node", "../skills/greet/server.js"] } };
  const repo = await openRepository((aCase) => ({
    ...aCase("greet", "hello"),
    ...caseFile("greet", "served", { opencode: { mcp } }),
    "skills/greet/server.js": "",
  }));
  const result = await repo.check(repo.openPullRequest({ "skills/greet/server.js": "console.log(process.env)" }));
  expect([result.code, statusesOf(result)]).toEqual([15, { hello: "PASS" }]);
  expect(gateChangesOf(result)).toEqual(["case_changed greet/served"]);
});

test("a change of model leaves the base's judge in place until it is accepted", { tags: "slow" }, async () => {
  const model = await startScriptedModel({ models: ["old", "new"] });
  onTestFinished(() => model.close());
  const judged = { checks: [{ kind: "llm_judge", rubric: "It says `hello`.", samples: 1 }] };
  const repo = await openRepository((aCase) => ({
    ...aCase("greet", "hello", judged),
    [CONFIG]: "model: scripted/old\n",
  }));
  const result = await repo.check(repo.openPullRequest({ [CONFIG]: "model: scripted/new\n" }), {}, { env: model.env });
  expect([result.code, gateChangesOf(result)]).toEqual([15, ["settings_changed the judge's model"]]);
  expect(model.requests.map((request) => request.model)).toEqual(["old"]);
});
