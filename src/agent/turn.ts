import { type Fault, isPermanent, type Pacing, type TurnOutcome } from "../model/agent.ts";
import { classifyAnswer, type ProviderAnswer } from "../model/provider-answer.ts";
import { onAbort, startDeadline } from "../system/process/timing.ts";
import { faultOfAbort, timeoutFault } from "./fault.ts";

export interface CallReport {
  sessionID: string;
  /** The request is about to be sent, unless one of these says what came of it. */
  refused?: ProviderAnswer;
  silent?: true;
  /** It is the very request that the provider last refused. */
  repeated?: boolean;
}

export interface CallReply {
  /** Send the request, or send it again. Otherwise the agent gets the provider's answer. */
  send: boolean;
  /** Report the provider if it sends nothing for this long. */
  silenceMs?: number;
}

export interface TurnOptions {
  pacing?: Pacing;
  /** How long a provider may send nothing. */
  silenceMs?: number;
  timeoutMs?: number;
  /** A conversation that is too long fails, and is not replaced by a summary. */
  neverCompact?: boolean;
  earlier?: { spentMs: number };
  /** Aborted with a `FaultError`, it ends the turn with that fault; otherwise as cancelled. */
  signal?: AbortSignal;
}

export type AgentTurn = ReturnType<typeof createTurn>;

/** How long a provider may send nothing. */
export const SILENCE_MS = 180_000;
/** Without pacing, an agent may ride out a short outage. A longer one is for the caller to wait out. */
const RETRY_PATIENCE = { ms: 10_000, attempts: 5 };

/**
 * One turn of an agent and its subagents, each of which has a session. It deals with the provider on their behalf, and
 * keeps their time, which stops for a pause. Of its outcomes, the first stands.
 */
export function createTurn(options: TurnOptions, modelOf: (sessionID: string) => string, hasAnswer = () => false) {
  const { pacing, silenceMs, timeoutMs, neverCompact, earlier, signal } = options;
  const decision = new AbortController();
  const ended = decision.signal;
  const outcome = new Promise<TurnOutcome>((resolve) => onAbort(ended, () => resolve(ended.reason)));
  /** The sessions whose request is not with the provider. */
  const held = new Set<string>();
  const sent = new Set<string>();
  const refusals = new Map<string, Fault>();
  const started = performance.now() - (earlier?.spentMs ?? 0);
  let outage: { since: number; fault: Fault } | undefined;
  /** The refusal that the agent is left to retry. Its retry may be heard only after the next request. */
  let leftToAgent: Fault | undefined;
  let [waitedMs, heldSince] = [0, 0];
  let cancelTimer = startClock();
  const stopListening = onAbort(signal, () => fail(faultOfAbort(signal)));
  onAbort(ended, stopListening);

  function end(result: TurnOutcome): void {
    cancelTimer();
    decision.abort(result);
  }

  /** An attempt that has its answer keeps it, whatever else goes wrong. */
  function fail(fault: Fault, retryAfterMs?: number): void {
    end(hasAnswer() && fault.kind !== "cancelled" ? { ending: "stopped" } : { fault, retryAfterMs });
  }

  function startClock(): () => void {
    const usedMs = performance.now() - started - waitedMs - (pacing?.lostMs() ?? 0);
    // During an outage, the outage is the cause.
    const expire = () => fail(outage?.fault ?? timeoutFault(timeoutMs ?? 0));
    return startDeadline(timeoutMs && Math.max(1, timeoutMs - usedMs), expire, pacing?.lostMs);
  }

  function hold(sessionID: string): void {
    if (held.size === 0) heldSince = performance.now();
    held.add(sessionID);
    cancelTimer();
  }

  function release(sessionID: string): void {
    if (!held.delete(sessionID) || held.size > 0 || ended.aborted) return;
    waitedMs += performance.now() - heldSince;
    cancelTimer = startClock();
  }

  /** Gives no reply once the turn has ended, so that nothing more is sent. */
  async function decide({ sessionID, refused, silent, repeated }: CallReport): Promise<CallReply | undefined> {
    if (silent) {
      fail({ kind: "provider", message: `The provider sent nothing for ${(silenceMs ?? 0) / 1000} s.` });
      return undefined;
    }
    // An agent's retry can come before the event that announces it.
    const refusal = refusals.get(sessionID);
    if (repeated && refusal?.kind === "rejected") fail(refusal);
    // So can its request for a summary. The event that is on its way will end the turn.
    if (neverCompact && refusal?.kind === "rejected") return undefined;
    const model = modelOf(sessionID);
    const setback = refused && classifyAnswer(refused);
    refusals.delete(sessionID);
    sent.delete(sessionID);
    if (setback) {
      refusals.set(sessionID, setback.fault);
      // An agent mends some rejected requests itself, by compacting the conversation.
      if (setback.fault.kind === "rejected") return { send: false };
      leftToAgent = pacing || isPermanent(setback.fault) ? undefined : setback.fault;
      if (leftToAgent) return { send: false };
    }
    hold(sessionID);
    if (setback && isPermanent(setback.fault)) fail(setback.fault);
    else if (setback) pacing?.setBack(model, setback);
    const stopped = await pacing?.turn(model, ended);
    if (stopped) fail(stopped);
    if (ended.aborted) return undefined;
    release(sessionID);
    sent.add(sessionID);
    return { send: true, silenceMs };
  }

  const allWaitedMs = () => waitedMs + (held.size > 0 ? performance.now() - heldSince : 0);
  return {
    outcome,
    ended,
    end,
    fail,
    decide,
    /** The agent is going to try again by itself, as after a reply that broke off. It passes on only the provider's words. */
    hearRetry(sessionID: string, { message, next, attempt }: { message: string; next: number; attempt: number }): void {
      const fault = refusals.get(sessionID) ?? leftToAgent ?? classifyAnswer({ body: message }).fault;
      const retryAfterMs = Math.max(0, next - Date.now());
      outage = { since: outage?.since ?? Date.now(), fault };
      const isLong = next - outage.since > RETRY_PATIENCE.ms || attempt > RETRY_PATIENCE.attempts;
      if (isPermanent(fault) || fault.kind === "rejected" || (isLong && !pacing)) {
        fail(fault, retryAfterMs);
      } else if (pacing) {
        pacing.setBack(modelOf(sessionID), { fault, retryAfterMs });
        // The retry may have been heard late, after its request was sent.
        if (next > Date.now()) hold(sessionID);
      }
    },
    hearStepStart(sessionID: string): void {
      [outage, leftToAgent] = [undefined, undefined];
      release(sessionID);
    },
    hearStepFinish: (sessionID: string) => pacing?.answered(modelOf(sessionID)),
    /** The user's time is not the agent's. */
    awaitUser<T>(answer: Promise<T>): Promise<T> {
      hold("user");
      return answer.finally(() => release("user"));
    },
    wasSent: (sessionID: string) => sent.has(sessionID),
    isHeld: (sessionID: string) => held.has(sessionID),
    waitedMs: allWaitedMs,
    /** With the earlier turns, and without the waits. */
    spentMs: () => performance.now() - started - allWaitedMs(),
  };
}
