import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { createConcurrency, type Place } from "../../src/schedule/concurrency.ts";
import { createLoadReader, type MachineLoad } from "../../src/system/machine-load.ts";
import { startDeadline } from "../../src/system/process/timing.ts";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const GB = 2 ** 30;

/** A machine whose readings are set by the test, with more calls waiting than can ever run. */
function open(first: Partial<MachineLoad> = {}, fixed?: number) {
  const load: MachineLoad = { cores: 2, busy: 0.2, runnable: 1, freeBytes: 32 * GB, ...first };
  const running: Place[] = [];
  const fill = () => {
    while (places.hasRoom()) running.push(places.enter());
  };
  const places = createConcurrency(fixed, () => load, fill);
  fill();
  const after = (ms: number) => {
    vi.advanceTimersByTime(ms);
    return running.length;
  };
  const turnOver = () => {
    for (const place of running.splice(0)) place.leave();
    return running.length;
  };
  return { load, running, after, turnOver };
}

test("while attempts wait on the model, 8 become 64 within a second", () => {
  const { after } = open();
  expect([after(0), after(600), after(60_000)]).toEqual([8, 64, 64]);
});

test("while a starting server keeps the cores busy, the level waits at 40", () => {
  const { load, after } = open({ busy: 0.9, runnable: 4 });
  expect(after(1000)).toBe(40);
  Object.assign(load, { busy: 0.2, runnable: 1 });
  expect(after(200)).toBe(64);
});

test("a number that is set holds, whatever the machine does", () => {
  expect([open({}, 3).after(5000), open({ busy: 1, runnable: 50, freeBytes: 0 }, 20).after(5000)]).toEqual([3, 20]);
});

test("attempts that keep the cores busy from the start get no company", () => {
  expect(open({ busy: 1, runnable: 9 }).after(60_000)).toBe(8);
});

test("a lasting load lowers the level, a burst does not, and it rises again afterwards", () => {
  const { load, after, turnOver } = open();
  after(1000);
  Object.assign(load, { busy: 1, runnable: 30 });
  after(1000);
  expect(turnOver()).toBe(64);
  after(5000);
  expect(turnOver()).toBe(8);
  Object.assign(load, { busy: 0.1, runnable: 0 });
  expect([after(600), after(1400)]).toEqual([8, 64]);
});

test.each([
  [2, 8],
  [16, 64],
])("with %i cores that a server and its commands keep 80%% busy, the level settles at %i", (cores, level) => {
  const { after, turnOver } = open({ cores, busy: 0.8, runnable: 2 });
  after(20_000);
  expect(turnOver()).toBe(level);
});

test("it grows only as fast as memory could hold, and falls to one when memory is short", () => {
  const { load, after, turnOver } = open({ freeBytes: 4 * GB });
  expect([after(5000), after(7000)]).toEqual([11, 22]);
  load.freeBytes = GB / 4;
  after(5000);
  expect(turnOver()).toBe(1);
});

test("a rate limit halves what is in flight, once for all who met it together", () => {
  const { running, after, turnOver } = open();
  after(400);
  for (const place of running) place.report(true);
  turnOver();
  expect(after(5000)).toBe(16);
});

test.each([
  ["40 attempts on two cores", 40, 40, 200],
  ["one attempt beside other programs", 1, 40, 10],
  ["40 attempts that wait", 40, 1, 10],
])("with %s, a limit of 10 s ends after its share of the cores", (_, calls, runnable, seconds) => {
  const { running, after } = open({ busy: 1, runnable }, calls);
  const expire = vi.fn();
  startDeadline(10_000, expire, running[0]?.lostMs);
  after(seconds * 900);
  expect(expire).not.toHaveBeenCalled();
  after(seconds * 200);
  expect(expire).toHaveBeenCalledOnce();
});

test("this machine gives readings that make sense", () => {
  const { busy, runnable, freeBytes } = createLoadReader()();
  expect([busy >= 0 && busy <= 1, runnable >= 0, freeBytes > 0]).toEqual([true, true, true]);
});
