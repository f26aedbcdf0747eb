import type { MachineLoad } from "../system/machine-load.ts";

export const MOST_AT_ONCE = 64;
/** Processor load takes the level no lower, since the load may be another program's. */
const FIRST_LEVEL = 8;
/** While the cores are busy but the average does not show it yet. More would take memory, and gain no time. */
const MOST_IN_A_BURST = 40;
const TICK_MS = 200;
/** Load is averaged over about this many ticks. A shorter burst is attempts starting up, which then wait on the model. */
const AVERAGED_TICKS = 10;
/** Shares of two cores. A server that is one busy thread always leaves some of the second idle. */
const IDLE = { shrinkBelow: 0.25, growAbove: 0.45 };
const MOST_THREADS_A_CORE = 4;
const SPARE_BYTES = 512 * 2 ** 20;
/** An attempt may start a server of its own, whose memory shows only after a while. */
const NEWCOMER = { bytes: 300 * 2 ** 20, ticks: 50 };

/** One call's hold on the machine. */
export type Place = ReturnType<ReturnType<typeof createConcurrency>["enter"]>;

/** How many calls run at once: what the provider bears, and what the machine does unless the number is `fixed`. */
export function createConcurrency(fixed: number | undefined, readLoad: () => MachineLoad, onRoom: () => void) {
  const most = fixed ?? MOST_AT_ONCE;
  const running = new Set<{ since: number }>();
  let [forProvider, slowDowns, calm] = [most, 0, 0];
  let [forMachine, ticks, busy, lostMs] = [FIRST_LEVEL, 0, 0, 0];
  let freeBytes = Number.POSITIVE_INFINITY;
  let timer: NodeJS.Timeout | undefined;

  function tick(): void {
    const load = readLoad();
    ticks++;
    freeBytes = load.freeBytes;
    busy += (load.busy - busy) / AVERAGED_TICKS;
    const [idle = 0, idleNow = 0] = [busy, load.busy].map((share) => (1 - share) * Math.max(1, load.cores / 2));
    const ceiling = idleNow > IDLE.growAbove ? MOST_AT_ONCE : Math.max(forMachine, MOST_IN_A_BURST);
    const canGrow = idle > IDLE.growAbove && load.runnable <= MOST_THREADS_A_CORE * load.cores;
    lostMs += TICK_MS * (1 - load.cores / Math.max(load.cores, Math.min(load.runnable, running.size)));
    const fewer = Math.floor(0.75 * Math.min(forMachine, running.size));
    if (freeBytes < SPARE_BYTES) forMachine = Math.max(1, fewer);
    else if (idle < IDLE.shrinkBelow) forMachine = Math.max(FIRST_LEVEL, fewer);
    else if (running.size >= forMachine && canGrow) forMachine = Math.min(2 * forMachine, ceiling);
    onRoom();
  }

  function machineHasRoom(): boolean {
    if (running.size >= forMachine) return false;
    const newcomers = [...running].filter(({ since }) => ticks - since < NEWCOMER.ticks).length;
    return running.size < FIRST_LEVEL || freeBytes - SPARE_BYTES > (newcomers + 1) * NEWCOMER.bytes;
  }

  /** Halves the places when the provider says to slow down, and gives them back one at a time. */
  function pace(limited: boolean): void {
    calm = limited ? 0 : calm + 1;
    if (limited && forProvider > 1) {
      slowDowns++;
      forProvider = Math.ceil(Math.min(forProvider, fixed ?? running.size) / 2);
    } else if (calm >= 2 * forProvider && forProvider < most) {
      calm = 0;
      forProvider++;
    }
  }

  return {
    most,
    hasRoom: () => running.size < forProvider && (fixed !== undefined || machineHasRoom()),
    enter() {
      const call = { since: ticks, slowDowns, lostMs };
      running.add(call);
      timer ??= setInterval(tick, TICK_MS).unref();
      return {
        /** Says whether the provider limited its rate. A call from before we slowed down says nothing of the new pace. */
        report: (limited: boolean) => void (call.slowDowns === slowDowns && pace(limited)),
        /** The time that it may have lost because our other calls took the cores. */
        lostMs: () => lostMs - call.lostMs,
        leave() {
          running.delete(call);
          onRoom();
          if (running.size > 0) return;
          clearInterval(timer);
          timer = undefined;
        },
      };
    },
  };
}
