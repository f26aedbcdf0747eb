import { readdirSync } from "node:fs";
import { restoreCache, saveCache } from "../github/cache.ts";
import type { Settings } from "../model/settings.ts";
import { statOf } from "../system/paths.ts";
import { type Context, isOnDefaultBranch } from "./context.ts";
import { notice } from "./notices.ts";
import { defaultBranchKeys, keyOf } from "./verified-cache.ts";

const WEEK_MS = 7 * 24 * 60 * 60 * 1000;

/** Keeps what we install, OpenCode above all. It is a program that grades, so only the default branch may supply it. */
export async function withToolCache<T>(context: Context, settings: Settings, use: () => Promise<T>): Promise<T> {
  const { github, run } = context;
  const paths = [settings.toolCacheDir];
  const isFilled = () => statOf(settings.toolCacheDir) !== undefined && readdirSync(settings.toolCacheDir).length > 0;
  // A runner that keeps its disk has them already.
  if (isFilled()) return use();

  const version = encodeURIComponent(settings.opencode.version ?? "latest");
  const prefix = keyOf("tools", `${process.platform}-${process.arch}-${version}-week-`);
  // The default branch installs afresh each week, so that "latest" moves on. Pull requests follow it.
  const thisWeek = `${prefix}${Math.floor(Date.now() / WEEK_MS)}`;
  const key = (await defaultBranchKeys(context, isOnDefaultBranch(run) ? thisWeek : prefix)).at(-1);
  const restored = key === undefined ? undefined : await restoreCache(github, { paths, key });
  if (restored?.outcome === "unavailable") notice(context, "warning", `The cache is unavailable: ${restored.reason}`);

  const result = await use();
  if (key === undefined && isOnDefaultBranch(run) && isFilled() && !context.host.signal.aborted) {
    const saved = await saveCache(github, { paths, key: thisWeek });
    if (saved.outcome === "not_saved") notice(context, "info", `OpenCode was not cached: ${saved.reason}`);
  }
  return result;
}
