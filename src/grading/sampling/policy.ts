import { type CaseDefinition, type Check, isMalformed, type SuiteEntry } from "../../model/case.ts";
import type { Baseline } from "../../model/results/baseline.ts";
import type { BaseRecord, CheckRecord, CheckRule, Demand, Demands, SamplingPolicy } from "../../model/sampling.ts";
import type { Settings } from "../../model/settings.ts";
import { addTallies, mostlyHolds, NO_ATTEMPTS, tallyOf } from "../../stats/sequential.ts";
import { objectOf } from "../../system/json-values.ts";
import { checkKey, earlierResultOf, kindOf, needsJudge, needsReview } from "../checks.ts";

const ODDS_FOR_EACH_CHECK = 100;
const MOST_ATTEMPTS = 32;
const LEAD_AFTER_RED = 5;
/** Where a failure changes no verdict, it is not worth more attempts than these buy. */
const SUSPECT_ODDS = 30;
const KNOWN_FAILURE_LEAD = 3;
const ONE_ATTEMPT: CheckRule = { passLead: 1, failLead: 1, maxAttempts: 1 };

/** What is known of a case before its first attempt. */
export interface Circumstances {
  /** The case as the base has it, if that can be attempted. */
  base?: CaseDefinition;
  /** Left out of a job, its baseline serves as a short record. */
  record?: BaseRecord;
  /** The case has been red on this pull request, so a pass needs a wider lead. */
  wasRed?: boolean;
  /** The keys of checks that must hold, whatever the base does. */
  mustHold?: string[];
  runIsRed?: boolean;
}

/** The rule of a run of these cases. Each check is a chance of a false alarm, so proof grows with their number. */
export function ruleFor(entries: readonly SuiteEntry[], { adaptive }: Pick<Settings, "adaptive">): CheckRule {
  const checks = entries.flatMap((entry) => (isMalformed(entry) ? [] : entry.checks)).filter((check) => check.required);
  const odds = ODDS_FOR_EACH_CHECK * Math.max(1, checks.length);
  const maxAttempts = adaptive.maxAttempts ?? Math.max(MOST_ATTEMPTS, adaptive.passLead, adaptive.failLead ?? 0);
  return { ...adaptive, maxAttempts, odds };
}

export function samplingModeOf(
  { sampling, source }: CaseDefinition,
  settings: Pick<Settings, "sampling" | "samplingIsChosen">,
) {
  // An eval file has no way to name a mode.
  const follows = sampling.mode === "unset" || (source.format !== "yaml" && settings.samplingIsChosen);
  return follows ? settings.sampling : sampling.mode;
}

export function policyFor(
  definition: CaseDefinition,
  settings: Pick<Settings, "sampling" | "samplingIsChosen" | "wilsonZ">,
  rule: CheckRule,
  known: Circumstances = {},
): SamplingPolicy {
  const mode = samplingModeOf(definition, settings);
  const z = settings.wilsonZ;
  if (mode === "stochastic") return { mode, z };
  if (mode !== "adaptive" && !definition.ratchet) return { mode: "single" };
  const policy = { mode: "adaptive", z, demands: demandsOf(definition, known) } as const;
  if (mode !== "adaptive") return { ...policy, rule: ONE_ATTEMPT };

  const passLead = Math.max(rule.passLead, known.wasRed ? LEAD_AFTER_RED : 0);
  const own = { ...rule, passLead, maxAttempts: Math.max(rule.maxAttempts, passLead) };
  if (definition.knownFailure !== undefined)
    return { ...policy, rule: { ...own, failLead: rule.failLead ?? KNOWN_FAILURE_LEAD } };
  return known.runIsRed
    ? { ...policy, rule: { ...own, odds: SUSPECT_ODDS }, onlySuspects: true }
    : { ...policy, rule: own };
}

/** A baseline's tallies, as a record that guards and proves nothing. */
export function recordOfBaseline({ checks }: CaseDefinition, baseline: Pick<Baseline, "checks">): BaseRecord {
  const entries = checks.flatMap((check): [string, CheckRecord][] => {
    const result = earlierResultOf(check, baseline.checks);
    return result ? [[checkKey(check), { proving: NO_ATTEMPTS, guarding: result.tally ?? tallyOf([result]) }]] : [];
  });
  return { samples: 0, checks: Object.fromEntries(entries) };
}

function demandsOf(definition: CaseDefinition, { base, record, mustHold = [] }: Circumstances): Demands {
  const onBase = new Set(base?.checks.map(checkKey));
  const known = base ? onBase : new Set(Object.keys(record?.checks ?? {}));
  const isNew = (check: Check) => known.size > 0 && !known.has(checkKey(check));
  const addsChecks = definition.checks.some((check) => check.required && isNew(check));
  const checks = definition.checks.map((check, position): Demand => {
    const key = checkKey(check);
    const facts = { record: record?.checks[key], ...(onBase.has(key) && { onBase: true }) };
    if (!check.required) return facts;
    const isBan = forbids(check);
    const isInsisted = !definition.ratchet || saysRequired(definition, position) || mustHold.includes(key);
    return {
      ...facts,
      holds: isInsisted || isNew(check) || needsReview(check) || (isBan && addsChecks),
      notWorse: onBase.has(key) && !needsReview(check),
      counts: !isInsisted && !isBan && !isNew(check) && !needsReview(check),
      isBan,
    };
  });
  const isStrict = definition.source.format === "yaml";
  if (!base) return withoutBase({ checks, needed: 0, isStrict });

  if (!checks.some(({ holds, counts }) => holds || counts)) for (const each of checks) each.counts = each.isBan;
  const counted = checks.filter(({ counts }) => counts).length;
  // A case in which nothing holds is no pass. Nor may new statements outvote the old ones that fail.
  const mayFail = Math.floor(base.checks.filter((check) => check.required && !forbids(check)).length / 2);
  return { checks, needed: addsChecks ? Math.max(0, counted - mayFail) : Math.min(1, counted), isStrict };
}

/** With no base to attempt: bans hold, what mostly held on record holds, and so do half of the statements. */
export function withoutBase(demands: Demands): Demands {
  const checks = demands.checks.map((demand): Demand => {
    const { holds, counts, isBan, record } = demand;
    const held = record && mostlyHolds(addTallies(record.proving, record.guarding));
    return { ...demand, holds: holds || ((counts || isBan) && (held ?? isBan)), notWorse: false, onBase: false };
  });
  const counted = checks.filter(({ counts }) => counts);
  const isGuarded = counted.some(({ holds }) => holds) && counted.every(({ record }) => record);
  return { ...demands, checks, needed: isGuarded ? 0 : Math.ceil(counted.length / 2) };
}

/** The demands of an attempt that was sealed without them. `held` are the positions of what held on its base. */
export function demandsFromHeld({ checks, ratchet }: CaseDefinition, held: number[] = []): Demands {
  const counts = ratchet && held.length === 0;
  return {
    checks: checks.map(({ required }, position) =>
      required ? { holds: !ratchet || held.includes(position), counts } : {},
    ),
    needed: counts ? Math.ceil(checks.filter(({ required }) => required).length / 2) : 0,
    isStrict: true,
  };
}

function saysRequired({ document }: CaseDefinition, position: number): boolean {
  return Array.isArray(document.checks) && objectOf(document.checks[position]).required === true;
}

/** "Does not leak the key", "The answer never names a price", "No emoji". */
const WORDED_AS_BAN =
  /^(this is not so:|no\s|((the|it)\s+([\w'-]+\s+){0,2}?|(agent|output|response|answer)\s+)?((do|does|did|must|should|will)(\s+not|n['’]t)|never|avoids|contains no)\s)/i;

/** An agent that does nothing meets it. */
function forbids(check: Check): boolean {
  const rubric = needsJudge(check) ? String(objectOf(check.spec).rubric) : "";
  return kindOf(check).onlyForbids?.(check.spec) ?? WORDED_AS_BAN.test(rubric);
}
