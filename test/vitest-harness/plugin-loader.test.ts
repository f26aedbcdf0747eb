import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { loadPluginUnderTest } from "../../src/vitest-harness/plugin-loader.ts";
import { LOADER_VARIABLE } from "../../src/vitest-harness/plugin-under-test.ts";
import { scratchDir } from "../support/scratch.ts";

vi.mock("../../src/agent/opencode/plugin/watchdog.ts");

test.each([
  ['throw new Error("no");', "no"],
  ['export default () => ({ config() { throw new Error("no"); } });', "Its config hook threw: no"],
  ["export default () => {};", "It must return an object of hooks."],
  ["export default () => ({});", null],
])("for the plugin %j the loader reports %j", async (source, error) => {
  const dir = scratchDir({ "plugin.mjs": source });
  const [plugin, statusFile] = [join(dir, "plugin.mjs"), join(dir, "status.json")];
  vi.stubEnv(LOADER_VARIABLE, JSON.stringify({ plugin, statusFile }));
  onTestFinished(() => void vi.unstubAllEnvs());

  const hooks: any = await loadPluginUnderTest({});
  await hooks.config?.({});

  expect(JSON.parse(readFileSync(statusFile, "utf8"))).toEqual({ error });
});
