import { judgeNamedBy, needsJudge } from "../grading/checks.ts";
import type { Agent, Fault, Judge } from "../model/agent.ts";
import type { Case } from "../model/case.ts";
import type { Host } from "../model/host.ts";
import type { Settings } from "../model/settings.ts";
import { NO_USAGE } from "../model/usage.ts";
import type { CallOptions, Scheduler } from "../schedule/scheduler.ts";
import { defaultModel, NO_MODEL } from "./model-choice.ts";

/** What judging needs of a run's context. */
export interface JudgingContext {
  settings: Settings;
  host: Host;
  agent: Agent;
  scheduler: Scheduler;
}

type JudgeChoice = { settings: Settings; agent: Pick<Agent, "defaultModel"> };

/** The judge of a check that names none. Both sides of an A/B of models get the same. */
export function defaultJudge({ settings, agent }: JudgeChoice, testCase: Case, model: string): string {
  return settings.judge.model ?? defaultModel(settings, agent) ?? testCase.model ?? model;
}

/** The judge's model plays a user who has a brief. */
export function userModelOf(context: JudgingContext, testCase: Case, model: string): string | undefined {
  return testCase.user && "brief" in testCase.user ? defaultJudge(context, testCase, model) : undefined;
}

/** Why the user cannot be played. It is asked before the agent's first turn is paid for. */
export async function findUserObstacle({ agent }: JudgingContext, model?: string): Promise<Fault | undefined> {
  if (model === undefined) return undefined;
  if (model === NO_MODEL)
    return { kind: "configuration", message: "`user` needs a model to play it. Set `judge.model`." };
  const fault = await agent.unusableReason(model);
  return fault && { ...fault, message: `${model} cannot play the user. ${fault.message}` };
}

/** The models that will be asked about an attempt. */
export function judgesOf(context: JudgeChoice, testCase: Case, model: string): string[] {
  if (!context.settings.judge.live) return [];
  const judges = testCase.checks
    .filter(needsJudge)
    .map((check) => judgeNamedBy(check) ?? defaultJudge(context, testCase, model));
  return [...new Set(judges)].filter((judge) => judge !== NO_MODEL);
}

export function scheduledJudge({ scheduler, agent }: JudgingContext, options?: CallOptions): Judge {
  return async (request, signal) => {
    const scheduled = await scheduler.call(request.model, (pacing) => agent.judge({ ...request, pacing }, signal), {
      ...options,
      purpose: "vote",
    });
    return "made" in scheduled
      ? { ...scheduled.made, usage: scheduled.usage }
      : { status: "failed", fault: scheduled.refused, usage: NO_USAGE };
  };
}

/** Why a judge cannot vote. Only its provider can tell a new model from a misspelt one, so that takes one small call. */
export async function findJudgeObstacle(context: JudgingContext, model: string): Promise<Fault | undefined> {
  let fault = await context.agent.unusableReason(model);
  if (!fault && (await context.agent.isUnlisted(model))) {
    const request = { model, system: "Answer in one word.", prompt: "Are you there?" };
    const reply = await scheduledJudge(context, { dispensable: true })(request, context.host.signal);
    if (reply.status === "failed" && reply.fault.kind === "unknown_model") fault = reply.fault;
  }
  return fault && { ...fault, message: `The judge ${model} cannot be used. ${fault.message}` };
}
