import { dirname } from "node:path";
import { quote } from "shlex";
import { objectOf, tryParseJson } from "../system/json-values.ts";
import { callsOf, DETOUR, type Protocol, type ToolCall, textOfContent } from "./conversation.ts";
import { functionCall, type ResponseItem, type ResponsesRequest, responses, streamItems } from "./responses.ts";
import { listedSkills, plainSystem } from "./word-matching.ts";

/** Messages that Codex sends in the user's name. */
const CONTEXT = /^(<environment_context>|# AGENTS\.md instructions)/;
const SKILL_FILE = /cat (\S+\/SKILL\.md)/;
/** Ends the id of a call that starts a subagent, and stands among the tools while that one has not answered. */
const SPAWN = "_spawn";

/** Codex's requests and tools, turned into the plain ones that the script is played on, and back. */
export const codex: Protocol = {
  read(body) {
    const request = body as ResponsesRequest;
    const all = request.input.map(({ content }) => textOfContent(content)).join("\n");
    const roots = new Map([...all.matchAll(/^- `(r\d+)` = `(.+)`$/gm)].map(([, short, path]) => [short, path]));
    const skills = [...all.matchAll(/^- (\S+): (.*)\(file: (r\d+)(.+)\)$/gm)].map(
      ([, name = "", description = "", root, path]) => ({ name, description, location: `${roots.get(root)}${path}` }),
    );
    const instructions = plainSystem(/<cwd>(.+)<\/cwd>/.exec(all)?.[1], skills);
    // Most models get one tool, which runs JavaScript that calls the others.
    const tools = [{ name: "skill" }, ...(request.tools?.length ? request.tools : [{ name: "exec" }])];
    const latest = request.input.findLast(({ call_id, type }) => call_id || type === "agent_message");
    if (latest?.call_id?.endsWith(SPAWN)) tools.push({ name: SPAWN });
    const input = request.input.flatMap((item) => plainItem(item, request.input));
    return responses.read({ ...request, instructions, input, tools });
  },
  stream(answer, id, { model, system, tools }) {
    const calls = callsOf(answer, id).flatMap((call) => ownItems(call, system, tools));
    return streamItems(answer, calls, id, model);
  },
};

function plainItem(item: ResponseItem, all: ResponseItem[]): ResponseItem[] {
  const text = textOfContent(item.content);
  if (item.type === "agent_message") {
    const sealed = [item.content].flat().map((part) => objectOf(part).encrypted_content ?? "");
    const payload = text.replace(/^[\s\S]*?Payload:\n/, "") + sealed.join("");
    return [text.includes("NEW_TASK") ? { role: "user", content: payload } : { output: payload }];
  }
  if (item.output === undefined) return item.role === "user" && CONTEXT.test(text) ? [] : [item];
  const printed = textOfContent(item.output).replace(/^[\s\S]*?Output:\n+/, "");
  const output = String(objectOf(tryParseJson(printed)).output ?? printed);
  const skillFile = SKILL_FILE.exec(JSON.stringify(all.find(({ call_id }) => call_id === item.call_id)))?.[1];
  return [{ ...item, output: skillFile ? `${output}\nBase directory for this skill: ${dirname(skillFile)}` : output }];
}

function ownItems({ id, name, input }: Required<ToolCall>, system: string, tools: string[]): ResponseItem[] {
  const custom = (tool: string, text: string) => [{ type: "custom_tool_call", call_id: id, name: tool, input: text }];
  const use = (tool: string, given: object | string) => {
    if (tools.includes("exec")) return custom("exec", `text(await tools.${tool}(${JSON.stringify(given)}))`);
    return typeof given === "string" ? custom(tool, given) : [functionCall(id, tool, given)];
  };
  const run = (cmd: unknown) => use("exec_command", { cmd, yield_time_ms: 30_000 });
  switch (name) {
    case "skill":
      return run(`cat ${listedSkills(system).find((skill) => skill.name === input.name)?.location}`);
    case "bash":
      return run(input.command);
    case "read":
      return run(`cat ${quote(String(input.filePath))}`);
    case "write": {
      const lines = String(input.content).replace(/\n$/, "").replace(/^/gm, "+");
      return use("apply_patch", `*** Begin Patch\n*** Add File: ${input.filePath}\n${lines}\n*** End Patch`);
    }
    case "task": {
      // The script asks again until the subagent's answer comes. In one reply, the wait could block the start.
      const call = tools.includes(SPAWN)
        ? functionCall(DETOUR + id, "wait_agent", { timeout_ms: 120_000 })
        : functionCall(DETOUR + id + SPAWN, "spawn_agent", {
            task_name: id,
            message: input.prompt,
            fork_turns: "none",
          });
      return [call].map((item) => ({ ...item, namespace: "collaboration" }));
    }
    default:
      return use(name, input);
  }
}
