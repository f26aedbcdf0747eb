import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, it, vi } from "vitest";
import { environmentDelta } from "../../src/compare/attribution.ts";
import { createEnvironmentReader } from "../../src/evidence/inputs/environment.ts";
import { openManifest } from "../../src/evidence/manifest/open.ts";
import type { Case } from "../../src/model/case.ts";
import { AbReport } from "../../src/model/results/ab.ts";
import { Cause } from "../../src/model/results/attribution.ts";
import { findBaseline } from "../../src/store/baselines.ts";
import { readHistory } from "../../src/store/history.ts";
import { readDaySpend } from "../../src/store/ledger.ts";
import { isPromoted } from "../../src/store/promotion.ts";
import { openEvidenceIndex } from "../../src/store/reusable-evidence.ts";
import { findReview } from "../../src/store/reviews.ts";
import { findRun, readResults } from "../../src/store/runs.ts";
import { loadSettings } from "../../src/suite/settings/settings.ts";
import { loadSuite } from "../../src/suite/suite.ts";
import { runCli } from "../support/command.ts";
import { readLines } from "../support/echo-project.ts";
import { cleanEnvironment, PROJECT_ROOT, scratchDir } from "../support/scratch.ts";

const SAMPLES = join(PROJECT_ROOT, "fixtures/format-0.6");
const STATE = join(SAMPLES, "state");
const SKILL = { name: "greet", dir: join(SAMPLES, "skills/greet"), root: join(SAMPLES, "skills") };
const PASSED = "2027-01-02T09-15-37Z-16309";
const REGRESSED = "2027-01-02T09-15-52Z-22197";
const MANIFEST = join(STATE, "runs", PASSED, "hi/grading-manifest.json");

const stored = (...path: string[]) => JSON.parse(readFileSync(join(...path), "utf8"));

afterEach(() => void vi.useRealTimers());

// `toMatchObject` with the file itself: a reader may add fields, and may lose or change none.
describe("what 0.6 stored opens whole", () => {
  const baseline = stored(SKILL.dir, "evals/baselines/hi.baseline.json");
  const review = stored(SKILL.dir, "evals/reviews/hi.review.json");

  it("a baseline and a review", () => {
    expect(findBaseline(SKILL, "hi")).toMatchObject({ status: "found", baseline });
    expect(findReview(SKILL, "hi")).toMatchObject(review);
  });

  it("their hashes, which the same files still give", () => {
    const cwd = scratchDir();
    cpSync(SKILL.root, join(cwd, "skills"), { recursive: true });
    const settings = loadSettings({ cwd, env: { HOME: cwd }, signal: new AbortController().signal, notify() {} });
    const { model_id: model, opencode_version: version, node_version, platform } = baseline.env_manifest;
    const now = createEnvironmentReader(settings)(loadSuite(settings).entries[0] as Case, { model, version });
    expect(now).toMatchObject({ inputs_sha: review.inputs_sha, rubric_sha: review.rubric_sha });
    expect(environmentDelta(baseline.env_manifest, { ...now, node_version, platform }).keys_changed).toEqual([]);
  });

  it.each([PASSED, REGRESSED])("the results of run %s", (id) => {
    const { dir } = findRun(STATE, id);
    expect(readResults(dir)).toMatchObject(stored(dir, "results.json"));
  });

  it("the results of an A/B, and the cause that an experiment found", () => {
    const comparison = stored(STATE, "runs/ab-2027-01-02T09-15-40Z-23109/results.json");
    expect(AbReport.parse(comparison)).toMatchObject(comparison);
    const { cause } = stored(STATE, "runs/explain-2027-01-02T09-16-09Z-2744/cause.json");
    expect(Cause.parse(cause)).toMatchObject(cause);
  });

  it("a sealed attempt, which grades as it did, with its votes, review and trajectory", async () => {
    expect(openManifest(MANIFEST).manifest).toMatchObject(stored(MANIFEST));
    const cwd = scratchDir();
    const { code, stdout } = await runCli(["grade", "--strict", `--manifest=${MANIFEST}`], {
      cwd,
      env: cleanEnvironment(cwd),
    });
    const kinds = ["output_contains", "llm_judge", "trajectory", "human_review"];
    expect(code).toBe(0);
    expect(JSON.parse(stdout).checks).toMatchObject(kinds.map((kind) => ({ kind, status: "PASS" })));
  });

  it("the index of reusable evidence", () => {
    const [{ key, made_at }] = readLines(join(STATE, "runs", PASSED, "reuse.ndjson"));
    vi.useFakeTimers({ now: new Date("2027-01-03"), toFake: ["Date"] });
    expect(openEvidenceIndex(join(STATE, "runs/next")).find(key)).toEqual({ manifest: MANIFEST, madeAt: made_at });
  });

  it("the ledger, with its unknown spend settled", () => {
    const lines = readLines(join(STATE, "budget-2027-01-02.ndjson"));
    const spend = readDaySpend({ stateDir: STATE, budget: { timeZone: "UTC" } }, "2027-01-02");
    expect(spend.unknown).toEqual([]);
    expect(spend.measuredUsd).toBeCloseTo(
      lines.reduce((sum, line) => sum + line.cost_usd, 0),
      9,
    );
  });

  it("the history and the promotion", () => {
    const expected = readLines(join(STATE, "history.ndjson")).map((line) => ({
      at: new Date(line.timestamp),
      kind: ["run", "bypass"].includes(line.event) ? line.event : "audit",
      ...(line.event === "run" && { run: line }),
    }));
    expect(readHistory(STATE)).toMatchObject(expected);
    expect(isPromoted(STATE)).toBe(true);
  });
});
