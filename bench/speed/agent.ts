import { type ScriptedModel, type ScriptedModelOptions, startScriptedModel } from "../../src/scripted-model/server.ts";
import { atLeast, atMost, median, megabytes, type Section, seconds, times } from "../table.ts";
import { bareLoop, type Peer, processEach, promptfoo } from "./agent-peers.ts";
import { CLI, type Measured, plainEnvironment, scratch, timeProcess } from "./measure.ts";
import { generateTasks, projectFiles, type Task } from "./workload.ts";

const CASES = 40;
const ROUNDS = 3;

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
async function race(sides: Peer[], latencyMs: number, rounds = ROUNDS): Promise<number[]> {
  const results = sides.map((): number[] => []);
  for (let round = 0; round < rounds; round++) {
    const tasks = generateTasks(CASES);
    for (const [index, side] of sides.entries()) {
      results[index]?.push((await withModel({ latencyMs }, (model) => side(tasks, model))) / CASES);
    }
  }
  return results.map(median);
}

export const agentSpeed: Section = {
  title: `${CASES} three-step cases on real OpenCode, 8 at once (time a case)`,
  async *run() {
    for (const [latencyMs, name, factor] of [
      [0, "Instant model", 4],
      [1000, "1 s a model step", 2],
    ] as const) {
      const [mine = 0, peer = 0, bare = 0] = await race([ours, promptfoo, bareLoop], latencyMs);
      yield {
        measure: name,
        ours: `${seconds(mine)}, ${times(peer / mine)}`,
        beside: `promptfoo: ${seconds(peer)}; bare server loop: ${seconds(bare)}`,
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
      ours: megabytes(large.peakBytes),
      beside: `100 cases: ${megabytes(small.peakBytes)}`,
      target: atMost(large.peakBytes, 1.5e9, megabytes),
    };
  },
};
