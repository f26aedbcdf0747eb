import { basename, dirname } from "node:path";
import { split } from "shlex";
import { unlessThrown } from "../../model/problem.ts";
import { firstText, isJsonObject, type JsonObject, objectOf, objectsIn, textOf } from "../../system/json-values.ts";
import { injectedSkill, type ToolUse, type TranscriptDecoder, type TranscriptEvent } from "./events.ts";

const LINE_TYPE = /^(thread[./]started|turn[./](started|completed|failed)|item[./](started|updated|completed))$/;
const SESSION_LINE_TYPES = new Set<unknown>(["session_meta", "event_msg", "response_item", "turn_context"]);
/** A command that only prints one file, which is how Codex reads. */
const READ =
  /^(?:cat|sed -n '?\d+,\d+p'?|head(?: -n ?\d+| -\d+)?) (?:'([^']+)'|"([^"`(]+)"|([^\s;&|<>`()*?-][^\s;&|<>`()*?]*))$/;

/** Reads what `codex exec --json` and `codex app-server` print, and the session files in `~/.codex/sessions`. */
export const codex: TranscriptDecoder = {
  recognises: (line) =>
    LINE_TYPE.test(firstText(line, "method", "type") ?? "") ||
    (SESSION_LINE_TYPES.has(line.type) && isJsonObject(line.payload)) ||
    line.type === "codex.skill_injected",
  isBookkeeping: (line) => isJsonObject(line.payload),
  start,
};

function start(): (line: JsonObject) => TranscriptEvent[] {
  const open = new Map<unknown, ToolUse[]>();
  let root: unknown;

  function decodeItem(item: JsonObject, isComplete: boolean): TranscriptEvent[] {
    const kind = plainly(item.type);
    if (kind === "agentmessage" || kind === "reasoning") {
      const parts = [item.text, item.summary, objectsIn(item.content).map(({ text }) => text)];
      const said = { type: kind === "reasoning" ? kind : "message", text: textOf(parts) } as const;
      return isComplete ? [said, { type: "step_end", cut: false }] : [];
    }
    const begun = open.get(item.id);
    const calls = begun ?? callsOf(kind, item);
    if (isComplete) open.delete(item.id);
    else open.set(item.id, calls);
    return calls.flatMap((call) => [
      ...(begun ? [] : [{ type: "tool_call", call } as const]),
      ...(isComplete ? [resultOf(call, item)] : []),
    ]);
  }

  return (line) => {
    const fields = objectOf(line.params ?? line.payload ?? line);
    const type = plainly(line.method ?? fields.type);
    const error = objectOf(fields.error ?? objectOf(fields.turn).error).message;
    let events = injectedSkill(line);
    if (/^item(started|completed)$/.test(type)) events = decodeItem(objectOf(fields.item), type === "itemcompleted");
    else if (error !== undefined) events = [{ type: "error", text: textOf(error) }];
    const thread = firstText(fields, "threadId");
    root ??= thread;
    return thread === undefined || thread === root ? events : events.map((event) => ({ ...event, subagent: thread }));
  };
}

/** The three formats spell the same names in three ways. */
function plainly(name: unknown): string {
  return textOf(name).replace(/[./_]/g, "").toLowerCase();
}

function callsOf(kind: string, item: JsonObject): ToolUse[] {
  const id = textOf(item.id);
  if (kind === "commandexecution") return [commandCall(id, scriptOf(item.command))];
  if (kind === "filechange") {
    const byPath = Object.entries(objectOf(item.changes)).map(([path, change]) => ({ ...objectOf(change), path }));
    return [...objectsIn(item.changes), ...byPath].map((input: JsonObject, index) => {
      const subject = textOf(input.path);
      const role = (objectOf(input.kind).type ?? input.kind ?? input.type) === "add" ? "write" : "edit";
      return { id: `${id}:${index}`, tool: "apply_patch", input, role, subject, gist: subject };
    });
  }
  if (kind === "mcptoolcall") {
    return [{ id, tool: `mcp__${textOf(item.server)}__${textOf(item.tool)}`, input: objectOf(item.arguments) }];
  }
  if (kind === "websearch") return [{ id, tool: "web_search", input: { query: item.query }, gist: textOf(item.query) }];
  if (kind === "imageview") {
    return [{ id, tool: "view_image", input: { path: item.path }, role: "read", subject: textOf(item.path) }];
  }
  const isSpawn = kind === "subagentactivity" ? item.kind === "started" : plainly(item.tool) === "spawnagent";
  const subject = firstText(item, "agentPath", "agent_path");
  return isSpawn ? [{ id, tool: "spawn_agent", input: { prompt: item.prompt }, role: "subagent", subject }] : [];
}

/** Codex has no tool to read a file or to load a skill, so a command that does nothing else has that role. */
function commandCall(id: string, command: string): ToolUse {
  const call = { id, tool: "exec_command", input: { command }, gist: command };
  const path = READ.exec(command)?.slice(1).find(Boolean);
  if (path === undefined) return { ...call, role: "shell", subject: command };
  const isSkill = /\/skills\/.+\/SKILL\.md$/.test(path);
  return isSkill
    ? { ...call, input: { command, path }, role: "skill", subject: basename(dirname(path)) }
    : { ...call, role: "read", subject: path };
}

/** What the agent wrote, without the `bash -c` around it. */
function scriptOf(command: unknown): string {
  const words = Array.isArray(command) ? command : unlessThrown(() => split(textOf(command)));
  const [, flag, script, ...more] = words ?? [];
  return /^-l?c$/.test(textOf(flag)) && more.length === 0 ? textOf(script) : textOf(command);
}

function resultOf(call: ToolUse, item: JsonObject): TranscriptEvent {
  const exitCode = item.exitCode ?? item.exit_code;
  const ran = call.role === "shell" && typeof exitCode === "number";
  const content = objectsIn(objectOf(item.result).content).map(({ text }) => text);
  return {
    type: "tool_result",
    call,
    text: textOf([item.aggregatedOutput ?? item.aggregated_output, content, objectOf(item.error).message]),
    failed: !ran && (item.status === "failed" || item.status === "declined"),
    ...(ran && { exitCode }),
    ...(call.role === "skill" && { skillDir: dirname(textOf(call.input.path)) }),
  };
}
