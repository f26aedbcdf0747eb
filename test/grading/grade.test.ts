import fc from "fast-check";
import { expect, test } from "vitest";
import { errorGrade, summariseChecks, unavailableGrade } from "../../src/grading/grade.ts";
import { gradeAttempt } from "../../src/grading/grader.ts";
import { caseWith, evidenceOf, judgeSaying, signal } from "../support/grading.ts";

const check = (status: string, fields = {}): any => ({ status, required: true, dimension: "d", weight: 1, ...fields });

test.each([
  [["PASS", "ABSTAIN", "PENDING", "FAIL", "ERROR"], "ERROR"],
  [["PASS", "UNAVAILABLE", "PENDING", "FAIL"], "FAIL"],
  [["PASS", "UNAVAILABLE", "PENDING"], "NEEDS_REVIEW"],
  [["PASS", "UNAVAILABLE"], "INDETERMINATE"],
  [["PASS", "ABSTAIN"], "INDETERMINATE"],
  [["PASS"], "PASS"],
  [[], "ERROR"],
])("the required checks %j make %s, whatever an optional one is", (statuses, status) => {
  const checks = [...statuses.map((each) => check(each)), check("ERROR", { required: false })];
  expect(summariseChecks(checks).status).toBe(status);
});

test("a dimension is the weighted mean of its checks, unavailable if one is, and there is no overall score", () => {
  const { quality } = summariseChecks([
    check("PASS", { dimension: "tone", score: 1 }),
    check("ABSTAIN", { dimension: "tone", score: null, required: false }),
    check("PASS", { dimension: "__proto__", score: 1, weight: 3 }),
    check("FAIL", { dimension: "__proto__", score: 0, required: false }),
  ]);
  expect(Object.entries(quality.dimensions).map(([name, { score, status }]) => [name, score, status])).toEqual([
    ["__proto__", 0.75, "measured"],
    ["tone", null, "unavailable"],
  ]);
  expect(quality.aggregate).toBeNull();
});

test("a broken attempt and one without evidence have no score", () => {
  expect(errorGrade("a", "timeout", "Too slow.", 3)).toMatchObject({
    status: "ERROR",
    checks: [{ kind: "harness_error", failed_check_id: "timeout:a", diff_hint: "Too slow.", line: 3, score: null }],
  });
  expect(unavailableGrade(caseWith([{ kind: "file_exists", path: "a" }]), "No key.")).toMatchObject({
    status: "INDETERMINATE",
    quality: { dimensions: { file_exists: { score: null } } },
  });
});

test("making a source of evidence unavailable never turns a case into PASS, and never scores 0", async () => {
  const sources = ["transcript", "metric", "trajectory", "review", "judge"] as const;
  const checksOf = (good: boolean): Record<(typeof sources)[number], object[]> => ({
    transcript: [
      { kind: "output_contains", value: good ? "ok" : "absent" },
      { kind: "output_not_contains", value: good ? "absent" : "ok" },
      { kind: "json_schema", schema: { type: good ? "string" : "array" } },
    ],
    metric: [{ kind: "metric_score", file: "metric", path: ".", minimum: good ? 0 : 1 }],
    trajectory: [{ kind: "trajectory", file: "trajectory", forbidden_tools: [good ? "bash" : "read"] }],
    review: [{ kind: "human_review", file: "review" }],
    judge: [{ kind: "llm_judge", rubric: "Fine", target_file: "kept" }],
  });
  const files = {
    metric: "0.5",
    trajectory: '{"seq":1,"type":"tool_call","tool":"read"}',
    review: '{"verdict":"PASS","reviewer":"r","rubric_version":"1","timestamp":"t"}',
    kept: "text",
  };
  const planned = fc.record({ source: fc.constantFrom(...sources), good: fc.boolean(), required: fc.boolean() });
  const lost = fc.subarray([...sources], { minLength: 1 });

  await fc.assert(
    fc.asyncProperty(fc.array(planned, { minLength: 1, maxLength: 4 }), lost, async (plan, gone: string[]) => {
      const checks = plan.flatMap(({ source, good, required }, index) =>
        checksOf(good)[source].map((fields) => ({ ...fields, required: required || index === 0, dimension: source })),
      );
      const evidence = evidenceOf({
        files: Object.fromEntries(Object.entries(files).filter(([name]) => !gone.includes(name))),
        transcript: gone.includes("transcript") ? null : '"ok"',
      });
      const judge = judgeSaying(gone.includes("judge") ? 500 : "1: PASS");
      const { grade } = await gradeAttempt(caseWith(checks), evidence, { signal, judge });
      for (const result of grade.checks.filter(({ dimension }) => gone.includes(dimension))) {
        expect([result.score, grade.quality.dimensions[result.dimension]?.score]).toEqual([null, null]);
        expect(["UNAVAILABLE", "ABSTAIN", "PENDING"]).toContain(result.status);
        if (result.required) expect(grade.status).not.toBe("PASS");
      }
    }),
    { seed: 7, numRuns: 80 },
  );
});
