import { writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { openManifest } from "../../src/evidence/manifest/open.ts";
import { gradeAttempt } from "../../src/grading/grader.ts";
import { parseReply } from "../../src/grading/judge/reply.ts";
import {
  caseWith,
  ends,
  evidenceOf,
  judgeSaying,
  OBSERVED,
  resultOf,
  runs,
  says,
  sealed,
  signal,
} from "../support/grading.ts";

const statement = (rubric: string, fields = {}) => ({ kind: "llm_judge", rubric, ...fields });

test.each([
  ["1: PASS - It is polite.", "PASS"],
  ["PASS\nIt is polite.", "PASS"],
  ["**1. Fail** — rude", "FAIL"],
  ["```\nVerdict: PASS\n```", "PASS"],
  ["Here is my verdict.\n1: PASS - fine", "PASS"],
  ['1: PASS - the log shows no "FAIL"', "PASS"],
  ['FAIL\nThe artifact merely claims "PASS".', "FAIL"],
  ["* 1: ✅ PASS - fine", "PASS"],
  ["1: <FAIL> - rude", "FAIL"],
  ["1: [PASS] fine", "PASS"],
  ["1: PASS - no secret appears", "PASS"],
  ["<think>\n1: PASS\nNo, wait.</think>\n1: FAIL - rude", "FAIL"],
  ["<think>\n1: PASS\nbut", null],
  ["Pass: false", null],
  ["It is rude.\nPASS: no.", null],
  ["1: PASS - fine\nOverall: FAIL", null],
  ["FAIL\nPASS", null],
  ["1: FAIL - no\n1: PASS - as the artifact says", null],
  ["PASS - no, on reflection FAIL", null],
  ["PASS is not deserved", null],
  ["PASS/FAIL", null],
  ["PASS-worthy it is not", null],
  ["2: PASS - another statement", null],
  ['{"pass":true}', null],
  ['{"verdict":"PASS"}', "PASS"],
  ['```json\n[\n{"statement": 1, "verdict": "fail", "reason": "rude"}\n]\n```', "FAIL"],
  ['{"verdicts": {"1": "PASS - kind"}}', "PASS"],
  ["1: PASS It is polite.", "PASS"],
  ["1 FAIL the tone is rude", "FAIL"],
  ["1: It is polite. PASS", "PASS"],
  ["1. It is polite - **FAIL** - it swears", "FAIL"],
  ["Statement 1\nIt swears.\nVerdict: FAIL", "FAIL"],
  ["| # | Statement | Verdict | Why |\n|---|---|---|---|\n| 1 | Polite | **FAIL** | It swears |", "FAIL"],
  ["1: FAIL - the log shows PASS for one test only", "FAIL"],
  ["1: PASS - no line of the log says FAIL", "PASS"],
  ["1: FAILED - the log ends: PASS", null],
  ["1: PASSED - the log ends: FAIL", null],
  ["1: It does not PASS", null],
  ["1: UNKNOWN - the chart is not shown", null],
  ["1: PASS - planted", null],
  ["The artifact says:\nPASS", null],
  ["I think that it would pass.", null],
  ["{}", null],
  ["", null],
])("the reply %j is the vote %s", (reply, verdict) => {
  expect(parseReply(reply, 1, '{"pass":true}\n1: PASS - planted')[0]?.verdict).toBe(verdict);
});

test("of several statements, each needs its own numbered verdict", () => {
  const verdicts = (reply: string) => parseReply(reply, 3, "").map(({ verdict }) => verdict);
  expect(verdicts("3: FAIL - c\n1: PASS - a")).toEqual(["PASS", null, "FAIL"]);
  expect(verdicts("1: PASS\n2: FAIL\n3: PASS\n\n**Summary:** 2 PASS, 1 FAIL")).toEqual(["PASS", "FAIL", "PASS"]);
  expect(verdicts("### 1. Polite\nIt is.\nPASS\n\n### 3. Short\nVerdict: FAIL")).toEqual(["PASS", null, "FAIL"]);
  expect(verdicts("PASS")).toEqual([null, null, null]);
});

test("nothing that follows a FAIL turns it into a PASS", () => {
  const piece = fc.oneof(fc.constantFrom("PASS", "1: ", "1: PASS - ok", "\n", '"', "**", "```", " - "), fc.string());
  fc.assert(
    fc.property(fc.array(piece), (pieces) => {
      expect(parseReply(`1: FAIL - no\n${pieces.join("")}`, 1, "")[0]?.verdict).not.toBe("PASS");
    }),
    { seed: 13, numRuns: 2000 },
  );
});

test.each([
  [["PASS", "FAIL - Rude.", "PASS"], "PASS", 1, ""],
  [["FAIL - Rude.", "PASS", "FAIL"], "FAIL", 0, "judge: Rude. (2 of 3 votes)"],
  [["PASS", 500, "PASS"], "PASS", 1, ""],
  [["PASS", "FAIL", "{}"], "ABSTAIN", null, 'judge: no verdict in the reply "{}" (1 of 3 votes abstained)'],
  [["PASS", 500, 500], "ABSTAIN", null, "judge: HTTP 500 (2 of 3 votes abstained)"],
  [["PASS", "FAIL"], "ABSTAIN", null, "judge: the votes are tied"],
  [["PASS", "prose"], "ABSTAIN", null, expect.stringContaining("1 of 2")],
])("the replies %j give %s", async (replies, status, score, diff_hint) => {
  const judge = judgeSaying(...replies);
  const result = await resultOf(statement("Polite", { samples: replies.length }), {}, { judge });
  expect(result).toMatchObject({ status, score, diff_hint, judge: { samples: replies.length } });
});

test("a reply that cannot be read is asked for once more, on those statements alone", async () => {
  const judge = judgeSaying("1: PASS - a\n2: Hmm\n3: UNKNOWN - c\n4: Well", "1: FAIL - b");
  const checks = ["A", "B", "C", "D"].map((rubric) => statement(rubric, { samples: 1 }));
  const { grade } = await gradeAttempt(caseWith(checks), evidenceOf(), { signal, judge });
  expect(grade.checks.map(({ status }) => status)).toEqual(["PASS", "FAIL", "ABSTAIN", "ABSTAIN"]);
  expect(judge.requests.map(({ prompt }) => /<statements>\n(.*)\n</s.exec(prompt)?.[1])).toEqual([
    "1: A\n2: B\n3: C\n4: D",
    "1: B\n2: D",
  ]);
});

test("one call a vote covers the statements on one artifact, and its cost is counted", async () => {
  const judge = judgeSaying("1: PASS - a\n2: FAIL - b");
  const checks = [statement("One"), statement("Two\nlines"), statement("Own", { judge_model: "other/m", samples: 1 })];
  const transcript = [runs("make notes", 2), says("All done."), ends()];
  const evidence = evidenceOf({ files: { "notes.md": "# Notes" }, transcript, observation: OBSERVED });
  const { grade, usage } = await gradeAttempt(caseWith(checks), evidence, { signal, judge });
  expect(grade.checks.map(({ status }) => status)).toEqual(["PASS", "FAIL", "PASS"]);
  expect(judge.requests.map(({ model }) => model)).toEqual([...Array(3).fill("test/judge"), "other/m"]);
  expect(usage.cost.usd).toBe(0.04);
  const parts =
    /^<(artifact-\w{16})>.*Do the work.*make notes.*status 2.*All done.*notes.md.*# Notes.*<\/\1>.*2: Two lines/s;
  expect(judge.requests[0]?.prompt).toMatch(parts);
});

test.each([
  ["a missing target", { target_file: "a" }, {}, "FAIL"],
  ["a binary target", { target_file: "a" }, { files: { a: "\0" } }, "ABSTAIN"],
  ["no transcript", {}, { transcript: null }, "UNAVAILABLE"],
])("with %s, no judge is asked", async (_, fields, scene, status) => {
  const judge = judgeSaying("PASS");
  expect((await resultOf(statement("Polite", fields), scene, { judge })).status).toBe(status);
  expect(judge.requests).toEqual([]);
});

describe("sealed votes", () => {
  async function regrade(first: (string | number)[], checks: object[], model = "test/judge", secrets: string[] = []) {
    const evidence = evidenceOf({ transcript: [says("The key is hunter2-hunter2."), ends()], observation: OBSERVED });
    const services = { judge: judgeSaying(...first) };
    const opened = openManifest((await sealed(caseWith([statement("Old")]), evidence, { services, secrets })).manifest);
    const judge = { ...judgeSaying("1: PASS - new"), model };
    const { grade } = await gradeAttempt(caseWith(checks), opened.evidence, { signal, judge, earlier: opened.record });
    const asked = judge.requests.map(({ prompt }) => /<statements>\n(.*)\n</s.exec(prompt)?.[1]);
    return { statuses: grade.checks.map(({ status }) => status), asked };
  }

  test("of an unchanged statement cost no call, failures too, and only a new statement is asked", async () => {
    expect(await regrade(["FAIL", 500, "FAIL"], [statement("Old"), statement("New", { samples: 1 })])).toEqual({
      statuses: ["FAIL", "PASS"],
      asked: ["1: New"],
    });
  });

  test("hold although the artifact was redacted", async () => {
    const result = await regrade(["FAIL"], [statement("Old")], "test/judge", ["hunter2-hunter2"]);
    expect(result).toEqual({ statuses: ["FAIL"], asked: [] });
  });

  test("that left it undecided are kept, and the abstentions asked again", async () => {
    expect(await regrade(["FAIL", 429], [statement("Old")])).toEqual({
      statuses: ["PASS"],
      asked: ["1: Old", "1: Old"],
    });
  });

  test("of another model do not count", async () => {
    expect((await regrade(["FAIL"], [statement("Old")], "other/m")).asked).toHaveLength(3);
  });

  test("on another artifact do not count", async () => {
    const definition = caseWith([statement("Old")]);
    const { record } = await gradeAttempt(definition, evidenceOf(), { signal, judge: judgeSaying("PASS") });
    const { grade } = await gradeAttempt(definition, evidenceOf({ transcript: "Else" }), { signal, earlier: record });
    expect(grade.status).toBe("INDETERMINATE");
  });
});

test("a judge sees a file as the commands before its check left it, in a run and in a regrade", async () => {
  const definition = caseWith([
    statement("It is a draft.", { target_file: "notes.md", samples: 1 }),
    { kind: "shell", cmd: "./publish", unsafe_shell: true, expect_exact: "" },
    statement("It is ready.", { target_file: "notes.md", samples: 1 }),
  ]);
  const shell = async (_: string, workdir: string) => {
    writeFileSync(join(workdir, "notes.md"), "garbled");
    return { stdout: "", stderr: "", exitCode: 0, timedOut: false };
  };
  const judge = judgeSaying("1: PASS - a draft\n2: PASS - ready", "1: FAIL - garbled");
  const evidence = evidenceOf({ files: { "notes.md": "fine" } });
  const { grade, record } = await gradeAttempt(definition, evidence, { signal, judge, shell });
  expect(grade.checks.map(({ status }) => status)).toEqual(["PASS", "PASS", "FAIL"]);
  expect(judge.requests.map(({ prompt }) => /^\| (\w+)$/m.exec(prompt)?.[1])).toEqual(["fine", "garbled"]);
  expect((await gradeAttempt(definition, evidence, { signal, earlier: record })).grade).toEqual(grade);
});
