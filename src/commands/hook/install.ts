import { chmodSync, lstatSync, renameSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { quote } from "shlex";
import type { Host } from "../../model/host.ts";
import { Refusal } from "../../model/problem.ts";
import { readTextIfAny, writeAtomically } from "../../system/files.ts";
import { runGit, tryGit } from "../../system/git/git.ts";
import { packageRoot } from "../../system/package-root.ts";

const MARK = "# Written by `eval-harness hook install`.";
const KEPT = ".before-eval-harness";

/** Gives what it did, in a sentence. */
export async function installHook(host: Host): Promise<string> {
  const hook = await hookPath(host);
  const kept = hook + KEPT;
  if (exists(hook) && !isOurs(hook)) {
    if (exists(kept)) {
      const message = "A hook that was kept earlier is in the way of keeping the present one.";
      throw new Refusal({ file: kept, message, fix: `Merge it into ${hook} or delete it, then install again.` });
    }
    renameSync(hook, kept);
  }
  writeAtomically(hook, hookScript(launcherOf(kept)));
  chmodSync(hook, 0o755);
  return `Installed ${hook}.${exists(kept) ? ` The earlier hook runs first, from ${kept}.` : ""}`;
}

export async function uninstallHook(host: Host): Promise<string> {
  const hook = await hookPath(host);
  if (!isOurs(hook)) return `${hook} is not a hook of eval-harness, so nothing was changed.`;
  if (!exists(hook + KEPT)) {
    rmSync(hook);
    return `Removed ${hook}.`;
  }
  renameSync(hook + KEPT, hook);
  return `Put the earlier hook back at ${hook}.`;
}

async function hookPath(host: Host): Promise<string> {
  const line = async (...args: string[]) => (await runGit(host.cwd, args, host)).toString().trimEnd();
  const top = await line("rev-parse", "--show-toplevel");
  const { stdout } = await tryGit(top, ["config", "--type=path", "--get-all", "core.hooksPath"], host);
  // The last value is the one by which our own Git commands switch hooks off.
  const configured = stdout.toString().trimEnd().split("\n").at(-2);
  const dir = configured
    ? resolve(top, configured)
    : resolve(host.cwd, await line("rev-parse", "--git-common-dir"), "hooks");
  return join(dir, "pre-push");
}

/** Hook managers such as husky choose what to run by the name in `$0`, so a shell script keeps its old one. */
function launcherOf(kept: string): string {
  const script = exists(kept) && !lstatSync(kept).isSymbolicLink() ? textOf(kept) : "";
  const shell = /^#! *((?:\/\S*\/env +|\/\S*\/)(?:ba|da)?sh(?: +-\w+)?) *\n/.exec(script)?.[1];
  return shell && !script.includes("BASH_SOURCE") ? `${shell} -c '. "$0${KEPT}"' "$0"` : `"$0${KEPT}"`;
}

function hookScript(launcher: string): string {
  const [node, cli] = [process.execPath, join(packageRoot(), "dist", "cli.js")].map(quote);
  return `#!/bin/sh
${MARK}
refs=$(cat)
pushed() { [ -z "$refs" ] || printf '%s\\n' "$refs"; }

if [ -x "$0${KEPT}" ]; then
  pushed | ${launcher} "$@" || exit $?
fi

if [ -n "$EVAL_HARNESS_BIN" ]; then
  set -- "$EVAL_HARNESS_BIN"
elif [ -x ${node} ] && [ -f ${cli} ]; then
  set -- ${node} ${cli}
else
  set -- eval-harness
fi
pushed | "$@" hook pre-push
`;
}

function isOurs(hook: string): boolean {
  return textOf(hook).includes(MARK);
}

function textOf(file: string): string {
  return readTextIfAny(file, Number.POSITIVE_INFINITY);
}

/** A link that leads nowhere counts too. */
function exists(path: string): boolean {
  return lstatSync(path, { throwIfNoEntry: false }) !== undefined;
}
