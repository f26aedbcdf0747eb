import { firstText, type JsonObject, objectOf, objectsIn, textOf } from "../../system/json-values.ts";
import { injectedSkill, type ToolRole, type ToolUse, type TranscriptDecoder, type TranscriptEvent } from "./events.ts";

type Result = Extract<TranscriptEvent, { type: "tool_result" }>;

const LINE_TYPES = new Set<unknown>(["system", "assistant", "user", "result", "stream_event", "attachment"]);
const ROLES = new Map<string, ToolRole>([
  ["Bash", "shell"],
  ["Read", "read"],
  ["Write", "write"],
  ["Skill", "skill"],
  ["AskUserQuestion", "question"],
  ...["Agent", "Task"].map((tool) => [tool, "subagent"] as const),
  ...["Edit", "MultiEdit", "NotebookEdit"].map((tool) => [tool, "edit"] as const),
]);
const SKILL_FOLDER = /^Base directory for this skill: (.+)/;

/** Reads what `claude -p` prints as `stream-json` or `json`, and the session files in `~/.claude/projects`. */
export const claudeCode: TranscriptDecoder = {
  recognises: (line) =>
    (LINE_TYPES.has(line.type) && "uuid" in line && ("session_id" in line || "sessionId" in line)) ||
    line.type === "claude-code.skill_injected",
  isBookkeeping: (line) => "sessionId" in line && !("uuid" in line),
  start,
  loadMarker: /^(?:\{?"skill": ?"|Launching skill: )([^"]+)"?\}?$/,
};

function start(): (line: JsonObject) => TranscriptEvent[] {
  const calls = new Map<unknown, ToolUse>();
  /** A skill's text follows the result of its call, as a message of the user's. */
  const launched: Result[] = [];
  let step: JsonObject | undefined;

  function fromAgent(block: JsonObject): TranscriptEvent[] {
    if (block.type === "text") return [{ type: "message", text: textOf(block.text) }];
    if (block.type === "thinking") return [{ type: "reasoning", text: textOf(block.thinking) }];
    if (!String(block.type).endsWith("tool_use")) return [];
    const call = callOf(textOf(block.id), textOf(block.name), objectOf(block.input));
    calls.set(block.id, call);
    return [{ type: "tool_call", call }];
  }

  function toAgent(block: JsonObject, line: JsonObject, subagent: string | undefined): TranscriptEvent[] {
    const call = calls.get(block.tool_use_id);
    if (!call) {
      const text = textOf(block.text);
      const skillDir = SKILL_FOLDER.exec(text)?.[1];
      return skillDir ? launched.splice(0, 1).map((result) => ({ ...result, text, skillDir })) : [];
    }
    const result = {
      ...resultOf(call, block, objectOf(line.tool_use_result ?? line.toolUseResult)),
      ...(subagent && { subagent }),
    };
    if (call.role !== "skill" || !result.text.startsWith("Launching skill")) return [result];
    launched.push(result);
    return [];
  }

  function endStep(): TranscriptEvent[] {
    const ended = step;
    step = undefined;
    return ended ? [{ type: "step_end", cut: ended.stop_reason === "max_tokens" }] : [];
  }

  return (line) => {
    const message = objectOf(line.message);
    const blocks = objectsIn(message.content);
    const subagent = firstText(line, "parent_tool_use_id") ?? (line.isSidechain ? textOf(line.agentId) : undefined);
    if (line.type === "user") return blocks.flatMap((block) => toAgent(block, line, subagent));
    if (line.type === "result") {
      // `--output-format json` prints this line alone.
      const said = step ? [] : [{ type: "message", text: textOf(line.result) } as const];
      const error = { type: "error", text: textOf(line.result ?? line.errors ?? line.subtype) } as const;
      step = { stop_reason: line.stop_reason };
      return [...launched.splice(0), ...(line.is_error ? [error] : said), ...endStep()];
    }
    if (line.type !== "assistant") return injectedSkill(line);

    // Claude Code words a provider's failure as if the model had said it.
    const isFailure = line.error !== undefined || line.isApiErrorMessage === true;
    const events = isFailure ? [{ type: "error", text: textIn(blocks) } as const] : blocks.flatMap(fromAgent);
    if (subagent !== undefined) return [...launched.splice(0), ...events.map((event) => ({ ...event, subagent }))];
    const before = step?.id === message.id ? [] : endStep();
    step = message;
    return [...launched.splice(0), ...before, ...events];
  };
}

function callOf(id: string, tool: string, input: JsonObject): ToolUse {
  const role = ROLES.get(tool);
  // A plugin's skill is called as `plugin:skill`.
  const skill = firstText(input, "skill")?.replace(/^\/|^.*:/, "");
  const subject = skill ?? firstText(input, "command", "file_path", "notebook_path", "subagent_type");
  const gist = firstText(input, "command", "file_path", "pattern", "url", "query", "skill", "description");
  return { id, tool, input, role, subject: role && subject, gist };
}

function resultOf(call: ToolUse, { content, is_error }: JsonObject, details: JsonObject): Result {
  const text = typeof content === "string" ? content : textIn(objectsIn(content));
  // To Claude Code, exit code 1 of `test`, `grep` or `diff` is no error.
  const exit = is_error ? /^Exit code (\d+)/.exec(text)?.[1] : Number(details.returnCodeInterpretation !== undefined);
  const ran = call.role === "shell" && exit !== undefined;
  return { type: "tool_result", call, text, failed: !ran && is_error === true, ...(ran && { exitCode: Number(exit) }) };
}

function textIn(blocks: JsonObject[]): string {
  return blocks.flatMap(({ text }) => (typeof text === "string" ? text : [])).join("\n");
}
