import { openScenario } from "../../test/support/github/scenario.ts";
import { atMost, median, type Section, seconds, times } from "../table.ts";
import { plainEnvironment, scratch, timeProcess } from "./measure.ts";
import { generateTasks, projectFiles } from "./workload.ts";

const ROUNDS = 11;

/** The Action on a pull request that touches only a README, beside a bare Node.js, taking turns. */
async function timeIdleAction(skills: number, casesEach: number): Promise<{ action: number; node: number }> {
  const projects = Array.from({ length: skills }, (_, index) =>
    projectFiles(generateTasks(casesEach), {}, `skill-${index}`),
  );
  const workflow = {
    ".github/workflows/evals.yml": "jobs:\n  evals:\n    steps:\n      - uses: org/eval-harness@v0\n",
  };
  const hub = await openScenario({ files: Object.assign(workflow, ...projects), inputs: { model: "scripted/model" } });
  const bare = { cwd: scratch(), env: plainEnvironment() };
  const measured = { action: [] as number[], node: [] as number[] };
  try {
    for (let round = 0; round < ROUNDS; round++) {
      const pull = hub.openPullRequest({ "README.md": `Edit ${round}` });
      // The checkout is made before this returns, and the process has just been started.
      const { child, done } = hub.startAction(hub.events.pullRequest(pull));
      const started = performance.now();
      child.on("close", () => measured.action.push(performance.now() - started));
      const { code, outputs, log } = await done;
      if (code !== 0 || outputs.total !== "0") throw new Error(`The Action should have had nothing to run:\n${log}`);
      measured.node.push((await timeProcess([process.execPath, "-e", "0"], bare)).ms);
    }
  } finally {
    await hub.close();
  }
  return { action: median(measured.action), node: median(measured.node) };
}

export const actionSpeed: Section = {
  title: "The Action when nothing needs running, against the GitHub stand-in",
  async *run() {
    for (const skills of [10, 100]) {
      const { action, node } = await timeIdleAction(skills, 10);
      yield {
        measure: `${skills} skills of 10 cases`,
        ours: `${seconds(action)}, ${times(action / node)}`,
        beside: `\`node -e 0\`: ${seconds(node)}`,
        target: atMost(action / node, 6, times),
      };
    }
  },
};
