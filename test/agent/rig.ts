import { setMaxListeners } from "node:events";
import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
  truncateSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { globSync } from "tinyglobby";
import { expect } from "vitest";
import { createAgent } from "../../src/agent/agent.ts";
import { savedOutputOf } from "../../src/agent/opencode/server/data-folder.ts";
import type { AgentRequest, Attempt } from "../../src/model/agent.ts";
import type { Host } from "../../src/model/host.ts";
import { LIMITS } from "../../src/model/limits.ts";
import type { Settings } from "../../src/model/settings.ts";
import { loadSettings } from "../../src/suite/settings/settings.ts";
import { markedProcesses } from "../../src/system/process/marks.ts";
import { probeConfinement } from "../../src/system/sandbox/setup.ts";
import { type ScriptedModelOptions, startScriptedModel } from "../support/model/server.ts";
import { cleanEnvironment, writeFiles } from "../support/scratch.ts";

export const NEVER = new AbortController().signal;
setMaxListeners(0, NEVER);
/** In CI the tests of confinement are never skipped, so they fail on a machine that cannot confine. */
export const canConfine =
  Boolean(process.env.CI) || (await probeConfinement({ PATH: process.env.PATH })).kind === "bubblewrap";

export interface RigOptions {
  model?: ScriptedModelOptions;
  /** Relative to the rig's folder, which holds `project`, `home` and `tmp`. */
  files?: Record<string, string>;
  env?: (places: { dir: string; url: string; path: string }) => Record<string, string>;
  settings?: Partial<Settings>;
}

export type Rig = Awaited<ReturnType<typeof startRig>>;

/** An agent on real OpenCode and the scripted model, in a project of its own. */
export async function startRig(options: RigOptions = {}) {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), "eval-harness-test-")));
  const [project, home, tmp] = [join(dir, "project"), join(dir, "home"), join(dir, "tmp")];
  for (const folder of [project, home, tmp]) mkdirSync(folder);
  writeFiles(dir, options.files ?? {});
  const model = await startScriptedModel(options.model);
  const env = cleanEnvironment(home, {
    ...model.env,
    TMPDIR: tmp,
    ...options.env?.({ dir, url: model.url, path: cleanEnvironment(home).PATH ?? "" }),
  });
  const host: Host = { cwd: project, env, signal: NEVER, notify() {} };
  const settings = { ...loadSettings(host), ...options.settings };
  const agent = createAgent(settings, host);
  let fixtureCount = 0;

  return {
    ...{ dir, project, home, tmp, model, host, settings, agent },
    attempt(prompt: string, request: Partial<AgentRequest> = {}, signal = NEVER) {
      const defaults = { model: model.model, skills: [], fixtures: [], timeoutMs: 100_000, opencode: {}, env: {} };
      return agent.attempt({ runner: { name: "opencode" }, prompt, ...defaults, ...request }, signal);
    },
    /**
     * A command that prints without end, whose saved output is then lengthened to the limit. Printing that much would
     * outrun OpenCode, which then now and again stops reading for good.
     */
    async flood(command = "while :; do seq 3000; sleep 0.02; done") {
      const attempt = this.attempt(`Run \`${command}\`.`);
      const saved = () => globSync(`${savedOutputOf("*/server-*")}/*`, { cwd: tmp, absolute: true });
      await expect.poll(() => saved().some((file) => statSync(file).size > 100_000)).toBe(true);
      for (const file of saved()) truncateSync(file, LIMITS.transcriptBytes + 1);
      for (const work of globSync("*/attempt-*/work", { cwd: tmp, absolute: true, onlyDirectories: true }))
        writeFiles(work, { lengthened: "" });
      return attempt;
    },
    skill(name: string, body: string, files: Record<string, string> = {}) {
      const root = join(project, "skills");
      const text = `---\nname: ${name}\ndescription: For ${name}\n---\n${body}\n`;
      writeFiles(join(root, name), { "SKILL.md": text, ...files });
      return { name, dir: join(root, name), root };
    },
    fixtures(files: Record<string, string>) {
      const from = join(project, `fixture-${++fixtureCount}`);
      writeFiles(from, files);
      return [{ from, to: "." }];
    },
    /** The requests of the sessions whose prompt holds this text. */
    requestsFor: (text: string) => model.requests.filter(({ prompt }) => prompt.includes(text)),
    /** What the agent has started or written and not yet cleared away. */
    leftovers: () => [...readdirSync(tmp), ...markedProcesses(tmp)],
    async close() {
      await agent.close();
      await model.close();
      rmSync(dir, { recursive: true, force: true });
    },
  };
}

export function evidenceOf(attempt: Attempt) {
  if (attempt.status === "broken") throw new Error(`${attempt.fault.kind}: ${attempt.fault.message}`);
  return attempt.evidence;
}

export function faultOf(attempt: Attempt) {
  return attempt.status === "broken" ? attempt.fault : undefined;
}

export function transcriptOf(attempt: Attempt): string {
  const { transcript } = evidenceOf(attempt);
  return transcript.status === "available" ? readFileSync(transcript.path, "utf8") : "";
}

export function linesOf(attempt: Attempt) {
  return transcriptOf(attempt)
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

/** Each tool call's output, or its error. */
export function toolResults(attempt: Attempt): string[] {
  return linesOf(attempt).flatMap(({ part }) => (part.type === "tool" ? [part.state.output ?? part.state.error] : []));
}

export function workFile(attempt: Attempt, path: string): string {
  return readFileSync(join(evidenceOf(attempt).workdir, path), "utf8");
}

/** An instruction for the scripted model to call any tool. */
export function call(tool: string, input: object): string {
  return `Call \`${tool}\` with \`\`${JSON.stringify(input)}\`\`.`;
}
