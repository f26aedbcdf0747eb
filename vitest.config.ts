import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";
import { SYSTEM_TESTS, SystemTestsFirst } from "./test/support/system-tests.ts";

// Generous, because many tests start real OpenCode on a busy machine. No test asserts on time.
const limits = { testTimeout: 120_000, hookTimeout: 120_000, expect: { poll: { timeout: 100_000 } } };

const core = {
  ...limits,
  include: ["test/**/*.test.ts"],
  exclude: ["test/agents", "test/browser", "test/workflows", "test/hosted"],
  tags: [{ name: "slow", description: "Takes seconds, and a quicker test covers the feature's main path." }],
  isolate: false,
  setupFiles: ["test/support/fresh-start.ts"],
};

export default defineConfig({
  test: {
    globalSetup: "test/support/build.ts",
    // One more than there are cores, since a test often waits for a process or a timer.
    maxWorkers: availableParallelism() + 1,
    sequence: { sequencer: SystemTestsFirst },
    projects: [
      { test: { ...core, name: "core" } },
      { test: { ...core, name: "unit", exclude: [...core.exclude, ...SYSTEM_TESTS] } },
      { test: { ...limits, name: "agents", include: ["test/agents/**/*.test.ts"] } },
      { test: { ...limits, name: "browser", include: ["test/browser/**/*.test.ts"] } },
      { test: { ...limits, name: "workflows", include: ["test/workflows/**/*.test.ts"], testTimeout: 600_000 } },
      {
        // Each job resets the one machine that they share.
        test: {
          ...limits,
          name: "hosted",
          include: ["test/hosted/**/*.test.ts"],
          testTimeout: 900_000,
          fileParallelism: false,
        },
      },
    ],
  },
});
