import { readdirSync } from "node:fs";
import { installTools, judgeService } from "../../agent/judge-service.ts";
import { runnerOf, runnersWhere } from "../../agent/runners.ts";
import { type Runtime, withRuntime } from "../../agent/runtime.ts";
import { openSetup } from "../../agent/setup.ts";
import { defaultModel } from "../../engine/model-choice.ts";
import { restoreCache, saveCache } from "../../github/cache.ts";
import { needsJudge } from "../../grading/checks.ts";
import { isMalformed, type SuiteEntry } from "../../model/case.ts";
import type { Settings } from "../../model/settings.ts";
import { statOf } from "../../system/files.ts";
import { defaultBranchKeys, keyOf } from "../artifacts/verified-cache.ts";
import { type JobContext, tolerate } from "../job/context.ts";

/**
 * Keeps what we install, the judge above all. It is a program that grades, so only the default branch may supply it.
 * `entries` are given where the cases are known beforehand.
 */
export function withToolCache<T>(
  context: JobContext,
  settings: Settings,
  use: () => Promise<T>,
  entries?: SuiteEntry[],
) {
  return withRuntime(settings, context.host, (runtime) => restoreOrSave(context, runtime, use, entries));
}

async function restoreOrSave<T>(context: JobContext, runtime: Runtime, use: () => Promise<T>, entries?: SuiteEntry[]) {
  const { github, run, host } = context;
  const { settings } = runtime;
  const { toolCacheDir } = settings;
  const isFilled = () => statOf(toolCacheDir) !== undefined && readdirSync(toolCacheDir).length > 0;
  const isNeeded = entries?.some(needsTools);
  // A runner that keeps its disk has them already.
  if (isNeeded === false || isFilled()) return use();

  // The cases that need the judge say why there is none to choose.
  const choice = await judgeService.choose(runtime).catch(() => undefined);
  if (!choice) return use();
  const source = choice.file === undefined ? "installed" : "found";
  const programs = await programsOf(context, runtime, entries);
  const all = [`${choice.version}-${source}`, ...programs.map(({ name, version }) => `${name}-${version}`)];
  const key = keyOf("tools", `2-${process.platform}-${process.arch}-${all.join("-")}`);
  const entry = { paths: [toolCacheDir], key };

  if ((await defaultBranchKeys(context, key)).includes(key)) {
    const restored = await restoreCache(github, entry);
    if (restored.outcome === "unavailable") context.note("warning", `The cache is unavailable: ${restored.reason}`);
    return use();
  }
  const result = await use();
  if (!run.isOnDefaultBranch || host.signal.aborted || !(isNeeded || isFilled())) return result;
  await tolerate(context, `${judgeService.title} was not cached.`, async () => {
    // Most runs here reuse their pull request's evidence. They have installed nothing, and looked up no model.
    await installTools(runtime);
    for (const { name } of programs) await runnerOf({ name }).install?.(runtime);
    const model = defaultModel(settings, openSetup(settings, host.env));
    if (model) await judgeService.access(model, runtime).catch(() => {});
    const saved = isFilled() ? await saveCache(github, entry) : undefined;
    if (saved?.outcome === "not_saved") context.note("info", `${judgeService.title} was not cached: ${saved.reason}`);
  });
  return result;
}

/** The agents that the job may install besides the judge, which also gives them their prices. */
async function programsOf({ inputs }: JobContext, runtime: Runtime, entries: SuiteEntry[] = []) {
  const { settings } = runtime;
  const ofCases = entries.flatMap((entry) => (isMalformed(entry) ? [] : entry.runner.name));
  const wanted = [settings.runner ?? settings.defaultRunner, inputs.baseRunner, inputs.candidateRunner, ...ofCases];
  const names = runnersWhere(({ install }) => install).filter((name) => wanted.includes(name));
  const versionOf = (name: string) => runnerOf({ name }).version(runtime);
  return Promise.all(names.map(async (name) => ({ name, version: await versionOf(name).catch(() => "none") })));
}

function needsTools(entry: SuiteEntry): boolean {
  if (isMalformed(entry)) return false;
  return runnerOf(entry.runner).callsModel || entry.checks.some(needsJudge);
}
