import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import pLimit from "p-limit";
import type { Fault } from "../model/agent.ts";
import { messageOf } from "../model/problem.ts";
import { sumUsage, type Usage } from "../model/usage.ts";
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

export interface Scheduler {
  /** Waits for a place, then makes a call to a model, again after a passing fault. Nothing is called once refused. */
  call<T extends Paid>(model: string, make: () => Promise<T>): Promise<Scheduled<T>>;
  /** Starts cases in order, only a few more than there are places, so that early cases finish early. */
  map<Job, Result>(jobs: readonly Job[], work: (job: Job) => Promise<Result>): Promise<Result[]>;
  /** Refuses every later call, because what it would buy could not be saved. */
  halt(cause: unknown): void;
}

export interface SchedulerOptions {
  concurrency: number;
  budget: Budget;
  signal: AbortSignal;
  onSlowDown?(concurrency: number): void;
  onHalt?(message: string): void;
}

const RETRIES = 2;
const FIRST_PAUSE_MS: Partial<Record<Fault["kind"], number>> = { infrastructure: 0, provider: 1000, rate_limit: 2000 };
const LONGEST_PAUSE_MS = 60_000;

export function createScheduler({ concurrency, budget, signal, onSlowDown, onHalt }: SchedulerOptions): Scheduler {
  // Every call in flight listens for the interruption.
  setMaxListeners(0, signal);
  const places = pLimit(concurrency);
  const pace = createPace(places, concurrency, onSlowDown);
  let stopped: Fault | undefined;

  function stop({ kind, message }: Fault): Fault {
    stopped ??= { kind, message: `Nothing more was spent after this: ${message}` };
    return stopped;
  }

  function halt(cause: unknown): Fault {
    const fault = stop({ kind: "infrastructure", message: messageOf(cause) });
    onHalt?.(messageOf(cause));
    return fault;
  }

  /** Money that cannot be accounted for is not spent. */
  function account(step: () => void): Fault | undefined {
    try {
      step();
      return undefined;
    } catch (error) {
      return halt(error);
    }
  }

  function refusal(): Fault | undefined {
    if (signal.aborted) return { kind: "cancelled", message: "The run was interrupted." };
    if (stopped) return stopped;
    const message = budget.refusal();
    return message === undefined ? undefined : { kind: "budget", message };
  }

  async function tryOnce<T extends Paid>(model: string, make: () => Promise<T>): Promise<Scheduled<T>> {
    const refused = refusal() ?? account(() => budget.begin?.(model));
    if (refused) return { refused };
    const report = pace.start();
    const made = await make();
    account(() => budget.record(made.usage.cost, model));
    report(made.fault?.kind === "rate_limit");
    if (made.fault?.kind === "authentication") stop(made.fault);
    return { made, usage: made.usage };
  }

  async function call<T extends Paid>(model: string, make: () => Promise<T>): Promise<Scheduled<T>> {
    let last = await places(tryOnce<T>, model, make);
    for (let retry = 0; retry < RETRIES && "made" in last; retry++) {
      const firstPause = last.made.fault && FIRST_PAUSE_MS[last.made.fault.kind];
      if (firstPause === undefined) break;
      const pause = Math.min(last.made.retryAfterMs ?? firstPause * 4 ** retry, LONGEST_PAUSE_MS);
      // An interruption only ends the pause; the next try is then refused.
      await sleep(pause, undefined, { signal }).catch(() => undefined);
      const next = await places(tryOnce<T>, model, make);
      if ("refused" in next) break;
      await last.made.release?.();
      last = { made: next.made, usage: sumUsage([last.usage, next.usage]) };
    }
    return last;
  }

  return { call, halt, map: (jobs, work) => pLimit(2 * concurrency).map(jobs, (job) => work(job)) };
}

/** Halves the places when the provider says to slow down, and gives them back one at a time. */
function createPace(places: { concurrency: number }, most: number, onSlowDown?: (concurrency: number) => void) {
  let slowDowns = 0;
  let calm = 0;
  return {
    start() {
      const before = slowDowns;
      return (limited: boolean) => {
        // Calls that were already under way when we slowed down say nothing about the new pace.
        if (before !== slowDowns) return;
        calm = limited ? 0 : calm + 1;
        if (limited && places.concurrency > 1) {
          slowDowns++;
          places.concurrency = Math.ceil(places.concurrency / 2);
          onSlowDown?.(places.concurrency);
        } else if (calm >= 2 * places.concurrency && places.concurrency < most) {
          calm = 0;
          places.concurrency++;
        }
      };
    },
  };
}
