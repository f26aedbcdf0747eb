import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { AbReport } from "../../src/model/ab.ts";
import { readResults } from "../../src/store/runs.ts";
import { echoCase } from "../support/echo-project.ts";
import { caseFile, openProject, skillFile } from "../support/project.ts";
import { commitAll } from "../support/scratch.ts";

const deltasOf = ({ cases }) => Object.fromEntries(cases.map(({ case_id, delta }) => [case_id, delta]));
const says = (value: string) => ({ kind: "output_contains", value });
const triggers = (skill: string) => ({
  [`skills/${skill}/evals/trigger-evals.json`]: JSON.stringify([
    { id: "yes", query: "Welcome our visitor", should_trigger: true },
    { id: "no", query: "Sum these figures", should_trigger: false },
  ]),
});

describe("ab on real OpenCode", () => {
  it("measures what a skill adds, without the checks that only say it was loaded", async () => {
    const loads = [{ kind: "trajectory", required_skills: ["greet"] }, says('"name":"greet"')];
    const project = await openProject({
      ...skillFile("greet", "Say `hello`."),
      ...caseFile("greet", "needs-skill"),
      ...caseFile("greet", "needs-none", { prompt: "Use greet. Say `fine`.", checks: [...loads, says("fine")] }),
      ...triggers("greet"),
      "skills/greet/evals/evals.json": JSON.stringify({
        evals: [{ id: "judged", prompt: "Use greet.", expectations: ["The answer says `hello`"] }],
      }),
    });
    const report = await project.json(["ab", "--base=none", "--candidate=greet"]);
    expect(deltasOf(report)).toEqual({ judged: "IMPROVED", "needs-none": "=", "needs-skill": "IMPROVED" });
    expect(report).toMatchObject({ code: 0, summary: { paired: { won: 2, tied: 1, conclusion: "too_few_cases" } } });
    expect(report.notices).toContainEqual({
      level: "info",
      message: expect.stringContaining("`trigger-yes`, `trigger-no`"),
    });
    expect(report.byId["needs-skill"].resources).toMatchObject({
      cost_status: "measured",
      cost_delta_usd: 0.00375,
      tokens_delta: 1050,
    });

    const dir = join(project.state, "runs", report.ab_run_id);
    expect(AbReport.parse(JSON.parse(readFileSync(join(dir, "results.json"), "utf8"))).verdict).toBe("PASS");
    const side = JSON.parse(readFileSync(join(dir, "base-results.json"), "utf8"));
    expect(side).toMatchObject({ schema_version: 3, ab_skill: "none", summary: { total: 3, pass: 1 } });
    expect(side.cases.map(({ env_manifest }) => env_manifest.skill_files)).toEqual([{}, {}, {}]);
    expect(() => readResults(dir)).toThrow("A/B");
  });

  it("runs one skill's trigger cases on another, which is no rival of it", async () => {
    const project = await openProject({
      ...skillFile("first", "Say `hello`.", "Welcome a visitor."),
      ...skillFile("second", "Say `hello`.", "Welcome a visitor, or sum figures."),
      ...triggers("first"),
    });
    const report = await project.json(["ab", "--base=first", "--candidate=second"]);
    expect(deltasOf(report)).toEqual({ "trigger-no": "REGRESSION", "trigger-yes": "=" });
    expect(report.code).toBe(12);
  });
});

describe("ab", () => {
  it("holds a skill and its earlier version to today's cases, taking turns", async () => {
    const project = await openProject({
      ...skillFile("greet", "hello"),
      ...echoCase("greet", "a"),
      ...echoCase("greet", "b"),
    });
    commitAll(project.dir);
    project.write({ ...skillFile("greet", "welcome"), ...echoCase("greet", "b", { checks: [says("welcome")] }) });
    const { code, stdout } = await project.run(["ab", "--base=greet@HEAD", "--candidate=greet", "--concurrency=1"]);
    expect(code).toBe(12);
    expect(stdout.match(/(?<=Case \d\/4 )\S+ \w+/g)).toEqual(["a PASS", "a FAIL", "b PASS", "b FAIL"]);
    expect(stdout).toContain("Too few cases to tell");
    const dir = /^\[ab\] results dir: (.+)$/m.exec(stdout)?.[1] ?? "";
    expect(deltasOf(JSON.parse(readFileSync(join(dir, "results.json"), "utf8")))).toEqual({
      a: "REGRESSION",
      b: "IMPROVED",
    });
    expect((await project.json(["trend"])).runs).toEqual([]);
  });

  it("compares two models, which beat the case's own", async () => {
    const project = await openProject({
      ...skillFile("greet", "hello"),
      ...echoCase("greet", "a", { model: "p/own", checks: [says("on p/new")] }),
      ...echoCase("greet", "unchosen"),
    });
    const sides = ["--base=greet", "--candidate=greet", "--base-model=p/old", "--candidate-model=p/new"];
    expect(await project.json(["ab", ...sides, "--cases=a"])).toMatchObject({
      code: 0,
      model_overrides: { base: "p/old", candidate: "p/new" },
      cases: [{ delta: "IMPROVED", models: { base: "p/old", candidate: "p/new" } }],
    });
  });

  it.each([
    [["--base=gret"], 13, "no skill `gret`"],
    [["--base=greet@nowhere"], 13, "no commit `nowhere`"],
    [["--base=greet@"], 2, "NAME@GIT_REF"],
    [["--base=none"], 13, "Nothing is left to compare"],
    [["--base=greet", "--cases=absent"], 13, "no case `absent`"],
    [["--base=greet", "--warn-cost-increase-pct=ten"], 2, "plain number"],
  ])("refuses %j", async (flags, code, message) => {
    const project = await openProject({ ...skillFile("greet", "hello"), ...triggers("greet") });
    commitAll(project.dir);
    expect(await project.run(["ab", "--candidate=greet", ...flags])).toMatchObject({
      code,
      stderr: expect.stringContaining(message),
    });
  });
});
