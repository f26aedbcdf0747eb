import { execFileSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { sha256 } from "../../src/evidence/digest.ts";
import { gradeAttempt } from "../../src/grading/grader.ts";
import type { Review } from "../../src/model/evidence.ts";
import { caseWith, ends, evidenceOf, OBSERVED, resultOf, says, signal } from "../support/grading.ts";
import { scratchDir } from "../support/scratch.ts";

test("only a regular file inside the workdir exists", async () => {
  const evidence = evidenceOf({ files: { empty: "", "folder/a..b é": "" } });
  const link = (target: string, name: string) => symlinkSync(target, join(evidence.workdir, name));
  link("empty", "inner");
  link(join(scratchDir({ a: "" }), "a"), "outer");
  link("loop", "loop");
  execFileSync("mkfifo", [join(evidence.workdir, "fifo")]);
  const paths = ["empty", "./folder/a..b é", "inner", "outer", "loop", "fifo", "folder", "empty/a", "absent"];
  const definition = caseWith(paths.map((path) => ({ kind: "file_exists", path })));
  const { checks } = (await gradeAttempt(definition, evidence, { signal })).grade;
  expect(checks.map(({ status }) => status)).toEqual([...Array(3).fill("PASS"), ...Array(6).fill("FAIL")]);
  expect(checks[6]?.diff_hint).toBe("`folder` is a folder");
});

describe("jq_path_contains", () => {
  const files = { "a.json": '{"name":"x","fixes":["parser","cache"],"one":[1],"items":[{"a":1,"b":2}]}', bad: "{" };

  test.each([
    ["$.fixes", ["cache", "parser", "cache"], "PASS"],
    [".fixes", ["parser", "pars"], "FAIL"],
    [".fixes[]", ["parser", "cache"], "PASS"],
    [".one[]", [1], "PASS"],
    [".one", ["1"], "FAIL"],
    [".name", ["x"], "PASS"],
    [".name", ["y"], "FAIL"],
    [".items", [{ b: 2, a: 1 }], "PASS"],
    [".items", [{ a: 1 }], "FAIL"],
    [".absent", [null], "FAIL"],
    [".name.x", ["x"], "FAIL"],
    ["$", [1], "FAIL"],
    ["--version", ["jq-1.8.2"], "ERROR"],
    [".fixes[", ["parser"], "ERROR"],
  ])("%s with %j is %s", async (path, contains, status) => {
    expect((await resultOf({ kind: "jq_path_contains", file: "a.json", path, contains }, { files })).status).toBe(
      status,
    );
  });

  test.each([
    ["a.json", '`.fixes` lacks `"docs"`'],
    ["absent", "`absent` is missing"],
    ["bad", "`.fixes` failed on `bad`: parse error"],
  ])("on %s fails with the cause", async (file, hint) => {
    const result = await resultOf({ kind: "jq_path_contains", file, path: "$.fixes", contains: ["docs"] }, { files });
    expect([result.status, result.diff_hint]).toEqual(["FAIL", expect.stringContaining(hint)]);
  });
});

test.each([
  ['{"a":0.75}', 0.75, "PASS", 0.75],
  ['{"a":0.5}', 0.75, "FAIL", 0.5],
  ['{"a":0}', undefined, "PASS", 0],
  [undefined, 0.5, "UNAVAILABLE", null],
  ['{"a":1.5}', 0.5, "ERROR", null],
  ['{"a":"0.9"}', 0.5, "ERROR", null],
  ['{"a":1}{"a":1}', 0.5, "ERROR", null],
  ['{"a":nan}', undefined, "ERROR", null],
  ["{}", 0.5, "ERROR", null],
  ["{", 0.5, "ERROR", null],
])("metric_score of %s with minimum %s is %s", async (content, minimum, status, score) => {
  const check = { kind: "metric_score", file: "m", path: "$.a", minimum };
  expect(await resultOf(check, { files: content ? { m: content } : {} })).toMatchObject({ status, score });
});

describe("json_schema", () => {
  const fixes = { type: "array", items: { type: "string" } };
  const schema = { type: "object", required: ["fixes"], properties: { fixes }, additionalProperties: false, "x-by": 1 };

  test.each([
    ['{"fixes":["a"]}', "PASS", ""],
    ['{"fixes":["a",2]}', "FAIL", "`/fixes/1` must be string"],
    ["{}", "FAIL", "must have required property 'fixes'"],
    ['{"fixes":[],"extra":1}', "FAIL", '"extra"'],
    ["Here it is: {}", "FAIL", "is not JSON"],
  ])("on %s is %s, in a file and in the final message", async (text, status, hint) => {
    const results = [
      await resultOf({ kind: "json_schema", schema, file: "a" }, { files: { a: text } }),
      await resultOf({ kind: "json_schema", schema }, { transcript: [says(`\`\`\`json\n${text}\n\`\`\``), ends()] }),
      await resultOf({ kind: "json_schema", schema }, { transcript: text }),
    ];
    for (const result of results) expect(result).toMatchObject({ status, diff_hint: expect.stringContaining(hint) });
  });

  test.each([
    [{ type: "array", prefixItems: [{ format: "date" }] }, "FAIL"],
    [{ $schema: "http://json-schema.org/draft-07/schema#", items: [{ type: "string" }] }, "PASS"],
    [{ items: { $ref: "#word" }, $defs: { word: { $anchor: "word", type: "number" } } }, "FAIL"],
    [{ $async: true, type: "object" }, "ERROR"],
    [{ items: { format: "dait" } }, "ERROR"],
    [{ $ref: "other.json" }, "ERROR"],
    [{ type: "list" }, "ERROR"],
  ])("with the schema %j is %s", async (schema, status) => {
    expect((await resultOf({ kind: "json_schema", schema, file: "a" }, { files: { a: '["x"]' } })).status).toBe(status);
  });

  test.each([
    ["19.99", "PASS"],
    ["1234567.89", "PASS"],
    ["19.991", "FAIL"],
  ])("%s as a multiple of 0.01 is %s", async (a, status) => {
    const check = { kind: "json_schema", schema: { multipleOf: 0.01 }, file: "a" };
    expect((await resultOf(check, { files: { a } })).status).toBe(status);
  });

  test.each([
    ["```json \n{}\n```", "PASS"],
    ["``` json\n{}\n```", "PASS"],
    ["````json\n{}\n````", "PASS"],
    ["~~~\n{}\n~~~", "PASS"],
    ["```\n{}\n```\n```\n{}\n```", "FAIL"],
  ])("the fenced message %j is %s", async (text, status) => {
    const check = { kind: "json_schema", schema: { type: "object" } };
    expect((await resultOf(check, { transcript: [says(text)] })).status).toBe(status);
  });

  test("a missing file fails, and a missing transcript is unavailable", async () => {
    expect((await resultOf({ kind: "json_schema", schema, file: "a" })).status).toBe("FAIL");
    expect((await resultOf({ kind: "json_schema", schema }, { transcript: null })).status).toBe("UNAVAILABLE");
  });
});

describe("human_review", () => {
  const record = { verdict: "PASS", reviewer: "editor-7", rubric_version: "2", timestamp: "2026-11-03" };
  const filesWith = (fields: object) => ({ "human-review.json": JSON.stringify({ ...record, ...fields }) });

  test.each([
    [{}, "PASS", 1],
    [{ verdict: "fail", rationale: "Too long." }, "FAIL", 0],
    [{ score: 0.5, rubric_version: 2 }, "PASS", 0.5],
    [{ status: "pending" }, "PENDING", null],
    [{ verdict: "maybe" }, "ERROR", null],
    [{ reviewer: "" }, "ERROR", null],
    [{ timestamp: undefined }, "ERROR", null],
    [{ score: 2 }, "ERROR", null],
  ])("another producer's record with %j is %s", async (fields, status, score) => {
    expect(await resultOf({ kind: "human_review" }, { files: filesWith(fields) })).toMatchObject({ status, score });
  });

  test("a record that the agent wrote or changed does not count, and one from the fixtures does", async () => {
    const files = filesWith({});
    const statusAfter = async (initial_files: Record<string, string>) =>
      (await resultOf({ kind: "human_review" }, { files, observation: { ...OBSERVED, initial_files } })).status;
    expect(await statusAfter({})).toBe("PENDING");
    expect(await statusAfter({ "human-review.json": sha256("{}") })).toBe("PENDING");
    expect(await statusAfter({ "human-review.json": sha256(files["human-review.json"]) })).toBe("PASS");
  });

  test("a recorded review beats the agent's record", async () => {
    const review = { ...record, verdict: "FAIL", rationale: "Rude." } as Review;
    const result = await resultOf(
      { kind: "human_review" },
      { files: filesWith({}), observation: OBSERVED },
      { review },
    );
    expect(result).toMatchObject({ status: "FAIL", diff_hint: "editor-7 failed it: Rude." });
  });

  test("a pending review shows the rubric, the answer and the files written", async () => {
    const observation = { ...OBSERVED, initial_files: { given: sha256("old"), ".present": sha256("") } };
    const files = { given: "old", "notes.md": "# Notes", ".git/HEAD": "ref" };
    expect(await resultOf({ kind: "human_review", rubric: "Neutral?" }, { files, observation })).toMatchObject({
      passed: null,
      review_required: true,
      expected: "Neutral?",
      preview: { answer: "Done.", files: [{ path: "notes.md", text: "# Notes" }] },
    });
  });
});

test.each([[{ kind: "jq_path_contains", contains: [1] }], [{ kind: "metric_score" }]])(
  "%j with a faulty filter is ERROR even when its file is missing",
  async (check) => {
    expect((await resultOf({ ...check, file: "absent.json", path: ".[" })).status).toBe("ERROR");
  },
);
