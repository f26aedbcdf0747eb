import fc from "fast-check";
import { expect, test } from "vitest";
import { CHECK_SCHEMAS, compileProblems, kindOf, needsJudge, parseCheck } from "../../src/grading/checks.ts";
import { isFromJudge } from "../../src/model/results/check-result.ts";
import { parseCase } from "../../src/suite/cases/parse.ts";
import { caseWith } from "../support/grading.ts";

function problemsOf(yaml: string) {
  const parsed = parseCase(`id: a\nprompt: p\n${yaml}`, "a.yaml");
  return "problems" in parsed
    ? parsed.problems.map(({ line, message, fix }) => `${line}: ${message} ${fix ?? ""}`)
    : [];
}

test.each([
  ["kind: output_contains\n    text: hi", /^5: `text` is not a field of `output_contains`.* Did you mean `value`\?/],
  ["kind: metric_score\n    file: m\n    path: .a\n    minimun: 0.5", /^7: `minimun` .* Did you mean `minimum`\?/],
  ["kind: jq_path_contains\n    file: m\n    path: .a\n    contains: []", /^7: `contains` must not be empty/],
  ["kind: jq_path_contains\n    file: m\n    path: .a", /^4: .* has no `contains`/],
  ["kind: file_exist\n    path: a", /^4: `file_exist` is not a kind.* Did you mean `file_exists`\?/],
  ["path: a", /^4: This check has no `kind`/],
  ["file_exists", /^4: A check must be a mapping/],
  ['kind: output_not_contains\n    value: ""', /^5: `value` must not be empty/],
  ["kind: output_not_contains\n    value:", /has no `value`/],
  [
    "kind: output_contains\n    value: a\n    in: answer",
    /^6: `in` must be final, messages, work, agent or transcript/,
  ],
  ["kind: shell\n    cmd: jq . a", /^4: .* needs one of `expect_regex`/],
  ['kind: shell\n    cmd: jq . a\n    expect_regex: ""', /needs one of/],
  ["kind: shell\n    cmd: jq . a\n    expect_exat: a", /^6: `expect_exat` .* Did you mean `expect_exact`\?/],
  ["kind: file_exists\n    path: ../a", /^5: `path` must be a relative path inside the workdir/],
  ["kind: file_exists\n    path: /etc/hosts", /must be a relative path/],
  ["kind: file_exists\n    path: .", /must be a relative path/],
  ["kind: file_exists\n    path: a\n    weight: 0", /^6: `weight` must be a number above 0/],
  ["kind: file_exists\n    path: a\n    required: maybe", /^6: `required` must be true or false/],
  ["kind: metric_score\n    file: m\n    path: .a\n    minimum: 75", /^7: `minimum` must be a number from 0 to 1/],
  ["kind: trajectory\n    max_retries: -1", /^5: `max_retries` must be a whole number/],
  ["kind: trajectory\n    forbidden_tools: bash", /^5: `forbidden_tools` must be a list/],
  ["kind: llm_judge\n    rubric: r\n    samples: 0", /^6: `samples` must be a whole number from 1/],
  ["kind: json_schema\n    schema: {}", /^5: `schema` must not be empty/],
])("the check %j has one problem, which names the key and the line", (check, problem) => {
  expect(problemsOf(`checks:\n  - ${check}\n`)).toEqual([expect.stringMatching(problem)]);
});

test("`asserts` for `checks` is named with its line", () => {
  expect(problemsOf("asserts:\n  - kind: file_exists\n    path: a\n").join("\n")).toMatch(/^3: .*`asserts`/m);
});

test("a number where text is expected means the text as typed, and a block loses its final newline", () => {
  const yaml = "id: a\nchecks:\n  - kind: shell\n    cmd: |\n      jq -r .v a\n    expect_exact: 1.10\n";
  const [check] = (parseCase(yaml, "a.yaml") as any).definition.checks;
  expect(check).toMatchObject({ id: "shell:jq -r .v a", spec: { expect_exact: "1.10" }, required: true, weight: 1 });
});

test("two statements that begin alike get different ids", () => {
  const start = "😀".repeat(60);
  const { checks } = caseWith(["a", "b", "b"].map((end) => ({ kind: "llm_judge", rubric: start + end })));
  expect(checks[0]?.id).toBe(`llm_judge:${start}`);
  expect(new Set(checks.map(({ id }) => id)).size).toBe(3);
});

test.each([
  [{ kind: "jq_path_contains", file: "a", path: ".a[", contains: [1] }, /not a valid jq filter/],
  [{ kind: "metric_score", file: "a", path: "nosuch(1)" }, /not a valid jq filter/],
  [{ kind: "shell", cmd: "cat a", expect_min: 1 }, /unsafe_shell: true/],
  [{ kind: "shell", cmd: "jq . a", expect_regex: "(" }, /not a valid regular expression/],
  [{ kind: "output_contains", value: "[a", regex: true }, /not a valid regular expression/],
  [{ kind: "json_schema", schema: { requried: ["a"] } }, /unknown keyword: "requried"/],
])("%j is found faulty without any evidence", async (check, problem) => {
  const [parsed] = caseWith([check]).checks as [any];
  expect(await compileProblems(parsed)).toEqual([expect.stringMatching(problem)]);
});

test("any mapping gives a check or at least one issue", () => {
  const kinds = CHECK_SCHEMAS.map((schema) => (schema.shape.kind as any).value);
  const keys = [...CHECK_SCHEMAS.flatMap((schema) => Object.keys(schema.shape)), "__proto__", "constructor", ""];
  const value = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.string(), fc.constantFrom("a.json", 1, true, ["a"]));
  const fields = fc.dictionary(fc.constantFrom(...keys), value, { maxKeys: 3 });
  fc.assert(
    fc.property(fc.constantFrom(...kinds, "toString"), fields, (kind, rest) => {
      const parsed = parseCheck({ kind, ...rest });
      if ("check" in parsed) expect(parsed.check.id).toContain(":");
      else expect(parsed.issues[0]?.message).toMatch(/\.$/);
    }),
    { seed: 3, numRuns: 1500 },
  );
});

test("results count as a judge's for exactly the kinds that need one", () => {
  const kinds = CHECK_SCHEMAS.map(({ shape }) => ({ kind: shape.kind.value }));
  expect(kinds.filter(needsJudge)).toContainEqual({ kind: "llm_judge" });
  expect(kinds.filter(isFromJudge)).toEqual(kinds.filter(needsJudge));
});

test.each([
  ["greet", '"name":"greet"', '"name":"welcome"'],
  ["greet", "Launching skill: greet", "Launching skill: welcome"],
  ["greet", '"skill":"greet', '"skill":"welcome'],
  ["skill", '{"skill":"skill"}', '{"skill":"welcome"}'],
])("in an A/B run, a search for the loading of %s as %s names the other side's skill", (from, value, renamed) => {
  const [check] = caseWith([{ kind: "output_contains", value }]).checks;
  expect(kindOf(check).withSkill(check.spec, from, "welcome")).toMatchObject({ value: renamed });
});
