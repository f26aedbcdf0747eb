import { join } from "node:path";
import type { AgentRequest } from "../model/agent.ts";
import { loadNameOf, type Skill } from "../model/case.ts";
import { unlessAborted } from "../system/process-timing.ts";
import type { Run } from "./attempt.ts";
import { privateSetupOf, writeAttemptOrders } from "./case-setup.ts";
import { FaultError } from "./fault.ts";
import { objectAt, splitModel, textsUnder } from "./opencode-config.ts";
import type { Runtime } from "./runtime.ts";
import type { Server } from "./server.ts";
import { runSession } from "./session.ts";
import { faultOfCall } from "./session-faults.ts";
import { openShell } from "./shell.ts";
import { openTranscript, transcriptLine } from "./transcript.ts";
import { usageOfCalls } from "./usage.ts";
import type { Workspace } from "./workspace.ts";

export async function runOpenCode(
  request: AgentRequest,
  workspace: Workspace,
  runtime: Runtime,
  signal: AbortSignal,
): Promise<Run> {
  const setup = runtime.setup();
  const own = privateSetupOf(request, workspace);
  const otherModels = textsUnder([setup.config.agent, request.opencode.agent], /^model$/);
  const [access, shellHost] = await unlessAborted(
    Promise.all([runtime.access(request.model), runtime.shellHost()]),
    signal,
  );
  if (request.temperature !== undefined && !access.takesTemperature) {
    throw new FaultError(
      "configuration",
      `${request.model} takes no temperature. Remove \`temperature\` from the case.`,
    );
  }

  const lease = await runtime.lease([request.model, ...otherModels], own);
  const directory = workspace.work;
  let server: Server | undefined;
  try {
    const shell = await openShell(shellHost, workspace, { ...setup.variables, ...request.env });
    try {
      writeAttemptOrders(request, workspace, shell, setup.config);
      server = await unlessAborted(lease.server, signal);
      await unlessAborted(checkSkills(server, request.skills, workspace, runtime.loadableSkills), signal);
      return await converse(server, request, workspace, runtime, signal);
    } finally {
      await shell.close();
    }
  } finally {
    const disposed = own ? undefined : server?.client.instance.dispose({ directory });
    runtime.finishLater(Promise.allSettled([disposed]).then(lease.release));
  }
}

async function converse(
  server: Server,
  request: AgentRequest,
  workspace: Workspace,
  runtime: Runtime,
  signal: AbortSignal,
) {
  const { prompt, timeoutMs, stopOnSkill, opencode } = request;
  const steps = [opencode, runtime.setup().config].map((config) => objectAt(config, "agent", "build").steps);
  const transcript = openTranscript(workspace.transcript);
  const started = performance.now();
  const { outcome, calls } = await runSession(server, {
    ...{ directory: workspace.work, prompt, timeoutMs, stopOnSkill, signal },
    model: splitModel(request.model),
    skills: request.skills.map(loadNameOf),
    maxSteps: steps.find((value) => typeof value === "number"),
    onPart: (part, parent) => transcript.write(transcriptLine(part, parent)),
  }).finally(transcript.close);
  return { outcome, usage: usageOfCalls(calls, runtime.priceOf), durationMs: performance.now() - started };
}

/** OpenCode skips a skill that it cannot read, and says nothing. It is asked once about each. */
async function checkSkills(server: Server, skills: Skill[], workspace: Workspace, loadable: WeakSet<Skill>) {
  const unchecked = skills.filter((skill) => !loadable.has(skill));
  if (unchecked.length === 0) return;
  const listing = server.client.app.skills({ directory: workspace.work });
  const { data = [] } = await unlessAborted(listing, server.lost).catch((error) => {
    const { kind, message } = error instanceof FaultError ? error.fault : faultOfCall(error);
    throw new FaultError(kind, message);
  });
  for (const skill of unchecked) {
    if (!data.some(({ location }) => location === join(workspace.skills, skill.name, "SKILL.md"))) {
      const fix = "Its SKILL.md must start with front matter that gives a `description`, and a `name` of its own.";
      throw new FaultError("skill_load", `OpenCode does not load the skill "${skill.name}". ${fix}`);
    }
    loadable.add(skill);
  }
}
