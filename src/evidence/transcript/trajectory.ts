import type { TrajectoryEvent } from "../../model/evidence.ts";
import type { ToolRole } from "./events.ts";
import type { TranscriptEntry } from "./read.ts";
import { blankCommands, skillsLoadedBy } from "./skill-reading.ts";

type Event = { type: string; [field: string]: unknown };

/** What a case calls a tool of that role, whatever the runner calls it. */
const NAMES_IN_CASES: Partial<Record<ToolRole, string>> = {
  shell: "bash",
  read: "read",
  write: "write",
  skill: "skill",
};
/** Calls that can mend what a verification found. */
const CHANGING_ROLES = new Set<ToolRole | undefined>(["shell", "write", "edit"]);
/** A command that starts like this only mentions what follows. */
const MENTION =
  /^\s*(#|(echo|printf|cat|tee|ls|grep|rg|sed|find(?!.*\s-exec)|which|command -v|type|man|chmod|mkdir|rm|head|tail|git)\b|(uv |\S+ -m |\S*\/)?(pip3?|p?npm|yarn|uv|go|cargo) (install|add|show) )/s;
/** It ends in a further command on the line that opens a here-document, as after `cat <<EOF |`. */
const BESIDE_DOCUMENT = /^[^<\n]*<<[^|&\n]*[|&].*$/;

/** How far from a verification, in characters, a command is read for what it does with it. */
const NEARBY = 1000;

/** What the agent and its subagents did, from the record of their tool calls. */
export function deriveTrajectory(entries: Iterable<TranscriptEntry>, verifyCommands: string[]): TrajectoryEvent[] {
  const events: TrajectoryEvent[] = [];
  const failedCalls = new Map<string, string>();
  const verifications = verifyCommands.map(createVerification);

  for (const entry of entries) {
    if (!("call" in entry)) continue;
    const { call, line, subagent } = entry;
    const add = (event: Event) =>
      events.push({ seq: events.length + 1, ...event, line, ...(subagent && { subagent }) });
    const { id, role, subject, askedFor: tool = call.tool } = call;
    const command = role === "shell" ? (subject ?? "") : "";
    const verifying = verifications.filter(({ text }) => lastRunOf(text, command) >= 0);
    // Two calls with the same aim try the same thing.
    const aim = JSON.stringify([subagent, tool, role === "subagent" ? call.input : (subject ?? call.input)]);

    if (entry.type === "tool_call") {
      const isRetry = failedCalls.has(aim) && !verifying.some((verification) => verification.followsChange());
      if (isRetry) add({ type: "retry", retry_of: failedCalls.get(aim) });
      const alias = (role && NAMES_IN_CASES[role]) ?? tool;
      const given = !call.askedFor && { input: call.input, gist: call.gist };
      add({ type: "tool_call", tool, ...(alias !== tool && { tool_alias: alias }), call_id: id, ...given });
      continue;
    }

    // A shell command that ran and did not exit 0 is a `failure`; a call that could not be carried out, an `error`.
    const status = entry.failed ? "error" : entry.exitCode === undefined || entry.exitCode === 0 ? "ok" : "failure";
    if (status === "ok") failedCalls.delete(aim);
    else failedCalls.set(aim, id);
    add({ type: "tool_result", call_id: id, status });
    for (const skill of skillsLoadedBy(entry)) add({ type: "skill_selected", skill });
    if (role === "subagent") add({ type: "subagent", agent: subject });
    // In `sed -i … && npm test`, one call both changes and verifies.
    const onlyVerifies = verifying.length > 0 && !/[;&\n]/.test(command.replace(/^cd \S+ &&|2>&1/g, ""));
    if (CHANGING_ROLES.has(role) && !entry.failed && !onlyVerifies) {
      for (const verification of verifications) verification.noteChange();
    }
    for (const verification of entry.failed ? [] : verifying) {
      const passed = hidesExitStatus(command, verification.text) ? undefined : status === "ok";
      verification.ran(`${id}:${line}`, passed).forEach(add);
    }
  }
  return events;
}

/** Where `line` last runs `text`, or -1: as whole words, and not merely as the argument of `echo` or the like. */
function lastRunOf(text: string, line: string): number {
  if (!line.includes(text)) return -1;
  const mentions = (before: string) => MENTION.test(before) && !BESIDE_DOCUMENT.test(before);
  const command = blankCommands(line, (part) => part.includes(text) && mentions(part.slice(0, part.indexOf(text))));
  const isWordy = (character: string) => /[\w-]/.test(character);
  let last = -1;
  for (let at = command.indexOf(text); at >= 0; at = command.indexOf(text, at + 1)) {
    if (isWordy(command.charAt(at - 1)) || isWordy(command.charAt(at + text.length))) continue;
    const before = command.slice(Math.max(0, at - NEARBY), at).split(/[;&|\n(]/);
    if (!MENTION.test(before.at(-1) ?? "")) last = at;
  }
  return last;
}

/** After `npm test | tail`, `npm test; echo done` or `npm test &`, the exit status is not that of the tests. */
function hidesExitStatus(command: string, text: string): boolean {
  const rest = command.slice(lastRunOf(text, command) + text.length).replace(/"[^"]*"|'[^']*'|\\\n/g, "");
  const isPiped = /^(?:[^&|]|>&|&>)*\|/.test(rest.slice(0, NEARBY)) && !command.includes("pipefail");
  return isPiped || /\|\||[;\n]|(?<![&<>|])&(?![&>])/.test(rest.trimEnd().replace(/;$/, ""));
}

/** Follows one verification command: which of its failures are open, and whether anything changed since. */
function createVerification(text: string) {
  let open: string[] = [];
  let changed = false;
  let repaired = 0;
  return {
    text,
    followsChange: () => changed,
    noteChange() {
      changed = open.length > 0;
    },
    ran(call: string, passed: boolean | undefined): Event[] {
      const id = `${call}:${text}`;
      if (passed === undefined) return [{ type: "verification", id, command: text, status: "unknown" }];
      if (changed) repaired = open.length;
      const repairOf = passed ? open.slice(0, repaired) : changed ? open.slice(-1) : [];
      const repair = repairOf.length === 0 ? undefined : { repair_of: repairOf.length === 1 ? repairOf[0] : repairOf };
      if (passed) [open, repaired] = [[], 0];
      else open.push(id);
      changed = false;
      return [
        ...(repair ? [{ type: "repair", ...repair, improved: passed }] : []),
        { type: "verification", id, command: text, status: passed ? "pass" : "fail", ...repair },
      ];
    },
  };
}
