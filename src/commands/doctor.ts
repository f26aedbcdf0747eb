import { createAgent } from "../agent/agent.ts";
import { judgeService } from "../agent/judge-service.ts";
import { DEFAULT_RUNNER, runnerOf } from "../agent/runners.ts";
import { withRuntime } from "../agent/runtime.ts";
import { defaultModel, MODEL_MISSING } from "../engine/model-choice.ts";
import { createRedactor } from "../evidence/secrets/redaction.ts";
import type { Agent } from "../model/agent.ts";
import type { Host } from "../model/host.ts";
import { messageOf } from "../model/problem.ts";
import type { SettingFlags, Settings } from "../model/settings.ts";
import { STRICT_EXIT_CODES } from "../model/status.ts";
import { terminalText } from "../report/markup/escape.ts";
import { loadSettings } from "../suite/settings/settings.ts";
import type { Answer } from "./answer.ts";

interface DoctorFinding {
  subject: string;
  /** A `problem` stops a run; a `warning` does not. */
  status: "ok" | "warning" | "problem" | "skipped";
  message: string;
}

export interface DoctorOptions extends Pick<SettingFlags, "model" | "runner"> {
  /** Make one small call to each model, which shows whether its key is accepted. */
  live?: boolean;
}

type Obstacle = Agent["unusableReason"];
type CheckedState = Omit<DoctorFinding, "subject">;

const ok = (message: string): CheckedState => ({ status: "ok", message });
const problem = (message: string): CheckedState => ({ status: "problem", message });
const skipped = (message: string): CheckedState => ({ status: "skipped", message });

const ISOLATION_FIX =
  "The agent's shell can read all that you can. On Linux, install the packages bubblewrap and util-linux; " +
  "Ubuntu 24.04 also needs the AppArmor profile in docs/security.md.";

/** Goes through what a run needs, in the way that a run does, so it also installs missing tools. */
export async function doctor(host: Host, { live = false, ...flags }: DoctorOptions): Promise<Answer> {
  let settings: Settings;
  try {
    settings = loadSettings(host, flags);
  } catch (error) {
    return answerWith([{ subject: "Config", ...problem(messageOf(error)) }]);
  }
  const agent = createAgent(settings, host);
  const findings = await examine(settings, host, agent, live).finally(() => agent.close());
  return answerWith(createRedactor(agent.secrets()).json(findings));
}

function answerWith(findings: DoctorFinding[]): Answer {
  const healthy = findings.every(({ status }) => status !== "problem");
  const rows = findings.map(({ subject, status, message }) => `${status.padEnd(9)}${subject.padEnd(19)}${message}`);
  const verdict = healthy ? "Ready to run." : "Not ready: fix each problem above.";
  return {
    document: { schema_version: 1, healthy, findings },
    preface: () => terminalText([...rows, "", verdict].join("\n")),
    exitCode: healthy ? 0 : STRICT_EXIT_CODES.ERROR,
  };
}

async function examine(settings: Settings, host: Host, agent: Agent, live: boolean): Promise<DoctorFinding[]> {
  const findings: DoctorFinding[] = [{ subject: "Config", ...ok(settings.configFile ?? "none, so the defaults hold") }];
  async function check(subject: string, look: () => Promise<CheckedState>): Promise<boolean> {
    const verdict = await look().catch((error) => problem(messageOf(error)));
    findings.push({ subject, ...verdict });
    return verdict.status === "ok";
  }

  const name = settings.runner ?? settings.defaultRunner ?? DEFAULT_RUNNER;
  const { install, version } = runnerOf({ name });
  let hasTools = true;
  await withRuntime(settings, host, async (runtime) => {
    if (install) {
      await check("Agent", async () => {
        const { title, file } = await install(runtime);
        return ok(`${title} ${await version(runtime)} at ${file}`);
      });
    }
    for (const [tool, provide] of Object.entries(judgeService.tools)) {
      if (!(await check(tool, () => provide(runtime).then(ok)))) hasTools = false;
    }
  });

  async function checkModel(subjects: [string, string], choose: () => string | undefined, obstacleTo: Obstacle) {
    let model = "";
    const isKnown = await check(subjects[0], async () => {
      model = choose() ?? "";
      if (!model) return problem(MODEL_MISSING.message);
      if (!hasTools) return skipped(`${model} cannot be looked up without the tools`);
      const fault = await obstacleTo(model);
      return fault && fault.kind !== "authentication" ? problem(fault.message) : ok(model);
    });
    await check(subjects[1], async () => {
      if (!isKnown) return skipped("they depend on the model");
      const fault = await obstacleTo(model);
      if (fault) return problem(fault.message);
      if (!live) return ok("none is missing; --live tries them with one small call");
      const reply = await agent.judge({ model, system: "Answer in one word.", prompt: "Are you there?" }, host.signal);
      if (reply.status === "answered") return ok(`${model} answered`);
      return problem(`${reply.fault.message} Check the provider's key and address.`);
    });
  }
  const obstacleToAgent: Obstacle = install ? (model) => agent.preflight({ name }, model) : agent.unusableReason;
  await checkModel(["Model", "Credentials"], () => defaultModel(settings, agent), obstacleToAgent);
  if (settings.judge.model)
    await checkModel(["Judge", "Judge credentials"], () => settings.judge.model, agent.unusableReason);

  await check("Isolation", async () => {
    const { kind, reason } = await agent.isolation();
    if (kind === "bubblewrap") return ok("bubblewrap");
    const fix = settings.isolation === "none" ? "" : ` ${ISOLATION_FIX}`;
    return { status: "warning", message: `none: ${reason}.${fix}` };
  });
  return findings;
}
