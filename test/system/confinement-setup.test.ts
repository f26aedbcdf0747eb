import { chmodSync, existsSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { createAgent } from "../../src/agent/agent.ts";
import { loadSettings } from "../../src/suite/settings/settings.ts";
import { findProgram } from "../../src/system/process/process.ts";
import { shareHost } from "../../src/system/sandbox/host.ts";
import { prepareConfinement } from "../../src/system/sandbox/setup.ts";
import { accessTo } from "../../src/system/sandbox/view.ts";
import { canConfine, NEVER } from "../agent/rig.ts";
import { scratchDir } from "../support/scratch.ts";

/**
 * A runner whose `sudo` is a script that only takes notes. "Installing" gives a `bwrap` that refuses, as Ubuntu's does,
 * until a profile is "loaded".
 */
function standInRunner(sudoWorks = true) {
  const dir = scratchDir();
  const real = (name: string) => findProgram(name, process.env.PATH) ?? "/bin/false";
  const scripts = {
    sudo: `echo "$*" >> ${dir}/calls
      ${sudoWorks ? "" : "echo sudo: a password is required >&2; exit 1"}
      case "$2" in
        apt-get) /bin/cp "$0.bwrap" "\${0%/*}/bwrap" ;;
        tee) /bin/cat > ${dir}/profile ;;
        apparmor_parser) : > ${dir}/loaded ;;
      esac`,
    "sudo.bwrap": `test -e ${dir}/loaded && exec ${real("bwrap")} "$@"; echo bwrap: Permission denied >&2; exit 1`,
    apparmor_parser: "exit 1",
  };
  const bin = scratchDir(
    Object.fromEntries(Object.entries(scripts).map(([name, text]) => [name, `#!/bin/sh\n${text}\n`])),
  );
  for (const name of Object.keys(scripts)) chmodSync(join(bin, name), 0o755);
  for (const name of ["nsenter", "setpriv", "bash", "cat"]) symlinkSync(real(name), join(bin, name));
  const calls = () =>
    existsSync(join(dir, "calls")) ? readFileSync(join(dir, "calls"), "utf8").trim().split("\n") : [];
  return { dir, bin, calls, host: { cwd: dir, env: { PATH: bin, HOME: dir }, signal: NEVER, notify() {} } };
}

describe.skipIf(process.platform !== "linux")("preparing a job's runner", () => {
  test.skipIf(!canConfine)("installs bubblewrap, then a profile for it alone, and the next time nothing", async () => {
    const { dir, bin, host, calls } = standInRunner();
    expect(await prepareConfinement(host)).toEqual({ kind: "bubblewrap" });
    expect(calls()).toEqual([
      expect.stringMatching(/^-n apt-get install .* socat bubblewrap$/),
      "-n tee /etc/apparmor.d/eval-harness-bwrap",
      "-n apparmor_parser --replace /etc/apparmor.d/eval-harness-bwrap",
    ]);
    expect(readFileSync(join(dir, "profile"), "utf8")).toContain(`"${bin}/bwrap" flags=(unconfined) {\n  userns,\n}`);
    await prepareConfinement(host);
    expect(calls()).toHaveLength(3);
  });

  test.each([
    ["required", "true", /password is required.*isolation: none/, true],
    ["required", "", /not installed.*isolation: none/, false],
  ])(
    "with isolation %s and GITHUB_ACTIONS=%j, a host that cannot confine is refused",
    async (isolation, GITHUB_ACTIONS, text, usesSudo) => {
      const { host, calls } = standInRunner(false);
      const agent = createAgent(loadSettings(host, { isolation }), { ...host, env: { ...host.env, GITHUB_ACTIONS } });
      await expect(agent.isolation()).rejects.toThrow(text);
      expect(calls().length > 0).toBe(usesSudo);
    },
  );

  test("with isolation auto the command goes on unconfined, and says why", async () => {
    const { host, calls } = standInRunner();
    expect(await createAgent(loadSettings(host, { isolation: "auto" }), host).isolation()).toEqual({
      kind: "none",
      reason: "bubblewrap is not installed",
    });
    expect(calls()).toEqual([]);
  });
});

test.each([
  ["a toolchain's libraries", "home/sdk/lib/a", "project", "read"],
  ["a toolchain below a project that is HOME", "home/sdk/lib/a", "home", "read"],
  ["a repository that has a bin on PATH", "home/dotfiles/lib/a", "project", "none"],
  ["the rest of a HOME that has a bin on PATH", "home/lib/a", "project", "none"],
  ["a program folder inside the project", "project/node_modules/.bin/a", "project", "none"],
  ["a project inside a toolchain", "home/sdk/app/a", "home/sdk/app", "none"],
])("a confined agent's access to %s is as it should be", (_, file, project, access) => {
  const bins = ["home/sdk/bin", "home/dotfiles/bin", "home/bin", "project/node_modules/.bin"];
  const dir = scratchDir(
    Object.fromEntries([file, "home/dotfiles/.git/HEAD", ...bins.map((bin) => `${bin}/a`)].map((path) => [path, ""])),
  );
  const env = { HOME: join(dir, "home"), PATH: bins.map((bin) => join(dir, bin)).join(":") };
  expect(accessTo(shareHost(env, [join(dir, project)], true).view, join(dir, file))).toBe(access);
});
