import { seededRandom } from "./random.ts";
import { type SimulatedEdit, simulateExperiment } from "./simulation.ts";
import { atLeast, atMost, median, percent, type Section } from "./table.ts";

const HUNKS = 8;
/** The Action's limit. The command's is twice that. */
const MAX_ATTEMPTS = 30;

async function measure(passRate: SimulatedEdit["passRate"], harmfulCount: number, trials: number) {
  const random = seededRandom(`causes ${JSON.stringify(passRate)} ${harmfulCount}`);
  const seen = { named: 0, blamed: 0, attempts: [] as number[] };
  for (let trial = 0; trial < trials; trial++) {
    const chosen = new Set<number>();
    while (chosen.size < harmfulCount) chosen.add(Math.floor(random() * HUNKS));
    const harmful = [...chosen].sort();
    const finding = await simulateExperiment({ hunks: HUNKS, harmful, passRate, maxAttempts: MAX_ATTEMPTS }, random);
    if (finding.outcome === "found") seen[String(finding.changes) === String(harmful) ? "named" : "blamed"]++;
    seen.attempts.push(finding.attempts);
  }
  return { named: seen.named / trials, blamed: seen.blamed / trials, attempts: median(seen.attempts) };
}

export const causes: Section = {
  title: `Finding the cause among ${HUNKS} hunks, in at most ${MAX_ATTEMPTS} attempts (in-process agent)`,
  async *run() {
    for (const [count, what] of [
      [1, "The harmful hunk is"],
      [2, "Two hunks that only break it together are"],
    ] as const) {
      const { named, attempts } = await measure({ healthy: 1, broken: 0 }, count, 1000);
      yield {
        measure: `${what} named, without noise (1000 trials)`,
        ours: percent(named),
        beside: `median ${attempts} attempts`,
        target: atLeast(named, 1, percent),
      };
    }
    const { named, blamed, attempts } = await measure({ healthy: 0.9, broken: 0.1 }, 1, 3000);
    yield {
      measure: "The harmful hunk is named at pass rates of 90% and 10% (3000 trials)",
      ours: percent(named),
      beside: `another is blamed: ${percent(blamed)}`,
      target: atLeast(named, 0.9, percent),
    };
    yield { measure: "Median attempts for that", ours: String(attempts), target: atMost(attempts, 24, String) };
    for (const rate of [0.9, 0.7, 0.5]) {
      const { blamed } = await measure({ healthy: rate, broken: rate }, 0, 3000);
      yield {
        measure: `A hunk is blamed for noise at a pass rate of ${100 * rate}% (3000 trials)`,
        ours: percent(blamed),
        target: atMost(blamed, 0.02, percent),
      };
    }
  },
};
