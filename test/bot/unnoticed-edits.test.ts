import { expect, test } from "vitest";
import { startScenario } from "../support/github/scenario.ts";
import { startScriptedModel } from "../support/model/server.ts";
import { caseFile } from "../support/project.ts";
import { openRepository, reportOf, statusesOf, WORKFLOW } from "./repository.ts";

test("an edit of a file that no attempt opened is served from the default branch's evidence, also once merged", {
  tags: "slow",
}, async () => {
  const repo = await openRepository((aCase) => ({ ...aCase("greet", "hello"), "skills/greet/guide.md": "one" }));
  await repo.runAction(repo.events.push());
  expect(repo.newCalls()).toHaveLength(1);
  for (const text of ["two", "three"]) {
    const pull = repo.openPullRequest({ "skills/greet/guide.md": text });
    expect(reportOf(await repo.check(pull)).summary).toMatchObject({ pass: 1, reused: 1 });
    expect(repo.sticky(pull)).toMatch(/no attempt on record opened `greet\/guide\.md`/);
    await repo.runAction(repo.events.merge(pull));
  }
  expect(repo.newCalls()).toEqual([]);
});

test("a version bump runs only the case whose agent is known to read SKILL.md as a file", {
  tags: "slow",
}, async ({ onTestFinished }) => {
  const model = await startScriptedModel();
  onTestFinished(() => model.close());
  const body = "If the request mentions `version`, run `grep ^version {skill}/SKILL.md`.\nSay `hello {output}`.";
  const skill = (version: number) => ({
    "skills/greet/SKILL.md": `---\nname: greet\ndescription: Use to greet.\nversion: ${version}\n---\n\n${body}\n`,
  });
  const cases = {
    ...caseFile("greet", "plain"),
    ...caseFile("greet", "version", { checks: [{ kind: "output_contains", value: "version: 1" }] }),
  };
  const inputs = { sampling: "single", explain: 0 };
  const hub = await startScenario({ files: { ...WORKFLOW, ...skill(1), ...cases }, env: model.env, inputs });
  expect(statusesOf(await hub.runAction(hub.events.push()))).toEqual({ plain: "PASS", version: "PASS" });

  const result = await hub.runAction(hub.events.pullRequest(hub.openPullRequest(skill(2))));
  expect(statusesOf(result)).toEqual({ version: "FAIL" });
  expect(result.summary).toContain("1 case needs no attempt");
});
