import { existsSync } from "node:fs";
import { join } from "node:path";
import { loadNameOf } from "../../model/case.ts";
import { isClosed } from "../../model/network.ts";
import { type JsonObject, objectOf, objectsIn, textOf } from "../../system/json-values.ts";
import { FaultError, lastWords, mcpError } from "../fault.ts";
import { OPENAI } from "../gateway/apis.ts";
import { type AgentProgram, PATIENCE_MS, type ProgramDriver, type ProgramLink } from "./program.ts";

const PROCESSOR = process.arch === "arm64" ? "aarch64" : "x86_64";
const SYSTEM = process.platform === "darwin" ? "apple-darwin" : "unknown-linux-musl";
const TOKEN_VARIABLE = "EVAL_GATEWAY_TOKEN";
const KEPT = /^(item|turn)\/(started|completed)$/;

/** What would call another host, or compete with the case's skills. */
const DISABLED = ["analytics.enabled", "features.plugins", "features.apps", "skills.bundled.enabled"];
/** In a new home it builds five databases, and waits for the disk at each step. A sandbox has this folder to itself. */
const STATE_IN_MEMORY = ["-c", 'sqlite_home="/dev/shm"'];

export const codex: AgentProgram = {
  name: "codex",
  title: "Codex",
  api: OPENAI,
  command: "codex",
  package: "@openai/codex",
  version: "0.177.4",
  builds: [`@openai/codex-${process.platform}-${process.arch}/vendor/${PROCESSOR}-${SYSTEM}/bin/codex`],
  // Its helpers lie beside it.
  installationOf: (build) => (existsSync(join(build, "../../codex-resources")) ? join(build, "../..") : build),
  skillsFolder: ".agents/skills",
  // It lists names only, but skips a skill that has no description.
  sight: { picksBy: ["name", "description"] },
  injectionOf: (skill) => `<skill>\n<name>${skill}</name>`,
  drive,
};

/** Through `codex app-server`, because `codex exec` leaves out what subagents do. */
function drive(link: ProgramLink): ProgramDriver {
  const { request, workspace, sandbox, modelID, gateway, write, keep, ready, done, fail } = link;
  const { mcp = {}, network, skills } = request;
  const eachServer = { required: true, env_vars: Object.keys(sandbox.variables) };
  const config = {
    model_providers: {
      gateway: {
        name: "gateway",
        base_url: `${gateway.url}/v1`,
        env_key: TOKEN_VARIABLE,
        wire_api: "responses",
        stream_idle_timeout_ms: PATIENCE_MS,
      },
    },
    project_doc_fallback_filenames: ["CLAUDE.md"],
    ...(isClosed(network) && { web_search: "disabled" }),
    mcp_servers: Object.fromEntries(Object.entries(mcp).map(([name, server]) => [name, { ...server, ...eachServer }])),
  };
  let threadId: unknown;

  const call = (method: string, params: object) => write({ id: method, method, params });
  call("initialize", { clientInfo: { name: "eval_harness", version: "1" } });
  write({ method: "initialized" });
  call("skills/list", {});

  function hearResult(method: unknown, result: JsonObject): void {
    if (method === "skills/list") {
      const listed = objectsIn(objectsIn(result.data)[0]?.skills).map(({ name }) => name);
      const skipped = skills.find((skill) => !listed.includes(loadNameOf(skill)));
      const reason = lastWords(textOf(objectsIn(objectsIn(result.data)[0]?.errors).map(({ message }) => message)));
      if (skipped) fail(new FaultError("skill_load", `Codex does not load the skill "${skipped.name}"${reason}`));
      const permissions = { approvalPolicy: "never", sandbox: "danger-full-access" };
      const thread = { cwd: workspace.work, model: modelID, modelProvider: "gateway", ephemeral: true };
      call("thread/start", { ...thread, ...permissions, config });
    } else if (method === "thread/start") {
      threadId = objectOf(result.thread).id;
      ready();
    }
  }

  function hearError(message: string): void {
    const server = /MCP servers? .*?: ([\w-]+): (.*)/s.exec(message);
    if (server) fail(mcpError(server[1], server[2] ?? ""));
    else done(message);
  }

  return {
    args: ["app-server", ...DISABLED.flatMap((key) => ["-c", `${key}=false`]), ...(sandbox.pid ? STATE_IN_MEMORY : [])],
    variables: { [TOKEN_VARIABLE]: gateway.token },
    say: (text) => call("turn/start", { threadId, input: [{ type: "text", text }] }),
    hear(line) {
      const { id, method, result, error } = line;
      if (method === undefined)
        return error ? hearError(textOf(objectOf(error).message)) : hearResult(id, objectOf(result));
      // Nothing prompts.
      if (id !== undefined) return write({ id, error: { code: -32601, message: "Decide for yourself." } });
      if (KEPT.test(textOf(method))) keep(line);
      const params = objectOf(line.params);
      if (method !== "turn/completed" || params.threadId !== threadId) return;
      const turn = objectOf(params.turn);
      done(turn.status === "completed" ? undefined : textOf(objectOf(turn.error).message ?? turn.status));
    },
  };
}
