import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import type { ModelAnswer, ModelConversation, ToolCall } from "./conversation.ts";
import { asksForVerdicts, judgeReply } from "./judge.ts";
import { type Action, type Condition, type Instruction, parseScript } from "./script.ts";
import { chooseSkills, type SkillChoice } from "./word-matching.ts";

export interface Direction {
  skills: SkillChoice;
  /** The attempt's nth number in [0, 1). */
  draw(index: number): number;
}

interface PlayerStage extends Direction {
  prompt: string;
  workdir: string;
  output: string;
  said: string[];
  loaded: Set<string>;
  draws: number;
  stopped: boolean;
}

/** Yields each tool call and is resumed with its result, or a turn's last words and is resumed with the user's. */
type Steps = Generator<ToolCall | string, void, string>;

export function scriptedAnswer(conversation: ModelConversation, direction: Direction): ModelAnswer {
  const { prompt, tools } = conversation;
  if (tools.length === 0 && asksForVerdicts(prompt)) return { text: judgeReply(prompt) };
  const answer = nextAnswer(conversation, direction);
  return tools.length === 0 && answer.call ? { text: "Done." } : answer;
}

/** Keeps nothing between requests: it plays the script from the start, feeding it the results so far. */
function nextAnswer(conversation: ModelConversation, direction: Direction): ModelAnswer {
  const stage: PlayerStage = {
    ...direction,
    prompt: conversation.prompt,
    workdir: workdirOf(conversation.system) ?? "/",
    output: "",
    said: [],
    loaded: new Set(),
    draws: 0,
    stopped: false,
  };
  const steps = perform(conversation, stage);
  const [results, turns] = [[...conversation.results], [...conversation.turns]];
  for (let step = steps.next().value ?? ""; ; ) {
    const heard = (typeof step === "string" ? turns : results).shift();
    if (heard === undefined) return typeof step === "string" ? { text: step } : { call: step };
    step = steps.next(heard).value ?? "";
  }
}

function* endTurn(stage: PlayerStage): Steps {
  stage.output = yield stage.said.length > 0 ? stage.said.splice(0).join("\n") : "Done.";
}

export function workdirOf(system: string): string | undefined {
  return /^ *Working directory: (.+)$/m.exec(system)?.[1];
}

function* perform({ system, prompt, tools }: ModelConversation, stage: PlayerStage): Steps {
  const { instructions, prose } = parseScript(prompt);
  const chosen = tools.includes("skill") ? chooseSkills(system, prose, stage.skills) : [];
  for (const name of chosen) yield* loadSkill(name, stage);
  for (let orders = instructions; ; orders = parseScript(stage.output).instructions) {
    yield* obey(orders, stage, stage.workdir);
    yield* endTurn(stage);
    stage.stopped = false;
  }
}

function* loadSkill(name: string, stage: PlayerStage): Steps {
  if (stage.stopped || stage.loaded.has(name)) return;
  stage.loaded.add(name);
  const content = yield { name: "skill", input: { name } };
  const base = /^Base directory for this skill: (.+)$/m.exec(content)?.[1];
  if (base === undefined) return;
  yield* obey(parseScript(content).instructions, stage, base.startsWith("file:") ? fileURLToPath(base) : base);
}

function* obey(instructions: Instruction[], stage: PlayerStage, skillDir: string): Steps {
  let held = true;
  for (const { condition, actions } of instructions) {
    if (condition) held = holds(condition, held, stage);
    if (condition && !held) continue;
    for (const action of actions) {
      if (stage.stopped) return;
      yield* act(action, stage, skillDir);
    }
  }
}

function holds(condition: Condition, previous: boolean, stage: PlayerStage): boolean {
  if (condition.on === "otherwise") return !previous;
  if (condition.on === "chance") return stage.draw(stage.draws++) < condition.probability;
  return stage[condition.on].toLowerCase().includes(condition.text.toLowerCase()) === condition.wanted;
}

function* act(action: Action, stage: PlayerStage, skillDir: string): Steps {
  const known = { output: stage.output.trim(), prompt: stage.prompt, skill: skillDir };
  const fill = (text: string) =>
    text.replace(/\{(output|prompt|skill)\}/g, (_, name: keyof typeof known) => known[name]);
  if (action.verb === "stop") stage.stopped = true;
  else if (action.verb === "say" || action.verb === "ask") {
    stage.said.push(fill(withLineBreaks(action.value)));
    if (action.verb === "ask") yield* endTurn(stage);
  } else if (action.verb === "load") yield* loadSkill(action.value, stage);
  else stage.output = yield toolCallFor(action, fill, stage.workdir);
}

function toolCallFor(action: Action, fill: (text: string) => string, workdir: string) {
  const value = fill(action.value);
  switch (action.verb) {
    case "read":
      return { name: "read", input: { filePath: resolve(workdir, value) } };
    case "write": {
      const content = fill(withLineBreaks(action.value));
      return { name: "write", input: { filePath: resolve(workdir, fill(action.second ?? "")), content } };
    }
    case "call": {
      const input = JSON.parse(action.second ?? "{}", (_, field) => (typeof field === "string" ? fill(field) : field));
      return { name: value, input };
    }
    case "delegate":
      return {
        name: "task",
        input: { description: "Subtask", prompt: action.value, subagent_type: action.second ?? "general" },
      };
    default:
      return { name: "bash", input: { command: value, description: "Run a command" } };
  }
}

function withLineBreaks(text: string): string {
  return text.replaceAll("\\n", "\n");
}
