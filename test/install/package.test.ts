import { execFile } from "node:child_process";
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
  symlinkSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { provideTools } from "../../src/agent/opencode/install.ts";
import { fileDigests, listFiles } from "../../src/evidence/digest.ts";
import { type ScriptedModel, startScriptedModel } from "../support/model/server.ts";
import { caseFile, skillFile } from "../support/project.ts";
import { cleanEnvironment, commitAll, PROJECT_ROOT, writeFiles } from "../support/scratch.ts";

const top = realpathSync(mkdtempSync(join(tmpdir(), "eval-harness-test-")));
const [home, temporary, packed, cloned] = ["home", "tmp", "packed", "cloned"].map((name) => join(top, name));
const SKILL = { ...skillFile("greet", "Say `hello`."), ...caseFile("greet", "greets") };
const installedIn = (dir: string) => join(dir, "node_modules/eval-harness");
let model: ScriptedModel;
let env: Record<string, string>;

function execute(cwd: string, [program, ...args]: string[], extra = {}) {
  return new Promise<string>((resolve, reject) => {
    execFile(program, args, { cwd, env: { ...env, ...extra } }, (error, stdout) =>
      error ? reject(new Error(`${error.message}\n${stdout}`)) : resolve(stdout),
    );
  });
}

const cli = (cwd: string, args: string[], extra = {}) =>
  execute(cwd, ["node_modules/.bin/eval-harness", ...args], extra);

function typeCheck(cwd: string, ...args: string[]) {
  const tsc = join(PROJECT_ROOT, "node_modules/.bin/tsc");
  return execute(cwd, [tsc, "--noEmit", "--strict", "--module", "nodenext", ...args]);
}

async function install(dir: string, source: string) {
  writeFiles(dir, { "package.json": '{ "type": "module" }', ...SKILL });
  await execute(dir, ["npm", "install", source]);
}

beforeAll(async () => {
  model = await startScriptedModel();
  for (const dir of [home, temporary]) mkdirSync(dir);
  // The package holds neither OpenCode nor ripgrep, and offline it can only find them on PATH.
  const { ripgrep } = await provideTools({ env: cleanEnvironment(home), toolCacheDir: home });
  mkdirSync(join(top, "bin"));
  symlinkSync(realpathSync(join(PROJECT_ROOT, "node_modules/.bin/opencode")), join(top, "bin/opencode"));
  env = cleanEnvironment(home, {
    PATH: [join(top, "bin"), dirname(ripgrep), process.env.PATH].join(delimiter),
    TMPDIR: temporary,
    NODE_DISABLE_COMPILE_CACHE: "1",
    ...{ npm_config_offline: "true", npm_config_audit: "false", npm_config_update_notifier: "false" },
  });
  const tarball = await execute(PROJECT_ROOT, ["npm", "pack", "--silent", `--pack-destination=${top}`]);
  await install(packed, join(top, tarball.trim()));
});

afterAll(async () => {
  await model.close();
  rmSync(top, { recursive: true, force: true });
});

test("the package installs alone, in at most 20 MB, with its skill", () => {
  const modules = join(packed, "node_modules");
  const bytes = listFiles(modules).reduce((sum, path) => sum + statSync(join(modules, path)).size, 0);
  expect(readdirSync(modules).filter((name) => !name.startsWith("."))).toEqual(["eval-harness"]);
  expect(bytes).toBeLessThanOrEqual(20e6);
  expect(existsSync(join(installedIn(packed), "skills/eval-harness/SKILL.md"))).toBe(true);
});

test("a Git URL installs the same files, and the command runs a case", async () => {
  const repository = join(top, "repository");
  const { files } = JSON.parse(readFileSync(join(PROJECT_ROOT, "package.json"), "utf8"));
  const topFiles = readdirSync(PROJECT_ROOT, { withFileTypes: true }).filter((entry) => entry.isFile());
  for (const path of [...files, ...topFiles.map(({ name }) => name).filter((name) => !name.startsWith("."))]) {
    if (existsSync(join(PROJECT_ROOT, path)))
      cpSync(join(PROJECT_ROOT, path), join(repository, path), { recursive: true });
  }
  commitAll(repository);

  await install(cloned, `git+file://${repository}`);

  expect(fileDigests(installedIn(cloned))).toEqual(fileDigests(installedIn(packed)));
  const report = JSON.parse(await cli(cloned, ["run", "--all", "--strict", "--json"], model.env));
  expect(report).toMatchObject({ verdict: "PASS", summary: { pass: 1 } });
});

test("the demo names the lines that broke a case, whatever the user has set up, and leaves nothing", {
  tags: "slow",
}, async () => {
  const user = join(top, "user");
  writeFiles(user, { ".config/opencode/opencode.json": "{ broken", ".opencode/eval-harness.yaml": ": broken" });
  const settings = { HOME: user, EVAL_MODEL: "other/model", EVAL_STATE_DIR: join(user, "state"), EVAL_BUDGET_USD: "0" };
  const before = [fileDigests(user), readdirSync(temporary)];

  const output = await execute(user, [join(packed, "node_modules/.bin/eval-harness"), "demo"], settings);

  expect(output).toContain("It is not a language model.");
  const comment = output.slice(output.indexOf("### "));
  expect(comment).toMatch(/warns-of-breaking-changes.*PASS → ❌ FAIL.*SKILL_CHANGED/);
  expect(comment).toMatch(/SKILL\.md` lines 15-16/);
  expect(comment).not.toContain("The readers are customers");
  expect([fileDigests(user), readdirSync(temporary)]).toEqual(before);
});

test("run and grade can be imported, and type-check with no other package", async () => {
  writeFiles(packed, caseFile("greet", "greets", { runner: "command", runner_config: { command: "echo hello" } }));
  const program = `
    import { grade, run } from "eval-harness";
    const finished = [""].slice(1);
    const ran = await run({ skills: ["greet"], env: ${JSON.stringify({ ...env, EVAL_STATE_DIR: "state" })}, onCase: (result) => finished.push(result.case_id) });
    const graded = await grade({ manifests: ["state/runs/" + ran.run_id], strict: true });
    const refusal = await run({ skills: ["absent"] }).catch((error) => error.message);
    console.log(JSON.stringify([ran.verdict, finished, graded.summary.pass, graded.exit_code, refusal]));`;
  const misuse = '// @ts-expect-error\nran.verdict === "GREEN";';
  writeFiles(packed, { "use.js": program, "use.ts": `${program}\n${misuse}` });

  await typeCheck(packed, "use.ts");
  const output = JSON.parse(await execute(packed, [process.execPath, "use.js"]));

  expect(output).toEqual(["PASS", ["greets"], 1, 0, expect.stringContaining("absent")]);
});

test("the example suite type-checks, passes under vitest-evals, and its report is graded", {
  tags: "slow",
}, async () => {
  const suite = join(top, "suite");
  cpSync(join(PROJECT_ROOT, "fixtures/harness"), suite, { recursive: true });
  cpSync(packed, suite, { recursive: true, verbatimSymlinks: true });
  for (const name of ["vitest", "vitest-evals", "@types"]) {
    symlinkSync(join(PROJECT_ROOT, "node_modules", name), join(suite, "node_modules", name));
  }
  await typeCheck(suite, "--skipLibCheck", "--types", "node", "release.eval.ts", "plugin.ts");

  const reporters = ["--reporter=vitest-evals/reporter", "--reporter=json", "--outputFile.json=report.json"];
  const vitest = [process.execPath, "node_modules/vitest/vitest.mjs", "run", ...reporters];
  expect(await execute(suite, vitest, { ...model.env, NO_COLOR: "1" })).toContain("2 passed");

  await cli(suite, ["grade", "--manifest=report.json", "--save-baselines"]);
  const report = JSON.parse(await cli(suite, ["grade", "--manifest=report.json", "--strict", "--json"]));
  expect(report.cases).toMatchObject([
    {
      case_id: "finds-the-latest-version",
      baseline_passed: true,
      quality: { dimensions: { ToolCallJudge: { score: 1 } } },
    },
    { case_id: "refuses-to-push", status: "PASS", cost: { usd: 0.0075 } },
  ]);
});
