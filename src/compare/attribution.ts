import type { Attribution, AttributionClass, EnvironmentDelta } from "../model/results/attribution.ts";
import type { Baseline } from "../model/results/baseline.ts";
import type { CaseOutcome } from "../model/results/case-result.ts";
import { caseFlags } from "../model/text.ts";
import { observe, type Remark } from "./observations.ts";

export const NOT_COMPARED: Attribution = { top: "NOT_COMPARED", also_observed: [], evidence: {} };

const NO_BASELINE: Remark = {
  class: "NO_BASELINE",
  sentence: "This case has no baseline, so there is nothing to compare it with.",
  limited: true,
};

/** Says which evidence of a failing case differs from its baseline's. */
export function attribute(outcome: CaseOutcome, baseline: Baseline | undefined, delta: EnvironmentDelta): Attribution {
  const observations = baseline ? observe(baseline, outcome, delta) : [];
  const [top = NO_BASELINE, ...others] = observations;
  const suspects = observations.flatMap((observation) => observation.skills ?? []);
  return {
    top: top.class,
    also_observed: [...new Set(others.map((other) => other.class))].filter((kind) => kind !== top.class),
    evidence: { ...delta, ...(outcome.stability.performed && { stability: outcome.stability }) },
    evidence_strength: top.limited ? "limited" : "direct_hash_observation",
    explanation: [top, ...others].map((observation) => observation.sentence).join(" "),
    // A change that the agent never saw is no lead, and calls for the same step as no change.
    next_step: nextSteps(outcome)[top.class === "CROSS_SKILL_CHANGE" && top.limited ? "UNKNOWN_DRIFT" : top.class],
    ...(suspects.length > 0 && { suspected_skills: suspects }),
  };
}

function nextSteps(outcome: CaseOutcome): Record<AttributionClass, string> {
  const command = (name: string, flag = "") => `\`eval-harness ${name} ${caseFlags(outcome)}${flag}\``;
  return {
    SKILL_CHANGED: `Read the skill's diff, or find the lines by experiment: ${command("explain")}.`,
    CROSS_SKILL_CHANGE: `Read the other skill's diff, or test it by experiment: ${command("explain")}.`,
    FIXTURE_STALE: "Check that the case's checks still fit its fixtures; update them or restore the fixture.",
    MODEL_CHANGED: `Go back, or adapt the skill. To adopt a new model as it is: ${command("rebaseline", " --accept-model-change")}.`,
    PROMPT_CHANGED: "Check that the new prompt still asks for what the checks expect.",
    RUBRIC_CHANGED: "Decide whether the new checks are right; then fix the skill or the checks.",
    ENVIRONMENT_CHANGED: `Run it in the baseline's environment to see whether that matters: ${command("run")}.`,
    TOOL_MANIFEST_CHANGED: "Check that the tools that the skill relies on are still listed, with the same parameters.",
    EVIDENCE_AVAILABILITY_CHANGED: "Restore the missing evidence, then run the case again.",
    NON_DETERMINISTIC_DRIFT:
      "Tighten the skill or the checks, or give the case `mode: adaptive` so that one attempt does not decide.",
    NO_BASELINE: `Make the case pass, then record it: ${command("baseline")}.`,
    UNKNOWN_DRIFT: `Tell noise from a change at the provider: ${command("run", " --stability-samples=5")}.`,
  };
}
