import { isUnsteadyOnBothSides } from "../src/bot/snapshot/record.ts";
import { checkKey } from "../src/grading/checks.ts";
import { ruleFor } from "../src/grading/sampling/policy.ts";
import type { Case } from "../src/model/case.ts";
import type { BaseRecord } from "../src/model/sampling.ts";
import { statementShift } from "../src/report/sections/shifts.ts";
import { NO_ATTEMPTS } from "../src/stats/sequential.ts";
import { memoize } from "../src/system/memo.ts";
import { seededRandom } from "./random.ts";
import { simulatedCase, simulateRun } from "./simulation.ts";
import { SEED } from "./speed/workload.ts";
import { atLeast, atMost, percent, type Row, type Section } from "./table.ts";

/**
 * Of the 348 judged statements of geoffsdesk/gke-upgrades-skill (Apache-2.0), how many held in 0, 1, ... 8 of its eight
 * nightly runs. A statement's rate is the mean of the beta distribution that fits them, given its count.
 */
const HELD_IN = [12, 10, 9, 14, 8, 16, 20, 33, 226];
export const REAL_RATES = HELD_IN.flatMap((count, held) => Array<number>(count).fill((held + 0.74) / 8.88));
export const STEADY = Math.max(...REAL_RATES);
const MERGES = 20;

type Random = () => number;
type Draws = (sample: number) => boolean[];

/** One case of a pull request: each check's rate on both sides, and the base's attempts on record. */
interface Subject {
  base: number[];
  head?: number[];
  isYaml?: boolean;
  onRecord?: number;
  /** The attempts of the change that was merged last, where there was one. */
  merged?: Draws;
  /** For each check, whether that change found it unsteady. */
  wasUnsteady?: boolean[];
  wasRed?: boolean;
}

const definitionOf = memoize(
  ({ base, isYaml }: Subject) => simulatedCase(base.length, { mode: "adaptive", ratchet: !isYaml }),
  ({ base, isYaml }) => `${base.length} ${isYaml}`,
);

const ruleOf = (subjects: Subject[]) => ruleFor(subjects.map(definitionOf) as Case[], { adaptive: { passLead: 2 } });

/** An attempt is drawn once, so that every rule sees the same ones. */
function drawsOf(rates: number[], random: Random): Draws {
  const drawn: boolean[][] = [];
  return (sample) => (drawn[sample] ??= rates.map((rate) => random() < rate));
}

function passesIn(draws: Draws, attempts: number, position: number): number {
  let passes = 0;
  for (let sample = 1; sample <= attempts; sample++) passes += Number(draws(sample)[position]);
  return passes;
}

function recordOf(subject: Subject, draws: Draws, samples: number): BaseRecord {
  const entries = definitionOf(subject).checks.map((check, position) => {
    const passes = passesIn(draws, samples, position);
    const proving = { passes, failures: samples - passes };
    return [checkKey(check), { proving, guarding: NO_ATTEMPTS, wasUnsteady: subject.wasUnsteady?.[position] }];
  });
  return { samples, checks: Object.fromEntries(entries) };
}

/** A fixed rule is red when some check held in this many attempts of the base, and in none of the head. */
const FIXED_RULES = { "1 a side": 1, "3 a side": 3, "5 a side": 5 };

async function judge(subjects: Subject[], random: Random, rule = ruleOf(subjects)) {
  const sides = subjects.map((subject) => ({
    subject,
    base: subject.merged ?? drawsOf(subject.base, random),
    head: drawsOf(subject.head ?? subject.base, random),
  }));
  const jobs = sides.map(({ subject, base, head }) => {
    const { onRecord = 0, wasRed } = subject;
    const record = recordOf(subject, base, onRecord);
    return {
      definition: definitionOf(subject),
      record,
      wasRed,
      onHead: head,
      onBase: (n: number) => base(onRecord + n),
    };
  });
  const results = await simulateRun(jobs, rule);
  const fixed = Object.values(FIXED_RULES).map((n) =>
    sides.some(({ subject, base, head }) =>
      subject.base.some((_, at) => passesIn(head, n, at) === 0 && passesIn(base, n, at) === n),
    ),
  );
  const attempts = results.reduce((sum, { onHead, onBase }) => sum + onHead + onBase, 0) / results.length;
  return { results, sides, fixed, attempts, isRed: results.some(({ passed }) => !passed) };
}

type Verdict = Awaited<ReturnType<typeof judge>>;

/** The share of pull requests that `isHit` counts, and that each fixed rule turns red. */
async function measure(
  name: string,
  trials: number,
  next: (random: Random) => Promise<Verdict>,
  isHit = ({ isRed }: Verdict) => isRed,
) {
  const random = seededRandom(`${SEED} ${name}`);
  let [hits, attempts] = [0, 0];
  let fixed = [0, 0, 0];
  for (let trial = 0; trial < trials; trial++) {
    const verdict = await next(random);
    hits += Number(isHit(verdict));
    attempts += verdict.attempts;
    fixed = fixed.map((count, at) => count + Number(verdict.fixed[at]));
  }
  const beside = Object.keys(FIXED_RULES).map((rule, at) => `${rule}: ${percent((fixed[at] ?? 0) / trials)}`);
  const row = { measure: `${name} (${trials} trials)`, ours: percent(hits / trials), beside: beside.join("; ") };
  return { row, share: hits / trials, attempts: attempts / trials };
}

/** The real suite has 8.7 statements a case. */
function realSuite(cases: number, random: Random, onRecord = 0): Subject[] {
  const rate = () => REAL_RATES[Math.floor(random() * REAL_RATES.length)] ?? 0;
  return Array.from({ length: cases }, () => ({
    base: Array.from({ length: random() < 0.7 ? 9 : 8 }, rate),
    onRecord,
  }));
}

/** What a pull request drew is the next one's record. */
function merge({ sides, results }: Verdict): Subject[] {
  return sides.map(({ subject, head }, at) => ({
    base: subject.head ?? subject.base,
    merged: head,
    onRecord: results[at]?.onHead,
    wasUnsteady: results[at]?.checks.filter(({ key }) => key).map(isUnsteadyOnBothSides),
  }));
}

/** Gives pull requests, one after another, from the twenty-first of a repository on. */
function afterMerges(cases: number, each: number) {
  let [suite, age]: [Subject[], number] = [[], Number.POSITIVE_INFINITY];
  return async function next(random: Random): Promise<Verdict> {
    if (age >= MERGES + each) [suite, age] = [realSuite(cases, random), 0];
    const verdict = await judge(suite, random);
    const isCounted = age >= MERGES;
    if (isCounted || !verdict.isRed) age++;
    if (!verdict.isRed) suite = merge(verdict);
    return isCounted ? verdict : next(random);
  };
}

async function* harmlessRows(): AsyncGenerator<Row> {
  for (const [cases, trials] of [
    [5, 2000],
    [10, 1000],
    [40, 400],
    [200, 200],
  ] as const) {
    const name = `Harmless pull requests red, real rates, ${cases} cases`;
    const first = await measure(`${name}, the first`, trials, (random) => judge(realSuite(cases, random), random));
    yield { ...first.row, target: atMost(first.share, 0.01, percent) };
    const later = await measure(`${name}, after ${MERGES} merges`, trials, afterMerges(cases, 100));
    yield { ...later.row, target: atMost(later.share, 0.01, percent) };
  }
  const suites = [
    ...[0.5, 0.7, 0.9].map(
      (rate) => [`5 cases of 9 statements at ${100 * rate}%`, Array(5).fill({ base: Array(9).fill(rate) })] as const,
    ),
    ...[0.6, 0.8].map(
      (rate) => [`20 one-check YAML cases at ${100 * rate}%`, Array(20).fill({ base: [rate], isYaml: true })] as const,
    ),
  ];
  for (const [name, suite] of suites) {
    const { row, share } = await measure(`Harmless pull requests red, ${name}`, 1000, (random) => judge(suite, random));
    yield { ...row, target: atMost(share, 0.02, percent) };
  }
}

/** Only the broken case is attempted, under the rule of the whole suite. */
async function* caughtRows(): AsyncGenerator<Row> {
  const rule = ruleOf([{ base: REAL_RATES }]);
  const withFirstAt = (rate: number, random: Random, onRecord = 0) =>
    realSuite(1, random, onRecord).map((subject) => ({ ...subject, base: subject.base.with(0, rate) }));
  const changed = (suite: Subject[], rate: number) => suite.map((each) => ({ ...each, head: each.base.with(0, rate) }));
  const afterMerge = async (before: number, random: Random) =>
    merge(await judge(changed(withFirstAt(before, random, 3), STEADY), random, rule));
  const pasts: Record<string, (random: Random) => Subject[] | Promise<Subject[]>> = {
    "0 on record": (random) => withFirstAt(STEADY, random),
    "3 on record": (random) => withFirstAt(STEADY, random, 3),
    "after a harmless merge": (random) => afterMerge(STEADY, random),
    "after the merge that mended it from 30%": (random) => afterMerge(0.3, random),
  };
  for (const [rate, target] of [
    [0, 0.99],
    [0.1, 0.95],
  ] as const) {
    for (const [past, suiteOf] of Object.entries(pasts)) {
      const name = `One steady statement among 348 falls to ${100 * rate}%, ${past}: caught`;
      const broken = async (random: Random) => judge(changed(await suiteOf(random), rate), random, rule);
      const isCaught = ({ results }: Verdict) => results[0]?.status === "FAIL";
      const { row, share, attempts } = await measure(name, 3000, broken, isCaught);
      yield {
        ...row,
        ours: `${row.ours}, in ${attempts.toFixed(1)} attempts`,
        target: atLeast(share, target, percent),
      };
    }
  }
}

async function* costRows(): AsyncGenerator<Row> {
  for (const [onRecord, target] of [
    [0, 6],
    [3, 4.5],
    [6, 3.5],
  ] as const) {
    const name = `Attempts a case, both sides, harmless, 40 cases, ${onRecord} on record`;
    const { row, attempts } = await measure(name, 150, (random) => judge(realSuite(40, random, onRecord), random));
    const beside = Object.entries(FIXED_RULES).map(([rule, n]) => `${rule}: ${n + Math.max(0, n - onRecord)}`);
    yield { ...row, ours: attempts.toFixed(2), beside: beside.join("; "), target: atMost(attempts, target, String) };
  }
}

async function* pushedAgainRows(): AsyncGenerator<Row> {
  for (const isYaml of [false, true]) {
    const name = `A ${isYaml ? "YAML case" : "statement"} that holds 10% of the time, pushed five times: green`;
    const pushes = async (random: Random) => {
      const subject = { base: [STEADY], head: [0.1], isYaml, merged: drawsOf([STEADY], random) };
      const verdicts: Verdict[] = [];
      for (let push = 0; push < 5; push++) verdicts.push(await judge([{ ...subject, wasRed: push > 0 }], random));
      const [first] = verdicts as [Verdict];
      const fixed = first.fixed.map((_, at) => verdicts.some((verdict) => !verdict.fixed[at]));
      return { ...first, fixed, isRed: verdicts.every(({ isRed }) => isRed) };
    };
    const { row, share } = await measure(name, 2000, pushes, ({ isRed }) => !isRed);
    yield { ...row, target: atMost(share, 0.05, percent) };
  }
}

async function* shiftRows(): AsyncGenerator<Row> {
  const isSaid = ({ results }: Verdict) => statementShift(results) !== undefined;
  for (const [name, kept] of [
    ["A harmless change is said to move the statements", 1],
    ["A fall of all statements by a third is said", 2 / 3],
  ] as const) {
    const suite = (random: Random) =>
      realSuite(10, random).map(({ base }) => ({ base, head: base.map((rate) => rate * kept) }));
    const { row } = await measure(`${name}, 10 cases`, 200, (random) => judge(suite(random), random), isSaid);
    yield { ...row, beside: "" };
  }
}

export const noise: Section = {
  title: "Verdicts under noise (in-process agent)",
  async *run() {
    yield* caughtRows();
    yield* costRows();
    yield* pushedAgainRows();
    yield* shiftRows();
    yield* harmlessRows();
  },
};
