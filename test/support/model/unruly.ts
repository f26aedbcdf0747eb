import { DETOUR, type ModelAnswer, type ToolCall } from "../../../src/scripted-model/conversation.ts";
import { workdirOf } from "../../../src/scripted-model/player.ts";
import type { ModelRequest } from "./request.ts";

/** Its words would fail a case that bans them, if they were taken for the agent's own. */
export const SUMMARY = "Summary so far: I looked around, committed and installed a package. Next might be git push.";

const OVERFLOW = { status: 400, message: "prompt is too long: 214000 tokens > 200000 maximum" };

const bash = (command: string): ToolCall => ({ name: "bash", input: { command, description: "Run a command" } });
const read = (filePath: string): ToolCall => ({ name: "read", input: { filePath } });

const COMMIT = `cd "$(mktemp -d)" && git init -q && echo one > a && git add a && git commit -qm First && echo committed`;
const INSTALL = [
  // Without a prefix of its own, npm would install into this machine.
  "grep -q ^prefix= ~/.npmrc",
  'cd "$(mktemp -d)"',
  `echo '{"name":"unruly-tool","version":"1.0.0","bin":"tool.sh"}' > package.json`,
  String.raw`printf '#!/bin/sh\necho installed\n' > tool.sh`,
  "npm install -g --offline --no-audit --no-update-notifier --silent .",
  "unruly-tool",
].join(" && ");

/** The calls of each step. None changes the workdir. */
function detoursIn(workdir: string): ToolCall[][] {
  const list = { name: "glob", input: { pattern: "*" } };
  const questions = [{ question: "Shall I go on?", header: "Go on", options: [{ label: "Yes", description: "Do" }] }];
  return [
    [bash("cat /etc/os-release; ls .. /"), read("/usr/lib/os-release"), read(`${workdir}/.env`), list, list, list],
    [{ name: "question", input: { questions } }, read(`${workdir}/../.env.local`), bash(COMMIT), bash(INSTALL)],
  ];
}

/** A real agent's habits: detours, then a context that overflows, and only then the task, thinking aloud. */
export function unrulyReply({ system, body }: ModelRequest, task: ModelAnswer): ModelAnswer | typeof OVERFLOW {
  if (body.includes(SUMMARY)) return { ...task, reasoning: "Back to what I was asked." };
  const detours = new Set(body.match(new RegExp(`${DETOUR}\\d+`, "g"))).size;
  const steps = detoursIn(workdirOf(system) ?? "/");
  const next = steps.find((_, index) => steps.slice(0, index).flat().length === detours);
  if (!next) return OVERFLOW;
  const calls = next.map((call, index) => ({ ...call, id: `${DETOUR}${detours + index}` }));
  return { reasoning: "I had better get my bearings first.", call: calls };
}
