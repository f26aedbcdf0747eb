import { mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { inspect } from "node:util";
import { expect, onTestFinished, vi } from "vitest";
import { getHarnessRunFromError, type HarnessContext } from "vitest-evals/harness";
import { markedProcesses } from "../../src/system/process/marks.ts";
import { createOpenCodeHarness, type OpenCodeHarnessOptions } from "../../src/vitest-harness/index.ts";
import { type ScriptedModelOptions, startScriptedModel } from "../support/model/server.ts";
import { cleanEnvironment, scratchDir, writeFiles } from "../support/scratch.ts";

/** JSON escapes two of its characters. No piece of it may be left anywhere. */
export const SECRET = 'zq7xk"wv9\\jy3mb';
const PIECES = /zq7x|wv9|y3mb/;

export const TIMEOUT_MS = 100_000;

interface Setup {
  /** The plugin's source. */
  plugin?: string;
  files?: Record<string, string>;
  model?: ScriptedModelOptions;
  /** The model's key is in `auth.json`, not in a variable. */
  login?: boolean;
  inherited?: Record<string, string>;
  options?: Partial<OpenCodeHarnessOptions>;
}

/** A harness on real OpenCode. Until the test ends, `process.env` holds nothing of this machine's but PATH. */
export async function openRig(setup: Setup = {}) {
  const { plugin = "export default () => ({});", files, model, login, inherited, options } = setup;
  const scripted = await startScriptedModel(model);
  onTestFinished(scripted.close);
  const fixture = scratchDir({ "README.md": "Hello\n", ...files });
  const home = scratchDir({ "plugin.mjs": plugin, "models.json": "{}" });
  const temporary = join(home, "tmp");
  mkdirSync(temporary);

  // An empty model catalogue saves most of a second at each start.
  const speed = { OPENCODE_MODELS_PATH: join(home, "models.json") };
  const { OPENCODE_CONFIG_CONTENT: config, SCRIPTED_API_KEY: key } = scripted.env;
  if (login)
    writeFiles(home, { ".local/share/opencode/auth.json": JSON.stringify({ scripted: { type: "api", key } }) });
  const provider = login ? { OPENCODE_CONFIG_CONTENT: config.replace(/,"apiKey":"[^"]*"/, "") } : scripted.env;
  const env = cleanEnvironment(home, { ...provider, ...speed, TMPDIR: temporary, ...inherited });
  for (const name of new Set([...Object.keys(process.env), ...Object.keys(env)])) vi.stubEnv(name, env[name]);
  onTestFinished(() => {
    vi.unstubAllEnvs();
    vi.restoreAllMocks();
  });

  const harness = createOpenCodeHarness({
    fixture: pathToFileURL(fixture),
    plugin: pathToFileURL(join(home, "plugin.mjs")),
    agent: "build",
    model: { providerID: "scripted", id: "model" },
    environment: { GIVEN: SECRET },
    commandTimeoutMs: TIMEOUT_MS + 1,
    readinessTimeoutMs: TIMEOUT_MS,
    shutdownGraceMs: TIMEOUT_MS + 1,
    ...options,
  });
  const run = (prompt: string, context?: Partial<HarnessContext>) =>
    harness.run(prompt, { artifacts: {}, setArtifact() {}, ...context });

  return {
    fixture,
    home,
    scripted,
    run,
    leftovers: () => [...markedProcesses(temporary), ...readdirSync(temporary)],
    /** Runs a prompt that must fail, and checks what holds for every failure. */
    async fail(...parameters: Parameters<typeof run>) {
      const error = await run(...parameters).then(
        () => expect.unreachable("The run should have failed."),
        (thrown) => thrown,
      );
      const partial: any = getHarnessRunFromError(error);
      expect(error.name).toBe("OpenCodeHarnessError");
      expect(partial.errors.map(({ stage }) => stage)).toEqual(error.stages);
      expectNoSecret(error);
      return { error, partial, availability: partial.session.metadata.availability };
    },
  };
}

export function expectNoSecret(value: unknown) {
  const everything = { depth: null, showHidden: true, maxStringLength: null, maxArrayLength: null };
  expect(inspect(value, everything)).not.toMatch(PIECES);
}
