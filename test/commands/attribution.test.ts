import { expect, it } from "vitest";
import { readBaseline } from "../support/echo-project.ts";
import { caseFile, openProject, skillFile } from "../support/project.ts";

const GREETS = "Say `hello`.";
const READS = "Run `cat word.txt` and say `{output}`.";
const fixture = (skill: string, name: string, text: string) => ({ [`skills/${skill}/evals/fixtures/${name}`]: text });
const withFixture = (name: string, more = {}) => ({ setup: { fixtures: { [name]: `fixtures/${name}` } }, ...more });
const TOOLS = withFixture("word.txt", { tool_manifest_file: "word.txt" });
const HELLO = { checks: [{ kind: "output_contains", value: "hello", in: "final" }] };
const one = (skill: string, fields = {}) => caseFile(skill, skill, { ...HELLO, ...fields });

it("gives each class of attribution on real OpenCode", async () => {
  const project = await openProject({
    ...skillFile("edited", GREETS),
    ...one("edited"),
    ...skillFile("leaning", "Load the `shared` skill."),
    ...skillFile("shared", GREETS),
    ...one("leaning", { skills_loaded: ["leaning", "shared"] }),
    ...skillFile("reader", READS),
    ...one("reader", withFixture("word.txt")),
    ...fixture("reader", "word.txt", "hello"),
    ...skillFile("moved", GREETS),
    ...one("moved"),
    ...skillFile("reworded", "Unless the request mentions `silently`, say `hello`."),
    ...one("reworded"),
    ...skillFile("stricter", GREETS),
    ...one("stricter"),
    ...skillFile("variable", "Run `echo $WORD` and say `{output}`."),
    ...one("variable", { env: { WORD: "hello" } }),
    ...skillFile("tooled", READS),
    ...one("tooled", TOOLS),
    ...fixture("tooled", "word.txt", "hello"),
    ...skillFile("untooled", READS),
    ...one("untooled", TOOLS),
    ...fixture("untooled", "word.txt", "hello"),
    ...skillFile("noisy", GREETS),
    ...one("noisy"),
  });
  const recorded = await project.json(["baseline", "--all"]);
  expect(recorded).toMatchObject({ code: 0, verdict: "PASS" });
  const text = JSON.stringify(readBaseline(project.dir, "reader", "reader"));
  for (const secret of [project.dir, project.state, project.temporary]) expect(text).not.toContain(secret);

  // The provider starts to answer differently, while no file has changed.
  project.model.behaviour.respond = ({ body, model, attempt }) => {
    const slips = body.includes("Use noisy") ? attempt === 2 : body.includes("Use edited") || model === "other";
    return slips ? { text: "bye" } : undefined;
  };
  const drift = await project.json(["run", "--case=noisy,edited", "--stability-samples=2"]);

  project.model.behaviour.respond = ({ model }) => (model === "other" ? { text: "bye" } : undefined);
  project.write({
    ...skillFile("edited", "Say `bye`."),
    ...skillFile("shared", "Say `bye`."),
    ...fixture("reader", "word.txt", "bye"),
    ...one("moved", { model: "scripted/other" }),
    ...one("reworded", { prompt: "Use reworded silently." }),
    ...one("stricter", { checks: [{ kind: "output_contains", value: "hello there" }] }),
    ...one("variable", { env: { WORD: "bye" } }),
    ...fixture("tooled", "word.txt", "bye"),
    ...one("untooled", { tool_manifest_file: "word.txt" }),
    ...skillFile("new", "Say `bye`."),
    ...one("new"),
  });
  const changed = await project.json(["run", "--all"]);

  const classesOf = ({ cases }) =>
    Object.fromEntries(
      cases.map(({ case_id, attribution }) => [case_id, [attribution.top, ...attribution.also_observed].join(" ")]),
    );
  expect(classesOf(drift)).toEqual({ edited: "UNKNOWN_DRIFT", noisy: "NON_DETERMINISTIC_DRIFT" });
  expect(classesOf(changed)).toEqual({
    edited: "SKILL_CHANGED",
    leaning: "CROSS_SKILL_CHANGE",
    reader: "FIXTURE_STALE",
    moved: "MODEL_CHANGED",
    reworded: "PROMPT_CHANGED",
    stricter: "RUBRIC_CHANGED",
    variable: "ENVIRONMENT_CHANGED",
    tooled: "TOOL_MANIFEST_CHANGED",
    untooled: "EVIDENCE_AVAILABILITY_CHANGED",
    new: "NO_BASELINE",
    noisy: "NOT_COMPARED",
  });
  expect(changed).toMatchObject({ verdict: "REGRESSION", code: 0, summary: { regression_count: 9 } });
  expect(changed.byId.leaning.attribution.suspected_skills).toEqual(["shared"]);
  expect(changed.byId.reader.attribution.explanation).toContain("`word.txt` changed");
  expect(changed.byId.moved.attribution.explanation).toContain("from `scripted/model` to `scripted/other`");
});
