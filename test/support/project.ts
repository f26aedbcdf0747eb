import { mkdirSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { runCli, startCli } from "./command.ts";
import { type ScriptedModelOptions, startScriptedModel } from "./model/server.ts";
import { cleanEnvironment, scratchDir, writeFiles } from "./scratch.ts";

export function skillFile(name: string, body: string, description = `Use for ${name} requests.`) {
  return { [`skills/${name}/SKILL.md`]: `---\nname: ${name}\ndescription: ${description}\n---\n\n${body}\n` };
}

/** A case that asks for its skill and expects "hello", unless the fields say otherwise. JSON is YAML. */
export function caseFile(skill: string, id: string, fields: object = {}) {
  const defaults = { id, prompt: `Use ${skill} for ${id}.`, checks: [{ kind: "output_contains", value: "hello" }] };
  return { [`skills/${skill}/evals/cases/${id}.yaml`]: JSON.stringify({ ...defaults, ...fields }, null, 2) };
}

/** A repository, a home and a temporary folder of its own, and a scripted model, for the built command. */
export async function openProject(files: Record<string, string>, options: ScriptedModelOptions = {}) {
  const model = await startScriptedModel(options);
  onTestFinished(() => model.close());
  const top = scratchDir();
  const [dir, home, temporary, state] = ["repo", "home", "tmp", "state"].map((name) => {
    mkdirSync(join(top, name));
    return join(top, name);
  });
  writeFiles(dir, files);
  const env = cleanEnvironment(home, { ...model.env, TMPDIR: temporary, EVAL_STATE_DIR: state });
  const run = (args: string[], extra = {}) => runCli(args, { cwd: dir, env: { ...env, ...extra } });
  return {
    dir,
    state,
    temporary,
    model,
    env,
    run,
    start: (args: string[], extra = {}) => startCli(args, { cwd: dir, env: { ...env, ...extra } }),
    write: (more: Record<string, string>) => writeFiles(dir, more),
    /** The command's JSON, with its cases by id and its exit code. */
    async json(args: string[], extra = {}) {
      const { code, stdout, stderr } = await run([...args, "--json"], extra);
      if (stdout === "") throw new Error(`Exit ${code} with no output: ${stderr}`);
      const document = JSON.parse(stdout);
      const byId = Object.fromEntries((document.cases ?? []).map((result) => [result.case_id, result]));
      return { ...document, byId, code, stderr };
    },
    /** The processes that work in, or were started on, this project's folders. Empty without /proc. */
    processes: () => processesIn(top),
  };
}

function processesIn(folder: string) {
  const pids = process.platform === "linux" ? readdirSync("/proc").filter((name) => /^\d+$/.test(name)) : [];
  return pids.flatMap((pid) => {
    try {
      const command = readFileSync(`/proc/${pid}/cmdline`, "utf8").replaceAll("\0", " ");
      const ours = command.includes(folder) || readlinkSync(`/proc/${pid}/cwd`).startsWith(folder);
      return ours ? [{ pid: Number(pid), command }] : [];
    } catch {
      return [];
    }
  });
}
