import { afterEach, beforeEach, describe, expect, it, vi } from "vitest";
import { promote, recordedRuns, status, trend } from "../../src/commands/history/status.ts";
import { buildReport } from "../../src/compare/report.ts";
import { gatePolicy, recordRun } from "../../src/engine/run-history.ts";
import { appendEvent } from "../../src/store/history.ts";
import { assessPromotion } from "../../src/store/promotion.ts";
import { loadSettings } from "../../src/suite/settings/settings.ts";
import { comparedCase, factsOf } from "../support/outcomes.ts";
import { cleanEnvironment, scratchDir } from "../support/scratch.ts";

const run = (day: number, verdict = "PASS", more = {}) =>
  JSON.stringify({
    event: "run",
    timestamp: `2026-11-${day}T09:00:00Z`,
    run_id: `2026-11-${day}T09-00-00Z-1`,
    skill: "greet",
    trigger: "manual",
    verdict,
    summary: { total: 2, pass: verdict === "PASS" ? 2 : 1 },
    ...more,
  });
const greenDays = (from: number, to: number) => Array.from({ length: to - from + 1 }, (_, index) => run(from + index));
const WEEK = greenDays(14, 20);
const OLD_BYPASS = '{\n  "event": "bypass",\n  "timestamp": "2026-11-18T10:00:00Z",\n  "skill": "greet"\n}';

function setUp(history: string[], config = "{}") {
  const dir = scratchDir({
    "state/history.ndjson": history.map((line) => `${line}\n`).join(""),
    ".opencode/eval-harness.yaml": config,
  });
  const host = {
    cwd: dir,
    env: cleanEnvironment(dir, { EVAL_STATE_DIR: "state" }),
    signal: new AbortController().signal,
    notify: vi.fn(),
  };
  return { host, settings: loadSettings(host) };
}

beforeEach(() => void vi.useFakeTimers({ now: new Date("2026-11-20T12:00:00Z"), toFake: ["Date"] }));
afterEach(() => void vi.useRealTimers());

describe("promotion", () => {
  it.each([
    ["seven green days", WEEK],
    ["seven green days before a day without runs so far", greenDays(13, 19)],
    ["trouble only before those days", [run(12, "FAIL"), '{"event":"bypass"}', '{"torn', run(13), ...WEEK]],
    ["runs that 0.4 left undated", WEEK.map((line) => line.replace(/"timestamp":"[^"]*",/, ""))],
    [
      "a lost A/B run and an interrupted run",
      [...WEEK, run(20, "FAIL", { run_id: "ab-2026-11-20T10-00-00Z-1" }), run(20, "ERROR", { state: "interrupted" })],
    ],
  ])("is due after %s", (_, history) => {
    const { settings } = setUp(history);
    expect(promote(settings, { check: true }).exitCode).toBe(0);
    expect(gatePolicy(settings).blocking).toBe(false);
    expect(promote(settings, {}).exitCode).toBe(0);
    expect(gatePolicy(settings).blocking).toBe(true);
  });

  it.each([
    [
      "two red days",
      [...greenDays(10, 18), run(19, "REGRESSION"), run(20, "FAIL")],
      "did not pass on 2026-11-19, 2026-11-20",
    ],
    ["a red run on an otherwise green day", [...WEEK, run(20, "INDETERMINATE"), run(20)], "did not pass on 2026-11-20"],
    ["six days", greenDays(15, 20), "No run was recorded on 2026-11-14"],
    ["a day whose run had nothing to do", [run(14, "PASS", { summary: { total: 0 } }), ...greenDays(15, 20)], "No run"],
    ["a bypass on several lines", [...WEEK, OLD_BYPASS], "bypassed on 2026-11-18"],
    ["a bypass without a date", [...WEEK, '{"event":"bypass"}'], "bypassed"],
    ["a torn line", [...greenDays(14, 19), '{"event":"by', run(20)], "unreadable line"],
  ])("is refused after %s, unless forced", (_, history, obstacle) => {
    const { settings } = setUp(history);
    expect(assessPromotion(settings).obstacles).toEqual(expect.arrayContaining([expect.stringContaining(obstacle)]));
    expect(promote(settings, {}).exitCode).toBe(2);
    expect(status(settings, {}).document).toMatchObject({ mode: "WARN-ONLY" });
    expect(promote(settings, { force: true }).exitCode).toBe(0);
    expect(status(settings, {}).document).toMatchObject({ mode: "BLOCKING" });
  });

  it.each([
    ["promotion: {auto: true, days: 2}", false, true],
    ["promotion: {auto: true, days: 2}", true, false],
    ["promotion: {auto: true, days: 3}", false, false],
    ["promotion: {days: 2}", false, false],
  ])("follows a passing run with `%s` and a bypass %s: %s", (config, bypassed, promoted) => {
    const { settings, host } = setUp([run(19)], config);
    if (bypassed) appendEvent(settings.stateDir, { event: "bypass", trigger: "pre-push" });
    recordRun(settings, buildReport(factsOf(), [comparedCase("PASS")]), host);
    expect(gatePolicy(settings).blocking).toBe(promoted);
  });
});

describe("the trend", () => {
  it("lists the last runs of a history of 0.5, oldest first, past what is no run", () => {
    const { settings } = setUp([run(17), OLD_BYPASS, run(18, "FAIL"), "garbage", run(19)]);
    expect(trend(settings, { last: 2 }).document).toMatchObject({
      unreadable_lines: 1,
      runs: [{ verdict: "FAIL", pass: 1, total: 2 }, { verdict: "PASS" }],
    });
  });

  it("gives each skill of one run its own verdict", () => {
    const { settings, host } = setUp([]);
    recordRun(settings, buildReport(factsOf(), [comparedCase("PASS"), comparedCase("FAIL", { skill: "style" })]), host);
    expect(recordedRuns(settings)).toMatchObject([{ verdict: "FAIL", total: 2, skills: ["greet", "style"] }]);
    expect(recordedRuns(settings, "greet")).toMatchObject([{ verdict: "PASS", pass: 1, total: 1 }]);
    expect(recordedRuns(settings, "absent")).toEqual([]);
  });
});
