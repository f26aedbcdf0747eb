import type { JsonObject } from "../../system/json-values.ts";

/** `write` makes a whole file, and `edit` changes a part of one. The result of a `question` is the user's answer. */
export type ToolRole = "shell" | "read" | "write" | "edit" | "skill" | "subagent" | "question";

export interface ToolUse {
  id: string;
  /** The name and the input, as the agent's record has them. */
  tool: string;
  input: JsonObject;
  role?: ToolRole;
  /** What it acts on: the command, the file's path, the skill's name or the type of subagent. */
  subject?: string;
  /** The part of the input by which a person knows the call. */
  gist?: string;
  /** The tool that the model asked for, if that is not on offer and the record names a stand-in. */
  askedFor?: string;
}

/** Something that happened in an attempt, in terms that hold for every agent. */
export type TranscriptEvent = {
  /** The id of the subagent that it belongs to. */
  subagent?: string;
} & (
  | { type: "message" | "reasoning" | "error"; text: string }
  /** What the user said after the prompt. It comes from the harness's own record, never from a decoder. */
  | { type: "user"; text: string }
  | { type: "tool_call"; call: ToolUse }
  /** Other events may stand between a call and its result, and a call that was cut off has none. */
  | {
      type: "tool_result";
      call: ToolUse;
      text: string;
      /** The call could not be carried out. */
      failed: boolean;
      /** Of a shell command; null when it was killed. */
      exitCode?: number | null;
      /** The rule that did not allow the call, in words. */
      deniedBy?: string;
      /** The folder of the skill that this call loaded. */
      skillDir?: string;
    }
  /** One reply of the model has ended; `cut`, at the token limit. */
  | { type: "step_end"; cut: boolean }
);

/** Reads one agent's JSON lines. They are untrusted, so it must not throw. */
export interface TranscriptDecoder {
  recognises(line: JsonObject): boolean;
  /** Among its events, a line that the program keeps for itself. It may repeat the prompt or the instructions. */
  isBookkeeping?(line: JsonObject): boolean;
  /** Gives the function that decodes one transcript, line by line. It may remember earlier lines. */
  start(): (line: JsonObject) => TranscriptEvent[];
  /** Matches a text that a case looks for only to see that a skill was loaded. Its group is the skill's name. */
  loadMarker?: RegExp;
}

/** An agent loads a skill that the prompt names as a command, and prints nothing. Its runner adds a line for that. */
export function injectedSkill({ type, skill }: JsonObject): TranscriptEvent[] {
  if (typeof type !== "string" || !type.endsWith(".skill_injected") || typeof skill !== "string") return [];
  const call: ToolUse = { id: `injected:${skill}`, tool: "skill", input: { skill }, role: "skill", subject: skill };
  return [
    { type: "tool_call", call },
    { type: "tool_result", call, text: "", failed: false },
  ];
}
