import { execFile } from "node:child_process";
import { chmodSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { canConfine } from "../agent/rig.ts";
import { CLI } from "../support/command.ts";
import { startScenario } from "../support/github/scenario.ts";
import { addPull, branchRef } from "../support/github/state.ts";
import { startScriptedModel } from "../support/model/server.ts";
import { cleanEnvironment, git, PROJECT_ROOT, scratchDir, writeFiles } from "../support/scratch.ts";

const KEY = "scripted-anthropic-key-27c4";
const BRANCH = "shorter-notes";

/** What each numbered section has the reader save, type and see. */
const STEPS = readFileSync(join(PROJECT_ROOT, "docs/tutorial.md"), "utf8")
  .split(/^## \d\. /m)
  .slice(1)
  .map((text) => ({
    files: [...text.matchAll(/^Save this as `(.+)`:\n\n```\w+\n([\s\S]*?)^```/gm)].map(([, path, body]) => [
      path,
      body,
    ]),
    script: [...text.matchAll(/^```sh\n([\s\S]*?)^```/gm)].map(([, lines]) => lines).join(""),
    quotes: [...text.matchAll(/^> (.+)$/gm)].map(([, line]) => line),
  }));

/** A clone, the command on PATH, and the scripted model as the `anthropic` provider, there and in the Action. */
async function startReader() {
  const model = await startScriptedModel({ protocol: "anthropic", models: ["claude-sonnet-5-5"], key: KEY });
  onTestFinished(model.close);
  const { scripted } = model.config.provider as Record<string, object>;
  const provider = { anthropic: { ...scripted, options: { baseURL: model.url } } };
  const [config, secrets] = [{ OPENCODE_CONFIG_CONTENT: JSON.stringify({ provider }) }, { ANTHROPIC_API_KEY: KEY }];
  const inputs = canConfine ? {} : { isolation: "none" };
  const hub = await startScenario({ files: { "README.md": "Ours.\n" }, env: config, secrets, inputs });

  const home = scratchDir({
    ".gitconfig": "[user]\nname = test\nemail = test@example.invalid\n",
    "bin/eval-harness": `#!/bin/sh\nexec "${process.execPath}" "${CLI}" "$@"\n`,
  });
  chmodSync(join(home, "bin/eval-harness"), 0o755);
  const env = cleanEnvironment(home, { ...config, ...secrets });
  env.PATH = `${join(home, "bin")}${delimiter}${env.PATH}`;
  const [origin, cwd] = [join(hub.root, "origin.git"), join(home, "clone")];
  git(home, "clone", "--branch=main", origin, cwd);

  async function follow({ files, script }: (typeof STEPS)[number]) {
    writeFiles(cwd, Object.fromEntries(files));
    const { stdout } = await promisify(execFile)("bash", ["-ec", script], { cwd, env });
    // The stand-in does not notice a push to its folder.
    const branch = git(cwd, "branch", "--show-current");
    hub.github.git.setRef(branchRef({ branch }), git(origin, "rev-parse", branch));
    return stdout;
  }
  return { hub, follow };
}

function expectQuotes(text: string, quotes: string[]) {
  expect(quotes).not.toEqual([]);
  for (const quote of quotes) expect(text.replaceAll("`", "")).toContain(quote.replaceAll("`", ""));
}

test("the tutorial's files and commands give what the page quotes", { tags: ["slow"], timeout: 600_000 }, async () => {
  const { hub, follow } = await startReader();
  const [skill, aCase, running, breaking, mending, ...unfollowed] = STEPS;
  expect(unfollowed).toEqual([]);

  await follow(skill);
  await follow(aCase);
  expectQuotes(await follow(running), running.quotes);
  expect((await hub.runAction(hub.events.push())).outputs).toMatchObject({ verdict: "PASS", pass: "1" });

  await follow(breaking);
  const pull = addPull(hub.github, { title: "Shorten", body: "", author: "author", base: "main", branch: BRANCH });
  expect((await hub.runAction(hub.events.pullRequest(pull))).code).toBe(12);
  expectQuotes(hub.comments(pull)[0].body, breaking.quotes);

  expectQuotes(await follow(mending), mending.quotes);
  expect((await hub.runAction(hub.events.pullRequest(pull))).code).toBe(0);
  expect(hub.comments(pull)).toHaveLength(1);
  expectQuotes(hub.comments(pull)[0].body, mending.quotes);
});
