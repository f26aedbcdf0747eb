import type { Fault } from "../model/agent.ts";
import { sumOf } from "../model/collections.ts";
import type { Shortfall } from "../model/results/report.ts";
import type { Budget } from "./spending.ts";

export type Purpose = "attempt" | "vote";

/** A case's likely calls for one purpose. */
export interface PlannedCalls {
  count: number;
  model: string;
  /** Calls of one kind to one model are taken to cost alike. */
  kind: string;
  /** For one call. */
  usd: number;
  /** An earlier run measured `usd` for this very case. Otherwise it is a guess. */
  isKnown: boolean;
}
export type CasePlan = Record<Purpose, PlannedCalls> & { leastAttempts: number };

/** One case's dealings with the budget. Without a plan, each call stands alone. */
export type Account = ReturnType<typeof openAccount>;

export interface Call {
  account: Account;
  purpose: Purpose;
  model: string;
}

interface Costs {
  count: number;
  sum: number;
  highest: number;
}

export type Reservation = ReturnType<ReturnType<typeof createReservations>["start"]>;

/** Real attempts cost up to five times the median, so until one has ended that much is set aside. */
const GUESS_MARGIN = 5;
const PROOF_ATTEMPTS = 12;

export function openAccount(plan?: CasePlan) {
  return {
    plan,
    started: { attempt: 0, vote: 0 },
    ended: { attempt: 0, vote: 0 },
    costs: new Map<string, Costs>(),
    wasRefused: false,
  };
}

/** Sets money aside for the cases under way, so that a budget buys whole verdicts and is not passed. */
export function createReservations(budget: Budget) {
  const costsByKind = new Map<string, Costs>();
  const underWay = new Set<Account>();
  const running = new Map<Call, { chargedUsd: number; lastUsd: number; unreported: number }>();
  /** The attempts of the cases that have ended. A steady suite takes fewer than planned. */
  const past = { planned: 0, made: 0 };

  const isNew = (account: Account) => account.plan !== undefined && !underWay.has(account);
  const kindOf = ({ account, purpose, model }: Call) => `${purpose} ${account.plan?.[purpose].kind} ${model}`;

  /** `cautious` decides what may run side by side. Only what is known, `mean` and `highest`, refuses anything. */
  function costOf(call: Call) {
    const planned = call.account.plan?.[call.purpose];
    const earlier = planned?.isKnown && planned.model === call.model ? planned.usd : undefined;
    const costs =
      call.account.costs.get(kindOf(call)) ??
      (earlier === undefined ? costsByKind.get(kindOf(call)) : { count: 1, sum: earlier, highest: earlier });
    if (!costs) return { mean: 0, highest: 0, cautious: GUESS_MARGIN * (planned?.usd ?? 0) };
    // The first attempts to end are the cheapest ones.
    const margin = 1 + 1 / (costsByKind.get(kindOf(call))?.count ?? 1);
    return { mean: costs.sum / costs.count, highest: costs.highest, cautious: margin * costs.highest };
  }

  /** A case that has so far asked only for votes has its attempts from an earlier run. */
  function restOf(account: Account, figure: "mean" | "cautious", attempts = account.started.attempt > 0): number {
    const rest = (purpose: Purpose) => {
      const { count = 0, model = "" } = account.plan?.[purpose] ?? {};
      const likely = figure === "mean" && past.planned > 0 ? count * Math.min(1, past.made / past.planned) : count;
      const calls = Math.max(likely, account.started[purpose]) - account.ended[purpose];
      return calls * costOf({ account, purpose, model })[figure];
    };
    return (attempts ? rest("attempt") : 0) + rest("vote");
  }

  /** For the cases under way, and once one of them is in doubt, for the proof that it broke. */
  function setAside(): number {
    let proof = 0;
    for (const account of underWay) {
      const { leastAttempts = 0, attempt } = account.plan ?? {};
      if (!attempt || account.started.attempt <= leastAttempts) continue;
      proof = Math.max(proof, PROOF_ATTEMPTS * costOf({ account, purpose: "attempt", model: attempt.model }).mean);
    }
    return proof + sumOf(underWay, (account) => restOf(account, "cautious"));
  }

  function neededFor(call: Call): number | "wait" {
    const { account, purpose } = call;
    const left = budget.leftUsd();
    if (left === Number.POSITIVE_INFINITY) return 0;
    const cost = costOf(call);
    const rest = (figure: "mean" | "cautious") => (isNew(account) ? restOf(account, figure, purpose === "attempt") : 0);
    if (isNew(account) && underWay.size > 0 && setAside() + rest("cautious") > left) return "wait";
    const inFlight = sumOf(running, ([each, { chargedUsd }]) => Math.max(costOf(each).cautious, chargedUsd));
    return running.size > 0 && inFlight + cost.cautious > left ? "wait" : Math.max(rest("mean"), cost.highest);
  }

  return {
    /** What an earlier run measured of one case tells of the others of its kind, until this run knows better. */
    open(plan: CasePlan): Account {
      const account = openAccount(plan);
      const { model, usd, isKnown } = plan.attempt;
      const kind = kindOf({ account, purpose: "attempt", model });
      if (isKnown && !costsByKind.has(kind)) costsByKind.set(kind, { count: 1, sum: usd, highest: usd });
      return account;
    },

    isNew,

    /** Nothing if the call may start. It waits only while others are under way, whose end may leave enough. */
    obstacleTo(call: Call): Fault | "wait" | undefined {
      const needed = neededFor(call);
      if (needed === "wait") return needed;
      const refusal = budget.refusal(needed);
      call.account.wasRefused ||= refusal !== undefined;
      return refusal === undefined ? undefined : { kind: "budget", message: refusal };
    },

    start(call: Call) {
      const { account, purpose } = call;
      const meter = { chargedUsd: 0, lastUsd: 0, unreported: 0 };
      running.set(call, meter);
      account.started[purpose]++;
      if (account.plan) underWay.add(account);
      return {
        reservedUsd: costOf(call).highest,
        charge(usd: number): void {
          meter.chargedUsd += usd;
          meter.lastUsd = usd;
          meter.unreported = Math.max(0, meter.unreported - 1);
        },
        /** Why it may not send a request. One whose cost has not been told yet counts like the one before it. */
        refusal(): string | undefined {
          // The last one's cost may be told late. Any before that was refused by the provider, and was free.
          meter.unreported = Math.min(2, meter.unreported + 1);
          if (meter.chargedUsd === 0) return undefined;
          const refusal = budget.refusal(
            sumOf(running.values(), (each) => each.chargedUsd + each.unreported * each.lastUsd),
          );
          account.wasRefused ||= refusal !== undefined;
          return refusal;
        },
        /** Without `usd`, the call broke off too early to tell what one costs. */
        end(usd?: number): void {
          running.delete(call);
          account.ended[purpose]++;
          if (usd === undefined) return;
          for (const costs of [account.costs, costsByKind]) {
            const { count, sum, highest } = costs.get(kindOf(call)) ?? { count: 0, sum: 0, highest: 0 };
            costs.set(kindOf(call), { count: count + 1, sum: sum + usd, highest: Math.max(highest, usd) });
          }
        },
      };
    },

    close(account: Account): void {
      underWay.delete(account);
      if (account.wasRefused || account.started.attempt < (account.plan?.leastAttempts ?? 1)) return;
      past.planned += account.plan?.attempt.count ?? 0;
      past.made += account.started.attempt;
    },

    /** What the cases that were refused would cost from their start, beyond what is left. */
    shortfall(accounts: readonly Account[]): Shortfall | undefined {
      const refused = accounts.filter(({ wasRefused }) => wasRefused);
      if (refused.length === 0) return undefined;
      const needed = sumOf(refused, (account) =>
        sumOf(["attempt", "vote"] as const, (purpose) => {
          const { count = 0, model = "", usd = 0 } = account.plan?.[purpose] ?? {};
          const call = { account, purpose, model };
          const each = costsByKind.has(kindOf(call)) ? costOf(call).highest : usd;
          return Math.max(count, account.started[purpose]) * each;
        }),
      );
      const left = Math.max(0, budget.leftUsd());
      // Otherwise money is not what stands in the way.
      if (budget.refusal() !== undefined && left > 0) return undefined;
      return { cases: refused.length, usd: Math.max(1, Math.ceil((needed - left) * 100 - 1e-6)) / 100, left_usd: left };
    },
  };
}
