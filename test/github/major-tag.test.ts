import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cleanEnvironment, commitAll, git, PROJECT_ROOT, scratchDir, writeFiles } from "../support/scratch.ts";

test("a release moves its major tag, unless it is older than another or not the package's version", () => {
  const [origin, clone] = [scratchDir(), scratchDir()];
  git(origin, "init", "--bare");
  git(clone, "init");
  git(clone, "remote", "add", "origin", origin);
  function release(tag: string, version = tag.slice(1)) {
    writeFiles(clone, { "package.json": JSON.stringify({ version }) });
    const commit = commitAll(clone);
    git(clone, "tag", "--annotate", "--message", tag, tag);
    const script = join(PROJECT_ROOT, ".ci/move-major-tag");
    const { status } = spawnSync(script, [tag], { cwd: clone, env: cleanEnvironment(clone) });
    return { status, moved: git(origin, "rev-parse", "v0") === commit };
  }

  expect(release("v0.9.0")).toEqual({ status: 0, moved: true });
  expect(release("v0.10.0")).toEqual({ status: 0, moved: true });
  expect(release("v0.9.1")).toEqual({ status: 0, moved: false });
  expect(release("v0.11.0", "0.10.0")).toEqual({ status: 1, moved: false });
});
