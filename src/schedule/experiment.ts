import type { Cause } from "../model/results/attribution.ts";
import type { Tally } from "../model/sampling.ts";
import { leadOf, NO_ATTEMPTS } from "../stats/sequential.ts";
import { type Belief, mostTellingTrial, openTrials, type Suspect } from "../stats/suspects.ts";
import { memoize } from "../system/memo.ts";

/** `unusable`: the attempt says nothing either way. `halt`: no further attempt can be made. */
export type TrialResult = { passed: boolean } | { unusable: string } | { halt: string };

export interface Experiment<Change> {
  /** The differences between base and head, grouped by input: the model, the prompt, the hunks of a skill. */
  inputs: Change[][];
  /** Makes one attempt on the head with these changes put back. */
  attempt(reverted: Change[]): Promise<TrialResult>;
  maxAttempts: number;
  /** The attempts already made of the head, and of the head with every change put back. */
  seen?: { onHead?: Tally; onBase?: Tally };
}

export interface ExperimentResult<Change> {
  outcome: Cause["outcome"];
  changes: Change[];
  /** Of several changes that were found: whether each breaks the case alone. */
  independent: boolean;
  withChanges: Tally;
  reverted: Tally;
  attempts: number;
  /** Why it is undecided. */
  reason?: string;
}

// Giving up takes a wider lead than going on, because a search that follows noise still blames nothing.
const SHOULD_PASS = { passLead: 2, failLead: 3 };
const SHOULD_FAIL = { passLead: 3, failLead: 2 };
const CONFIRM_FROM = 0.75;
const ACCEPT_FROM = 0.95;
const LEAST_ODDS_AGAINST_NOISE = 42;
const CONFIRMING_LEAD = 2;
/** Changes stay in question until those before them hold this much of the belief. */
const IN_QUESTION = 0.95;
const MOST_UNUSABLE = 3;

class Undecided extends Error {}

/** Finds the changes that broke a case, or says what is left undecided. */
export async function runExperiment<Change>(experiment: Experiment<Change>): Promise<ExperimentResult<Change>> {
  const lab = openLab(experiment);
  if (lab.finding.changes.length === 0) return { ...lab.finding, outcome: "nothing_changed" };
  try {
    await investigate(experiment, lab);
  } catch (error) {
    if (!(error instanceof Undecided)) throw error;
    lab.finding.reason = error.message;
  }
  return lab.finding;
}

type Lab<Change> = ReturnType<typeof openLab<Change>>;

/** Keeps what is known so far, and throws `Undecided` when no more attempts can be made. */
function openLab<Change>({ inputs, attempt, maxAttempts }: Experiment<Change>) {
  const finding: ExperimentResult<Change> = {
    outcome: "undecided",
    changes: inputs.flat(),
    independent: false,
    withChanges: NO_ATTEMPTS,
    reverted: NO_ATTEMPTS,
    attempts: 0,
  };
  let unusable = 0;
  async function passes(reverted: Change[]): Promise<boolean> {
    if (finding.attempts >= maxAttempts) throw new Undecided(`all ${maxAttempts} attempts were used`);
    finding.attempts++;
    const result = await attempt(reverted);
    if ("passed" in result) return result.passed;
    if ("halt" in result) throw new Undecided(result.halt);
    if (++unusable >= MOST_UNUSABLE)
      throw new Undecided(`${unusable} attempts could not be graded: ${result.unusable}`);
    return passes(reverted);
  }
  /** Repeats one variant until passes or failures lead. */
  async function settle(rule: typeof SHOULD_PASS, reverted: Change[], tally: Tally): Promise<boolean> {
    while (leadOf(tally) < rule.passLead && -leadOf(tally) < rule.failLead) count(tally, await passes(reverted));
    return leadOf(tally) > 0;
  }
  return { finding, passes, settle };
}

function count(tally: Tally, passed: boolean): void {
  tally[passed ? "passes" : "failures"]++;
}

function outcomesOf({ passes, failures }: Tally): boolean[] {
  return Array.from({ length: passes + failures }, (_, index) => index < passes);
}

async function investigate<Change>({ inputs, seen }: Experiment<Change>, lab: Lab<Change>): Promise<void> {
  const onHead = { ...NO_ATTEMPTS, ...seen?.onHead };
  const onBase = { ...NO_ATTEMPTS, ...seen?.onBase };
  Object.assign(lab.finding, { withChanges: onHead, reverted: onBase });
  const sides = [lab.settle(SHOULD_PASS, inputs.flat(), onBase), lab.settle(SHOULD_FAIL, [], onHead)];
  // If one side throws, the other's attempt must not outlive the experiment.
  await Promise.allSettled(sides);
  const [basePasses, headPasses] = await Promise.all(sides);
  if (!basePasses || headPasses) {
    Object.assign(lab.finding, { outcome: basePasses ? "not_reproduced" : "base_fails", changes: [] });
    return;
  }
  for (const input of inputs) {
    const putBack = inputs.length === 1 ? onBase : { ...NO_ATTEMPTS };
    if (await lab.settle(SHOULD_PASS, input, putBack)) return narrow(input, onHead, putBack, lab);
  }
  // No input is to blame alone, so the search goes over all of their changes at once.
  return narrow(inputs.flat(), onHead, onBase, lab);
}

async function narrow<Change>(changes: Change[], onHead: Tally, putBack: Tally, lab: Lab<Change>): Promise<void> {
  const inquiry = openTrials(changes.length);
  const everything = [...changes.keys()];
  for (const passed of outcomesOf(onHead)) inquiry.record(new Set(everything), passed);
  for (const passed of outcomesOf(putBack)) inquiry.record(new Set(), passed);
  const pick = (numbers: Iterable<number>) => {
    const wanted = new Set(numbers);
    return changes.filter((_, number) => wanted.has(number));
  };
  const observe = async (applied: Set<number>) => {
    const passed = await lab.passes(pick(everything.filter((number) => !applied.has(number))));
    inquiry.record(applied, passed);
    return passed;
  };
  const confirmationsOf = memoize((_: Suspect) => ({ withChanges: { ...NO_ATTEMPTS }, reverted: { ...NO_ATTEMPTS } }));

  for (;;) {
    const { beliefs, oddsAgainstNoise } = inquiry.assess();
    lab.finding.changes = pick(inQuestion(beliefs));
    const [leader] = beliefs;
    if (!leader || leader.probability < CONFIRM_FROM) {
      await observe(mostTellingTrial(beliefs, changes.length));
      continue;
    }
    const { changes: blamed, breaksWith } = leader.suspect;
    const { withChanges, reverted } = confirmationsOf(leader.suspect);
    const breaks = -leadOf(withChanges);
    const mends = leadOf(reverted);
    const confirmed = Math.min(breaks, mends) >= CONFIRMING_LEAD;
    if (confirmed && leader.probability < ACCEPT_FROM) {
      await observe(mostTellingTrial(beliefs, changes.length));
    } else if (confirmed && oddsAgainstNoise >= LEAST_ODDS_AGAINST_NOISE) {
      const independent = breaksWith === "any";
      Object.assign(lab.finding, { outcome: "found", changes: pick(blamed), independent, withChanges, reverted });
      return;
    } else if (breaks <= mends) {
      count(withChanges, await observe(new Set(blamed)));
    } else {
      count(reverted, await observe(new Set(everything.filter((number) => !blamed.includes(number)))));
    }
  }
}

function inQuestion(beliefs: readonly Belief[]): number[] {
  let missing = IN_QUESTION;
  return beliefs.flatMap(({ suspect, probability }) => {
    const needed = missing > 0;
    missing -= probability;
    return needed ? suspect.changes : [];
  });
}
