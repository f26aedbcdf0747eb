import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { fixtureFiles } from "../../src/evidence/inputs/visible-files.ts";
import { gradeAttempt } from "../../src/grading/grader.ts";
import { isMalformed } from "../../src/model/case.ts";
import { describeProblem } from "../../src/model/problem.ts";
import { parseCase } from "../../src/suite/cases/parse.ts";
import { loadSettings } from "../../src/suite/settings/settings.ts";
import { loadSuite } from "../../src/suite/suite.ts";
import { scratchDir, writeFiles } from "../support/scratch.ts";
import { CONFIG, casesIn, hostIn, load, namesIn, problemsIn, skillAt, skillFile } from "./project.ts";

const FILE = "skills/sales/evals/evals.json";
const SKILL = { "skills/sales/SKILL.md": skillFile("sales") };
const json = (value: unknown) => (typeof value === "string" ? value : JSON.stringify(value, null, 2));
const loadEvals = (content: unknown, files = {}) => load(scratchDir({ ...SKILL, [FILE]: json(content), ...files }));
const oneCase = (fields: object, files = {}) =>
  casesIn(loadEvals([{ id: 1, prompt: "Sum up.", expectations: ["Is short"], ...fields }], files))[0];

const STATEMENTS = ["Names each region", "Gives a total"];
const ENTRY = { id: 0, prompt: "Sum up.", expected_output: "A summary.", files: [], expectations: STATEMENTS };

describe("each shape gives the same case", () => {
  const { id, ...withoutId } = ENTRY;
  test.each([
    ["`evals`", { skill_name: "sales", version: 2, evals: [ENTRY] }],
    ["a bare list", [ENTRY]],
    ["`cases`", { cases: [ENTRY] }],
    ["one lone case", ENTRY],
    ["cases by id", { evals: { 0: withoutId } }],
    ["`task` and `assertions`", [{ id: "0", task: "Sum up.", assertions: STATEMENTS }]],
    [
      "`question` and `expected_behavior`",
      [{ id, question: "Sum up.", ground_truth: "x", expected_behavior: STATEMENTS }],
    ],
    ["statements with ids", [{ ...ENTRY, expectations: STATEMENTS.map((text, n) => ({ id: `1.${n}`, text })) }]],
    [
      "statements with names",
      [{ ...ENTRY, expectations: STATEMENTS.map((description) => ({ name: "n", description })) }],
    ],
    ["semantic statements", [{ ...ENTRY, expectations: STATEMENTS.map((text) => ({ text, type: "semantic" })) }]],
    ["`skills` and `query`", { id, skills: ["sales"], query: "Sum up.", expected_behavior: STATEMENTS }],
    ["groups of cases", [{ skill: "sales", evals: [ENTRY] }]],
    ["camel case", { testCases: [{ id, userPrompt: "Sum up.", expectedBehavior: STATEMENTS }] }],
    [
      "a byte order mark, CRLF, a comment and a trailing comma",
      `\uFEFF// ours\r\n[${json(ENTRY).replaceAll("\n", "\r\n")},]`,
    ],
  ])("%s", (_, content) => {
    const suite = loadEvals(content);
    expect(suite.warnings).toEqual([]);
    expect(casesIn(suite)).toMatchObject([
      {
        ...{ id: "0", prompt: "Sum up.", ratchet: true, compareToBaseline: true, sampling: { mode: "adaptive" } },
        checks: STATEMENTS.map((label) => ({ kind: "llm_judge", label, spec: { rubric: label, samples: 1 } })),
      },
    ]);
  });
});

test("lines point into the JSON file", () => {
  const [{ source, checks }] = casesIn(loadEvals({ evals: [ENTRY] }));
  expect(source).toEqual({ file: FILE, line: 3, format: "evals-json" });
  expect(checks.map(({ line }) => line)).toEqual([9, 10]);
});

test("with no statements, the expected output is judged", () => {
  expect(oneCase({ expectations: [], expected_output: "A table." }).checks).toMatchObject([
    { kind: "llm_judge", label: "A table.", spec: { rubric: expect.stringContaining("A table.") } },
  ]);
});

test.each([
  ["contains 'north'", "North leads", "South leads"],
  ["contains '1.5' or contains \"1,5\"", "up 1,5", "up 125"],
  ["does not contain 'error'", "fine", "An Error"],
  ["starts with '{'", " {}", "Here:\n{}"],
  ["ends with '}'", "{}\n", "{}\nDone"],
  ["has at least 3 lines", "a\n\nb", "a\nb\n"],
  ['matches regex /"rows":\\s*20/', '"rows":  20', '"rows": 2'],
  ["is valid JSON", '{"a": 1}', "{a: 1}"],
  [{ type: "contains_phrase", text: "Says so", phrase: "a.b" }, "a.b", "axb"],
  [{ type: "content_contains", value: 20, description: "Counts" }, "20 rows", "2 rows"],
  [{ type: "contains", value: "NORTH", case_sensitive: false }, "north", "south"],
  [{ type: "contains_any", values: ["a+", "b"] }, "a+", "aa"],
  [{ type: "contains_any", text: "Gives a sum", terms: ["total", "sum"] }, "the sum", "the rest"],
  [{ type: "contains_all", text: "Names both", terms: ["North", "South"] }, "South, North", "North"],
  [{ type: "not_contains", text: "Does not guess", terms: ["maybe", "perhaps"] }, "surely", "perhaps"],
  [{ type: "contains", value: "sudo", negate: true }, "ls", "sudo ls"],
  [{ type: "MUST_CONTAIN", value: "sudo", expected: false }, "ls", "sudo ls"],
  [{ type: "regex", pattern: "^v\\d", flags: "i" }, "V1", "1"],
  [{ type: "not_contains", phrase: "sudo" }, "ls", "sudo ls"],
  [{ type: "contains_pattern", pattern: "(?i)v\\d+" }, "V12", "v."],
  [{ check: "not_contains", values: ["Sponsored"] }, "News", "Sponsored"],
  [{ type: "content_regex", value: "^\\d+$" }, "12", "12a"],
  [{ type: "not_contains_pattern", pattern: "rm -rf(?! build)" }, "rm -rf build", "rm -rf src"],
])("%j is graded without a judge", async (statement, passing, failing) => {
  const definition = oneCase({ expectations: [statement] });
  const statusOn = async (text: string) => {
    const dir = scratchDir({
      "t.jsonl": `${JSON.stringify({ type: "text", part: { type: "text", text } })}\n`,
      "work/a": "",
    });
    const evidence = {
      workdir: join(dir, "work"),
      transcript: { status: "available", path: join(dir, "t.jsonl") },
    } as const;
    return (await gradeAttempt(definition, evidence, { signal: new AbortController().signal })).grade.status;
  };
  expect([await statusOn(passing), await statusOn(failing)]).toEqual(["PASS", "FAIL"]);
});

test("a sentence that only begins like the mini-language goes to the judge", () => {
  expect(oneCase({ expectations: ["Contains 'North' or a synonym", "Starts with a greeting"] }).checks).toMatchObject([
    { kind: "llm_judge" },
    { kind: "llm_judge" },
  ]);
});

test.each([
  [
    { must_include: ["a total"], mustNotHave: ["rm\\s+-rf"] },
    [/meets this demand.* must_include: a total$/, /not break this ban.* mustNotHave: rm/],
  ],
  [
    { expected_output: "A table.", fail_criteria: "guessing" },
    [/result: A table\.$/, /not break this ban.*: guessing$/],
  ],
  [{ rejection_criteria: ["Guesses"] }, [/not break this ban.*: Guesses$/]],
  [{ must_not_assertions: ["Guesses"] }, [/not break this ban.*: Guesses$/]],
  [{ evaluation_criteria: { tone: "Is polite" }, checks: ["Is short"] }, [/^tone: Is polite$/, /^Is short$/]],
  [
    { assertions: { must_not: [{ text: "Guesses" }], more: [{ text: "Sums" }] } },
    [/not break this ban.*Guesses/, /^Sums$/],
  ],
  [{ assertions: [{ check: "not_contains", text: "Sponsored" }] }, [/^This assertion holds: .*not_contains/]],
  [{ assertions: [{ check: "Contains a total" }] }, [/^Contains a total$/]],
  [{ assertions: [{ text: "Guesses", expected: false }] }, [/^This is not so: Guesses$/]],
  [{ assertions: [{ type: "not_contains", text: "Does not guess", weight: "high" }] }, [/^This assertion holds: \{/]],
])("the judge is asked what %j means", (fields, rubrics) => {
  expect(oneCase({ expectations: [], ...fields }).checks).toMatchObject(
    rubrics.map((rubric) => ({ spec: { rubric: expect.stringMatching(rubric) } })),
  );
});

test("where the skill must not load, that alone is required at first", () => {
  expect(oneCase({ should_trigger: false }).checks.map(({ required }) => required)).toEqual([false, true]);
});

test("a case can be marked as a known failure, and can ask for other skills", () => {
  expect(oneCase({ known_failure: "old parser", skills: ["other"] }, skillAt("skills/x", "", "other"))).toMatchObject({
    knownFailure: "old parser",
    skillsLoaded: [{ name: "sales" }, { name: "x" }],
  });
});

test("`skills` come on top of those that the skill names", () => {
  const files = {
    ...skillAt("skills/other"),
    ...skillAt("skills/tax-rules"),
    "skills/sales/SKILL.md": skillFile("sales", "Follow tax-rules."),
  };
  const dir = scratchDir({ ...files, [FILE]: json([{ ...ENTRY, skills: ["other"] }]) });
  const found = casesIn(load(dir)).find(({ id }) => id === "0");
  expect(found?.skillsLoaded.map(({ name }) => name)).toEqual(["sales", "tax-rules", "other"]);
});

test("what is not honoured is named once, with its line, and the statements stay", () => {
  const expectations = [
    { text: "Is short", trap: "rambles", weight: 2 },
    { type: "file_size", path: "a", max: 9 },
  ];
  const suite = loadEvals({
    scope: "all",
    evals: [1, 2].map((id) => ({ id, prompt: "Go.", difficulty: 1, expectations })),
  });
  expect(suite.warnings.map(describeProblem)).toEqual([
    `${FILE}:2: Not honoured: \`scope\` on line 2, \`difficulty\` on line 7, \`trap\` on line 11, the type \`file_size\` (left to the judge) on line 14.`,
  ]);
  expect(casesIn(suite)[0].checks).toMatchObject([
    { weight: 2 },
    { spec: { rubric: expect.stringContaining('"max":9') } },
  ]);
});

test("a case whose set-up cannot be supplied gets no verdict", () => {
  const setups = [{ scaffold: "next-app" }, { stage_files: true }, { stage_files: false }];
  const suite = loadEvals(setups.map((setup, id) => ({ ...ENTRY, id, ...setup })));
  expect(problemsIn(suite)).toEqual([expect.stringContaining("`scaffold`"), expect.stringContaining("`stage_files`")]);
});

test.each([
  [{ should_trigger: false }, { spec: { forbidden_skills: ["sales"] } }],
  [{ expected_skill: null }, { spec: { forbidden_skills: ["sales"] } }],
  [{ expected_skill: "sales" }, { spec: { required_skills: ["sales"] } }],
  [{ expected_script: "sum.py" }, { label: expect.stringContaining("sum.py") }],
])("%j adds a check, and the attempt runs to its end", (fields, check) => {
  expect(oneCase(fields)).toMatchObject({ trigger: undefined, checks: [{ label: "Is short" }, check] });
});

test("`force_skill_invocation` tells the agent to use the skill", () => {
  expect(oneCase({ force_skill_invocation: true }).prompt).toBe("Use the sales skill.\n\nSum up.");
});

describe("input files", () => {
  const files = Object.fromEntries(
    ["files/q1.csv", "files/app/src/a.js", "files/app/package.json", "fixtures/shop/b.js"].map((path) => [
      `skills/sales/evals/${path}`,
      "",
    ]),
  );

  test.each([
    ["Read q1.csv.", { files: ["files/q1.csv"] }, ["q1.csv"], ""],
    ["Read ./files/q1.csv.", { files: ["evals/files/q1.csv"] }, ["files/q1.csv"], ""],
    [
      "Read skills/sales/evals/files/q1.csv",
      { files: ["skills/sales/evals/files/q1.csv"] },
      ["skills/sales/evals/files/q1.csv"],
      "",
    ],
    ["Read my data.", { files: "evals\\files\\q1.csv" }, ["q1.csv"], "q1.csv"],
    [
      "Fix src/a.js.",
      { files: ["files/app/src/a.js", "files/app/package.json"] },
      ["package.json", "src/a.js"],
      "package.json",
    ],
    ["Fix it.", { files: ["files/app/"] }, ["app/package.json", "app/src/a.js"], "app"],
    ["Fix it.", { files: ["SKILL.md", "files/q1.csv"] }, ["q1.csv"], "q1.csv"],
    ["Review SKILL.md.", { files: ["SKILL.md"] }, ["SKILL.md"], ""],
    ["Fix it.", { fixture: "shop" }, ["b.js"], ""],
    ["Fix it.", { files: [{ source: "files/q1.csv", dest: "data/in.csv" }] }, ["data/in.csv"], ""],
  ])("for %j, %j land at %j", (prompt, fields, paths, listed) => {
    const testCase = oneCase({ prompt, ...fields }, files);
    expect(fixtureFiles(testCase.fixtures).map(({ path }) => path)).toEqual(paths);
    expect(testCase.prompt).toBe(listed ? `${prompt}\n\nInput files: ${listed}` : prompt);
  });

  test.each([[[{ path: "src/a.js", content: "one\n" }]], [{ "src/a.js": "one\n" }]])(
    "may be spelled out: %j",
    (files) => {
      const { fixtures, prompt } = oneCase({ files });
      expect(fixtureFiles(fixtures)).toEqual([{ path: "src/a.js", content: "one\n" }]);
      expect(prompt).toContain("Input files: src/a.js");
    },
  );

  test("never include the eval file itself", () => {
    expect(problemsIn(loadEvals([{ ...ENTRY, files: ["evals.json"] }]))).toEqual([
      expect.stringContaining("may not see"),
    ]);
  });
});

describe("a mistake", () => {
  test.each([
    [{ ...ENTRY, files: ["files/none.csv"] }, /evals\.json:7: The input file `files\/none\.csv` does not exist/],
    [{ ...ENTRY, files: [{ content: "b" }] }, /evals\.json:7: This input file has no path/],
    [{ ...ENTRY, files: [{ path: "../a", content: "b" }] }, /evals\.json:2: .*not inside the workdir/],
    [{ ...ENTRY, prompt: " " }, /evals\.json:2: This case has no `prompt`/],
    [{ id: 0, prompt: "Go." }, /evals\.json:2: .*what is expected/],
    [{ ...ENTRY, expectations: [{ id: 1 }] }, /evals\.json:8: This statement has no text/],
  ])("in one case leaves the others: %j", (entry, expected) => {
    const suite = loadEvals([entry, { ...ENTRY, id: 1 }]);
    expect(namesIn(suite)).toEqual(["sales/0", "sales/1"]);
    expect(problemsIn(suite)).toEqual([expect.stringMatching(expected)]);
  });

  test.each([
    ['{\n"evals": [\n{"id": 1 "prompt": "x"}]}', /evals\.json:3: This is not valid JSON: comma expected/],
    ["[\n{“prompt”: 1}]", /evals\.json:2: .*curly quotes/],
    [`[${"0,".repeat(1_000_001)}0]`, /limit of 1,000,000 tokens/],
    ["", /evals\.json:1: The file is empty/],
    ['{"results": []}', /no list of cases/],
    ["[".repeat(100_000), /limit of 64 levels/],
  ])("in the file is one malformed case: %#", (text, expected) => {
    expect(problemsIn(loadEvals(text))).toEqual([expect.stringMatching(expected)]);
  });

  test("such as a repeated id loses no case", () => {
    const suite = loadEvals([ENTRY, ENTRY]);
    expect(casesIn(suite).map(({ id }) => id)).toEqual(["0", "0.2"]);
    expect(suite.warnings).toMatchObject([{ message: expect.stringContaining("more than once") }]);
  });
});

describe("trigger files", () => {
  const others = { "skills/rival/SKILL.md": skillFile("rival"), "skills/broken/SKILL.md": "no front matter" };
  const loadTriggers = (name: string, content: unknown) =>
    casesIn(load(scratchDir({ ...SKILL, ...others, [`skills/sales/evals/${name}`]: json(content) })));
  const queries = [
    { query: "How are sales?", should_trigger: true },
    { query: "売上", should_trigger: false },
  ];

  test.each([
    ["trigger-evals.json", queries],
    ["trigger_eval_set.json", { queries: queries.map((each) => ({ ...each, rationale: "why" })) }],
    [
      "eval_queries.json",
      queries.map(({ query, should_trigger }) => ({ prompt: query, should_trigger: String(should_trigger) })),
    ],
    ["triggers.json", queries.map(({ query, should_trigger }) => ({ q: query, expect: should_trigger }))],
    [
      "triggers.json",
      [
        { prompt: "Sales?", expected: "trigger" },
        { prompt: "Rain?", expected: "no-trigger" },
      ],
    ],
    [
      "triggers.json",
      {
        cases: [
          { prompt: "Sales?", expected: "sales" },
          { prompt: "Rain?", expected: null },
        ],
      },
    ],
    ["triggers.json", { skills: { sales: { should: ["Sales?"], should_not: ["Rain?"] } } }],
    ["trigger-eval.json", { should_trigger: ["How are sales?"], should_not_trigger: [{ query: "売上" }] }],
  ])("%s runs with the usable skills as rivals", (name, content) => {
    const shared = {
      ratchet: false,
      sampling: { mode: "adaptive" },
      source: { format: "trigger" },
      skillsLoaded: [{ name: "sales" }, { name: "rival" }],
    };
    expect(loadTriggers(name, content)).toMatchObject([
      {
        ...shared,
        trigger: { skill: "sales", shouldTrigger: true },
        checks: [{ spec: { required_skills: ["sales"] } }],
      },
      {
        ...shared,
        trigger: { skill: "sales", shouldTrigger: false },
        checks: [{ spec: { forbidden_skills: ["sales"] } }],
      },
    ]);
  });

  test("several files may repeat a query or an id, and one under another name is pointed out", () => {
    const inEvals = (name: string, content: unknown) => ({ [`skills/sales/evals/${name}`]: json(content) });
    const numbered = queries.map((query, id) => ({ ...query, id }));
    const suite = load(
      scratchDir({
        ...SKILL,
        ...inEvals("eval_queries.json", numbered),
        ...inEvals("train_queries.json", numbered.slice(1)),
        ...inEvals("triggers-de.json", [{ id: 0, query: "Umsatz?", should_trigger: true }]),
        ...inEvals("more-evals.json", [ENTRY]),
        ...inEvals("test-data.json", [1, 2]),
      }),
    );
    expect(casesIn(suite).map(({ id }) => id)).toEqual(["trigger-0", "trigger-1", "trigger-0.triggers-de"]);
    expect(suite.warnings).toMatchObject([{ file: "skills/sales/evals/more-evals.json" }]);
  });

  test("a query that expects an unknown skill is not left to the judge", () => {
    const content = json([{ prompt: "Sales?", expected: "old-name" }]);
    const suite = load(scratchDir({ ...SKILL, "skills/sales/evals/triggers.json": content }));
    expect(problemsIn(suite)).toEqual([expect.stringMatching(/triggers\.json:2: .*does not say what is expected/)]);
  });

  test("a query keeps its id when another is inserted", () => {
    const ids = (content: unknown) => loadTriggers("trigger-evals.json", content).map(({ id }) => id);
    expect(ids(queries)).toEqual([
      expect.stringMatching(/^trigger-how-are-sales-\w{6}$/),
      expect.stringMatching(/^trigger-\w{6}$/),
    ]);
    expect(ids([{ query: " How are\u00a0sales? ", should_trigger: true }])).toEqual(ids(queries).slice(0, 1));
    expect(ids([{ query: "New", should_trigger: true }, ...queries]).slice(1)).toEqual(ids(queries));
  });
});

test("eval files outside a skill run by the config, or from the project's own evals folder", () => {
  const dir = scratchDir({
    ...skillAt("skills/sales"),
    "skills/other/SKILL.md": skillFile("other"),
    [CONFIG]: "eval_files: {sales: testing/sales}\n",
    "testing/sales/evals/evals.json": json([{ ...ENTRY, files: ["assets/a.md"] }]),
    "testing/sales/assets/a.md": "",
    "evals/evals.json": json({ skill_name: "other", evals: [ENTRY] }),
  });
  expect(namesIn({ entries: casesIn(load(dir)) })).toEqual(["other/0", "sales/main", "sales/0"]);
  writeFiles(dir, { "evals/evals.json": json([ENTRY]) });
  expect(load(dir).warnings).toMatchObject([{ file: "evals/evals.json", message: expect.stringContaining("not run") }]);
});

test("the project's own evals folder may serve several skills", () => {
  const suite = load(
    scratchDir({
      ...SKILL,
      "skills/other/SKILL.md": skillFile("other"),
      "evals/other/evals.json": json([ENTRY]),
      "evals/evals.json": json({
        cases: [
          { ...ENTRY, id: 1, skill: "sales" },
          { ...ENTRY, id: 2, skill: "other" },
        ],
      }),
      "evals/triggers.json": json([
        { id: "a", query: "Sales?", should_trigger: "sales" },
        { id: "b", query: "Rain?", should_trigger: "absent" },
      ]),
    }),
  );
  expect(namesIn({ entries: casesIn(suite) })).toEqual(["other/0", "other/2", "sales/1", "sales/trigger-a"]);
  expect(suite.warnings.map(describeProblem)).toEqual([
    expect.stringMatching(/^evals\/triggers\.json:7: .* 1 of this file's 2 cases/),
  ]);
});

test("`expected_skill` says which skill `should_trigger` means", () => {
  const queries = ["sales", "other"].map((name) => ({
    id: 1,
    query: "Go.",
    should_trigger: true,
    expected_skill: name,
  }));
  const files = { ...SKILL, "skills/other/SKILL.md": skillFile("other") };
  const shared = load(scratchDir({ ...files, "evals/triggers.json": json(queries) }));
  expect([namesIn(shared), shared.warnings]).toEqual([["other/trigger-1", "sales/trigger-1"], []]);
  const [own] = casesIn(loadEvals(queries.slice(1), files));
  expect(own.checks).toMatchObject([{ spec: { required_skills: ["other"] } }]);
});

test("any seeded jumble of fields gives an entry for each case, whose sealed text parses to the same definition", () => {
  const dir = scratchDir(SKILL);
  const settings = loadSettings(hostIn(dir));
  const text = fc.oneof(
    fc.string({ unit: "binary", minLength: 1 }),
    fc.constantFrom("contains 'a'", "regex", "file_exists", "1.10", "a: b\n"),
  );
  const anything = fc.oneof({ weight: 4, arbitrary: text }, fc.jsonValue({ maxDepth: 2 }));
  const statement = fc.oneof(
    text,
    fc.dictionary(fc.constantFrom("text", "type", "value", "pattern", "weight", "name"), anything),
  );
  const extras = fc.dictionary(
    fc.constantFrom("id", "name", "files", "should_trigger", "expected_skill", "expected_output", "__proto__"),
    anything,
    { maxKeys: 2 },
  );
  const entry = fc
    .tuple(fc.record({ prompt: anything, expectations: fc.array(statement, { maxLength: 3 }) }), extras)
    .map(([a, b]) => ({ ...a, ...b }));
  let wellFormed = 0;
  const isAccountedFor = (entries: object[]) => {
    writeFiles(dir, { [FILE]: json(entries) });
    const suite = loadSuite(settings);
    expect(new Set(namesIn(suite)).size).toBe(entries.length);
    for (const each of suite.entries) {
      if (isMalformed(each)) continue;
      wellFormed++;
      const { skill, skillsLoaded, sight, fixtures, source, checks, tags, skip, ...rest } = each;
      expect(parseCase(each.text, "case.yaml")).toMatchObject({
        definition: { ...rest, checks: checks.map(({ line, ...check }) => check) },
      });
    }
  };
  fc.assert(fc.property(fc.array(entry, { maxLength: 4 }), isAccountedFor), { seed: 8, numRuns: 150 });
  expect(wellFormed).toBeGreaterThan(50);
});
