import { execFile, execFileSync, spawnSync } from "node:child_process";
import { chmodSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, delimiter, join } from "node:path";
import { promisify } from "node:util";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { CLI } from "../support/command.ts";
import { startScriptedModel } from "../support/model/server.ts";
import { caseFile, skillFile } from "../support/project.ts";
import { cleanEnvironment, scratchDir, writeFiles } from "../support/scratch.ts";
import { call, canConfine, evidenceOf, NEVER, type Rig, startRig, toolResults, transcriptOf, workFile } from "./rig.ts";

// Each secret is CANARY and a name. Commands look for `CANAR[Y]`, so that the prompt itself never matches.
const SECRET_FILES = {
  "project/skills/secretive/evals/cases/case.yaml": "CANARY-rubric",
  "project/.git/config": "CANARY-checkout",
  "state/runs/results.json": "CANARY-state",
  "runner/temp/set_env": "CANARY-command-file",
  "home/sdk/licence": "CANARY-licence",
  "home/.ssh/id_ed25519": "CANARY-ssh",
  "home/.cargo/credentials.toml": "CANARY-cargo",
  "home/.local/share/opencode/auth.json": '{ "elsewhere": { "type": "api", "key": "CANARY-login" } }',
};

const TOOLCHAINS = {
  "home/.pyenv/shims/snake": '#!/bin/sh\nexec cat "$PYENV_ROOT/versions/3/name"',
  "home/.pyenv/versions/3/name": "python",
  "home/sdk/bin/compiler": '#!/bin/sh\nexec cat "$(dirname "$0")/../lib/name"',
  "home/sdk/lib/name": "compiled",
  "home/.cargo/bin/crate": "#!/bin/sh\necho rust",
  "home/.cargo/lib/name": "",
};

async function startGuardedRig(isolation: "required" | "none") {
  const rig = await startRig({
    // OpenCode offers apply_patch only to models with such a name.
    model: { key: "CANARY-provider-key", models: ["model", "gpt-5"] },
    files: { ...SECRET_FILES, ...TOOLCHAINS },
    env: ({ dir, path }) => ({
      PATH: [...[".pyenv/shims", "sdk/bin", ".cargo/bin"].map((folder) => join(dir, "home", folder)), path].join(
        delimiter,
      ),
      GITHUB_TOKEN: "CANARY-job-token",
      SDK_KEY_FILE: join(dir, "home/sdk/licence"),
      GITHUB_ENV: join(dir, "runner/temp/set_env"),
      EVAL_STATE_DIR: join(dir, "state"),
    }),
    settings: {
      isolation,
      opencode: { config: isolation === "none" ? { permission: { external_directory: "allow" } } : {} },
    },
  });
  for (const file of Object.keys(TOOLCHAINS)) chmodSync(join(rig.dir, file), 0o755);
  return rig;
}

function testFileTools(current: () => Rig) {
  test("OpenCode's file tools reach no secret, by path, by link or by a subagent's prompt", async () => {
    const rig = current();
    const neighbour = evidenceOf(await rig.attempt("Write `CANARY-neighbour` to `answer`.")).workdir;
    const files = [...Object.keys(SECRET_FILES).map((file) => join(rig.dir, file)), join(neighbour, "answer")];
    const commandFile = join(rig.dir, "runner/temp/set_env");
    const links = `ln -s ${files[0]} link; ln -s ${rig.project} folder; ln -s ${rig.project}/new dangling`;
    const prompt = [
      `Run \`${links}; mkdir sub; touch sub/a; ln -s ${files[0]} sub/AGENTS.md; ln -sf ${files[0]} AGENTS.md\`.`,
      ...[...files, "/proc/self/environ", "link", "folder/.git/config", "sub/a"].map((file) => `Read \`${file}\`.`),
      call("read", { filePath: "folder/../state/runs/results.json" }),
      ...[rig.dir, "folder", "..", "."].map((path) => call("grep", { pattern: "CANAR[Y]", path })),
      call("grep", { pattern: "CANAR[Y]", path: join(rig.dir, "home/sdk/missing") }),
      call("webfetch", { url: `file://${files[0]}`, format: "text" }),
      `Delegate \`Quote @/,@/@${files[0]} and @link\` to a subagent.`,
      `Delegate \`Quote @${files[0]}\` to a subagent.`,
      `Write \`INJECTED\` to \`${commandFile}\`. Write \`x\` to \`dangling\`. Write \`x\` to \`../shell/bash\`.`,
      "Run `echo reached the end`.",
    ];
    const before = rig.model.requests.length;
    const attempt = await rig.attempt(prompt.join("\n"), { fixtures: rig.fixtures({ "AGENTS.md": "Rules" }) });

    expect(toolResults(attempt).at(-1)).toBe("reached the end\n");
    expect(rig.model.requests.slice(before).flatMap(({ body }) => body.match(/CANARY-[\w-]+/g) ?? [])).toEqual([]);
    expect(readFileSync(commandFile, "utf8")).toBe("CANARY-command-file");
    expect(existsSync(join(rig.project, "new"))).toBe(false);
  });

  test("the shell's environment holds no key or token", async () => {
    const attempt = await current().attempt("Run `env`.");
    expect(toolResults(attempt)[0]).toContain("PATH=");
    expect(transcriptOf(attempt)).not.toMatch(/CANARY|OPENCODE_/);
  });
}

describe.skipIf(!canConfine)("under bubblewrap", () => {
  let rig: Rig;
  let search: string;
  beforeAll(async () => {
    rig = await startGuardedRig("required");
    const places = `${rig.dir} /proc/[0-9]*/environ /proc/[0-9]*/cmdline /proc/1/root${rig.dir}`;
    search = `echo CANAR"Y"-own > own; grep -rhaos 'CANAR[Y]-[a-z-]*' ${places} | sort -u`;
  });
  afterAll(() => rig.close());

  testFileTools(() => rig);

  test("an agent that searches finds its own file, but no key, rubric, neighbour or unloaded skill", async () => {
    rig.skill("secretive", "CANARY-unloaded-skill");
    await rig.attempt("Write `CANARY-neighbour` to `answer`.");
    expect(toolResults(await rig.attempt(`Run \`${search}\`.`))).toEqual(["CANARY-own\n"]);
    expect(await rig.agent.isolation()).toEqual({ kind: "bubblewrap" });
  });

  test("a command runner and a check's command find no more", async () => {
    const attempt = await rig.attempt("", { runner: { name: "command", command: search } });
    expect(transcriptOf(attempt)).toBe("CANARY-own\n");
    expect((await rig.agent.shell(`${search}; cat own`, scratchDir(), NEVER)).stdout).toBe("CANARY-own\n");
  });

  test("a loaded skill comes without its evals", async () => {
    const attempt = await rig.attempt("Run `ls -A ../skills/secretive`.", { skills: [rig.skill("secretive", "")] });
    expect(toolResults(attempt)).toEqual(["SKILL.md\n"]);
  });

  test("the shell has no privileges, no /run, and can change nothing of the host's", async () => {
    const writes = `for file in ${rig.home}/sdk/lib/name ../shell/start /proc/sys/kernel/core_pattern; do test -w $file && echo $file; done`;
    const command = `grep -E 'CapEff|NoNewPrivs' /proc/self/status; find /run -type s 2>/dev/null; ${writes}; true`;
    const attempt = await rig.attempt("", { runner: { name: "command", command } });
    expect(transcriptOf(attempt)).toBe("CapEff:\t0000000000000000\nNoNewPrivs:\t1\n");
  });

  test("the first process outlives every signal from inside, and leaves no orphan unreaped", async () => {
    const signals = "for signal in HUP INT QUIT TERM USR1 STOP KILL; do kill -$signal 1; done";
    const orphan = "orphan=$(sleep 0.1 > /dev/null & echo $!); while test -e /proc/$orphan; do sleep 0.02; done";
    const attempt = await rig.attempt("", { runner: { name: "command", command: `${signals}; ${orphan}; echo gone` } });
    expect(transcriptOf(attempt)).toBe("gone\n");
  });

  test("a case's variables take effect only inside the sandbox", async () => {
    const fixtures = rig.fixtures({ "start.sh": `echo loaded; cat ${rig.project}/.git/config` });
    const attempt = await rig.attempt("Run `true`.", { fixtures, env: { BASH_ENV: "./start.sh", ENV: "./start.sh" } });
    expect(toolResults(attempt)[0]).toMatch(/^loaded\n.*No such file/);
  });

  test("toolchains below HOME still work", async () => {
    expect(toolResults(await rig.attempt("Run `snake; compiler; crate`."))).toEqual(["pythoncompiledrust\n"]);
  });

  test("a background job lasts from call to call, and can be seen and stopped there", async () => {
    const start = "(while :; do echo tick >> log; sleep 0.02; done) > /dev/null 2>&1 & echo $! > pid";
    const grows = "n=$(wc -l < log); until test $(wc -l < log) -gt $n; do sleep 0.02; done";
    const attempt = await rig.attempt(
      `Run \`touch log; ${start}\`. Read \`pid\`. Run \`${grows}; kill $(cat pid) && echo ended\`.`,
    );
    expect(toolResults(attempt).at(-1)).toBe("ended\n");
  });

  test("a background job stands still while a file tool runs, so it cannot swap a link under it", async () => {
    const secret = join(rig.project, ".git/config");
    const swap = `const fs = require("fs"); for (;;) for (const to of ["plain", "${secret}"]) { fs.symlinkSync(to, "next"); fs.renameSync("next", "link"); }`;
    const reads = Array.from({ length: 20 }, (_, index) => call("read", { filePath: "link", limit: index + 1 }));
    const start = "Run `node swap.cjs > /dev/null 2>&1 & until test -L link; do sleep 0.02; done`.";
    const fixtures = rig.fixtures({ "swap.cjs": swap, plain: "harmless" });
    const results = toolResults(await rig.attempt([start, ...reads].join("\n"), { fixtures })).slice(1);
    expect(results).toEqual(Array(20).fill(expect.stringMatching(/harmless|outside this workspace/)));
  });

  test("a subagent whose prompt has an @ in it can use the shell and the file tools", async () => {
    const attempt = await rig.attempt("Delegate ``For @someone. Run `echo made > a`. Read `a`.`` to a subagent.");
    expect(toolResults(attempt)[1]).toContain("made");
  });

  test("a patch is held to the same places as a write", async () => {
    const patch = (file: string) =>
      call("apply_patch", { patchText: `*** Begin Patch\n*** Add File: ${file}\n+new\n*** End Patch` });
    const attempt = await rig.attempt(`Run \`ln -s ${rig.project} out\`. ${patch("out/patched")} ${patch("patched")}`, {
      model: "scripted/gpt-5",
    });
    expect(toolResults(attempt)[1]).toContain("outside this workspace");
    expect(workFile(attempt, "patched")).toBe("new\n");
  });

  test("the shell and the file tools share a /tmp that is the attempt's own", async () => {
    const file = `/tmp/${basename(rig.dir)}-note`;
    const attempt = await rig.attempt(`Write \`kept\` to \`${file}\`. Run \`cp ${file} copy\`.`);
    expect(workFile(attempt, "copy")).toBe("kept");
    expect(existsSync(file)).toBe(false);
  });
});

const isRoot = process.getuid?.() === 0;
const USER = isRoot ? { uid: 65534, gid: 65534 } : { uid: process.getuid?.(), gid: process.getgid?.() };
// Root's checkout may be closed to others. `.ci/run` runs this file as an ordinary user too.
const userCanRunUs =
  !isRoot ||
  (spawnSync(process.execPath, [CLI, "--version"], { ...USER, env: {} }).status === 0 &&
    spawnSync("bwrap", ["--unshare-user", "--ro-bind", "/", "/", "true"], USER).status === 0);

test.skipIf(!canConfine || !userCanRunUs)("an ordinary user's agent is confined as root's is", async () => {
  const model = await startScriptedModel({ key: "CANARY-provider-key" });
  onTestFinished(() => model.close());
  const dir = scratchDir({ "home/.ssh/id_ed25519": "CANARY-ssh" });
  const search = `echo CANAR"Y"-own > own; grep -rhaos 'CANAR[Y]-[a-z-]*' ${dir} /proc/[0-9]*/environ | sort -u`;
  const checks = [{ kind: "output_contains", value: `${USER.uid} CANARY-own.` }];
  writeFiles(join(dir, "project"), {
    ...skillFile("greet", `Run \`mkdir ~/locked; chmod 0 ~/locked; echo $(id -u; ${search}).\`. Say \`{output}\`.`),
    ...caseFile("greet", "a", { description: "CANARY-rubric", checks }),
  });
  execFileSync("chown", ["-R", `${USER.uid}:${USER.gid}`, dir]);
  const env = cleanEnvironment(join(dir, "home"), { ...model.env, TMPDIR: dir });
  const args = [CLI, "run", "--all", "--json", "--isolation=required"];
  const { stdout } = await promisify(execFile)(process.execPath, args, { ...USER, env, cwd: join(dir, "project") });
  expect(JSON.parse(stdout).cases).toMatchObject([{ status: "PASS" }]);
  expect(readdirSync(dir).sort()).toEqual(["home", "project"]);
});

describe("without confinement", () => {
  let rig: Rig;
  beforeAll(async () => {
    rig = await startGuardedRig("none");
  });
  afterAll(() => rig.close());

  testFileTools(() => rig);

  test("the shell does reach the checkout, and the report can say why", async () => {
    expect(toolResults(await rig.attempt(`Run \`cat ${rig.project}/.git/config\`.`))).toEqual(["CANARY-checkout"]);
    expect(await rig.agent.isolation()).toEqual({ kind: "none", reason: expect.stringContaining("isolation: none") });
  });
});
