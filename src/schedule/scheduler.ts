import { setMaxListeners } from "node:events";
import pLimit from "p-limit";
import { type Fault, isPermanent, type Pacing, type Setback } from "../model/agent.ts";
import { messageOf } from "../model/problem.ts";
import type { Shortfall } from "../model/results/report.ts";
import { countedUsd, sumUsage, type Usage } from "../model/usage.ts";
import { createLoadReader, type MachineLoad } from "../system/machine-load.ts";
import { memoize } from "../system/memo.ts";
import { createConcurrency, type Place } from "./concurrency.ts";
import { createProviderPause } from "./provider-pause.ts";
import {
  type Account,
  type Call,
  type CasePlan,
  createReservations,
  openAccount,
  type Purpose,
  type Reservation,
} from "./reservations.ts";
import type { Budget } from "./spending.ts";

/** An agent's attempt or a judge's vote. */
export interface Paid {
  usage: Usage;
  fault?: Fault;
  retryAfterMs?: number;
  release?(): Promise<void>;
}

/** `usage` includes the tries that were thrown away. */
export type Scheduled<T> = { made: T; usage: Usage } | { refused: Fault };

type Make<T> = (pacing: Pacing) => Promise<T>;

export interface Scheduler {
  /** Waits for a place, then makes a call to a model, again after a passing fault. Nothing is called once refused. */
  call<T extends Paid>(model: string, make: Make<T>, options?: CallOptions): Promise<Scheduled<T>>;
  /** Starts cases in order, only a few more than there are places, so that early cases finish early. */
  map<Job, Result>(jobs: readonly Job[], work: (job: Job) => Promise<Result>): Promise<Result[]>;
  /** The first call that `work` makes waits until the budget covers the whole plan, and is refused if it never will. */
  forCase<T>(plan: CasePlan, work: (scheduler: Scheduler) => Promise<T>, options?: { aside?: boolean }): Promise<T>;
  /** What the budget lacked for the cases that are not `aside`. */
  shortfall(): Shortfall | undefined;
  /** Refuses every later call, because what it would buy could not be saved. */
  halt(cause: unknown): void;
}

export interface CallOptions {
  /** An attempt, unless it says otherwise. */
  purpose?: Purpose;
  /** The run can do without this model, so if the provider does not know it, only the calls to it are refused. */
  dispensable?: boolean;
}

export interface SchedulerOptions {
  /** Left out, it follows the load of the machine. */
  concurrency?: number;
  readLoad?(): MachineLoad;
  budget: Budget;
  signal: AbortSignal;
  onPause?(fault: Fault): void;
  /** Called once, with the reason why nothing more is spent. */
  onStop?(fault: Fault): void;
}

type Admission = { place: Place; reservation: Reservation } | { refused: Fault };

const RETRIES = 2;

export function createScheduler(options: SchedulerOptions): Scheduler {
  const { concurrency, readLoad = createLoadReader(), budget, signal, onPause, onStop } = options;
  const stopping = new AbortController();
  const ended = AbortSignal.any([signal, stopping.signal]);
  // Every call in flight listens for the interruption.
  setMaxListeners(0, signal, ended);
  const places = createConcurrency(concurrency, readLoad, dispatch);
  const reservations = createReservations(budget);
  const queue: { call: Call; rank: number; answer(admission: Admission): void }[] = [];
  const owed: Account[] = [];
  let cases = 0;
  const pauseOf = memoize(
    (_model: string) => createProviderPause(),
    (model) => model.replace(/\/.*/, ""),
  );
  const unknownModels = new Map<string, Fault>();
  let stopped: Fault | undefined;

  function stop(fault: Fault): Fault {
    if (stopped) return stopped;
    stopped = { kind: fault.kind, message: `Nothing more was spent after this: ${fault.message}` };
    stopping.abort();
    onStop?.(fault);
    return stopped;
  }

  const halt = (cause: unknown) => stop({ kind: "infrastructure", message: messageOf(cause) });

  /** Money that cannot be accounted for is not spent. */
  function book<T>(step: () => T): T | Fault {
    try {
      return step();
    } catch (error) {
      return halt(error);
    }
  }

  function refusal(model: string): Fault | undefined {
    if (signal.aborted) return { kind: "cancelled", message: "The run was interrupted." };
    return stopped ?? unknownModels.get(model);
  }

  function setBack(model: string, setback: Setback): void {
    const hopeless = pauseOf(model).extend(setback);
    if (hopeless) stop(hopeless);
    else onPause?.(setback.fault);
  }

  /** Gives places to the calls that wait, in their order. */
  function dispatch(): void {
    let newCasesWait = false;
    for (const request of [...queue]) {
      const { call } = request;
      let refused = refusal(call.model);
      if (!refused) {
        if (!places.hasRoom()) continue;
        const isNew = reservations.isNew(call.account);
        if (isNew && newCasesWait) continue;
        const decision = book(() => reservations.obstacleTo(call));
        if (decision === "wait" && !isNew) return;
        newCasesWait ||= decision === "wait";
        if (decision === "wait") continue;
        refused = decision;
      }
      queue.splice(queue.indexOf(request), 1);
      request.answer(refused ? { refused } : { place: places.enter(), reservation: reservations.start(call) });
    }
  }

  /** Votes go first, since their attempts are paid for. Then the earliest case does. */
  function waitForPlace(call: Call, position: number): Promise<Admission> {
    return new Promise((answer) => {
      const rank = call.purpose === "vote" ? -1 : position;
      queue.splice(queue.findLastIndex((other) => other.rank <= rank) + 1, 0, { call, rank, answer });
      dispatch();
    });
  }

  async function tryOnce<T extends Paid>(call: Call, position: number, make: Make<T>, options: CallOptions) {
    const { model } = call;
    const admission = await waitForPlace(call, position);
    if ("refused" in admission) return admission;
    const { place, reservation } = admission;
    let usd: number | undefined;
    try {
      await pauseOf(model).wait(ended);
      const refused = refusal(model) ?? book(() => void budget.begin?.(model, reservation.reservedUsd));
      if (refused) return { refused };
      const made = await make({
        setBack(called, setback) {
          if (setback.fault.kind === "rate_limit") place.report(true);
          setBack(called, setback);
        },
        answered: (called) => pauseOf(called).answered(),
        charge: reservation.charge,
        lostMs: place.lostMs,
        async turn(called, left) {
          await pauseOf(called).wait(AbortSignal.any([ended, left]));
          const message = reservation.refusal();
          return stopped ?? (message === undefined ? undefined : { kind: "budget", message });
        },
      });
      const { fault, retryAfterMs, usage } = made;
      book(() => budget.record(usage.cost, model));
      const paid = countedUsd(usage.cost);
      if (!fault || (paid > 0 && !isPassing(fault))) usd = paid;
      place.report(fault?.kind === "rate_limit");
      if (!fault) pauseOf(model).answered();
      else if (fault.kind === "unknown_model" && options.dispensable) unknownModels.set(model, fault);
      else if (isPermanent(fault)) stop({ ...fault, message: `${model}: ${fault.message}` });
      else if (!stopped && (fault.kind === "rate_limit" || fault.kind === "provider"))
        setBack(model, { fault, retryAfterMs });
      return { made, usage };
    } finally {
      reservation.end(usd);
      place.leave();
    }
  }

  function schedulerFor(account: Account, position: number): Scheduler {
    async function call<T extends Paid>(model: string, make: Make<T>, options: CallOptions = {}) {
      const once = (): Promise<Scheduled<T>> =>
        tryOnce({ account, model, purpose: options.purpose ?? "attempt" }, position, make, options);
      let last = await once();
      let retries = 0;
      while ("made" in last && isPassing(last.made.fault)) {
        // A rate limit that cost nothing is waited out for as long as the provider's pause allows.
        const wasFree = last.made.fault?.kind === "rate_limit" && !last.made.usage.tokens.output_tokens;
        if (!wasFree && ++retries > RETRIES) break;
        const next = await once();
        if ("refused" in next) break;
        await last.made.release?.();
        last = { made: next.made, usage: sumUsage([last.usage, next.usage]) };
      }
      return last;
    }
    return { call, halt, map, forCase, shortfall: () => reservations.shortfall(owed) };
  }

  const map: Scheduler["map"] = (jobs, work) => pLimit(2 * places.most).map(jobs, (job) => work(job));

  const forCase: Scheduler["forCase"] = async (plan, work, { aside = false } = {}) => {
    const account = reservations.open(plan);
    if (!aside) owed.push(account);
    try {
      return await work(schedulerFor(account, ++cases));
    } finally {
      reservations.close(account);
      dispatch();
    }
  };

  return schedulerFor(openAccount(), 0);
}

function isPassing(fault: Fault | undefined): boolean {
  return fault?.kind === "rate_limit" || fault?.kind === "provider" || fault?.kind === "infrastructure";
}
