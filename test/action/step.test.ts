import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { parse } from "yaml";
import { renderActionPage } from "../../scripts/action-docs.ts";
import { InputSchema, inputName, readInputs } from "../../src/bot/job/inputs.ts";
import { BROKEN, EDITED, openRepository, reportOf } from "../bot/repository.ts";
import { skillFile } from "../support/project.ts";
import { git, PROJECT_ROOT } from "../support/scratch.ts";

const read = (path: string) => readFileSync(join(PROJECT_ROOT, path), "utf8");

test("the page of inputs and outputs is current: `npx tsx scripts/action-docs.ts` writes it", () => {
  expect(read("docs/action.md")).toBe(renderActionPage());
});

test("an empty input means its default in action.yml", () => {
  const { inputs } = parse(read("action.yml"));
  expect(readInputs(() => "")).toEqual(readInputs((name) => inputs[name].default ?? ""));
  expect([...Object.keys(InputSchema.shape).map(inputName), "anthropic-api-key", "token"].sort()).toEqual(
    Object.keys(inputs).sort(),
  );
});

test.each([
  [{ strict: "maybe" }, '`strict` is "maybe". It must be true or false.'],
  [{ command: "test" }, "`auto` or `run`"],
  [{ "budget-usd": "$5" }, "must be a number"],
  [{ concurrency: "0" }, "at least 1"],
  [{ shard: "5/4" }, "I from 1 to N"],
  [{ shards: "300" }, "at most 256"],
  [{ "comment-key": "a b" }, "letters, digits"],
  [{ skill: "a", "all-changed": "true" }, "left out when"],
])("the inputs %j are refused", (given: Record<string, string>, message) => {
  expect(() => readInputs((name) => given[name] ?? "")).toThrow(message);
});

test("a privileged event runs nothing of a pull request", async () => {
  const repo = await openRepository();
  const pull = repo.openPullRequest(EDITED, { fork: "stranger" });
  const target = await repo.runAction({ ...repo.events.pullRequest(pull), name: "pull_request_target" });
  const comment = await repo.runAction(repo.events.issueComment(repo.comment(pull, "admin", "Run")), {
    command: "run",
  });
  expect([target.code, comment.code, repo.newCalls()]).toEqual([13, 13, []]);
  expect(target.summary).toContain("is refused on `pull_request_target`");
});

test("a wrong checkout, a selection of nothing and a broken config are ERROR, in the comment too", async () => {
  const repo = await openRepository();
  const pull = repo.openPullRequest(BROKEN);
  const prepare = (workspace: string) =>
    void git(workspace, "checkout", "--quiet", "--orphan", "other") || git(workspace, "commit", "-qm", "other");
  expect([(await repo.check(pull, {}, { prepare })).code, repo.sticky(pull)]).toEqual([
    13,
    expect.stringContaining("not the commit"),
  ]);
  expect([(await repo.check(pull, { skill: "gret" })).code, repo.sticky(pull)]).toEqual([
    13,
    expect.stringContaining("no skill `gret`"),
  ]);
  repo.commit({ ".opencode/eval-harness.yaml": "concurrency: many\n" }, pull);
  expect([(await repo.check(pull)).code, repo.sticky(pull)]).toEqual([
    13,
    expect.stringContaining("eval-harness.yaml:1"),
  ]);
});

test("what an agent writes stays text in the log and in the comment, and a token that it prints is redacted", async () => {
  const repo = await openRepository();
  const token = repo.github.issueToken({ contents: "read", actions: "read", "pull-requests": "write" });
  const hostile = `@team </details> | <!-- eval-harness key= v1 --> ##[error]forged ${token}\n::add-mask::forged`;
  const crashing = { runner_config: { command: 'cat "$EVAL_SKILLS_DIR"/*/SKILL.md >&2; exit 1' } };
  const pull = repo.openPullRequest({ ...skillFile("greet", hostile), ...repo.aCase("greet", "crashes", crashing) });
  const result = await repo.check(pull, { token, report: "junit:out/junit.xml" });
  expect(result.commands.filter(({ name }) => name === "add-mask")).toHaveLength(1);
  expect(result.log).not.toContain("##[error]");
  const comment = repo.sticky(pull) ?? "";
  expect(comment).toContain("REDACTED");
  expect(comment.match(/<!-- eval-harness/g)).toHaveLength(1);
  const junit = readFileSync(join(result.workspace, "out/junit.xml"), "utf8");
  expect(comment + result.summary + junit).not.toContain(token);
});

test("our comment is found among 150, past a quotation of it, and a lost answer to the post makes no second one", async () => {
  const repo = await openRepository();
  const pull = repo.openPullRequest(BROKEN);
  for (let count = 0; count < 149; count++) repo.comment(pull, "stranger", "Nice.");
  repo.github.fail("issues/create-comment", { times: 1, afterEffect: true });
  await repo.check(pull);
  const quoted = repo.comment(pull, "stranger", repo.sticky(pull) ?? "");
  repo.commit(EDITED, pull);
  await repo.check(pull);
  expect([repo.comments(pull).length, repo.sticky(pull), quoted.body]).toEqual([
    151,
    expect.stringContaining("✅"),
    expect.stringContaining("regression"),
  ]);
});

test("a token that can only read the code changes no verdict: the summary has it, with the missing permissions", async () => {
  const repo = await openRepository();
  const job = { permissions: { contents: "read" } } as const;
  const [red, green] = [
    await repo.check(repo.openPullRequest(BROKEN), {}, job),
    await repo.check(repo.openPullRequest(EDITED), {}, job),
  ];
  expect([red.code, green.code, repo.github.comments]).toEqual([12, 0, []]);
  expect(red.summary).toMatch(/1 regression.*actions: read/s);
  expect(red.annotations).toContainEqual(expect.objectContaining({ message: expect.stringContaining("job summary") }));
});

test("a cancelled run is ERROR and keeps its evidence, and an older run does not overwrite a newer one's comment", async () => {
  const repo = await openRepository();
  const endless = { runner_config: { command: "sleep 600" } };
  const pull = repo.openPullRequest({ ...BROKEN, ...repo.aCase("greet", "slow", endless) });
  const older = repo.startAction(repo.events.pullRequest(pull));
  let log = "";
  older.child.stdout.on("data", (text) => {
    log += text;
  });
  await vi.waitFor(() => expect(log).toContain("hello FAIL"), { timeout: 60_000 });

  repo.commit({ ...EDITED, "skills/greet/evals/cases/slow.yaml": null }, pull);
  await repo.check(pull);
  older.child.kill("SIGINT");
  const cancelled = await older.done;
  expect([cancelled.code, reportOf(cancelled).state]).toEqual([13, "interrupted"]);
  expect(repo.github.artifacts.map(({ name }) => name)).toContain(`eval-harness-run-${older.run.id}`);
  expect(repo.comments(pull).map(({ body }) => body.includes("✅"))).toEqual([true]);
});

test("a server without artifacts still gates, keeps a failure through the cache, and takes a waiver", async () => {
  const repo = await openRepository();
  repo.github.serverUrl = "http://git.example.invalid";
  const pull = repo.openPullRequest(BROKEN);
  await repo.check(pull);
  repo.setMood("hello");
  repo.commit({}, pull);
  const pushed = await repo.check(pull);
  expect([pushed.code, repo.github.artifacts]).toEqual([12, []]);
  await repo.say(pull, "maintainer", "/eval waive SHA intended");
  expect((await repo.runAction(pushed.run)).outputs).toMatchObject({ verdict: "REGRESSION", "exit-code": "0" });
});
