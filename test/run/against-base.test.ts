import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { echoCase } from "../support/echo-project.ts";
import { caseFile, openProject, skillFile } from "../support/project.ts";
import { commitAll, git } from "../support/scratch.ts";

const says = (value: string) => ({ kind: "output_contains", value });
const statements = (...values: string[]) =>
  echoCase("greet", "hi", { mode: "adaptive", ratchet: true, checks: values.map(says) });

async function onMain(files: Record<string, string>) {
  const project = await openProject(files);
  commitAll(project.dir);
  git(project.dir, "branch", "-M", "main");
  const runDir = ({ run_id }: { run_id: string }) => join(project.state, "runs", run_id);
  const diffOf = (report: { run_id: string }) => readFileSync(join(runDir(report), "diff.md"), "utf8");
  return { ...project, runDir, diffOf, changed: () => project.json(["run", "--changed=main", "--strict"]) };
}

test("a statement that breaks is a regression with no baseline, and one that never held blocks nothing", async () => {
  const project = await onMain({ ...skillFile("greet", "hello there"), ...statements("hello", "there", "never") });
  project.write(skillFile("greet", "hello"));
  const report = await project.changed();
  const { checks, base_run } = report.byId.hi;
  expect(report.code).toBe(12);
  expect(checks.map(({ ruling }) => ruling)).toEqual(["holds", "broke", "unsteady"]);
  expect(project.diffOf(report)).toMatch(/held (\d) of \1 on main, 0 of \d here/);
  expect(project.diffOf(report)).not.toContain("pass@k");
  expect(base_run.attempts.length).toBeGreaterThan(2);
  for (const { grading_manifest } of base_run.attempts) {
    expect(existsSync(join(project.runDir(report), grading_manifest.path))).toBe(true);
  }

  const regraded = await project.json(["grade", `--manifest=${project.runDir(report)}`, "--strict"]);
  expect(regraded.byId.hi).toMatchObject({ status: "FAIL", checks: checks.map(({ ruling }) => ({ ruling })) });
});

test("a harmless edit passes beside a statement that never held", { tags: ["slow"] }, async () => {
  const project = await onMain({ ...skillFile("greet", "hello"), ...statements("hello", "never") });
  project.write(skillFile("greet", "hello again"));
  const report = await project.changed();
  expect(report).toMatchObject({
    code: 0,
    byId: { hi: { attempts: { length: 2 }, base_run: { attempts: { length: 2 } } } },
  });
  const regraded = await project.json(["grade", `--manifest=${project.runDir(report)}`, "--strict"]);
  expect(regraded.code).toBe(0);
});

test("a case of one attempt that fails is tried on the base too", { tags: ["slow"] }, async () => {
  const old = echoCase("greet", "old", { checks: [says("never")] });
  const project = await onMain({ ...skillFile("greet", "hello"), ...echoCase("greet", "hi"), ...old });
  project.write(skillFile("greet", "bye"));
  const { code, byId } = await project.changed();
  expect(code).toBe(12);
  expect(byId.hi).toMatchObject({
    regression: true,
    attempts: { length: 1 },
    baseline: { source: { kind: "base-run" } },
  });
  expect(byId.hi.existing_failure).toBeUndefined();
  expect(byId.old).toMatchObject({ status: "FAIL", regression: false, existing_failure: true });
});

test("a score with no minimum that falls is said in the first lines, and does not gate", async () => {
  const command = 'grep "^{" "$EVAL_SKILLS_DIR"/greet/SKILL.md > metrics.json; echo done';
  const checks = [{ kind: "metric_score", file: "metrics.json", path: ".quality", dimension: "quality" }];
  const project = await onMain({
    ...skillFile("greet", '{"quality": 0.95}'),
    ...caseFile("greet", "hi", { runner: "command", runner_config: { command }, checks }),
  });
  project.write(skillFile("greet", '{"quality": 0}'));
  const report = await project.changed();
  expect(report.code).toBe(0);
  expect(project.diffOf(report).split("\n").slice(0, 6).join("\n")).toMatch(/`quality`.* falls from 0\.95\d* to 0\.0/);
});

test("when the run is already red, a later case is left as a suspect", { tags: ["slow"] }, async () => {
  const cases = ["a", "b", "c"].map((id) => echoCase("greet", id, { mode: "adaptive" }));
  const project = await onMain(Object.assign(skillFile("greet", "hello"), ...cases));
  project.write(skillFile("greet", "bye"));
  const { code, byId } = await project.json(["run", "--changed=main", "--strict", "--concurrency=1"]);
  expect(code).toBe(12);
  expect(byId.c).toMatchObject({ status: "INDETERMINATE", checks: [{ ruling: "suspect" }] });
  expect(byId.c.attempts.length).toBeLessThan(byId.a.attempts.length);
});

test("`--sampling=single` gives a case of an eval file one attempt", { tags: ["slow"] }, async () => {
  const evals = [{ id: 1, prompt: "Use greet.", expectations: ["contains 'hello'"] }];
  const project = await openProject({
    ...skillFile("greet", "Say `hello`."),
    "skills/greet/evals/evals.json": JSON.stringify({ evals }),
  });
  const { cases } = await project.json(["run", "--all", "--sampling=single"]);
  expect(cases).toMatchObject([{ status: "PASS", attempts: { length: 1 } }]);
});

test("the commands that a report suggests repeat the run's model and base", async () => {
  const command = 'cat "$EVAL_SKILLS_DIR"/*/SKILL.md | grep -v "$EVAL_MODEL"';
  const project = await openProject({
    ...skillFile("greet", "hello"),
    ...caseFile("greet", "a", { runner: "command", runner_config: { command } }),
  });
  commitAll(project.dir);
  git(project.dir, "tag", "v1");
  project.write(skillFile("greet", "hello, unless on p/other"));
  commitAll(project.dir);
  const { stdout } = await project.run(["run", "--changed=v1", "--model=p/other"]);
  const paste = (name: string) =>
    project.json(new RegExp(`eval-harness (${name}(?: --[\\w=/-]+)+)`).exec(stdout)[1].split(" "));
  expect(await paste("run")).toMatchObject({ verdict: "FAIL" });
  expect(await paste("explain")).toMatchObject({ cause: { outcome: "found" } });
});
