import { statSync } from "node:fs";
import { join } from "node:path";
import { realPath } from "../../system/files.ts";
import { once } from "../../system/memo.ts";
import { findProgram } from "../../system/process/process.ts";
import { installPackage, resolveVersion } from "../install/npm-cache.ts";
import { firstThatRuns, isOlder, LEAST_BUILD_BYTES, resolveFrom, versionOf } from "../install/versions.ts";
import { oncePerRun } from "../runtime.ts";
import type { AgentProgram } from "./program.ts";

/** The program on PATH if it is of the version asked for, or with none asked for, new enough. Otherwise npm's. */
export function installationOf(program: AgentProgram) {
  const buildsFrom = (file: string) => program.builds.flatMap((build) => resolveFrom(file, build));

  return oncePerRun(({ settings, host, kept }) => {
    const options = { ...host, toolCacheDir: settings.toolCacheDir };

    async function choose(): Promise<{ version: string; file?: string }> {
      const pinned = await resolveVersion(program.package, settings.runnerVersions[program.name], options);
      const onPath = findProgram(program.command, host.env.PATH);
      const real = onPath && realPath(onPath);
      const builds = !real ? [] : statSync(real).size < LEAST_BUILD_BYTES ? buildsFrom(real) : [real];
      const found = await firstThatRuns(builds, (build) => versionOf(build, options)).catch(() => undefined);
      host.signal.throwIfAborted();
      const fits = found && (pinned ? found.version === pinned : !isOlder(found.version, program.version));
      return fits ? found : { version: pinned || program.version };
    }

    async function provide(): Promise<string> {
      const { version, file } = await choice();
      const buildsIn = (prefix: string) => buildsFrom(join(prefix, "package.json"));
      return file ?? installPackage(program.package, version, buildsIn, options);
    }

    const choice = once(() => kept(choose()));
    return { choice, file: once(() => kept(provide())) };
  });
}
