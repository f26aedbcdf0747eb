import { type ScriptedModel, type ScriptedModelOptions, startScriptedModel } from "../../test/support/model/server.ts";
import { atLeast, atMost, median, megabytes, type Section, seconds, times } from "../table.ts";
import { bareLoop, type Peer, processEach, promptfooAt } from "./agent-peers.ts";
import { CLI, type Measured, plainEnvironment, scratch, timeProcess } from "./measure.ts";
import { generateTasks, projectFiles, SKILL_NAME, skillText, type Task } from "./workload.ts";

/** `BENCH_SHRINK=20` divides the sizes and waits, to try the rows out. Its figures mean nothing. */
const sized = (size: number) => Math.ceil(size / Number(process.env.BENCH_SHRINK ?? 1));
export const CASES = sized(40);
const ROUNDS = sized(3);
const PEER_LEVELS = [...new Set([2, 4, 8, 16, 40].map(sized))];

export async function withModel<T>(
  options: ScriptedModelOptions,
  use: (model: ScriptedModel) => Promise<T>,
): Promise<T> {
  const model = await startScriptedModel(options);
  try {
    return await use(model);
  } finally {
    await model.close();
  }
}

/** The whole command: start-up, confinement, grading and writing the evidence. */
function timeRun(tasks: readonly Task[], model: ScriptedModel, memory = false): Promise<Measured> {
  const command = [process.execPath, CLI, "run", "--all", "--strict", "--isolation=required"];
  return timeProcess(command, { cwd: scratch(projectFiles(tasks)), env: plainEnvironment(model.env), memory });
}

const ours: Peer = async (tasks, model) => (await timeRun(tasks, model)).ms;

/** The median time a case. The sides take turns, so that a busy moment falls on all of them. */
export async function race(sides: Peer[], latencyMs: number, rounds = ROUNDS): Promise<number[]> {
  const results = sides.map((): number[] => []);
  for (let round = 0; round < rounds; round++) {
    const tasks = generateTasks(CASES);
    for (const [index, side] of sides.entries()) {
      results[index]?.push((await withModel({ latencyMs }, (model) => side(tasks, model))) / CASES);
    }
  }
  return results.map(median);
}

/** A level at which promptfoo does not get the tasks done is not its best. */
async function bestPeerLevel(latencyMs: number): Promise<number> {
  const tolerant =
    (level: number): Peer =>
    (tasks, model) =>
      promptfooAt(level)(tasks, model).catch(() => Number.POSITIVE_INFINITY);
  const results = await race(PEER_LEVELS.map(tolerant), latencyMs, 1);
  return PEER_LEVELS[results.indexOf(Math.min(...results))] ?? 8;
}

export const agentSpeed: Section = {
  title: `${CASES} three-step cases on real OpenCode, with our defaults (time a case)`,
  async *run() {
    for (const [latencyMs, name, factor] of [
      [0, "Instant model", 5],
      [1000, "1 s a model step", 3],
    ] as const) {
      const level = await bestPeerLevel(latencyMs);
      const [mine = 0, peer = 0, bare = 0] = await race([ours, promptfooAt(level), bareLoop], latencyMs);
      yield {
        measure: name,
        ours: `${seconds(mine)}, ${times(peer / mine)}`,
        beside: `promptfoo at its best, ${level} at once: ${seconds(peer)}; bare server loop, 8 at once: ${seconds(bare)}`,
        target: atLeast(peer / mine, factor, times),
      };
      if (latencyMs > 0) continue;
      const [each = 0] = await race([processEach], 0, 1);
      yield {
        measure: name,
        ours: `${seconds(mine)}, ${times(each / mine)}`,
        beside: `one \`opencode run\` a case, in a fresh HOME: ${seconds(each)}`,
        target: atLeast(each / mine, 10, times),
      };
    }
  },
};

export const agentLoad: Section = {
  title: "Concurrency that finds its own level, on real OpenCode",
  async *run() {
    const [cases, stepMs, busySeconds] = [sized(200), sized(20_000), sized(10)];
    const slow = await withModel({ latencyMs: stepMs }, (model) => timeRun(generateTasks(cases), model, true));
    yield {
      measure: `Peak memory of ${cases} cases at ${stepMs / 1000} s a step`,
      ours: `${megabytes(slow.peakBytes)}, in ${seconds(slow.ms)}`,
      target: atMost(slow.peakBytes, 3e9, megabytes),
    };

    // The limit on processor time ends the loop, however long it has had to wait for a core.
    const burn = `(ulimit -t ${busySeconds}; while :; do :; done); `;
    const files = {
      ...projectFiles(generateTasks(CASES), { budget: { max_seconds: 60 } }),
      [`skills/${SKILL_NAME}/SKILL.md`]: skillText(SKILL_NAME, burn),
    };
    const command = [process.execPath, CLI, "run", "--all", "--isolation=required", "--json"];
    const { ms, stdout } = await withModel({ latencyMs: 1000 }, (model) =>
      timeProcess(command, { cwd: scratch(files), env: plainEnvironment(model.env), exitCodes: [0, 13] }),
    );
    // A command that its tool cut off leaves no count, so every kind of timeout shows as a case that did not pass.
    const lost = CASES - JSON.parse(stdout).summary.pass;
    yield {
      measure: `Timeouts among ${CASES} cases that each keep a core busy for ${busySeconds} s, with 60 s allowed`,
      ours: `${lost}, in ${seconds(ms)}`,
      target: atMost(lost, 0, String),
    };
  },
};

export const agentScale: Section = {
  title: "1,000 cases on real OpenCode",
  async *run() {
    const small = await withModel({}, (model) => timeRun(generateTasks(100), model, true));
    const large = await withModel({}, (model) => timeRun(generateTasks(1000), model, true));
    yield {
      measure: "Time",
      ours: `${seconds(large.ms)}, ${times(large.ms / small.ms)}`,
      beside: `100 cases: ${seconds(small.ms)}`,
      target: atMost(large.ms / small.ms, 11, times),
    };
    yield {
      measure: "Peak memory, with OpenCode",
      ours: `${megabytes(large.peakBytes)}; ${megabytes(large.peakUnsharedBytes)} with shared libraries counted once`,
      beside: `100 cases: ${megabytes(small.peakBytes)}`,
      target: atMost(large.peakBytes, 1.5e9, megabytes),
    };
  },
};
