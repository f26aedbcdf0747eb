import type { AssistantMessage, Part, SessionStatus, ToolPart } from "@opencode-ai/sdk/v2/client";
import { textOf } from "../../../system/json-values.ts";
import { endsWithin } from "../../../system/process/timing.ts";
import { faultOf } from "../../fault.ts";
import { type CallReport, createTurn, type TurnOptions } from "../../turn.ts";
import type { ModelCall } from "../../usage.ts";
import type { ServerEvent } from "../server/server.ts";
import { faultOfError, faultOfTool, outcomeOfLastStep, refusalIn } from "./faults.ts";

/** What it takes to continue a session. */
export interface EarlierTurns {
  /** Absent if the session could not be created. */
  sessionID?: string;
  /** OpenCode may announce these and their parts again, as when it prunes old output. */
  messageIDs: string[];
  spentMs: number;
}

export interface WatchOptions extends TurnOptions {
  earlier?: EarlierTurns;
  model: { providerID: string; modelID: string };
  /** The names of the skills that must load if the agent asks for them. */
  skills?: readonly string[];
  stopOnSkill?: string;
  /** Of its own steps. */
  stopAfterSteps?: number;
  /** Model steps, subagents' included. */
  maxSteps?: number;
  /** Asked now and then while one command goes on printing, with an early piece of that. It may throw a fault. */
  checkOutput?(excerpt: string): void;
  /** Before each request to the model is sent. */
  onRequest?(): void;
  /** Each part once it is complete, in order of time, subagents' too. The prompts are left out. */
  onPart?(part: Part, parentSessionID: string | undefined): void;
}

const MAX_STEPS = 500;
const OUTPUT_CHECK_MS = 250;
const EVENT_LAG_MS = 5000;

/** Follows the events of one session and its subagents, and decides how it ended. */
export function createSessionWatch(options: WatchOptions) {
  const { skills = [], stopOnSkill, stopAfterSteps = Infinity, maxSteps = MAX_STEPS, onPart, earlier } = options;
  const old = new Set(earlier?.messageIDs);
  const parents = new Map<string, string | undefined>();
  const calls = new Map<string, ModelCall>();
  const reported = new Set<string>();
  const summaries = new Set<string>();
  const updates = new Map<string, { checkedAt: number; excerpt: string }>();
  let root: string | undefined;
  let lastMessage: AssistantMessage | undefined;
  let triggeringMessage: string | undefined;
  let [steps, ownSteps, ownRequests, idle] = [0, 0, 0, false];
  // Once the awaited skill has loaded, the attempt has its answer.
  const turn = createTurn(options, modelOf, () => triggeringMessage !== undefined);

  function modelOf(sessionID: string): string {
    const last = [...calls.values()].findLast((call) => call.sessionID === sessionID);
    return last?.model ?? `${options.model.providerID}/${options.model.modelID}`;
  }

  function newCall(sessionID: string, model = modelOf(sessionID)): ModelCall {
    return { model, sessionID, state: "sent", steps: [] };
  }

  function hear(event: ServerEvent): void {
    if (event.type === "session.created" || event.type === "session.updated") {
      const { id, parentID } = event.properties.info;
      if (parentID && parents.has(parentID)) parents.set(id, parentID);
      return;
    }
    if (!("properties" in event) || !("sessionID" in event.properties)) return;
    const { sessionID } = event.properties;
    if (typeof sessionID !== "string" || !parents.has(sessionID)) return;
    if (event.type === "message.part.updated") hearPart(event.properties.part);
    else if (event.type === "message.updated" && event.properties.info.role === "assistant")
      hearMessage(event.properties.info);
    else if (event.type === "session.status") hearStatus(event.properties.status, sessionID);
    else if (event.type === "session.error") hearError(event.properties.error, sessionID);
  }

  function hearError(error: AssistantMessage["error"], sessionID: string): void {
    const fault = faultOfError(error);
    const refusal = refusalIn(error);
    // A request that was broken off may have been billed.
    if ((fault || refusal) && error?.name !== "MessageAbortedError") markRefused(sessionID);
    if (refusal && sessionID === root && !turn.ended.aborted) {
      const id = `${lastMessage?.id}-refusal`;
      onPart?.({ type: "text", id, sessionID, messageID: lastMessage?.id ?? id, text: refusal }, undefined);
      turn.end({ ending: "complete" });
    }
    // OpenCode recovers from an overflow by compacting. If it cannot, the message keeps the error.
    if (fault && (error?.name !== "ContextOverflowError" || options.neverCompact)) turn.fail(fault);
  }

  function hearMessage(message: AssistantMessage): void {
    if (old.has(message.id)) return;
    if (message.sessionID === root && (!lastMessage || message.id >= lastMessage.id)) lastMessage = message;
    if (message.summary) summaries.add(message.id);
    if (calls.has(message.id) || turn.ended.aborted) return;
    calls.set(message.id, newCall(message.sessionID, `${message.providerID}/${message.modelID}`));
  }

  function hearPart(part: Part): void {
    if (old.has(part.messageID)) return;
    if (part.type === "tool" && part.state.status === "running")
      hearOutput(part.id, textOf(part.state.metadata?.output));
    if (!isComplete(part) || reported.has(part.id)) return;
    reported.add(part.id);
    if (!(summaries.has(part.messageID) && isProse(part))) onPart?.(part, parents.get(part.sessionID));
    const call = calls.get(part.messageID);
    if (part.type === "tool") hearTool(part);
    if (part.type === "step-start") {
      turn.hearStepStart(part.sessionID);
      // OpenCode asks again under the same message, and the reply that broke off may have been billed.
      if (call?.state === "streaming") calls.set(part.id, { ...call, steps: [] });
      if (call) call.state = "streaming";
      if (++steps > maxSteps)
        turn.fail({ kind: "limit", message: `The agent went past the limit of ${maxSteps} steps.` });
    }
    if (part.type === "step-finish") {
      turn.hearStepFinish(part.sessionID);
      if (call) Object.assign(call, { state: "finished" }).steps.push(part);
      // Waiting for the end of the step that loaded the skill gives its usage.
      if (part.messageID === triggeringMessage) turn.end({ ending: "stopped" });
      const isLast = part.sessionID === root && ++ownSteps >= stopAfterSteps;
      if (isLast && (part.reason === "tool-calls" || ownSteps > stopAfterSteps)) turn.end({ ending: "stopped" });
    }
  }

  /** OpenCode shows the end of the output so far, up to a fixed length. The first that is so long is kept. */
  function hearOutput(partID: string, shown: string): void {
    const seen = updates.get(partID) ?? { checkedAt: performance.now(), excerpt: "" };
    updates.set(partID, seen);
    if (shown.length > seen.excerpt.length) seen.excerpt = shown;
    if (performance.now() - seen.checkedAt < OUTPUT_CHECK_MS) return;
    seen.checkedAt = performance.now();
    options.checkOutput?.(seen.excerpt);
  }

  function hearTool(part: ToolPart): void {
    const { tool, state } = part;
    const isTrigger = tool === "skill" && state.status === "completed" && state.input.name === stopOnSkill;
    if (isTrigger) triggeringMessage ??= part.messageID;
    const fault = faultOfTool(part, skills);
    if (fault) turn.fail(fault);
  }

  function hearStatus(status: SessionStatus, sessionID: string): void {
    if (status.type === "retry") {
      if (sessionID === root) ownRequests--;
      markRefused(sessionID);
      turn.hearRetry(sessionID, status);
    } else if (status.type === "idle" && sessionID === root && (lastMessage || !earlier)) {
      idle = true;
      const result = outcomeOfLastStep(lastMessage);
      if ("fault" in result) turn.fail(result.fault);
      else turn.end(result);
    }
  }

  /** A request can overtake the event that ends the last step allowed. If that event never comes, it is no further step. */
  async function decide(report: CallReport) {
    options.onRequest?.();
    const isNextStep = report.sessionID === root && !report.refused && !report.silent;
    if (isNextStep && ++ownRequests > stopAfterSteps) await endsWithin(turn.outcome, EVENT_LAG_MS);
    return turn.decide(report);
  }

  /** A request that the provider turned down before it answered costs nothing. */
  function markRefused(sessionID: string): void {
    for (const call of calls.values())
      if (call.sessionID === sessionID && call.state === "sent") call.state = "refused";
  }

  return {
    turn,
    decideCall: (report: CallReport) => (parents.has(report.sessionID) ? decide(report) : undefined),
    hear(event: ServerEvent): void {
      try {
        hear(event);
      } catch (error) {
        turn.end({ fault: faultOf(error) });
      }
    },
    /** Names the session to follow. False if the outcome is already decided. */
    follow(sessionID: string): boolean {
      root = sessionID;
      parents.set(sessionID, undefined);
      return !turn.ended.aborted;
    },
    isIdle: () => idle,
    soFar: (): EarlierTurns => ({ sessionID: root, messageIDs: [...old, ...calls.keys()], spentMs: turn.spentMs() }),
    calls(): ModelCall[] {
      for (const sessionID of parents.keys()) if (turn.isHeld(sessionID)) markRefused(sessionID);
      const heard = [...calls.values()];
      // A request can be with the provider before its event has come, and must not then seem free.
      const unheard = [...parents.keys()].filter(
        (sessionID) => turn.wasSent(sessionID) && !heard.some((call) => call.sessionID === sessionID),
      );
      return [...heard, ...unheard.map((sessionID) => newCall(sessionID))];
    },
  };
}

/** In the summary with which OpenCode compacts a conversation, these are not the agent's words. */
export function isProse(part: Part) {
  return part.type === "text" || part.type === "reasoning";
}

function isComplete(part: Part): boolean {
  if (part.type === "tool") return part.state.status === "completed" || part.state.status === "error";
  if (isProse(part)) return part.time?.end !== undefined && !("synthetic" in part && part.synthetic);
  return part.type === "step-start" || part.type === "step-finish";
}
