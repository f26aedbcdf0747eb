import type { Cause } from "../model/results/attribution.ts";
import type { Tally } from "../model/sampling.ts";
import { leadOf, NO_ATTEMPTS } from "../stats/sequential.ts";
import { type Belief, mostTellingTrial, openTrials, type Suspect } from "../stats/suspects.ts";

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
  const finding: PendingTrial<Change> = {
    outcome: "undecided",
    changes: experiment.inputs.flat(),
    independent: false,
    withChanges: NO_ATTEMPTS,
    reverted: NO_ATTEMPTS,
  };
  if (finding.changes.length === 0) return { ...finding, outcome: "nothing_changed", attempts: 0 };
  try {
    await investigate(experiment, lab, finding);
  } catch (error) {
    if (!(error instanceof Undecided)) throw error;
    finding.reason = error.message;
  }
  return { ...finding, attempts: lab.attempts() };
}

type Lab<Change> = ReturnType<typeof openLab<Change>>;
type PendingTrial<Change> = Omit<ExperimentResult<Change>, "attempts">;

/** Keeps the count of attempts, and throws `Undecided` when no more can be made. */
function openLab<Change>({ attempt, maxAttempts }: Experiment<Change>) {
  let attempts = 0;
  let unusable = 0;
  async function passes(reverted: Change[]): Promise<boolean> {
    if (attempts >= maxAttempts) throw new Undecided(`all ${maxAttempts} attempts were used`);
    attempts++;
    const result = await attempt(reverted);
    if ("passed" in result) return result.passed;
    if ("halt" in result) throw new Undecided(result.halt);
    if (++unusable >= MOST_UNUSABLE)
      throw new Undecided(`${unusable} attempts could not be graded: ${result.unusable}`);
    return passes(reverted);
  }
  /** Repeats one variant until passes or failures lead. */
  async function settle(rule: typeof SHOULD_PASS, reverted: Change[], outcomes: boolean[]): Promise<boolean> {
    for (;;) {
      const lead = leadOf(tallyOf(outcomes));
      if (lead >= rule.passLead || -lead >= rule.failLead) return lead > 0;
      outcomes.push(await passes(reverted));
    }
  }
  return { passes, settle, attempts: () => attempts };
}

/** Like `Promise.all`, but it waits for both, so that no attempt outlives the experiment. */
async function sideBySide<T>(first: Promise<T>, second: Promise<T>): Promise<[T, T]> {
  await Promise.allSettled([first, second]);
  return [await first, await second];
}

function tallyOf(outcomes: readonly boolean[]): Tally {
  const passes = outcomes.filter(Boolean).length;
  return { passes, failures: outcomes.length - passes };
}

function outcomesOf({ passes, failures }: Tally = NO_ATTEMPTS): boolean[] {
  return Array.from({ length: passes + failures }, (_, index) => index < passes);
}

async function investigate<Change>(
  { inputs, seen }: Experiment<Change>,
  lab: Lab<Change>,
  finding: PendingTrial<Change>,
): Promise<void> {
  const [onBase, onHead] = [outcomesOf(seen?.onBase), outcomesOf(seen?.onHead)];
  const [basePasses, headPasses] = await sideBySide(
    lab.settle(SHOULD_PASS, inputs.flat(), onBase),
    lab.settle(SHOULD_FAIL, [], onHead),
  ).finally(() => Object.assign(finding, { withChanges: tallyOf(onHead), reverted: tallyOf(onBase) }));
  if (!basePasses || headPasses) {
    Object.assign(finding, { outcome: basePasses ? "not_reproduced" : "base_fails", changes: [] });
    return;
  }
  for (const input of inputs) {
    const putBack = inputs.length === 1 ? onBase : [];
    if (await lab.settle(SHOULD_PASS, input, putBack)) return narrow(input, { onHead, putBack }, lab, finding);
  }
  // No input is to blame alone, so the search goes over all of their changes at once.
  return narrow(inputs.flat(), { onHead, putBack: onBase }, lab, finding);
}

async function narrow<Change>(
  changes: Change[],
  seen: { onHead: boolean[]; putBack: boolean[] },
  lab: Lab<Change>,
  finding: PendingTrial<Change>,
): Promise<void> {
  const inquiry = openTrials(changes.length);
  const everything = [...changes.keys()];
  for (const passed of seen.onHead) inquiry.record(new Set(everything), passed);
  for (const passed of seen.putBack) inquiry.record(new Set(), passed);
  const pick = (numbers: Iterable<number>) => {
    const wanted = new Set(numbers);
    return changes.filter((_, number) => wanted.has(number));
  };
  const observe = async (applied: Set<number>) => {
    const passed = await lab.passes(pick(everything.filter((number) => !applied.has(number))));
    inquiry.record(applied, passed);
    return passed;
  };
  const confirmations = new Map<Suspect, { alone: boolean[]; without: boolean[] }>();

  for (;;) {
    const { beliefs, oddsAgainstNoise } = inquiry.assess();
    finding.changes = pick(inQuestion(beliefs));
    const [leader] = beliefs;
    if (!leader || leader.probability < CONFIRM_FROM) {
      await observe(mostTellingTrial(beliefs, changes.length));
      continue;
    }
    const { changes: blamed, breaksWith } = leader.suspect;
    const fresh = confirmations.get(leader.suspect) ?? { alone: [], without: [] };
    confirmations.set(leader.suspect, fresh);
    const [withChanges, reverted] = [tallyOf(fresh.alone), tallyOf(fresh.without)];
    const breaks = -leadOf(withChanges);
    const mends = leadOf(reverted);
    const confirmed = Math.min(breaks, mends) >= CONFIRMING_LEAD;
    if (confirmed && leader.probability < ACCEPT_FROM) {
      await observe(mostTellingTrial(beliefs, changes.length));
    } else if (confirmed && oddsAgainstNoise >= LEAST_ODDS_AGAINST_NOISE) {
      const independent = breaksWith === "any";
      Object.assign(finding, { outcome: "found", changes: pick(blamed), independent, withChanges, reverted });
      return;
    } else if (breaks <= mends) {
      fresh.alone.push(await observe(new Set(blamed)));
    } else {
      fresh.without.push(await observe(new Set(everything.filter((number) => !blamed.includes(number)))));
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
