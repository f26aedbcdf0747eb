import { expect, test } from "vitest";
import { skillFile } from "../support/project.ts";
import { git } from "../support/scratch.ts";
import { openRepository, reportOf, SAYS_SKILL, statusesOf, WORKFLOW } from "./repository.ts";

const [[WORKFLOW_PATH, WORKFLOW_TEXT]] = Object.entries(WORKFLOW);
const range = (count: number) => Array.from({ length: count }, (_, index) => index);

/** Skills of five cases each, in a repository that does not use the Action yet. An attempt costs $0.20. */
function openUninstalled(skills: number) {
  return openRepository(
    (aCase) =>
      Object.assign(
        { [WORKFLOW_PATH]: null },
        ...range(skills).map((skill) => skillFile(`s${skill}`, "Say hello.")),
        ...range(skills).flatMap((skill) => range(5).map((id) => aCase(`s${skill}`, `c${id}`))),
      ),
    { sampling: "", explain: "" },
    `echo '{"input_tokens":9,"output_tokens":9,"cost_usd":0.2}' > "$EVAL_USAGE_FILE"; ${SAYS_SKILL}`,
  );
}

test("1,000 cases are installed, merged and edited within the default budget, and nothing is bought twice", {
  tags: "slow",
}, async () => {
  const repo = await openUninstalled(200);
  const figures = ({ code, outputs }: Awaited<ReturnType<typeof repo.check>>) => [
    code,
    outputs.total,
    outputs["total-cost-usd"],
    repo.newCalls().length,
  ];
  const installing = repo.openPullRequest({ ...WORKFLOW, ".opencode/eval-harness.yaml": "max_seconds: 60\n" });
  expect(figures(await repo.check(installing))).toEqual([0, "3", "1.20", 6]);
  expect(repo.sticky(installing)).toContain("Never measured, so not known to pass: 997 of 1,000 cases");
  expect(figures(await repo.runAction(repo.events.merge(installing)))).toEqual([0, "3", "0.00", 0]);

  repo.commit({ "README.md": "Hello." });
  expect(figures(await repo.runAction(repo.events.push()))).toEqual([0, "0", "0.00", 0]);

  const edit = repo.openPullRequest(skillFile("s77", "Say hello, warmly."));
  expect(figures(await repo.check(edit))).toEqual([0, "5", "2.00", 10]);
  const merged = await repo.runAction(repo.events.merge(edit));
  expect(figures(merged)).toEqual([0, "5", "0.00", 0]);
  expect(merged.summary).toContain("992 of 1,000 cases");
});

test("the pull request that installs the Action answers for each skill that it edits", async () => {
  const repo = await openUninstalled(3);
  const pull = repo.openPullRequest({ ...WORKFLOW, ...skillFile("s2", "Say goodbye.") });
  const { cases, verdict } = reportOf(await repo.check(pull, { sampling: "single", explain: 0 }));
  expect([verdict, cases.map(({ skill }) => skill)]).toEqual(["REGRESSION", range(5).map(() => "s2")]);
});

test("an edit of the workflow runs cases only if it changes a setting, and keeps a pull request's evidence", {
  tags: "slow",
}, async () => {
  const repo = await openUninstalled(2);
  repo.commit(WORKFLOW);
  await repo.runAction(repo.events.push());
  const pull = repo.openPullRequest(skillFile("s1", "Say hello, warmly."));
  await repo.check(pull);
  repo.newCalls();

  repo.commit({ [WORKFLOW_PATH]: `name: Evals\n${WORKFLOW_TEXT}        with: { budget-usd: 20 }\n` }, pull);
  expect([(await repo.check(pull)).outputs.total, repo.newCalls()]).toEqual(["5", []]);
  repo.commit({ [WORKFLOW_PATH]: `${WORKFLOW_TEXT}        with: { model: acme/new }\n` }, pull);
  expect((await repo.check(pull, { model: "acme/new" })).outputs).toMatchObject({ verdict: "PASS", total: "10" });
});

test("a scheduled run that its budget cuts short leaves no debt, and a change that it cuts short does", {
  tags: "slow",
}, async () => {
  const repo = await openUninstalled(3);
  const pushReadme = (text: string) => {
    repo.commit({ "README.md": text });
    return repo.runAction(repo.events.push(), { explain: 0, "budget-usd": 50 });
  };
  repo.commit(WORKFLOW);
  await repo.runAction(repo.events.push());
  const weekly = await repo.runAction(repo.events.schedule(), { "budget-usd": 0 });
  expect([weekly.code, (await pushReadme("One.")).outputs]).toMatchObject([13, { verdict: "PASS", total: "0" }]);

  repo.commit(skillFile("s2", "Say goodbye."));
  expect((await repo.runAction(repo.events.push(), { "budget-usd": 0 })).code).toBe(13);
  const next = await pushReadme("Two.");
  expect([next.code, Object.keys(statusesOf(next)).length]).toEqual([12, 5]);
});

test("an edit of the workflow is seen from a sparse checkout that lacks it", async () => {
  const repo = await openRepository();
  const pull = repo.openPullRequest({ [WORKFLOW_PATH]: `${WORKFLOW_TEXT}        with:\n          model: acme/new\n` });
  const prepare = (workspace: string) => git(workspace, "sparse-checkout", "set", "skills");
  expect((await repo.check(pull, {}, { prepare })).outputs.total).toBe("1");
});
