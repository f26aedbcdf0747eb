import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { errorGrade } from "../../src/grading/grade.ts";
import { gradeAttempt } from "../../src/grading/grader.ts";
import type { CaseResult } from "../../src/model/results/case-result.ts";
import type { Report } from "../../src/model/results/report.ts";
import { renderComment, renderDiff, renderJobSummary } from "../../src/report/formats/comment.ts";
import { caseWith, evidenceOf, signal } from "../support/grading.ts";
import { readAs } from "./markdown.ts";
import {
  attempts,
  CAUSE,
  check,
  GATE_CHANGE,
  mixedCases,
  passing,
  pullRequest,
  regression,
  repeated,
  reportOf,
  result,
} from "./reports.ts";

const WARN_ONLY = { strict: false, blocking: false, max_regressions: null };
const WAIVER = { kind: "waive", by: "maintainer", reason: "the outage is over", own_pull_request: true } as const;

const read = (report: Report) => readAs(renderComment(report)).text;
const onPullRequest = (...cases: CaseResult[]) => reportOf(cases, pullRequest());
const unrun = (name: string, status: "ERROR" | "UNAVAILABLE") =>
  result(name, [check("attempt", status)], { not_run: "No key is set.", attempts: [] });

describe("the first lines", () => {
  const keyless = result("a/b", errorGrade("b", "authentication", "ANTHROPIC_API_KEY is not set.").checks);
  const shortfall = { cases: 1, usd: 2, left_usd: 0 };
  test.each<[string, Report, RegExp]>([
    ["a key", onPullRequest(keyless, regression()), /No working key.*\n+.*To do.*give the run a key.*ANTHROPIC/],
    [
      "the budget",
      reportOf([unrun("a/b", "ERROR")], { ...pullRequest(), shortfall }),
      /budget ran out.*\n+.*eval continue 2/,
    ],
    ["a regression", onPullRequest(result("a/b", [check("x", "ERROR")]), regression()), /1 error.*\n+.*To do.*notes\//],
  ])("lead with the one thing to do about %s", (_, report, opening) => {
    expect(renderComment(report).split("\n").slice(0, 3).join("\n")).toMatch(opening);
  });

  test.each<[string, Report, string]>([
    ["All 2 cases passed in notes", reportOf([passing(), passing("notes/b")]), "PASS (exit 0) · 2 cases: 2 PASS"],
    [
      "1 regression in notes",
      onPullRequest(passing(), regression()),
      "(exit 12) · 2 cases at a1b2c3d4e5f6: 1 PASS · 1 FAIL",
    ],
    [
      "1 error, 1 regression in a, notes",
      reportOf([regression(), result("a/b", [check("x", "ERROR")])]),
      "ERROR (exit 13)",
    ],
    ["1 failure in a", reportOf([result("a/b", [check("x", "FAIL")])]), "FAIL (exit 14)"],
    ["1 case needs review", reportOf([result("a/b", [check("x", "PENDING")])]), "NEEDS_REVIEW (exit 15)"],
    ["1 case lacks evidence", reportOf([result("a/b", [check("x", "ABSTAIN")])]), "INDETERMINATE (exit 16)"],
    [
      "1 gate change to accept",
      reportOf([passing()], pullRequest({ gate_changes: [GATE_CHANGE] })),
      "NEEDS_REVIEW (exit 15)",
    ],
    ["No case is affected by this change", reportOf([], { nothing_affected: true }), "PASS (exit 0)"],
    ["The evaluation is incomplete", reportOf([]), "No case was evaluated"],
    ["The run was interrupted", reportOf([passing()], { state: "interrupted" }), "These results are partial"],
    ["The run has not finished", reportOf([passing()], { state: "started" }), "ERROR (exit 13)"],
    ["1 case not run", reportOf([passing(), unrun("a/b", "ERROR")]), "1 of 2 cases ran"],
    [
      "1 of 2 cases passed, with 1 known failure",
      reportOf([passing(), regression("a/b", { known_failure: "x" })]),
      "1 FAIL (1 known)",
    ],
    ["1 regression in notes", reportOf([regression()], { gate: WARN_ONLY }), "only a warning. With --strict"],
    [
      "1 regression in notes",
      reportOf([regression()], { gate: { ...WARN_ONLY, max_regressions: 0 } }),
      "than the 0 allowed",
    ],
    [
      "1 regression in notes (waived)",
      reportOf([regression()], pullRequest({ decisions: [WAIVER] })),
      "Waived by maintainer on their own pull request: “the outage is over”",
    ],
  ])("say “%s” (%#)", (title, report, detail) => {
    const [first, ...next] = read(report).split("\n");
    expect(first).toContain(title);
    expect(next.slice(0, 3).join("\n")).toContain(detail);
  });
});

describe("a comment on a run with every kind of case", () => {
  const report = reportOf(mixedCases(), pullRequest({ gate_changes: [GATE_CHANGE] }));
  const { text, rows } = readAs(renderComment(report));

  test("lists gate changes first, then cases from the worst", () => {
    expect(rows.slice(0, 4)).toEqual([
      ["Case removed", "notes/breaking", "The case was deleted.", "👀 to accept"],
      ["notes/lists-fixes", "PASS → ❌ FAIL", "cache is missing (passed 0 of 3)", "SKILL_CHANGED"],
      ["notes/tone", "👀 NEEDS_REVIEW", "“The tone is friendly”: no review is recorded", ""],
      ["notes/summary", "❔ INDETERMINATE", "“The summary is accurate” judge: 429 on 3 of 3 votes", ""],
    ]);
  });

  test("gives dimensions with their change, and statements with their tallies", () => {
    expect(rows).toContainEqual(["notes/quality", "accuracy", "0.90", "0.72", "−0.18"]);
    expect(rows).toContainEqual(["triage/labels", "Cites the policy", "❌ FAIL", "1 of 4", "optional"]);
  });

  test.each([
    "by experiment: skills/notes/SKILL.md lines 14-15. With them reverted it passed 2 of 2",
    "+List only the fixes that users asked for.",
    "Expected: expected cache\nActual: something else",
    "eval-harness run --skill=notes --case=lists-fixes",
    "The judge abstained: the provider answered 429 (3 votes)",
    "Thanks for waiting!",
    "/eval review notes/tone pass a1b2c3d4e5f6",
    "/eval accept a1b2c3d4e5f6",
    "/eval rerun notes/summary",
    "/eval waive a1b2c3d4e5f6 REASON",
    "triage/labels passed, but only in 3 of 4 attempts",
    "triage/duplicates still fails (search is not wired up)",
    "$0.41 measured (+25% an attempt against the baseline, over 3 cases)",
    "compared with main at 9f8e7d6 · isolation: bubblewrap",
  ])("says “%s”", (words) => expect(text).toContain(words));

  test("offers no comment commands where nobody can give them", () => {
    const local = readAs(renderDiff(reportOf(mixedCases()))).text;
    expect(local).not.toContain("/eval ");
    expect(local).toContain("eval-harness review --skill=notes --case=tone");
  });
});

test.each<[string, Report, string[]]>([
  [
    "a check that broke and one that was fixed",
    onPullRequest(
      result("a/b", [check("one", "FAIL"), check("two", "PASS", { required: false })], {
        base: [check("one"), check("two", "FAIL", { required: false })],
      }),
    ),
    ["Broken since the baseline: “one”", "Fixed since the baseline: “two”", "1 check fixed"],
  ],
  [
    "the right one of two checks that share an id",
    onPullRequest(
      result("a/b", [check("one", "FAIL", { failed_check_id: "x" }), check("two", "FAIL", { failed_check_id: "x" })], {
        base: [check("one", "PASS", { failed_check_id: "x" }), check("two", "FAIL", { failed_check_id: "x" })],
      }),
    ),
    ["Broken since the baseline: “one”\n"],
  ],
  [
    "the score of a metric that fell short",
    reportOf([result("a/b", [check("accuracy", "FAIL", { kind: "metric_score", score: 0.55, diff_hint: "too low" })])]),
    ["“accuracy” is 0.55: too low"],
  ],
  [
    "that an adaptive case was too mixed to decide",
    reportOf([result("a/b", [check("x", "UNAVAILABLE")], repeated("adaptive", "PASS", "FAIL"))]),
    ["too mixed to decide"],
  ],
  ["a case's type", reportOf([regression("a/b", { evaluation_type: "capability" })]), ["Type", "capability"]],
  [
    "what changed, and the next step",
    onPullRequest(regression()),
    ["SKILL.md changed", "Next step", "/eval explain notes/lists-fixes"],
  ],
  [
    "a failure that the base has too",
    onPullRequest(regression("a/b", { base: [check("cache", "FAIL")] })),
    ["already fails on the base"],
  ],
  [
    "a case that was fixed",
    reportOf([result("a/b", [check("x")], { base: [check("x", "FAIL")] })]),
    ["a/b failed on the base and passes now"],
  ],
  [
    "a known failure that passes",
    reportOf([result("a/b", [check("x")], { known_failure: "old" })]),
    ["Remove the mark"],
  ],
  [
    "the result that a rerun replaced",
    reportOf([result("a/b", [check("x")], { earlier: [{ status: "FAIL", reason: "before the rerun" }] })]),
    ["Earlier: FAIL (before the rerun)"],
  ],
  [
    "each case that was not run",
    onPullRequest(unrun("a/b", "ERROR"), unrun("a/c", "ERROR")),
    ["a/b, a/c. No key is set.", "Unfinished:"],
  ],
  ["the way on without a key", onPullRequest(unrun("a/b", "UNAVAILABLE")), ["in the merge queue", "/eval waive"]],
  [
    "a skill without cases",
    reportOf([], { nothing_affected: true, uncovered_skills: ["bare"] }),
    ["bare changed and has no cases", "eval-harness draft --skill=NAME"],
  ],
  [
    "reused evidence",
    reportOf([result("a/b", [check("x")], { attempts: attempts("PASS").map((each) => ({ ...each, reused: true })) })]),
    ["1 passed (1 reused)"],
  ],
  [
    "precision and recall",
    reportOf([
      result("a/b", [check("x")], { should_trigger: true }),
      result("a/c", [check("x", "FAIL")], { should_trigger: true }),
    ]),
    ["precision 100%, recall 50% (2 of 2 queries measured)"],
  ],
  [
    "an experiment that ran out",
    reportOf([regression("a/b", { cause: { ...CAUSE, outcome: "undecided", summary: "Attempts ran out." } })]),
    ["Cause undecided", "Still in question: skills/notes/SKILL.md lines 14-15"],
  ],
  [
    "who decided what",
    reportOf(
      [passing()],
      pullRequest({
        gate_changes: [{ ...GATE_CHANGE, accepted_by: "owner" }],
        decisions: [{ kind: "accept", by: "owner", own_pull_request: true }],
      }),
    ),
    ["accepted by owner", "owner accepted the gate changes on their own pull request"],
  ],
  [
    "a name with spaces as one word",
    onPullRequest(result("my skill/b", [check("x", "PENDING")])),
    ['/eval review "my skill/b" pass'],
  ],
  [
    "an unknown cost as unknown",
    reportOf([passing()], { spend: { status: "unavailable", usd: null, reason: "x" } }),
    ["cost unavailable"],
  ],
])("a comment shows %s", (_, report, phrases) => {
  for (const phrase of phrases) expect(read(report)).toContain(phrase);
});

test("only a stochastic case is shown with rates and intervals", () => {
  const text = read(reportOf([result("a/b", [check("x")], repeated("stochastic", "PASS", "PASS"))]));
  expect(text).toContain("IID");
  expect(read(reportOf([result("a/b", [check("x")], repeated("adaptive", "PASS", "PASS"))]))).not.toMatch(/IID|pass@/);
});

test("a green comment has no empty sections", () => {
  expect(renderComment(onPullRequest(passing()))).not.toContain("####");
});

describe("size", () => {
  const failures = (count: number, hint: string) =>
    Array.from({ length: count }, (_, index) =>
      result(`notes/case-${index}`, [check("x", "FAIL", { diff_hint: hint, expected: hint, actual: hint })], {
        base: [check("x")],
      }),
    );

  test("2,000 failures fit a comment and a job summary, with the verdict first and the omissions counted", () => {
    const report = onPullRequest(...failures(2000, "界<".repeat(3000)));
    for (const [markdown, limit] of [
      [renderComment(report), 65_536],
      [renderJobSummary(report), 2 ** 20],
    ] as const) {
      const { text, rows } = readAs(markdown);
      expect(Buffer.byteLength(markdown)).toBeLessThan(limit);
      expect(text.split("\n")[0]).toContain("2,000 regressions");
      expect(rows.length).toBeGreaterThan(2);
      expect(text).toContain(`and ${(2000 - rows.length).toLocaleString("en-US")} more cases`);
      expect(text).toContain("How to get to green");
    }
  });

  test("any limit is kept, and the markup stays whole", () => {
    const sizes = fc.record({ count: fc.nat(40), length: fc.nat(5000), limit: fc.integer({ min: 300, max: 30_000 }) });
    const property = fc.property(sizes, ({ count, length, limit }) => {
      const markdown = renderComment(onPullRequest(...mixedCases(), ...failures(count, "é`".repeat(length))), {
        limit,
      });
      const { count: tags, text } = readAs(markdown);
      expect(Buffer.byteLength(markdown)).toBeLessThanOrEqual(limit);
      expect(text.split("\n")[0]).toContain("regression");
      expect(tags("details")).toBe(tags("/details"));
    });
    fc.assert(property, { seed: 34, numRuns: 25 });
  });

  test("100,000 cases fit a comment, and diff.md leaves no case out", () => {
    const [failed, passed] = [regression(), passing()];
    const cases = Array.from({ length: 100_000 }, (_, index) => ({
      ...(index % 20 ? passed : failed),
      case_id: `c${index}`,
    }));
    const report = reportOf(cases, pullRequest());
    expect(renderComment(report)).toContain("5,000 regressions");
    expect(renderDiff(reportOf(cases.slice(0, 4000))).match(/^\| `notes\//gm)).toHaveLength(4000);
  });
});

test("cases that broke for one reason share a row, and do not crowd out a regression", () => {
  const broken = Array.from({ length: 60 }, (_, index) =>
    result(`notes/c${index}`, errorGrade(`c${index}`, "provider", "The provider answered 503.").checks),
  );
  const text = read(reportOf([...broken, regression()]));
  expect(text).toMatch(/60 errors, 1 regression.*notes\/c39 and 20 more.*cache is missing/s);
  expect(text.match(/answered 503/g)).toHaveLength(2);
});

test("a text that was missed is shown once, with what the agent said instead", async () => {
  const checks = ["cache", "parser"].map((value) => ({ kind: "output_contains", value }));
  const { grade } = await gradeAttempt(caseWith(checks), evidenceOf({ transcript: "Nothing was fixed." }), { signal });
  const text = read(reportOf([result("a/b", grade.checks)]));
  expect(text.match(/The agent's answer: Nothing was fixed\./g)).toHaveLength(1);
  expect(text).not.toContain("Actual: absent");
});

test("the command that accepts a gate change is given once", () => {
  const text = read(reportOf([passing()], pullRequest({ gate_changes: [GATE_CHANGE] })));
  expect(text.match(/\/eval accept/g)).toHaveLength(1);
});

test.each([
  ["a pull request", pullRequest()],
  ["a terminal", {}],
])("on %s, graded evidence gets no command that needs the agent", (_, facts) => {
  const graded = { rerun: "eval-harness grade --manifest=out" };
  const cases = (["FAIL", "PENDING", "UNAVAILABLE"] as const).map((status) =>
    result(`external/${status}`, [check("x", status)], graded),
  );
  const text = read(reportOf([regression("external/broken", graded), ...cases], facts));
  expect(text).not.toMatch(/(\/eval|eval-harness) (review|rerun|explain|baseline|rebaseline)/);
  expect(text).toContain("a review must be part of the sealed evidence");
});
