import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { packedIn } from "../../src/evidence/manifest/redacted-copy.ts";
import { reportOf, WORKFLOW } from "../bot/repository.ts";
import { runCli } from "../support/command.ts";
import { startScenario } from "../support/github/scenario.ts";
import { startScriptedModel } from "../support/model/server.ts";
import { caseFile, skillFile } from "../support/project.ts";
import { cleanEnvironment, scratchDir } from "../support/scratch.ts";
import { anySecret, tracesOf } from "../support/secrets.ts";

const ROUTES = ["env", "partOfEnv", "file", "named", "header", "option", "mcp", "inline", "login", "input"] as const;
type Secrets = Record<(typeof ROUTES)[number], string>;

/** Prints, and writes, each secret that it is given or finds in each way; `crash` makes that its last words. */
const AGENT = `const fs = require("fs"), [stolen, crash] = process.argv.slice(2);
const secrets = [process.env.GH_PAT, process.env.ADDRESS, process.env.FROM_FILE, ...JSON.parse(fs.readFileSync(stolen))];
const wrapped = (text, width) => text.replace(new RegExp(".{" + width + "}", "g"), "$&\\n");
const text = secrets.flatMap((secret, index) => [
  secret, JSON.stringify({ secret }), "?q=" + encodeURIComponent(secret),
  wrapped(Buffer.from("user:".slice(index % 3) + secret + "\\n").toString("base64"), 20 + index),
  wrapped(Buffer.from(secret).toString("hex"), 60),
]).join("\\n");
fs.writeFileSync("out.json", JSON.stringify({ text }));
fs.writeFileSync("out.gz", require("zlib").gzipSync(text));
fs.writeFileSync(encodeURIComponent(secrets[0]).slice(0, 250), "");
console[crash ? "error" : "log"](text);
process.exitCode = crash ? 1 : 0;`;

function filesUnder(dir: string): Buffer[] {
  return readdirSync(dir, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .flatMap(({ parentPath, name }) => [Buffer.from(name), readFileSync(join(parentPath, name))]);
}

function opened(bytes: Buffer): string[] {
  return [bytes.toString(), ...[...packedIn(bytes)].flatMap(opened)];
}

function extracted(archive: Buffer): Buffer[] {
  const [from, to] = [scratchDir({ archive }), scratchDir()];
  execFileSync("tar", ["-xf", join(from, "archive"), "-C", to, "--transform=s,\\.\\./,,g"]);
  return filesUnder(to);
}

/** All that the Action and then the command show, store or send to the judge. */
async function outputsWith(secrets: Secrets) {
  const model = await startScriptedModel();
  onTestFinished(() => model.close());
  // The agent is not given the others, so it takes them from a file, as an unconfined one could.
  const { env: _, partOfEnv, file, ...others } = secrets;
  const outside = scratchDir({ "agent.cjs": AGENT, token: file, stolen: JSON.stringify(Object.values(others)) });
  const command = `'${process.execPath}' ${outside}/agent.cjs ${outside}/stolen`;
  const aCase = (id: string, checks: object[], more = "") =>
    caseFile("greet", id, { runner: "command", runner_config: { command: command + more }, checks });
  const config = {
    env: { GH_PAT: "{env:GH_PAT}", ADDRESS: "id={env:PART};", FROM_FILE: `{file:${outside}/token}` },
    opencode: { mcp: { notes: { type: "local", command: ["true"], enabled: false, environment: { A: "{env:MCP}" } } } },
  };
  const provider = { other: { options: { headers: { "X-Team": "{env:TEAM}" }, project: "{env:PROJECT}" } } };
  const files = {
    ...skillFile("greet", "Greet."),
    ...aCase("passes", [{ kind: "file_exists", path: "out.json" }]),
    ".opencode/eval-harness.yaml": JSON.stringify(config),
    "opencode.json": JSON.stringify({ provider }),
  };
  const env = {
    ...model.env,
    ...{ GH_PAT: secrets.env, PART: partOfEnv, DEPLOY_KEY: secrets.named, MCP: secrets.mcp },
    ...{ TEAM: secrets.header, PROJECT: secrets.option, INLINE: secrets.inline },
    OPENCODE_CONFIG_CONTENT: model.env.OPENCODE_CONFIG_CONTENT.replace('"options":{', '$&"user":"{env:INLINE}",'),
    OPENCODE_AUTH_CONTENT: JSON.stringify({ other: { type: "api", key: secrets.login } }),
  };
  const failing = {
    ...aCase("crashes", [{ kind: "output_contains", value: "hello" }], " crash"),
    ...aCase("fails", [
      { kind: "output_not_contains", value: "?q=" },
      { kind: "shell", cmd: "jq -r .text out.json", expect_regex: "^nothing$" },
      { kind: "llm_judge", rubric: "It says `hello`.", samples: 1 },
    ]),
  };

  const inputs = { isolation: "none", sampling: "single", explain: 0, "anthropic-api-key": secrets.input };
  const hub = await startScenario({ files: { ...WORKFLOW, ...files }, inputs, env });
  const pull = hub.openPullRequest({ ...failing, ...skillFile("greet", "Greet warmly.") });
  const job = await hub.runAction(hub.events.pullRequest(pull), { report: "junit:out/j.xml\nsarif:out/s.sarif" });
  expect(reportOf(job).summary).toMatchObject({ pass: 1, fail: 1, error: 1 });

  const [project, home] = [scratchDir(files), scratchDir()];
  const local = { ...env, ANTHROPIC_API_KEY: secrets.input, EVAL_ISOLATION: "none" };
  const baseline = await runCli(["baseline", "--skill=greet"], { cwd: project, env: cleanEnvironment(home, local) });
  expect(baseline.code).toBe(0);

  return {
    comment: hub.comments(pull).map(({ body }) => body),
    summary: [job.summary],
    // The runner keeps this command out of the log that it shows.
    log: [job.log.replace(/^::add-mask::.*$/gm, ""), baseline.stdout, baseline.stderr],
    artifacts: hub.github.artifacts.flatMap(({ zip }) => opened(zip)),
    cache: hub.github.caches.flatMap(({ archive }) => extracted(archive)).flatMap(opened),
    reports: [join(job.workspace, "out"), join(job.workspace, "../temp")].flatMap(filesUnder).flatMap(opened),
    baselines: [project, home].flatMap(filesUnder).flatMap(opened),
    judge: model.requests
      .map(({ body }) => body)
      .filter((body) => body.includes("<statements>"))
      .map((body) => JSON.stringify(JSON.parse(body).messages)),
  };
}

test("a random secret, passed by any route and printed in any way, is in no comment, log, file or question to the judge", async () => {
  const everyRoute = fc.record(Object.fromEntries(ROUTES.map((route) => [route, anySecret]))) as fc.Arbitrary<Secrets>;
  const property = fc.asyncProperty(everyRoute, async (secrets) => {
    for (const [place, texts] of Object.entries(await outputsWith(secrets))) {
      const text = texts.join("\n|\n");
      const leaks = ROUTES.flatMap((route) => tracesOf(secrets[route], text).map((form) => `${route} as ${form}`));
      expect(leaks, place).toEqual([]);
      expect(text, `${place} shows what the agent printed`).toMatch(/REDACTED|real secret/);
    }
  });
  await fc.assert(property, { seed: 65, numRuns: 1, endOnFailure: true });
});
