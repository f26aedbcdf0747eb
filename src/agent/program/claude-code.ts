import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { sha256 } from "../../evidence/digest.ts";
import { loadNameOf } from "../../model/case.ts";
import { isClosed } from "../../model/network.ts";
import { formatJson } from "../../system/files.ts";
import { type JsonObject, objectOf, objectsIn, textOf } from "../../system/json-values.ts";
import { mcpError } from "../fault.ts";
import { ANTHROPIC } from "../gateway/apis.ts";
import { type AgentProgram, PATIENCE_MS, type ProgramDriver, type ProgramLink } from "./program.ts";

const PLATFORM = `@anthropic-ai/claude-code-${process.platform}-${process.arch}`;

/** What would call another host or model, outlast the turn, or compete with the case's skills. */
const DISABLED = ["NONESSENTIAL_TRAFFIC", "BUNDLED_SKILLS", "AUTO_MEMORY", "BACKGROUND_TASKS", "LEGACY_MODEL_REMAP"];
/** Subagents and side requests ask for these by size, and get the case's model. */
const MODEL_SIZES = ["HAIKU", "SONNET", "OPUS", "FABLE"];
/** These are built in, and outlast the switch for bundled skills. */
const BUILT_IN_SKILLS = ["plugin-authoring", "doctor"];

export const claudeCode: AgentProgram = {
  name: "claude-code",
  title: "Claude Code",
  api: ANTHROPIC,
  command: "claude",
  package: "@anthropic-ai/claude-code",
  version: "2.1.358",
  builds: [`${PLATFORM}/claude`, `${PLATFORM}-musl/claude`],
  installationOf: (build) => build,
  skillsFolder: ".claude/skills",
  sight: {
    picksBy: ["name", "description", "when_to_use", "disable-model-invocation", "paths"],
    hidesFrontMatter: true,
  },
  injectionOf: (skill) => `<command-name>/${skill}</command-name>`,
  drive,
};

function drive(link: ProgramLink): ProgramDriver {
  const { request, workspace, modelID, gateway, write, keep, ask, ready, done, fail } = link;
  const { mcp = {}, network, user, skills } = request;
  const unwanted = BUILT_IN_SKILLS.filter((name) => !skills.some((skill) => loadNameOf(skill) === name));
  const settings = {
    skillOverrides: Object.fromEntries(unwanted.map((name) => [name, "off"])),
    skipWebFetchPreflight: true,
  };
  // A server's variables may be secret, and anyone can read a command line.
  const mcpFile = join(workspace.home, ".claude-mcp.json");
  writeFileSync(mcpFile, JSON.stringify({ mcpServers: mcp }));
  // It would add each of these to a new home by itself, with a lock and a wait for the disk every time.
  const ids = { userID: sha256(workspace.dir), machineID: sha256(workspace.home), migrationVersion: 15 };
  writeFileSync(join(workspace.home, ".claude.json"), formatJson({ firstStartTime: new Date(), ...ids }));

  write({ type: "control_request", request_id: "start", request: { subtype: "initialize" } });

  /** Nothing prompts: a question goes to the case's user, and whatever else it asks leave for is allowed. */
  async function reply(request_id: unknown, { tool_name, input }: JsonObject): Promise<void> {
    const answers: Record<string, string> = {};
    const questions = tool_name === "AskUserQuestion" ? objectsIn(objectOf(input).questions) : [];
    if (questions.length > 0) {
      const said = await ask(questions.map(({ question, options }) => textOf([question, options])).join("\n"));
      for (const [index, { question }] of questions.entries())
        answers[textOf(question)] = index === 0 ? said : "See my first answer.";
    }
    const response = { behavior: "allow", updatedInput: questions.length > 0 ? { questions, answers } : input };
    write({ type: "control_response", response: { subtype: "success", request_id, response } });
  }

  return {
    args: [
      ...["-p", "--input-format", "stream-json", "--output-format", "stream-json", "--verbose"],
      ...["--forward-subagent-text", "--no-session-persistence", "--model", modelID],
      ...["--permission-mode", "bypassPermissions", "--settings", JSON.stringify(settings)],
      // Only with this does it offer its question tool.
      ...(user ? ["--permission-prompt-tool", "stdio"] : []),
      ...(isClosed(network) ? ["--disallowed-tools", "WebSearch"] : []),
      ...["--strict-mcp-config", "--mcp-config", mcpFile],
    ],
    variables: {
      ANTHROPIC_BASE_URL: gateway.url,
      ANTHROPIC_API_KEY: gateway.token,
      // As root, it skips its permission prompts only with this.
      IS_SANDBOX: "1",
      API_TIMEOUT_MS: `${PATIENCE_MS}`,
      CLAUDE_STREAM_FIRST_BYTE_TIMEOUT_MS: `${PATIENCE_MS}`,
      ...Object.fromEntries(DISABLED.map((name) => [`CLAUDE_CODE_DISABLE_${name}`, "1"])),
      ...Object.fromEntries(MODEL_SIZES.map((size) => [`ANTHROPIC_DEFAULT_${size}_MODEL`, modelID])),
    },
    say: (content) => write({ type: "user", message: { role: "user", content } }),
    hear(line) {
      if (line.type === "control_request") return reply(line.request_id, objectOf(line.request));
      if (line.type === "control_response") return ready();
      keep(line);
      const dead = objectsIn(line.mcp_servers).find(({ status }) => status !== "connected");
      if (dead) fail(mcpError(dead.name, ""));
      // A provider's failure has the subtype `success` too.
      if (line.type === "result") done(line.is_error ? textOf(line.result ?? line.errors) : undefined);
      return undefined;
    },
  };
}
