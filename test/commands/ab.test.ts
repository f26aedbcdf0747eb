import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { AbReport } from "../../src/model/results/ab.ts";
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

/** A command that prints its skill and reports its turn. Cases finish in any order, so only it can tell who ran when. */
async function recordTurns() {
  const turns: string[] = [];
  const server = createServer((request, response) => {
    turns.push(String(request.url));
    response.end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const report = `node -e 'http.get(process.argv[1], { agent: false }, (reply) => reply.resume())'`;
  const commandOf = (id: string) =>
    `said=$(tail -n 1 "$EVAL_SKILLS_DIR"/*/SKILL.md); echo $said; ${report} ${url}/${id}/$said`;
  return { turns, runs: (id: string) => ({ network: "host", runner_config: { command: commandOf(id) } }) };
}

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

  it("says by how much a skill lifts statements, though no case changes status, and lists the idle ones", async () => {
    const [anyway, taught] = [
      ["a", "b", "c", "d", "e"],
      ["f", "g", "h", "i"],
    ];
    const statement = (word: string) => ({ text: `Says ${word}`, type: "contains", value: `<${word}>` });
    const marked = (words: string[]) => words.map((word) => `<${word}>`).join(" ");
    const assertions = [...anyway, ...taught].map(statement);
    const evals = [1, 2, 3, 4].map((id) => ({ id, prompt: `Use greet. Say \`${marked(anyway)}\`.`, assertions }));
    const project = await openProject({
      ...skillFile("greet", `Say \`${marked(taught)}\`.`),
      "skills/greet/evals/evals.json": JSON.stringify({ evals }),
    });
    const { code, stdout } = await project.run(["ab", "--base=none", "--candidate=greet", "--sampling=single"]);
    const text = stdout.replace(/\s+/g, " ");
    expect(code).toBe(0);
    expect(text).toContain("The skill wins by 44 points. With the skill 100% of statements hold, without it 56%");
    expect(text).toContain("(36 statements; 95% interval +25 to +59, paired in 4 cases)");
    expect(text).not.toMatch(/tied/i);
    expect(text).toContain("20 statements hold without the skill");
    expect([...new Set(text.match(/(?<=Says )\w/g))]).toEqual(anyway);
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
    const { turns, runs } = await recordTurns();
    const project = await openProject({
      ...skillFile("greet", "hello"),
      ...echoCase("greet", "a", runs("a")),
      ...echoCase("greet", "b", runs("b")),
    });
    commitAll(project.dir);
    project.write({
      ...skillFile("greet", "welcome"),
      ...echoCase("greet", "b", { ...runs("b"), checks: [says("welcome")] }),
    });
    const { code, stdout } = await project.run(["ab", "--base=greet@HEAD", "--candidate=greet", "--concurrency=1"]);
    expect(code).toBe(12);
    expect(stdout.match(/(?<=Case \d\/4 )\S+ \w+/g)?.sort()).toEqual(["a FAIL", "a PASS", "b FAIL", "b PASS"]);
    expect(turns).toEqual(["/a/hello", "/a/welcome", "/b/welcome", "/b/hello"]);
    expect(stdout).toContain("Too few cases to tell");
    const dir = /^\[ab\] results dir: (.+)$/m.exec(stdout)?.[1] ?? "";
    expect(deltasOf(JSON.parse(readFileSync(join(dir, "results.json"), "utf8")))).toEqual({
      a: "REGRESSION",
      b: "IMPROVED",
    });
    expect((await project.json(["trend"])).runs).toEqual([]);
  });

  it("leaves out a case that is skipped today, though the earlier version has it", async () => {
    const broken = (fields = {}) => echoCase("greet", "broken", { checks: [says("never")], ...fields });
    const project = await openProject({ ...skillFile("greet", "hello"), ...echoCase("greet", "a"), ...broken() });
    commitAll(project.dir);
    project.write(broken({ skip: "Its service is gone." }));
    const report = await project.json(["ab", "--base=greet@HEAD", "--candidate=greet"]);
    expect([report.code, deltasOf(report)]).toEqual([0, { a: "=" }]);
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
