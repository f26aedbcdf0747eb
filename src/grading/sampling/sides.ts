import type { Fault } from "../../model/agent.ts";
import type { CaseDefinition } from "../../model/case.ts";
import type { AttemptResult } from "../../model/results/case-result.ts";
import type { Tally } from "../../model/sampling.ts";
import { tallyOf } from "../../stats/sequential.ts";
import { checkKey } from "../checks.ts";
import { resultOf, summariseChecks } from "../grade.ts";
import { resultsOfCheck } from "./state.ts";

/** The attempts of the base that were made beside the head's. */
export interface BaseSide {
  definition: CaseDefinition;
  attempts: readonly AttemptResult[];
}

/** The scheduler has already tried these again. */
const OUTAGES: Fault["kind"][] = ["rate_limit", "provider", "infrastructure", "budget", "cancelled"];

export function timedOut({ fault }: Pick<AttemptResult, "fault">): boolean {
  return fault?.kind === "timeout";
}

export function wasCutOff({ fault }: Pick<AttemptResult, "fault">): boolean {
  return fault !== undefined && OUTAGES.includes(fault.kind);
}

/** Another run may well measure what this attempt did not. */
export function isOutage(attempt: Pick<AttemptResult, "fault" | "checks">): boolean {
  if (attempt.fault) return timedOut(attempt) || wasCutOff(attempt);
  return attempt.checks.some(({ status }) => status === "ABSTAIN");
}

/** Among several attempts, one that ran out of time failed each check. */
export function countTimeouts({ checks }: CaseDefinition, attempts: readonly AttemptResult[]): AttemptResult[] {
  return attempts.map((attempt) => {
    if (!timedOut(attempt)) return attempt;
    const finding = { expected: "an attempt that ends in time", actual: "timed out", hint: attempt.fault?.message };
    // A timeout fails a metric, and does not measure it.
    const failed = checks.map((check) => ({ ...resultOf(check, { ...finding, status: "FAIL" }, false), score: null }));
    return { ...attempt, ...summariseChecks(failed) };
  });
}

const knownKeys = new WeakMap<CaseDefinition, string[]>();

/** The rule is asked after every attempt, and hashing would be most of its work. */
export function keysOf(definition: CaseDefinition): string[] {
  const keys = knownKeys.get(definition) ?? definition.checks.map(checkKey);
  knownKeys.set(definition, keys);
  return keys;
}

/** By each check's key. */
export function talliesOf({ definition, attempts }: BaseSide): Record<string, Tally> {
  return Object.fromEntries(keysOf(definition).map((key, at) => [key, tallyOf(resultsOfCheck(attempts, at))]));
}
