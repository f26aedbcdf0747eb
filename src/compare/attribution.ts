import { isDeepStrictEqual } from "node:util";
import { shortenAlike } from "../evidence/inputs/inputs.ts";
import type { EnvironmentManifest } from "../model/environment.ts";
import type { Attribution, AttributionClass, EnvironmentDelta } from "../model/results/attribution.ts";
import type { Baseline } from "../model/results/baseline.ts";
import { type CaseOutcome, caseCommand, isOnlyGraded } from "../model/results/case-result.ts";
import { pairChecks } from "../model/results/check-result.ts";
import { MOST_NAMES, nameList } from "../model/text.ts";
import { isJsonObject } from "../system/json-values.ts";

/** These only repeat other keys, and the last three hold the model, which a portable baseline ignores. */
const DIGESTS = ["truth_sha", "inputs_sha", "noticed_sha", "outline_sha"];
const NEVER_COMPARED = ["schema_version", "timestamp", "portable", ...DIGESTS];
const NOT_PORTABLE = ["model_id", "opencode_version"];

/** One kind of evidence that differs from the baseline's, in a sentence. */
interface Remark {
  class: AttributionClass;
  sentence: string;
  skills?: string[];
  /** It says little about this case. */
  limited?: boolean;
}

interface ResultPair {
  outcome: CaseOutcome;
  before: EnvironmentManifest;
  now: EnvironmentManifest;
  changed(key: string): boolean;
}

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
  // A change that the agent never saw is no lead, and calls for the same step as no change.
  const lead = top.class === "CROSS_SKILL_CHANGE" && top.limited ? "UNKNOWN_DRIFT" : top.class;
  return {
    top: top.class,
    also_observed: [...new Set(others.map((other) => other.class))].filter((kind) => kind !== top.class),
    evidence: { ...delta, ...(outcome.stability.performed && { stability: outcome.stability }) },
    evidence_strength: top.limited ? "limited" : "direct_hash_observation",
    explanation: [top, ...others].map((observation) => observation.sentence).join(" "),
    next_step: isOnlyGraded(outcome) ? undefined : nextSteps(outcome)[lead],
    ...(suspects.length > 0 && { suspected_skills: suspects }),
  };
}

function nextSteps(outcome: CaseOutcome): Record<AttributionClass, string> {
  const command = (name: string, flag = "") => `\`${caseCommand(name, outcome)}${flag}\``;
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

/** Never empty. */
function observe(baseline: Baseline, outcome: CaseOutcome, delta: EnvironmentDelta): Remark[] {
  const [before, now] = [baseline.env_manifest, outcome.env_manifest];
  const changed = (key: string) => delta.keys_changed.includes(key);
  const sides = { outcome, before, now, changed };
  const hash = (key: string, sentence: string) => (changed(key) ? sentence : "");
  const value = (key: string, subject: string) =>
    hash(key, `${subject} changed from \`${before[key]}\` to \`${now[key]}\`.`);
  const { runner = "opencode" } = now;
  const agent = runner === "opencode" ? "OpenCode" : `The version of \`${runner}\``;
  const agentSettings = "The agent's settings (`opencode`, `env`, `network`, `mcp` or `temperature`) changed.";
  const toolManifest: Remark =
    now.tool_manifest_sha === undefined
      ? { class: "EVIDENCE_AVAILABILITY_CHANGED", sentence: "The baseline had a tool manifest, and this run has none." }
      : { class: "TOOL_MANIFEST_CHANGED", sentence: "The tool manifest changed." };

  // In order of precedence. A sentence is empty where there is nothing to say.
  const remarks: Remark[] = [
    { class: "SKILL_CHANGED", sentence: ownSkill(sides) },
    { class: "CROSS_SKILL_CHANGE", ...otherSkills(sides) },
    { class: "FIXTURE_STALE", sentence: fixtures(sides) },
    { class: "MODEL_CHANGED", sentence: value("model_id", "The model") },
    // `opencode_version` is the version of whichever runner. Those of two runners cannot be compared.
    { class: "MODEL_CHANGED", sentence: changed("runner") ? "" : value("opencode_version", agent) },
    { class: "PROMPT_CHANGED", sentence: hash("prompt_sha", "The case's prompt changed.") },
    { class: "RUBRIC_CHANGED", sentence: hash("rubric_sha", "The case's checks changed.") },
    { class: "ENVIRONMENT_CHANGED", sentence: value("node_version", "Node") },
    { class: "ENVIRONMENT_CHANGED", sentence: value("platform", "The platform") },
    { class: "ENVIRONMENT_CHANGED", sentence: value("runner", "The runner") },
    { class: "ENVIRONMENT_CHANGED", sentence: hash("runner_config_sha", "The runner's settings changed.") },
    { class: "ENVIRONMENT_CHANGED", sentence: hash("agent_settings_sha", agentSettings) },
    ...(changed("tool_manifest_sha") ? [toolManifest] : []),
    { class: "EVIDENCE_AVAILABILITY_CHANGED", sentence: lostEvidence(baseline, outcome) },
    { class: "NON_DETERMINISTIC_DRIFT", sentence: unevenAttempts(outcome), limited: true },
  ];
  const seen = remarks.filter(({ sentence }) => sentence !== "");
  return seen.length > 0 ? seen : [unloadedSkills(sides) ?? nothingChanged(before)];
}

function ownSkill(sides: ResultPair): string {
  const { before, now, outcome, changed } = sides;
  if (before.skill_files && now.skill_files) {
    const files = changedFiles(
      before.skill_files[before.skill_under_test ?? outcome.skill],
      now.skill_files[outcome.skill],
    );
    return files && `In \`${outcome.skill}\`, ${files}.`;
  }
  if (changed("skill_sha")) {
    return `The folder of \`${outcome.skill}\` changed. This older baseline's hash covers its cases and fixtures too.`;
  }
  const isUnplaced = changed("skill_bundle_sha") && changedSiblings(sides).length === 0;
  return isUnplaced ? "The skills folder changed. This older baseline does not say in which skill." : "";
}

function otherSkills(sides: ResultPair): Pick<Remark, "skills" | "sentence"> {
  const { before, now, outcome, changed } = sides;
  if (!before.skill_files || !now.skill_files) {
    const skills = changed("skill_bundle_sha") && !changed("skill_sha") ? changedSiblings(sides) : [];
    return { skills, sentence: skills.length > 0 ? `Other skills changed: ${nameList(skills)}.` : "" };
  }
  if (changed("rivals_sha")) {
    const skills = changedSiblings(sides);
    const names = skills.length > 0 ? `: ${nameList(skills)}` : "";
    return { skills, sentence: `The skills loaded as rivals changed${names}.` };
  }
  const own = [outcome.skill, before.skill_under_test];
  const skills = differingKeys(before.skill_files, now.skill_files).filter((name) => !own.includes(name));
  const sentences = skills.slice(0, MOST_NAMES).map((name) => {
    const [earlier, later] = [before.skill_files?.[name], now.skill_files?.[name]];
    if (!earlier || !later) return `The case ${later ? "now loads" : "no longer loads"} \`${name}\`.`;
    return `In \`${name}\`, which the case loads, ${changedFiles(earlier, later)}.`;
  });
  return { skills, sentence: sentences.join(" ") };
}

/** An agent never sees these, so they are worth a word only when there is nothing else to say. */
function unloadedSkills(sides: ResultPair): Remark | undefined {
  const skills = changedSiblings(sides).filter((name) => !Object.hasOwn(sides.now.skill_files ?? {}, name));
  if (skills.length === 0 || sides.now.rivals_sha !== undefined) return undefined;
  const sentence = `None of this case's inputs changed, only skills that it does not load: ${nameList(skills)}.`;
  return { class: "CROSS_SKILL_CHANGE", skills, sentence, limited: true };
}

function changedSiblings({ before, now, outcome, changed }: ResultPair): string[] {
  if (!changed("per_skill_sha")) return [];
  return differingKeys(before.per_skill_sha, now.per_skill_sha).filter((name) => name !== outcome.skill);
}

function fixtures({ before, now, changed }: ResultPair): string {
  if (!before.fixture_files || !now.fixture_files) {
    return changed("fixture_sha") ? "Something in `evals/fixtures/` changed." : "";
  }
  // The tool manifest reaches the workdir as a fixture, but has classes of its own.
  const others = (files: Record<string, string>) => {
    const manifests = changed("tool_manifest_sha") ? [before.tool_manifest_sha, now.tool_manifest_sha] : [];
    const isManifest = (digest: string) => manifests.some((sha) => sha !== undefined && digest.startsWith(sha));
    return Object.fromEntries(Object.entries(files).filter(([, digest]) => !isManifest(digest)));
  };
  const files = changedFiles(others(before.fixture_files), others(now.fixture_files));
  return files && `Among the case's fixtures, ${files}.`;
}

function lostEvidence(baseline: Baseline, outcome: CaseOutcome): string {
  const lost = pairChecks(baseline.checks, outcome.checks)
    .filter(({ before, now }) => ["PASS", "FAIL"].includes(before.status) && now.status === "UNAVAILABLE")
    .map(({ now }) => now.label ?? now.failed_check_id);
  return lost.length > 0 ? `Evidence that the baseline had is now unavailable for ${nameList(lost)}.` : "";
}

function unevenAttempts({ stability, attempts }: CaseOutcome): string {
  if (stability.performed && !stability.byte_identical) {
    return `${stability.samples} runs on the same inputs did not all pass and fail the same checks.`;
  }
  const passes = attempts.filter((attempt) => attempt.status === "PASS").length;
  if (passes === 0 || passes === attempts.length) return "";
  return `On the same inputs, ${passes} of ${attempts.length} attempts passed.`;
}

function nothingChanged({ portable }: EnvironmentManifest): Remark {
  const caveat = portable ? " This baseline is portable, so the model and the agent's version were not compared." : "";
  return {
    class: "UNKNOWN_DRIFT",
    sentence: `No input that the baseline records has changed.${caveat}`,
    limited: true,
  };
}

/** "`SKILL.md` changed and `a.md` was added", or "" if nothing did. */
function changedFiles(earlier: Record<string, string> = {}, later: Record<string, string> = {}): string {
  const [before = {}, now = {}] = shortenAlike(earlier, later);
  const paths = differingKeys(before, now);
  const added = paths.filter((path) => !Object.hasOwn(before, path));
  const removed = paths.filter((path) => !Object.hasOwn(now, path));
  const edited = paths.filter((path) => Object.hasOwn(before, path) && Object.hasOwn(now, path));
  const clause = (these: string[], one: string, many = one) =>
    these.length === 0 ? [] : [`${nameList(these)} ${these.length === 1 ? one : many}`];
  return [
    ...clause(edited, "changed"),
    ...clause(added, "was added", "were added"),
    ...clause(removed, "was removed", "were removed"),
  ].join(" and ");
}

/** The keys that both manifests have and that differ. Of a map, the details hold only the entries that differ. */
export function environmentDelta(baseline: EnvironmentManifest, current: EnvironmentManifest): EnvironmentDelta {
  const ignored = baseline.portable ? [...NEVER_COMPARED, ...NOT_PORTABLE] : NEVER_COMPARED;
  // The loss of the tool manifest is itself evidence, provided that the case got as far as looking for it.
  const isRecorded = (key: string) =>
    current[key] !== undefined || (key === "tool_manifest_sha" && current.prompt_sha !== undefined);
  const changed = differingKeys(baseline, current).filter(
    (key) => !ignored.includes(key) && baseline[key] !== undefined && isRecorded(key),
  );
  return {
    keys_changed: changed,
    details: Object.fromEntries(changed.map((key) => [key, difference(baseline[key], current[key])])),
  };
}

function differingKeys(before: Record<string, unknown> = {}, after: Record<string, unknown> = {}): string[] {
  const keys = new Set([...Object.keys(before), ...Object.keys(after)]);
  return [...keys].filter((key) => !isDeepStrictEqual(before[key], after[key])).sort();
}

function difference(baseline: unknown, current: unknown): { baseline: unknown; current: unknown } {
  if (!isJsonObject(baseline) || !isJsonObject(current))
    return { baseline: baseline ?? null, current: current ?? null };
  const entries = differingKeys(baseline, current).map((key) => ({ key, ...difference(baseline[key], current[key]) }));
  return {
    baseline: Object.fromEntries(entries.map((entry) => [entry.key, entry.baseline])),
    current: Object.fromEntries(entries.map((entry) => [entry.key, entry.current])),
  };
}
