import { readdirSync } from "node:fs";
import { createAgent } from "../../agent/agent.ts";
import { installRunner } from "../../agent/install/runner.ts";
import { chooseOpenCode, provideTools } from "../../agent/opencode/install.ts";
import { runnerOf, runnersWhere } from "../../agent/runners.ts";
import { openSetup } from "../../agent/setup.ts";
import { defaultModel } from "../../engine/model-choice.ts";
import { restoreCache, saveCache } from "../../github/cache.ts";
import { needsJudge } from "../../grading/checks.ts";
import { isMalformed, type SuiteEntry } from "../../model/case.ts";
import type { Settings } from "../../model/settings.ts";
import { statOf } from "../../system/paths.ts";
import { defaultBranchKeys, keyOf } from "../artifacts/verified-cache.ts";
import { isOnDefaultBranch, type JobContext, tolerate } from "../job/context.ts";

interface Work {
  settings: Settings;
  /** Where the cases are known beforehand. */
  entries?: SuiteEntry[];
}

/** Keeps what we install, OpenCode above all. It is a program that grades, so only the default branch may supply it. */
export async function withToolCache<T>(context: JobContext, { settings, entries }: Work, use: () => Promise<T>) {
  const { github, run, host } = context;
  const { toolCacheDir } = settings;
  const isFilled = () => statOf(toolCacheDir) !== undefined && readdirSync(toolCacheDir).length > 0;
  const isNeeded = entries?.some(needsOpenCode);
  // A runner that keeps its disk has them already.
  if (isNeeded === false || isFilled()) return use();

  const options = { ...host, toolCacheDir, version: settings.opencode.version };
  // The cases that need OpenCode say why there is none to choose.
  const choice = await chooseOpenCode(options).catch(() => undefined);
  if (!choice) return use();
  const source = choice.file === undefined ? "installed" : "found";
  const programs = await programsOf(context, { settings, entries });
  const all = [`${choice.version}-${source}`, ...programs.map(({ name, version }) => `${name}-${version}`)];
  const key = keyOf("tools", `2-${process.platform}-${process.arch}-${all.join("-")}`);
  const entry = { paths: [toolCacheDir], key };

  if ((await defaultBranchKeys(context, key)).includes(key)) {
    const restored = await restoreCache(github, entry);
    if (restored.outcome === "unavailable") context.note("warning", `The cache is unavailable: ${restored.reason}`);
    return use();
  }
  const result = await use();
  if (!isOnDefaultBranch(run) || host.signal.aborted || !(isNeeded || isFilled())) return result;
  await tolerate(context, "OpenCode was not cached.", async () => {
    // Most runs here reuse their pull request's evidence. They have installed nothing, and looked up no model.
    await provideTools(options, Promise.resolve(choice));
    for (const { name } of programs) await installRunner(name, settings, host);
    const model = defaultModel(settings, openSetup(settings, host.env));
    if (model) {
      const agent = createAgent(settings, host);
      await agent.unusableReason(model).finally(agent.close);
    }
    const saved = isFilled() ? await saveCache(github, entry) : undefined;
    if (saved?.outcome === "not_saved") context.note("info", `OpenCode was not cached: ${saved.reason}`);
  });
  return result;
}

/** The agents that the job may install besides OpenCode, which gives them their prices and their judge. */
async function programsOf({ host, inputs }: JobContext, { settings, entries = [] }: Work) {
  const ofCases = entries.flatMap((entry) => (isMalformed(entry) ? [] : entry.runner.name));
  const wanted = [settings.runner ?? settings.defaultRunner, inputs.baseRunner, inputs.candidateRunner, ...ofCases];
  const names = runnersWhere(({ install }) => install).filter((name) => wanted.includes(name));
  const agent = createAgent(settings, host);
  const withVersion = async (name: string) => ({ name, version: await agent.version({ name }).catch(() => "none") });
  return Promise.all(names.map(withVersion)).finally(agent.close);
}

function needsOpenCode(entry: SuiteEntry): boolean {
  if (isMalformed(entry)) return false;
  return runnerOf(entry.runner).callsModel || entry.checks.some(needsJudge);
}
