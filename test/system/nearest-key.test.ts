import { expect, test } from "vitest";
import { nearestKey } from "../../src/system/nearest-key.ts";

const KEYS = ["id", "mode", "model", "prompt", "max_seconds", "known_failure"];

test.each([
  ["promt", "prompt"],
  ["pormpt", "prompt"],
  ["maxSeconds", "max_seconds"],
  ["known-failures", "known_failure"],
  ["ID", "id"],
])("%s is a slip for %s", (word, key) => {
  expect(nearestKey(word, KEYS)).toEqual({ key, nearMiss: true });
});

test.each(["note", "is", "owner", "max_retries"])("%s is a slip for nothing", (word) => {
  expect(nearestKey(word, KEYS)?.nearMiss).toBe(false);
});
