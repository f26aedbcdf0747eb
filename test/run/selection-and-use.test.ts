import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openRepository, reportOf } from "../bot/repository.ts";
import { echoCase } from "../support/echo-project.ts";
import { caseFile, openProject, skillFile } from "../support/project.ts";

test("tags select cases, and skipped ones are named but never counted", async () => {
  const project = await openProject({
    ...skillFile("greet", "hello"),
    ...echoCase("greet", "quick", { tags: ["smoke"] }),
    ...echoCase("greet", "other"),
    ...echoCase("greet", "off", { tags: "smoke, old", skip: "the service is gone" }),
    "skills/greet/evals/evals.json": JSON.stringify([{ id: 1, prompt: "Go.", scaffold: "gone", tags: ["smoke"] }]),
    ".opencode/eval-harness.yaml": "skip:\n  greet/1: no starter project\n",
  });
  const report = await project.json(["run", "--tag=smoke", "--report=junit:out.xml"]);
  expect(Object.keys(report.byId)).toEqual(["quick"]);
  expect(report.summary).toMatchObject({ total: 1, pass: 1 });
  expect(report.skipped.map(({ reason }) => reason)).toEqual(["the service is gone", "no starter project"]);
  expect(report.byId.quick.skill_use).toBeUndefined();
  expect(readFileSync(join(project.dir, "out.xml"), "utf8")).toContain('skipped="2"');

  const dryRun = ["run", "--tag=smoke", "--dry-run"];
  expect(await project.json(dryRun)).toMatchObject({ cases: [{ name: "greet/quick" }], skipped: report.skipped });
  expect((await project.run(dryRun)).stdout).toContain("greet/off (the service is gone)");

  const [none, typo] = await Promise.all(["old", "smoky"].map((tag) => project.run(["run", `--tag=${tag}`])));
  expect(none).toMatchObject({ code: 13, stderr: expect.stringContaining("Every selected case is skipped") });
  expect(typo).toMatchObject({ code: 13, stderr: expect.stringContaining("`smoke`") });
});

test("a skip is a gate change, and its case runs until that is accepted", { tags: "slow" }, async () => {
  const repo = await openRepository((aCase) => aCase("greet", "hello"));
  const pull = repo.openPullRequest({ ".opencode/eval-harness.yaml": "skip:\n  greet/hello: too slow\n" });
  const report = reportOf(await repo.check(pull));
  expect(report.verdict).toBe("NEEDS_REVIEW");
  expect(report.change.gate_changes).toMatchObject([{ subject: "greet/hello", description: "skipped: too slow" }]);
  expect(report.skipped).toEqual([]);
});

test("opening SKILL.md loads a skill, and a case that never loads it says so", { tags: "slow" }, async () => {
  const loads = (skill: string) => ({ kind: "trajectory", required_skills: [skill] });
  const project = await openProject({
    ...skillFile("greet", "Say `hello`."),
    ...skillFile("relay", "Run `cd {skill}/.. && cat greet/SKILL.md`.\nSay `hello`."),
    ...caseFile("greet", "tool", { checks: [loads("greet")] }),
    ...caseFile("greet", "file", { prompt: "Use relay.", skills_loaded: ["greet", "relay"], checks: [loads("greet")] }),
    ...caseFile("greet", "never", { prompt: "What is two and two?", checks: [loads("greet")] }),
    ...caseFile("greet", "unwanted", {
      prompt: "Count.",
      checks: [{ kind: "trajectory", forbidden_skills: ["greet"] }],
    }),
  });
  const { byId } = await project.json(["run", "--all", "--report=junit:out.xml", "--report=html:out.html"]);
  for (const id of ["tool", "file"]) expect(byId[id]).toMatchObject({ status: "PASS", skill_use: { loaded: 1 } });
  expect(byId.never).toMatchObject({ status: "FAIL", skill_use: { loaded: 0, observed: 1, missed: true } });
  expect(byId.unwanted.skill_use).toEqual({ loaded: 0, observed: 1, missed: false });
  for (const file of ["out.xml", "out.html"])
    expect(readFileSync(join(project.dir, file), "utf8")).toContain("never loaded the skill");
  const { stdout } = await project.run(["ab", "--base=greet", "--candidate=greet", "--cases=never"]);
  expect(stdout).toContain("never loaded the skill");
});
