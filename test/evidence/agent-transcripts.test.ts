import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { finalMessage, outlineTranscript } from "../../src/evidence/transcript/outline.ts";
import { readTranscript } from "../../src/evidence/transcript/read.ts";
import { deriveTrajectory } from "../../src/evidence/transcript/trajectory.ts";
import { scratchDir } from "../support/scratch.ts";

const SKILL = "/home/.agents/skills/greet";

function claude(session: object, sub: object) {
  const line = (type: string, id: string, block: object, more = {}) => ({
    ...{ type, uuid: id, message: { id, content: [block] } },
    ...session,
    ...more,
  });
  const use = (id: string, name: string, input: object, more = {}) =>
    line("assistant", id, { type: "tool_use", id, name, input }, more);
  const result = (id: string, content: string, is_error = false, more = {}) =>
    line("user", id, { type: "tool_result", tool_use_id: id, content, is_error }, more);
  return [
    line("user", "0", { type: "text", text: "the prompt" }),
    line("assistant", "1", { type: "text", text: "Let me see." }),
    use("1", "Skill", { skill: "house:greet" }),
    result("1", "Launching skill: house:greet"),
    line("user", "1", { type: "text", text: `Base directory for this skill: ${SKILL}\n\nskill text` }),
    use("2", "Bash", { command: "npm test" }),
    result("2", "Exit code 3\nprinted", true),
    use("3", "Write", { file_path: "/w/a.txt", content: "x" }),
    result("3", "Created"),
    line("assistant", "4", { type: "text", text: "the answer" }),
    line("assistant", "5", { type: "text", text: "from below" }, sub),
  ];
}

const command = (type: string, command: unknown, status: string, ending: object) => ({
  type,
  command,
  status,
  ...ending,
});
const READ = `sed -n '1,200p' ${SKILL}/SKILL.md`;

const FORMATS = {
  "Claude Code's stream": claude({ session_id: "s" }, { parent_tool_use_id: "9" }),
  "Claude Code's session file": [
    { type: "queue-operation", operation: "enqueue", sessionId: "s", content: "the prompt" },
    ...claude({ sessionId: "s" }, { isSidechain: true, agentId: "9" }),
    { type: "last-prompt", lastPrompt: "the prompt", sessionId: "s" },
  ],
  "codex exec": [
    { type: "agent_message", text: "Let me see." },
    command("command_execution", `bash -lc "${READ}"`, "completed", { aggregated_output: "skill text", exit_code: 0 }),
    command("command_execution", "bash -lc 'npm test'", "failed", { aggregated_output: "printed", exit_code: 3 }),
    { type: "file_change", changes: [{ path: "/w/a.txt", kind: "add" }], status: "completed" },
    { type: "agent_message", text: "the answer" },
  ].map((item, id) => ({ type: "item.completed", item: { id, ...item } })),
  "codex app-server": [
    { type: "userMessage", content: [{ type: "text", text: "the prompt" }] },
    { type: "agentMessage", text: "Let me see." },
    command("commandExecution", `bash -c "${READ}"`, "completed", { aggregatedOutput: "skill text", exitCode: 0 }),
    command("commandExecution", "bash -c 'npm test'", "failed", { aggregatedOutput: "printed", exitCode: 3 }),
    { type: "fileChange", changes: [{ path: "/w/a.txt", kind: { type: "add" } }], status: "completed" },
    { type: "agentMessage", text: "the answer" },
    { type: "agentMessage", text: "from below" },
  ].map((item, id) => ({ method: "item/completed", params: { item: { id, ...item }, threadId: id < 6 ? "a" : "b" } })),
  "Codex's session file": [
    { type: "UserMessage", content: [{ type: "text", text: "the prompt" }] },
    { type: "AgentMessage", content: [{ type: "Text", text: "Let me see." }] },
    command("CommandExecution", ["bash", "-c", READ], "completed", { aggregated_output: "skill text", exit_code: 0 }),
    command("CommandExecution", ["bash", "-c", "npm test"], "failed", { aggregated_output: "printed", exit_code: 3 }),
    { type: "FileChange", changes: { "/w/a.txt": { type: "add", content: "x" } }, status: "completed" },
    { type: "AgentMessage", content: [{ type: "Text", text: "the answer" }] },
  ].map((item, id) => ({ type: "event_msg", payload: { type: "item_completed", item: { id, ...item } } })),
};

function fileOf(lines: object[]) {
  return join(scratchDir({ "t.jsonl": lines.map((line) => JSON.stringify(line)).join("\n") }), "t.jsonl");
}

describe.each(Object.entries(FORMATS))("%s", (_, lines) => {
  test("keeps the agent's words apart from its tools' results and from the prompt", () => {
    const file = fileOf(lines);
    const entries = [...readTranscript(file)];
    const typesHolding = (text: string) =>
      entries.flatMap((entry) => ("text" in entry && entry.text.includes(text) ? entry.type : []));
    expect(["printed", "skill text", "the prompt"].map(typesHolding)).toEqual([["tool_result"], ["tool_result"], []]);
    expect(finalMessage(outlineTranscript(file))).toBe("the answer");
  });

  test("gives each call its role and its outcome", () => {
    const events = deriveTrajectory(readTranscript(fileOf(lines)), ["npm test"]);
    expect(events.flatMap(({ tool_alias }) => tool_alias ?? [])).toEqual(["skill", "bash", "write"]);
    expect(events.filter(({ type }) => type === "skill_selected")).toMatchObject([{ skill: "greet" }]);
    expect(events.filter(({ type }) => type === "verification")).toMatchObject([{ status: "fail" }]);
  });
});

test.each([
  [{ type: "result", uuid: "1", session_id: "s", subtype: "success", is_error: true, result: "API Error: 401" }],
  [{ type: "turn.failed", error: { message: "API Error: 401" } }],
])("a run that a provider ended has an error, and no answer", (line) => {
  const outline = outlineTranscript(fileOf([line]));
  expect([outline.error, finalMessage(outline)]).toEqual(["API Error: 401", ""]);
});

test("Claude Code's one JSON result is its answer", () => {
  const line = { type: "result", uuid: "1", session_id: "s", is_error: false, result: "the answer" };
  expect(finalMessage(outlineTranscript(fileOf([line])))).toBe("the answer");
});

test("Codex's session file of the older form, which is not read, does not pass for a transcript", () => {
  const lines = [
    { type: "session_meta", payload: {} },
    { type: "world_state", payload: { agents_md: "Be brief." } },
    { type: "event_msg", payload: { type: "agent_message", message: "the answer" } },
  ];
  expect(outlineTranscript(fileOf(lines)).empty).toBe(true);
});
