import type { Baseline } from "../../model/baseline.ts";
import type { CaseDefinition } from "../../model/case.ts";
import type { SamplingPolicy } from "../../model/sampling.ts";
import type { Settings } from "../../model/settings.ts";
import type { SequentialRule, SuiteSize } from "../../stats/sequential.ts";

const ONE_ATTEMPT: SequentialRule = { passLead: 1, failLead: 1, maxAttempts: 1 };

export function policyFor(
  definition: CaseDefinition,
  settings: Pick<Settings, "sampling" | "wilsonZ">,
  rule: SequentialRule,
  baseline?: Baseline,
): SamplingPolicy {
  const mode = definition.sampling.mode === "unset" ? settings.sampling : definition.sampling.mode;
  const z = settings.wilsonZ;
  if (mode === "stochastic") return { mode, z };
  if (!definition.ratchet) return mode === "single" ? { mode } : { mode, z, rule };
  return { mode: "adaptive", z, rule: mode === "single" ? ONE_ATTEMPT : rule, held: heldChecks(definition, baseline) };
}

/** An id holds only the start of a statement, so the label is compared too. */
function heldChecks(definition: CaseDefinition, baseline: Baseline | undefined): number[] {
  const passed = baseline?.checks.filter((result) => result.status === "PASS") ?? [];
  return definition.checks.flatMap(({ id, label, required }, position) => {
    const held = passed.some((result) => result.failed_check_id === id && (result.label ?? label) === label);
    return required && held ? [position] : [];
  });
}

export function sizeOfSuite(definitions: readonly CaseDefinition[]): SuiteSize {
  const ratcheted = definitions.filter((definition) => definition.ratchet);
  return {
    cases: definitions.length - ratcheted.length,
    statements: ratcheted.reduce((sum, definition) => sum + definition.checks.length, 0),
  };
}
