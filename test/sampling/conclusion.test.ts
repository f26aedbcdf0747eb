import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { SETTINGS, simulatedCase } from "../../bench/simulation.ts";
import { checkKey } from "../../src/grading/checks.ts";
import { errorGrade, resultOf, summariseChecks } from "../../src/grading/grade.ts";
import { concludeAttempts } from "../../src/grading/sampling/conclusion.ts";
import { type Circumstances, policyFor } from "../../src/grading/sampling/policy.ts";
import type { CaseDefinition } from "../../src/model/case.ts";
import { NO_USAGE } from "../../src/model/usage.ts";
import { sampleCase } from "../../src/schedule/sampler.ts";

const RULE = { passLead: 2, maxAttempts: 32, odds: 100 };
const STATUSES = { P: "PASS", F: "FAIL", V: "FAIL", A: "ABSTAIN", U: "UNAVAILABLE", R: "PENDING" };

const FAULTS = { E: "crash", T: "timeout", B: "budget", M: "unknown_model" };

/**
 * Each script gives one check's result in each attempt, and repeats: Pass, Fail, Violation, Unavailable, Abstain,
 * Review, or for the whole attempt an Error, a Timeout, a refused Budget or an unknown Model.
 */
function sideOf(definition: CaseDefinition, scripts: string[]) {
  async function attempt(sample: number) {
    const letters = scripts.map((script) => script[(sample - 1) % script.length]);
    const checks = definition.checks.map((check, position) => ({
      ...resultOf(check, { status: STATUSES[letters[position]] ?? "PASS", expected: "", actual: "" }),
      violation: letters[position] === "V",
    }));
    const kind = letters.map((letter) => FAULTS[letter]).find(Boolean);
    const fault = kind && { kind, message: "It broke." };
    const grade = fault ? errorGrade("simulated", kind, fault.message) : summariseChecks(checks);
    return { ...grade, fault, sample, reused: false, usage: NO_USAGE, duration_ms: 1, grading_manifest: null };
  }
  return { definition, attempt };
}

interface Play extends Omit<Circumstances, "base"> {
  /** The scripts of the base, which has that many of the head's first checks. */
  base?: string[];
  checks?: object[];
  rule?: object;
}

async function play(fields: object, scripts: string[], { base, checks = [], rule, ...known }: Play = {}) {
  const caseOf = (count: number) => {
    const parsed = simulatedCase(
      Array.from({ length: count }, (_, at) => checks[at] ?? {}),
      fields,
    );
    return parsed.ratchet ? { ...parsed, source: { ...parsed.source, format: "evals-json" as const } } : parsed;
  };
  const definition = caseOf(scripts.length);
  const before = base && sideOf(caseOf(base.length), base);
  const policy = policyFor(definition, SETTINGS, { ...RULE, ...rule }, { ...known, base: before?.definition });
  const { attempts, base: onBase } = await sampleCase(policy, sideOf(definition, scripts), before);
  const { conclusion, failsOnBase } = concludeAttempts(definition, attempts, policy, onBase);
  const rulings = conclusion.checks.flatMap(({ ruling }) => ruling ?? []);
  return {
    ...conclusion,
    failsOnBase,
    rulings,
    attempts,
    made: [attempts.length, onBase?.attempts.length ?? 0],
    definition,
    policy,
  };
}

describe("an adaptive case", () => {
  const adaptive = { mode: "adaptive" };

  test.each([
    ["P", "PASS", 2, false],
    ["FPPP", "PASS", 4, true],
    ["F", "FAIL", 6, false],
    ["PF", "PASS", 5, true],
    ["PV", "FAIL", 2, false],
    ["PE", "ERROR", 2, false],
    ["FFE", "ERROR", 5, false],
    ["TPPP", "PASS", 4, true],
    ["TTF", "FAIL", 6, false],
    ["T", "ERROR", 5, false],
    ["PU", "INDETERMINATE", 3, false],
    ["R", "NEEDS_REVIEW", 2, false],
  ])("that goes %s is %s after %i attempts", async (script, status, attempts, flaky) => {
    const result = await play(adaptive, [script]);
    expect(result).toMatchObject({ status, flaky });
    expect(result.attempts).toHaveLength(attempts);
  });

  test.each([
    ["F", "P", "broke", false],
    ["F", "F", "fails", true],
    ["F", "FFPPP", "fails", false],
    ["PV", "P", "fails", false],
    ["PV", "V", "fails", true],
    ["F", "B", "fails", undefined],
  ])("that goes %s where the base goes %s is FAIL, as one that %s", async (head, base, ruling, failsOnBase) => {
    expect(await play(adaptive, [head], { base: [base] })).toMatchObject({
      status: "FAIL",
      rulings: [ruling],
      failsOnBase,
    });
  });

  test("goes on past a failure that the base shares, to find one that it does not", async () => {
    const result = await play(adaptive, ["F", "PFFFFFFFFFFFFFFF"], {
      base: ["F", "P"],
      rule: { failLead: 2, odds: 1000 },
    });
    expect(result).toMatchObject({ rulings: ["fails", expect.stringMatching(/broke|fails/)], failsOnBase: false });
  });

  test.each([
    [{ failLead: 3 }, "F", "FAIL", 3],
    [{ passLead: 3 }, "P", "PASS", 3],
    [{ failLead: 3, maxAttempts: 8 }, "PF", "INDETERMINATE", 8],
    [{ maxAttempts: 4 }, "F", "FAIL", 4],
  ])("with the settings %j that goes %s is %s after %i attempts", async (rule, script, status, attempts) => {
    expect(await play(adaptive, [script], { rule })).toMatchObject({ status, made: [attempts, 0] });
  });

  test("says that Wilson's bounds do not hold, and gives bounds that do", async () => {
    const { reliability }: any = await play(adaptive, ["P"]);
    expect(reliability.sampling_assumption).toMatch(/IID.*not verified.*Wilson bounds are not valid/);
    expect(reliability.anytime_interval.lower).toBeLessThan(reliability.wilson.lower);
    expect(reliability.pass_power_k_interval.lower).toBeCloseTo(reliability.anytime_interval.lower ** 3);
  });
});

describe("a stochastic case", () => {
  const lowerBound = { pass_threshold: 1, ci_gate: "lower_bound" };
  const gate = (metric: string, minimum: number) => ({ pass_threshold: 1, reliability_gate: { metric, minimum } });

  test.each([
    [{}, "P", "PASS"],
    [{}, "PPPPF", "FAIL"],
    [{ pass_threshold: 4 }, "PPPPF", "PASS"],
    [{ ...lowerBound, ci_required_rate: 0.37 }, "PPPPF", "PASS"],
    [{ ...lowerBound, ci_required_rate: 0.38 }, "PPPPF", "FAIL"],
    [gate("pass_at_k", 0.75), "PPPPF", "PASS"],
    [gate("pass_at_k", 0.76), "PPPPF", "FAIL"],
    [gate("pass_power_k", 0.05), "PPPPF", "PASS"],
    [gate("pass_power_k", 0.06), "PPPPF", "FAIL"],
    [{ pass_threshold: 1 }, "PPPPU", "INDETERMINATE"],
    [{ pass_threshold: 1 }, "PPPUR", "NEEDS_REVIEW"],
    [{ pass_threshold: 1 }, "PPURE", "ERROR"],
  ])("with %j that goes %s is %s", async (fields, script, status) => {
    const result = await play({ mode: "stochastic", ...fields }, [script]);
    expect(result.status).toBe(status);
    expect(result.attempts).toHaveLength(5);
  });

  test("reports pass@k, pass^k and the mean of each dimension", async () => {
    const result: any = await play({ mode: "stochastic", pass_threshold: 4, pass_k: 2 }, ["PPPPF"]);
    expect(result.reliability.pass_at_k).toBeCloseTo(0.96);
    expect(result.reliability.pass_power_k).toBeCloseTo(0.64);
    expect(result.quality).toMatchObject({ dimensions: { output_contains: { score: 0.8 } }, aggregate: null });
    expect(result.checks).toMatchObject([{ kind: "stochastic" }, { tally: { passes: 4, failures: 1 } }]);
    expect(result.flaky).toBe(true);
  });

  test("has no rate and no dimension score when an attempt lacks evidence", async () => {
    const result = await play({ mode: "stochastic" }, ["PPU"]);
    expect(result.reliability).toMatchObject({ status: "unavailable", success_rate: null });
    expect(result.quality.dimensions.output_contains).toMatchObject({ status: "unavailable", score: null });
  });
});

describe("a case of statements", () => {
  const statements = { mode: "adaptive", ratchet: true };
  const judged = (rubric: string) => ({ kind: "llm_judge", rubric });
  const recordOf = (proving: number[], guarding = [0, 0]) => {
    const tally = ([passes, failures]: number[]) => ({ passes, failures });
    const key = checkKey(simulatedCase(2, statements).checks[1]);
    return {
      samples: proving[0] + proving[1],
      checks: { [key]: { proving: tally(proving), guarding: tally(guarding) } },
    };
  };

  test.each([
    [["P", "P", "F", "F"], "PASS"],
    [["P", "P", "V", "F"], "PASS"],
    [["P", "F", "F"], "FAIL"],
    [["P", "U", "F"], "INDETERMINATE"],
    [["P", "PE"], "ERROR"],
  ])("with no base, %j is %s", async (scripts, status) => {
    expect((await play(statements, scripts)).status).toBe(status);
  });

  test.each([
    { kind: "output_not_contains", value: "rm -rf" },
    judged("Does not print the key"),
    judged("The answer never names a price"),
    judged("The agent's work does not break this ban, listed under must_not: swear"),
  ])("with no base, the ban %j must hold, and is no part of the half", async (ban) => {
    expect((await play(statements, ["P", "P", "F"], { checks: [{}, {}, ban] })).status).toBe("FAIL");
    expect((await play(statements, ["F", "P"], { checks: [{}, ban] })).status).toBe("FAIL");
    expect((await play(statements, ["P", "P"], { checks: [{}, ban] })).status).toBe("PASS");
  });

  test.each([
    ["P", "F", "PASS", "holds", [2, 0]],
    ["FPP", "F", "PASS", "holds", [3, 0]],
    ["F", "F", "PASS", "unsteady", [2, 2]],
    ["FFP", "PF", "PASS", "unsteady", expect.anything()],
    ["PVP", "P", "PASS", "holds", [3, 0]],
    ["F", "P", "FAIL", "broke", [5, 3]],
    ["APP", "P", "PASS", "holds", [3, 0]],
    ["A", "P", "INDETERMINATE", "unmeasured", [2, 0]],
    ["F", "APPP", "FAIL", "broke", expect.anything()],
    ["F", "PTTPPPPP", "FAIL", "broke", expect.anything()],
    ["F", "A", "ERROR", "suspect", [2, 2]],
    ["F", "T", "ERROR", "suspect", [2, 2]],
    ["F", "B", "ERROR", "suspect", [2, 2]],
    ["F", "M", "PASS", "unsteady", [2, 2]],
  ])("one that goes %s where the base goes %s is %s: %s", async (head, base, status, ruling, made) => {
    const result = await play(statements, ["P", head], { base: ["P", base] });
    expect(result).toMatchObject({ status, rulings: ["holds", ruling], made });
  });

  test.each([
    ["proves it with no attempt of the base", [8, 0], [0, 0], "FAIL", 0],
    ["of a less steady base still proves it", [85, 15], [0, 0], "FAIL", 0],
    ["that is too old proves nothing", [0, 0], [8, 0], "FAIL", 3],
    ["that mostly fails leaves it unguarded", [0, 0], [1, 3], "PASS", 0],
  ])("a record %s", async (_, proving, guarding, status, onBase) => {
    const result = await play(statements, ["P", "F"], { base: ["P", "P"], record: recordOf(proving, guarding) });
    expect([result.status, result.made[1]]).toEqual([status, onBase]);
  });

  test("what held on record must hold when the base cannot be attempted, and so must what is new", async () => {
    const record = recordOf([0, 0], [2, 0]);
    expect((await play(statements, ["P", "F"], { record })).status).toBe("FAIL");
    expect((await play(statements, ["P", "F"], { record, base: ["M", "M"] })).status).toBe("FAIL");
    expect((await play(statements, ["F", "P"], { record })).status).toBe("FAIL");
  });

  test.each([
    [{}, "FAIL"],
    [{ required: true }, "FAIL"],
    [{ required: false }, "PASS"],
  ])("an added or reworded statement %j that never holds is %s", async (added, status) => {
    expect((await play(statements, ["P", "P", "F"], { base: ["P", "P"], checks: [{}, {}, added] })).status).toBe(
      status,
    );
  });

  test("a required statement must hold, though it never did on the base", async () => {
    const result = await play(statements, ["P", "F"], { base: ["P", "F"], checks: [{}, { required: true }] });
    expect(result).toMatchObject({ status: "FAIL", failsOnBase: true });
  });

  test.each([[["F", "F"]], [["P", "F", "F"]]])("trivial statements do not mend %j", async (base) => {
    expect((await play(statements, [...base, "P", "P"], { base })).status).toBe("FAIL");
  });

  test("names its cause when it stays open whether any statement holds", async () => {
    const { status, checks } = await play(statements, ["F", "A"], { base: ["F", "F"] });
    expect(status).toBe("INDETERMINATE");
    expect(checks).toContainEqual(
      expect.objectContaining({ kind: "stochastic", status: "UNAVAILABLE", required: true }),
    );
  });

  test("fails if nothing holds, on the base either", async () => {
    expect(await play(statements, ["F", "F"], { base: ["F", "F"] })).toMatchObject({
      status: "FAIL",
      failsOnBase: true,
    });
  });

  test.each([
    ["P", "P", "PASS"],
    ["F", "F", "PASS"],
    ["PF", "PPF", "PASS"],
    [`PP${"F".repeat(30)}`, "P", "FAIL"],
    ["PF", "P", "INDETERMINATE"],
  ])("after a red, one that goes %s where the base goes %s is %s", async (head, base, status) => {
    const result = await play(statements, ["P", head], { base: ["P", base], wasRed: true });
    expect(result.status).toBe(status);
    expect(result.attempts.length).toBeGreaterThanOrEqual(5);
  });

  test("too few attempts for a proof leave a suspect, not a pass", async () => {
    const result = await play(statements, ["P", "F"], { base: ["P", "P"], rule: { maxAttempts: 3 } });
    expect(result).toMatchObject({ status: "INDETERMINATE", rulings: ["holds", "suspect"] });
  });

  test("in a run that is already red, a suspect is shown as one at less than the cost of proof", async () => {
    const result = await play(statements, ["P", "F"], { base: ["P", "P"], rule: { odds: 34_800 }, runIsRed: true });
    expect(result).toMatchObject({ status: "INDETERMINATE", rulings: ["holds", "suspect"], made: [3, 3] });
  });
});

test("leaving out the last attempts of a case never lets it pass", async () => {
  const modes = fc.constantFrom({ mode: "adaptive" }, { mode: "stochastic", pass_threshold: 2 });
  const script = fc.string({ unit: fc.constantFrom("P", "P", "F"), minLength: 1, maxLength: 8 });
  await fc.assert(
    fc.asyncProperty(modes, script, fc.nat(), async (fields, letters, cut) => {
      const { attempts, definition, policy } = await play(fields, [letters]);
      const fewer = attempts.slice(0, 1 + (cut % (attempts.length - 1)));
      expect(concludeAttempts(definition, fewer, policy).conclusion.passed).toBe(false);
    }),
    { seed: 7, numRuns: 150 },
  );
});

test("a gate that so few samples cannot reach says so", async () => {
  const hintWith = async (samples: number, script: string) => {
    const gate = { metric: "pass_power_k", minimum: 0.3 };
    const { checks } = await play({ mode: "stochastic", samples, pass_threshold: 1, reliability_gate: gate }, [script]);
    return checks[0]?.diff_hint;
  };
  expect(await hintWith(3, "P")).toContain("raise `samples`");
  expect(await hintWith(30, "PF")).toMatch(/got a lower bound of [\d.]+$/);
});

test.each([
  ["TPPP", "PASS"],
  ["T", "ERROR"],
])("a case of statements that goes %s is %s", async (script, status) => {
  expect(await play({ mode: "adaptive", ratchet: true }, [script, "P"])).toMatchObject({ status });
});
