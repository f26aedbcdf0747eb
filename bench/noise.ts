import { ruleForSuite } from "../src/stats/sequential.ts";
import { seededRandom } from "./random.ts";
import { type SimulatedCase, simulatedCase, simulateRun } from "./simulation.ts";
import { atLeast, atMost, percent, type Row, type Section } from "./table.ts";

export const HEALTHY = [...Array(10).fill(1), ...Array(6).fill(0.95), ...Array(4).fill(0.9)] as number[];
const ADAPTIVE = { mode: "adaptive" };
const RIVALS = {
  "one attempt": { mode: "deterministic" },
  // Three tries with any pass counting decide as a retry would; only the number of attempts differs.
  "three tries": { mode: "stochastic", samples: 3, pass_threshold: 1 },
  "3 of 6": { mode: "stochastic", samples: 6, pass_threshold: 3 },
};
const STATEMENT_RATE = 7 / 8;

const ruleOf = (cases: number, statements = 0) => ruleForSuite({ cases, statements }, { passLead: 2 });

async function measure(rates: number[], fields: Record<string, unknown>, suiteSize: number, trials: number) {
  const random = seededRandom(`${rates} ${JSON.stringify(fields)} ${suiteSize}`);
  const cases = rates.map((rate) => simulatedCase([rate], fields));
  const seen = { red: 0, failed: 0, attempts: 0 };
  for (let trial = 0; trial < trials; trial++) {
    const results = await simulateRun(cases, ruleOf(suiteSize), random);
    if (results.some(({ passed }) => !passed)) seen.red++;
    if (results.some(({ status }) => status === "FAIL")) seen.failed++;
    for (const { attempts } of results) seen.attempts += attempts;
  }
  return { red: seen.red / trials, failed: seen.failed / trials, attempts: seen.attempts / trials / cases.length };
}

async function rivals(figure: (fields: Record<string, unknown>) => Promise<number>): Promise<string> {
  const figures = [];
  for (const [name, fields] of Object.entries(RIVALS)) figures.push(`${name}: ${percent(await figure(fields))}`);
  return figures.join("; ");
}

async function* adaptiveRows(): AsyncGenerator<Row> {
  for (const [copies, trials] of [
    [1, 10_000],
    [5, 3000],
  ] as const) {
    const rates = Array.from({ length: copies }, () => HEALTHY).flat();
    const size = rates.length;
    const { red, attempts } = await measure(rates, ADAPTIVE, size, trials);
    yield {
      measure: `Harmless pull requests turned red, ${size} cases (${trials} trials)`,
      ours: percent(red),
      beside: await rivals(async (fields) => (await measure(rates, fields, size, trials / 5)).red),
      target: atMost(red, 0.01, percent),
    };
    const { failed } = await measure([0.1], ADAPTIVE, size, 20_000);
    yield {
      measure: `A case that drops to 10% is caught, among ${size} (20000 trials)`,
      ours: percent(failed),
      beside: await rivals(async (fields) => (await measure([0.1], fields, size, 20_000)).failed),
      target: atLeast(failed, 0.98, percent),
    };
    yield {
      measure: `Attempts a healthy case, among ${size}`,
      ours: attempts.toFixed(2),
      beside: `3 of 6: ${(await measure(rates, RIVALS["3 of 6"], size, 1)).attempts}`,
      target: atMost(attempts, 2.3, String),
    };
  }
}

/** Each trial measures the base first, since that decides which statements the head must meet. */
async function ratchetTrials(base: number[][], head: number[][], trials: number, outcome: "red" | "FAIL") {
  const random = seededRandom(`ratchet ${base} ${head}`);
  const casesOf = (rates: number[][]) => rates.map((each) => simulatedCase(each, { ...ADAPTIVE, ratchet: true }));
  const [before, after] = [casesOf(base), casesOf(head)];
  const rule = ruleOf(0, 40);
  let hits = 0;
  for (let trial = 0; trial < trials; trial++) {
    const baselines = await simulateRun(before, rule, random);
    const compared = after.map((testCase, index): SimulatedCase => ({ ...testCase, baseline: baselines[index] }));
    const results = await simulateRun(compared, rule, random);
    if (results.some(({ status }) => (outcome === "red" ? status !== "PASS" : status === "FAIL"))) hits++;
  }
  return hits / trials;
}

async function* ratchetRows(): AsyncGenerator<Row> {
  const statements = (...first: number[]) => [...first, ...Array(8 - first.length).fill(STATEMENT_RATE)];
  const suite = Array.from({ length: 5 }, () => statements());
  const red = await ratchetTrials(suite, suite, 3000, "red");
  yield {
    measure: "Harmless pull requests turned red, five cases of eight statements met 7 times in 8 (3000 trials)",
    ours: percent(red),
    target: atMost(red, 0.02, percent),
  };
  for (const [company, others] of [
    ["", []],
    [", beside one that never held", [0]],
  ] as const) {
    const caught = await ratchetTrials([statements(...others)], [statements(...others, 0.1)], 3000, "FAIL");
    yield {
      measure: `A statement that drops to 10% is caught${company} (3000 trials)`,
      ours: percent(caught),
      target: atLeast(caught, 0.95, percent),
    };
  }
}

export const noise: Section = {
  title: "Verdicts under noise (in-process agent)",
  async *run() {
    yield* adaptiveRows();
    yield* ratchetRows();
  },
};
