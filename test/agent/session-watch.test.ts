import { setImmediate } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import type { ServerEvent } from "../../src/agent/opencode/server/server.ts";
import { createSessionWatch, type WatchOptions } from "../../src/agent/opencode/session/watch.ts";
import { usageOfCalls } from "../../src/agent/usage.ts";

const model = { providerID: "scripted", modelID: "model" };

function startWatch(options: Partial<WatchOptions> = {}) {
  const watch = createSessionWatch({ model, ...options });
  watch.follow("root");
  const hear = (type: string, properties: object) =>
    watch.hear({ type, properties: { sessionID: "root", ...properties } } as ServerEvent);
  hear("message.updated", { info: { id: "first", role: "assistant", sessionID: "root", ...model } });
  return { watch, hear };
}

test.each([
  ["was broken off has no known cost", { name: "MessageAbortedError", data: { message: "Aborted" } }, null],
  ["the provider turned down is free", { name: "APIError", data: { message: "No key", statusCode: 401 } }, 0],
])("a request that %s", (_, error, usd) => {
  const { watch, hear } = startWatch();
  hear("session.error", { error });
  expect(usageOfCalls(watch.calls(), () => undefined).cost.usd).toBe(usd);
});

test("a command's output is checked as time passes, however few the pieces in which it comes", () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const checkOutput = vi.fn();
  const { hear } = startWatch({ checkOutput });
  const print = (output: string) => {
    const state = { status: "running", metadata: { output } };
    hear("message.part.updated", { part: { id: "call", messageID: "first", type: "tool", tool: "bash", state } });
  };
  print("early");
  print("later");
  expect(checkOutput).not.toHaveBeenCalled();
  vi.advanceTimersByTime(1000);
  print("final");
  print("again");
  expect(checkOutput.mock.calls).toEqual([["early"]]);
});

test("a request that overtakes the end of the last step allowed is never sent, and a retry of that step is", async () => {
  const { watch, hear } = startWatch({ stopAfterSteps: 1 });
  const ask = () => watch.decideCall({ sessionID: "root" });
  expect(await ask()).toMatchObject({ send: true });
  hear("session.status", { status: { type: "retry", message: "Overloaded", next: 0, attempt: 1 } });
  expect(await ask()).toMatchObject({ send: true });

  const overtaking = ask();
  await setImmediate();
  const part = { id: "end", sessionID: "root", messageID: "first", type: "step-finish", reason: "tool-calls" };
  hear("message.part.updated", { part });
  expect([await overtaking, await watch.turn.outcome]).toEqual([undefined, { ending: "stopped" }]);
});

test("a refusal keeps its status when the retry is heard only after its request", async () => {
  const { watch, hear } = startWatch();
  await watch.decideCall({ sessionID: "root", refused: { status: 429, body: "Slow down" } });
  await watch.decideCall({ sessionID: "root" });
  hear("session.status", { status: { type: "retry", message: "Slow down", next: 0, attempt: 6 } });
  expect(await watch.turn.outcome).toMatchObject({
    fault: { kind: "rate_limit", message: expect.stringMatching("429") },
  });
});
