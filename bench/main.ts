import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { cpus, tmpdir, totalmem } from "node:os";
import { join } from "node:path";
import { packageRoot } from "../src/system/package-root.ts";
import { findProgram } from "../src/system/process/process.ts";
import { causes } from "./causes.ts";
import { history } from "./history.ts";
import { noise } from "./noise.ts";
import { realNoise } from "./real-noise.ts";
import { actionSpeed } from "./speed/action.ts";
import { agentLoad, agentScale, agentSpeed } from "./speed/agent.ts";
import { gradingSpeed } from "./speed/grading.ts";
import { growth } from "./speed/growth.ts";
import { plainEnvironment } from "./speed/measure.ts";
import { installSdks, programSpeed } from "./speed/programs.ts";
import { hasOnlyLoopback, installPromptfoo, PROMPTFOO_VERSION } from "./speed/promptfoo.ts";
import { SEED } from "./speed/workload.ts";
import { megabytes, printSection, type Section } from "./table.ts";

const SECTIONS: Record<string, Section> = {
  agent: agentSpeed,
  programs: programSpeed,
  grade: gradingSpeed,
  action: actionSpeed,
  scale: agentScale,
  load: agentLoad,
  growth,
  noise,
  causes,
  history,
  "real-noise": realNoise,
};
const WITH_PROMPTFOO = ["agent", "programs", "grade"];

/** promptfoo needs Node.js 22.22. Where this one is older, the benchmark goes on with the one that `.ci/run` installs. */
function nodeForPromptfoo(): string {
  const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);
  if (major > 22 || (major === 22 && minor >= 22)) return process.execPath;
  const installed = join(tmpdir(), "eval-harness-ci-tools/bin/node");
  if (existsSync(installed)) return installed;
  throw new Error(`The sections ${WITH_PROMPTFOO.join(", ")} need Node.js 22.22 or later. Run .ci/run once to get it.`);
}

/** Starts this benchmark again where nothing but loopback can be reached. */
function restartWithoutNetwork(needsAgents: boolean): number {
  const node = nodeForPromptfoo();
  installPromptfoo();
  const script = [node, "--import=tsx", ...process.argv.slice(1)];
  if (needsAgents) installSdks();
  const wrappers = [...(needsAgents ? ["test/agents/with-agents"] : []), "test/workflows/loopback-only"];
  const [first = "", ...rest] = wrappers.map((path) => join(packageRoot(), path));
  return spawnSync(first, [...rest, ...script], { stdio: "inherit" }).status ?? 1;
}

async function runSections(names: string[]): Promise<number> {
  const sections = names.map((name) => {
    const section = SECTIONS[name];
    if (!section) throw new Error(`There is no section "${name}". Choose from: ${Object.keys(SECTIONS).join(", ")}.`);
    return section;
  });
  if (names.some((name) => WITH_PROMPTFOO.includes(name)) && !hasOnlyLoopback())
    return restartWithoutNetwork(names.includes("programs"));

  const machine = `${cpus().length} × ${cpus()[0]?.model}, ${megabytes(totalmem())}`;
  const node = `Node.js ${process.version} ${findProgram("socat", plainEnvironment().PATH) ? "with" : "without"} socat`;
  console.log(`${machine}, ${node}, promptfoo ${PROMPTFOO_VERSION}, BENCH_SEED=${SEED}`);
  let met = true;
  for (const section of sections) met = (await printSection(section)) && met;
  return met ? 0 : 1;
}

process.exitCode = await runSections(process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SECTIONS));
