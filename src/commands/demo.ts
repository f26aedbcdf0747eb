import { cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { applyPatch } from "diff";
import { installTools } from "../agent/judge-service.ts";
import { runnerOf } from "../agent/runners.ts";
import { withRuntime } from "../agent/runtime.ts";
import { type Evaluator, withEvaluator } from "../engine/evaluator.ts";
import { jobsFor, withBases } from "../engine/jobs.ts";
import type { Host } from "../model/host.ts";
import { Refusal } from "../model/problem.ts";
import type { Report } from "../model/results/report.ts";
import { DEFAULT_PRICE, startDemoModel } from "../scripted-model/server.ts";
import { baselinePath, formatBaseline, toBaseline } from "../store/baselines.ts";
import { loadSettings } from "../suite/settings/settings.ts";
import { type LoadedSuite, loadSuite } from "../suite/suite.ts";
import { readText, writeAtomically } from "../system/files.ts";
import { packageRoot } from "../system/package-root.ts";
import { pickVariables } from "../system/sandbox/host.ts";
import { createTempFolder } from "../system/temp-folder.ts";
import { explainRegressions } from "./explain/explain.ts";

/** Told of each step as it ends. */
export interface DemoAudience {
  baselined(report: Report): void;
  edited(patch: string): void;
  /** The run's folder is removed after this. */
  finished?(report: Report, runDir: string): void;
}

const SAMPLE = join(packageRoot(), "fixtures/demo");
const SKILL = "skills/release-notes";
const TRIGGER = "demo";

/** Each is given a model that it knows, whose calls go to the scripted one. */
export const DEMO_AGENTS = {
  opencode: { title: "OpenCode", model: "scripted/model" },
  "claude-code": { title: "Claude Code", model: "anthropic/claude-sonnet-5-5" },
  codex: { title: "Codex", model: "openai/gpt-6.2-sol" },
};
export type DemoAgent = keyof typeof DEMO_AGENTS;

/** Baselines the sample skill, breaks a copy of it, and gives the report on that copy. Leaves nothing behind. */
export async function runDemo(userHost: Host, runner: DemoAgent, audience: DemoAudience): Promise<Report> {
  const scratch = createTempFolder(userHost.env);
  // Codex lists a skill by its name alone, which tells the scripted model too little.
  const model = await startDemoModel(runner === "codex" ? "always" : "fitting");
  try {
    const [baseDir, headDir] = [join(scratch.dir, "base"), join(scratch.dir, "head")];
    cpSync(SAMPLE, baseDir, { recursive: true });
    const env = {
      ...pickVariables(userHost.env, /^(PATH|TMPDIR)$/),
      ...model.env,
      ...model.providerEnv,
      EVAL_RUNNER: runner,
      EVAL_MODEL: DEMO_AGENTS[runner].model,
      EVAL_LLM_JUDGE_MODEL: model.model,
      // The model is a script of ours, so there is no agent to guard against.
      EVAL_ISOLATION: "auto",
      HOME: scratch.folder("home"),
      EVAL_TOOL_CACHE_DIR: await fillToolCache(userHost, baseDir, runner),
    };
    const notify: Host["notify"] = (event) => event.type === "warning" && userHost.notify(event);
    const host = { cwd: baseDir, env, signal: userHost.signal, notify };
    const base = openTree(host, baseDir);

    return await withEvaluator(base.settings, host, { trigger: TRIGGER }, async (evaluator) => {
      audience.baselined(await recordBaselines(evaluator, base));
      cpSync(baseDir, headDir, { recursive: true });
      audience.edited(applyHarmfulEdit(headDir));
      const head = openTree(host, headDir);
      const { agent } = evaluator.runContext;
      return withEvaluator(head.settings, host, { trigger: TRIGGER, agent }, async (second) => {
        const jobs = jobsFor(head.suite.entries, head.settings);
        const results = await second.evaluate(withBases(jobs, { ...base, commit: "sample" }, head.settings));
        const report = await second.finish(await explainRegressions(second, results, head, base, { limit: 1 }));
        audience.finished?.(report, second.runContext.run.dir);
        return report;
      });
    });
  } finally {
    await model.close();
    await scratch.remove();
  }
}

/** Of the user's set-up the demo takes only the tool cache, and npm's settings should that need filling. */
async function fillToolCache(host: Host, root: string, runner: string): Promise<string> {
  const env = pickVariables(host.env, /^(HOME|XDG_CACHE_HOME|EVAL_TOOL_CACHE_DIR)$/);
  const settings = loadSettings({ ...host, env }, {}, { root });
  const { install } = runnerOf({ name: runner });
  await withRuntime(settings, host, (runtime) => Promise.all([installTools(runtime), install?.(runtime)]));
  return settings.toolCacheDir;
}

function openTree(host: Host, root: string): LoadedSuite {
  const prices = Object.fromEntries(Object.values(DEMO_AGENTS).map(({ model }) => [model, DEFAULT_PRICE]));
  const settings = loadSettings({ ...host, cwd: root }, { strict: true }, { root, defaults: { prices } });
  return { settings, suite: loadSuite(settings) };
}

async function recordBaselines(evaluator: Evaluator, { settings, suite }: LoadedSuite): Promise<Report> {
  const report = await evaluator.finish(await evaluator.evaluate(jobsFor(suite.entries, settings)));
  if (report.state !== "finished") throw new Refusal({ message: "The demo was interrupted." });
  for (const result of report.cases) {
    if (!result.passed) {
      const reason = result.checks.find((check) => check.status !== "PASS")?.diff_hint;
      const message = `The sample case ${result.case_id} should pass, but is ${result.status}: ${reason}`;
      throw new Refusal({ message, fix: "`eval-harness doctor` checks what this machine lacks." });
    }
    const baseline = toBaseline(result, { runId: report.run_id, trigger: TRIGGER });
    writeAtomically(baselinePath({ dir: join(settings.root, SKILL) }, result.case_id), formatBaseline(baseline));
  }
  return report;
}

function applyHarmfulEdit(root: string): string {
  const file = join(root, SKILL, "SKILL.md");
  const patchFile = join(root, "harmful-edit.patch");
  const patch = readText(patchFile);
  const edited = applyPatch(readText(file), patch);
  if (edited === false) throw new Refusal({ file: patchFile, message: "The edit no longer fits the sample skill." });
  writeFileSync(file, edited);
  return patch;
}
