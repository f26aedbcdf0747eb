import { anthropic, type ContentBlock, type MessagesRequest } from "./anthropic.ts";
import { type Protocol, type ToolCall, textOfContent } from "./conversation.ts";
import { plainSystem } from "./word-matching.ts";

const REMINDER = /\s*<system-reminder>[\s\S]*?<\/system-reminder>\s*/g;
const SKILL_LIST = /skills are available for use with the Skill tool:\n\n((?:- .*\n?)*)/;
const SUBAGENT_REPORT = /^\[Subagent hand-back\].*\n {2}([\s\S]*)\nagentId: [\s\S]*/;

/** Claude Code's requests and tools, turned into the plain ones that the script is played on, and back. */
export const claudeCode: Protocol = {
  read(body) {
    const request = body as MessagesRequest;
    const all = [request.system, ...request.messages.map(({ content }) => content)].map(textOfContent).join("\n");
    const listed = [...(SKILL_LIST.exec(all)?.[1] ?? "").matchAll(/^- ([^\s:]+)[^:]*: (.*)/gm)];
    const skills = listed.map(([, name = "", description = ""]) => ({ name, description, location: name }));
    const system = plainSystem(/orking directory: (.+)/.exec(all)?.[1], skills) + textOfContent(request.system);
    const messages = request.messages.map(({ role, content }) => ({ role, content: plainBlocks(content) }));
    const conversation = anthropic.read({ ...request, system, messages });
    return { ...conversation, tools: conversation.tools.map((tool) => (tool === "Skill" ? "skill" : tool)) };
  },
  stream: (answer, ...rest) =>
    anthropic.stream({ ...answer, call: answer.call && [answer.call].flat().map(ownCall) }, ...rest),
};

function plainBlocks(blocks: string | ContentBlock[]): string | ContentBlock[] {
  if (typeof blocks === "string") return blocks;
  const hasResult = blocks.some(({ type }) => type === "tool_result");
  const skillTexts = blocks.flatMap(({ text }) => (text?.startsWith("Base directory for this skill") ? text : []));
  return blocks.flatMap((block) => {
    if (block.type === "tool_use") return block;
    if (block.type !== "tool_result") {
      const text = block.text?.replace(REMINDER, "");
      return text && !hasResult ? { ...block, text } : [];
    }
    const text = textOfContent(block.content).replace(REMINDER, "").replace(SUBAGENT_REPORT, "$1");
    return { ...block, content: text.startsWith("Launching skill") ? skillTexts.shift() : text };
  });
}

function ownCall(call: ToolCall): ToolCall {
  const { name, filePath: file_path, content, subagent_type } = call.input;
  const own: Record<string, [string, ToolCall["input"]]> = {
    skill: ["Skill", { skill: name }],
    bash: ["Bash", call.input],
    read: ["Read", { file_path }],
    write: ["Write", { file_path, content }],
    task: ["Agent", { ...call.input, subagent_type: subagent_type === "explore" ? "Explore" : "general-purpose" }],
    question: ["AskUserQuestion", call.input],
  };
  const [tool, input] = own[call.name] ?? [call.name, call.input];
  return { ...call, name: tool, input };
}
