import { describe, expect, it } from "vitest";
import { compareCase } from "../../src/compare/comparison.ts";
import { buildReport } from "../../src/compare/report.ts";
import { listDigests } from "../../src/evidence/inputs/inputs.ts";
import type { EnvironmentManifest } from "../../src/model/environment.ts";
import type { CaseOutcome } from "../../src/model/results/case-result.ts";
import { Status } from "../../src/model/status.ts";
import { attemptOf, baselineOf, checkOf, factsOf, found, outcomeOf } from "../support/outcomes.ts";

describe("a comparison", () => {
  it("is a regression exactly when the case is compared, its baseline passed, and it is FAIL now", () => {
    const regressions = [true, false].flatMap((compared) =>
      (["PASS", "FAIL"] as const).flatMap((before) =>
        Status.options
          .filter(
            (now) =>
              compareCase(outcomeOf(now, { compare_to_baseline: compared }), found(baselineOf(outcomeOf(before))))
                .regression,
          )
          .map((now) => [compared, before, now]),
      ),
    );
    expect(regressions).toEqual([[true, "PASS", "FAIL"]]);
  });

  it("makes a compared case ERROR when its baseline is invalid, and leaves another alone", () => {
    const invalid = { status: "invalid", reason: "The checksum does not match." } as const;
    const result = compareCase(outcomeOf("PASS"), invalid);
    expect(result).toMatchObject({ status: "ERROR", passed: false, regression: false });
    expect(result.checks[0]).toMatchObject({ failed_check_id: "baseline_comparison:hello", diff_hint: invalid.reason });
    expect(compareCase(outcomeOf("PASS", { compare_to_baseline: false }), invalid).status).toBe("PASS");
  });

  it("names a broken and a fixed check although the totals are equal, and the break gates", () => {
    const optional = { required: false };
    const before = outcomeOf("PASS", { checks: [checkOf("a", "PASS"), checkOf("b", "FAIL", optional)] });
    const now = outcomeOf("FAIL", { checks: [checkOf("b", "PASS", optional), checkOf("a", "FAIL")] });
    const result = compareCase(now, found(baselineOf(before)));
    expect(result.baseline).toMatchObject({ broken_checks: ["a"], fixed_checks: ["b"] });
    expect(buildReport(factsOf(), [result]).verdict).toBe("REGRESSION");
  });

  it("pairs checks that share an id in order", () => {
    const before = outcomeOf("PASS", { checks: [checkOf("a", "FAIL"), checkOf("a", "PASS")] });
    expect(compareCase(before, found(baselineOf(before))).baseline).toMatchObject({
      broken_checks: [],
      fixed_checks: [],
    });
  });
});

describe("attribution", () => {
  const coarse = {
    skill_sha: "1",
    skill_bundle_sha: "1",
    per_skill_sha: { greet: "1", style: "1" },
    fixture_sha: "1",
    prompt_sha: "1",
    model_id: "p/old",
  };
  const fine = {
    ...coarse,
    skill_files: { greet: { "SKILL.md": "1", "old.md": "1" } },
    fixture_files: { "in.txt": "1" },
  };
  const ownEdit = { skill_sha: "2", skill_bundle_sha: "2", per_skill_sha: { greet: "2", style: "1" } };
  const siblingEdit = { skill_bundle_sha: "2", per_skill_sha: { greet: "1", style: "2" } };

  function attribute(before: EnvironmentManifest, change: EnvironmentManifest, more: Partial<CaseOutcome> = {}) {
    const baseline = baselineOf(outcomeOf("PASS", { env_manifest: before }));
    return compareCase(outcomeOf("FAIL", { env_manifest: { ...fine, ...change }, ...more }), found(baseline))
      .attribution;
  }

  it.each([
    ["the skill's folder", ownEdit, ["SKILL_CHANGED"]],
    ["a sibling", siblingEdit, ["CROSS_SKILL_CHANGE"]],
    ["only the bundle", { skill_bundle_sha: "2" }, ["SKILL_CHANGED"]],
    ["the fixtures and the model", { fixture_sha: "2", model_id: "p/new" }, ["FIXTURE_STALE", "MODEL_CHANGED"]],
    ["the prompt, which that hash covers", { ...ownEdit, prompt_sha: "2" }, ["SKILL_CHANGED", "PROMPT_CHANGED"]],
    ["only what it lacks", { rubric_sha: "2", tool_manifest_sha: "2", runner: "opencode" }, ["UNKNOWN_DRIFT"]],
  ])("follows 0.5 for an older baseline when the change is %s", (_, change, classes) => {
    const { top, also_observed } = attribute(coarse, change);
    expect([top, ...also_observed]).toEqual(classes);
  });

  it("lets the finer hashes decide when both sides have them", () => {
    expect(attribute(fine, { ...ownEdit, fixture_sha: "2", prompt_sha: "2" })).toMatchObject({
      top: "PROMPT_CHANGED",
      also_observed: [],
    });
  });

  it("names each file and both models, and keeps only what differs as evidence", () => {
    const attribution = attribute(fine, {
      ...ownEdit,
      model_id: "p/new",
      skill_files: { greet: { "SKILL.md": "2", "new.md": "1" } },
    });
    expect(attribution.explanation).toBe(
      "In `greet`, `SKILL.md` changed and `new.md` was added and `old.md` was removed. The model changed from `p/old` to `p/new`.",
    );
    expect(attribution.next_step).toContain("eval-harness explain --skill=greet --case=hello");
    expect(attribution.evidence.details).toHaveProperty("per_skill_sha", {
      baseline: { greet: "1" },
      current: { greet: "2" },
    });
  });

  it("suggests no command for evidence that was made elsewhere", () => {
    expect(attribute(fine, ownEdit, { rerun: "eval-harness grade --manifest=a.json" }).next_step).toBeUndefined();
  });

  it.each([
    ["a 41st file", 40, "In `greet`, `notes/` changed."],
    ["a 40th file", 39, "In `greet`, `notes/38.md` was added."],
  ])("does not take %s for the loss of the others", (_, count, explanation) => {
    const listing = (length: number) => {
      const paths = Array.from({ length }, (_, at) =>
        at === 0 ? "SKILL.md" : at < 3 ? `bin/${at}` : `notes/${at - 1}.md`,
      );
      return { skill_files: { greet: listDigests(paths.sort().map((path) => ({ path, content: path }))).entries } };
    };
    expect(attribute({ ...fine, ...listing(count) }, listing(count + 1)).explanation).toBe(explanation);
  });

  it("finds no change of a skill in the renaming of its folder", () => {
    const before = { ...fine, skill_under_test: "hail", skill_files: { hail: fine.skill_files.greet } };
    expect(attribute(before, { skill_under_test: "greet", prompt_sha: "2" })).toMatchObject({
      top: "PROMPT_CHANGED",
      also_observed: [],
    });
  });

  it("names each setting that the agent's digest covers", () => {
    const { explanation } = attribute({ ...fine, agent_settings_sha: "1" }, { agent_settings_sha: "2" });
    expect(explanation).toContain("`opencode`, `env`, `network`, `mcp` or `temperature`");
  });

  it("mentions a skill that the case does not load only when nothing else changed", () => {
    expect(attribute(fine, siblingEdit)).toMatchObject({
      top: "CROSS_SKILL_CHANGE",
      evidence_strength: "limited",
      suspected_skills: ["style"],
    });
    expect(attribute(fine, { ...siblingEdit, model_id: "p/new" })).toMatchObject({
      top: "MODEL_CHANGED",
      also_observed: [],
    });
  });

  it("ignores the model and OpenCode for a portable baseline, and nothing else", () => {
    const portable = { ...fine, opencode_version: "1", platform: "Darwin-arm64", portable: true };
    const elsewhere = { model_id: "p/new", opencode_version: "2", platform: "Linux-x86_64" };
    expect(attribute(portable, elsewhere)).toMatchObject({ top: "ENVIRONMENT_CHANGED", also_observed: [] });
  });

  it("adds uneven attempts to a change, and evidence that has gone missing", () => {
    const attempts = [attemptOf("PASS"), attemptOf("FAIL"), attemptOf("FAIL")];
    const checks = [checkOf("a", "UNAVAILABLE"), checkOf("b", "FAIL")];
    expect(attribute(fine, { prompt_sha: "2" }, { attempts, checks })).toMatchObject({
      top: "PROMPT_CHANGED",
      also_observed: ["EVIDENCE_AVAILABILITY_CHANGED", "NON_DETERMINISTIC_DRIFT"],
    });
  });

  it.each(Status.options.filter((status) => status !== "FAIL"))("is not made for %s", (status) => {
    expect(attribute(fine, ownEdit, { status }).top).toBe("NOT_COMPARED");
  });
});
