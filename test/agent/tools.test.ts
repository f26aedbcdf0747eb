import { chmodSync, readdirSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, test } from "vitest";
import manifest from "../../package.json" with { type: "json" };
import { chooseOpenCode, provideTools } from "../../src/agent/tools.ts";
import { scratchDir } from "../support/scratch.ts";

const INSTALLING_NPM = `echo "$1 $2" >> "$HOME/calls"
test "$1" = view && echo '["1.16.9", "1.16.10"]' && exit
mkdir -p node_modules/.bin && echo "$2" > node_modules/.bin/opencode && chmod +x node_modules/.bin/opencode`;

/** A PATH with these shell scripts and the system's basic programs. */
function machineWith(programs: Record<string, string>, version?: string) {
  const dir = scratchDir(
    Object.fromEntries(
      Object.entries(programs).map(([name, script]) => [name, `#!/bin/sh\nPATH=/usr/bin:/bin\n${script}\n`]),
    ),
  );
  for (const name of Object.keys(programs)) chmodSync(join(dir, name), 0o755);
  const options = {
    env: { PATH: ["relative", dir].join(delimiter), HOME: dir },
    toolCacheDir: join(dir, "cache"),
    version,
  };
  return { dir, options, calls: () => readFileSync(join(dir, "calls"), "utf8").trim().split("\n") };
}

test("the tools on PATH come first", async () => {
  const { dir, options } = machineWith({ opencode: "echo 1.17.2", rg: "" });
  expect(await provideTools(options)).toEqual({
    opencode: join(dir, "opencode"),
    version: "1.17.2",
    ripgrep: join(dir, "rg"),
  });
});

test("with none on PATH, those of our own node_modules serve without npm", async () => {
  expect(await provideTools(machineWith({}).options)).toEqual({
    opencode: expect.stringContaining("node_modules/opencode-ai/"),
    version: manifest.devDependencies["opencode-ai"],
    ripgrep: expect.stringContaining("node_modules/@vscode/ripgrep"),
  });
});

test("a pinned version is named without installing it, and is installed once even by two at a time", async () => {
  const { options, calls } = machineWith({ opencode: "echo 1.17.2", npm: INSTALLING_NPM }, "1.16.0");
  expect(await chooseOpenCode(options)).toEqual({ version: "1.16.0" });

  const [first, second] = await Promise.all([provideTools(options), provideTools(options)]);
  expect(first).toEqual(second);
  expect(readFileSync(first.opencode, "utf8")).toBe("opencode-ai@1.16.0\n");
  expect(readdirSync(options.toolCacheDir)).toHaveLength(1);
  const before = calls();
  expect(await provideTools(options)).toEqual(first);
  expect(calls()).toEqual(before);
});

test("a tag or range is resolved to its newest version", async () => {
  expect(await chooseOpenCode(machineWith({ npm: INSTALLING_NPM }, "1.16").options)).toEqual({ version: "1.16.10" });
});

test("a failed installation says why, and leaves nothing that could pass for one", async () => {
  const { options } = machineWith({ npm: "mkdir node_modules; echo no matching version >&2; exit 1" }, "9.9.9");
  await expect(provideTools(options)).rejects.toThrow(/opencode-ai@9\.9\.9: no matching version/);
  expect(readdirSync(options.toolCacheDir)).toEqual([]);
});

test.each([
  [{ opencode: "echo 1.15.9" }, undefined, "too old"],
  [{ opencode: "echo crashed >&2" }, undefined, "crashed"],
  [{}, "1.16.0", "no npm"],
  [{ npm: INSTALLING_NPM }, "../elsewhere", "has no version"],
])("the machine %j with version %s is refused", async (programs, version, text) => {
  await expect(provideTools(machineWith(programs, version).options)).rejects.toThrow(text);
});
