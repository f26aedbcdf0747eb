import {
  firstText,
  isJsonObject,
  type JsonObject,
  objectOf,
  objectsIn,
  textOf,
  tryParseJson,
} from "../../system/json-values.ts";
import type { ToolRole, ToolUse, TranscriptDecoder, TranscriptEvent } from "./events.ts";

const EVENT_TYPES = new Set<unknown>(["step_start", "step_finish", "text", "reasoning", "tool_use"]);
const ROLES = new Map<string, ToolRole>([
  ["bash", "shell"],
  ["task", "subagent"],
  ...(["read", "write", "skill", "question"] as const).map((tool) => [tool, tool] as const),
  ...["edit", "multiedit", "patch", "apply_patch"].map((tool) => [tool, "edit"] as const),
]);

/** Reads the lines of `opencode run --format json`. */
export const opencode: TranscriptDecoder = {
  recognises: (line) =>
    line.type === "error"
      ? "sessionID" in line && "error" in line
      : EVENT_TYPES.has(line.type) && isJsonObject(line.part),
  start: () => (line) =>
    line.parentSessionID ? decode(line).map((event) => ({ ...event, subagent: textOf(line.sessionID) })) : decode(line),
  loadMarker: /^(?:\{?"name": ?|<skill_content name=)"([^"]+)"[}>]?$/,
};

function decode(line: JsonObject): TranscriptEvent[] {
  const part = objectOf(line.part);
  switch (line.type) {
    case "text":
    case "reasoning":
      return [{ type: line.type === "text" ? "message" : "reasoning", text: textOf(part.text) }];
    case "tool_use":
      return decodeToolUse(part);
    case "step_finish":
      return [{ type: "step_end", cut: part.reason === "length" }];
    case "error":
      return [{ type: "error", text: textOf(objectOf(objectOf(line.error).data).message ?? line.error) }];
    default:
      return [];
  }
}

function decodeToolUse(part: JsonObject): TranscriptEvent[] {
  const state = objectOf(part.state);
  const call = callOf(textOf(part.callID), textOf(part.tool), objectOf(state.input));
  const { exit, dir } = objectOf(state.metadata);
  return [
    { type: "tool_call", call },
    {
      type: "tool_result",
      call,
      text: textOf(state.error ?? state.output),
      failed: state.status !== "completed" || call.tool === "invalid",
      ...((typeof exit === "number" || exit === null) && { exitCode: exit }),
      ...denialIn(textOf(state.error), call),
      ...(call.role === "skill" && typeof dir === "string" && { skillDir: dir }),
    },
  ];
}

/** OpenCode lists every rule for the tool. The last one that matches decides. */
function denialIn(error: string, { subject = "" }: ToolUse): { deniedBy?: string } {
  const listed = /^The user has specified a rule which prevents .*? rules (\[.*\])$/s.exec(error)?.[1];
  const rules = objectsIn(tryParseJson(listed ?? "")).filter(({ action }) => action === "deny");
  const matches = ({ pattern }: JsonObject) =>
    textOf(pattern)
      .split("*")
      .every((part) => subject.includes(part.trim()));
  const rule = rules.findLast(matches) ?? rules.at(-1);
  return rule ? { deniedBy: `the rule \`${textOf(rule.permission)}: { "${textOf(rule.pattern)}": deny }\`` } : {};
}

function callOf(id: string, tool: string, input: JsonObject): ToolUse {
  const first = (...fields: string[]) => firstText(input, ...fields);
  const subject =
    tool === "skill" ? first("name") : tool === "task" ? first("subagent_type") : first("command", "filePath");
  const gist = first("command", "filePath", "pattern", "url", "name", "description");
  // OpenCode records a call to a tool that it does not offer as a completed call to `invalid`.
  const askedFor = tool === "invalid" ? first("tool") : undefined;
  return { id, tool, input, role: ROLES.get(tool), subject, gist, askedFor };
}
