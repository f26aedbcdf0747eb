/**
 * The language that the scripted model obeys, in a loaded `SKILL.md` first and then in the prompt.
 *
 * An instruction is a sentence. It may be a list item, and may end in more prose. All other text is ignored.
 * A value stands in `backticks`, in ``double backticks`` if it holds one, in "quotes", or in a fenced block.
 *
 *     Run `ls -l`.                               the bash tool
 *     Write `one\ntwo` to `notes.txt`.           the write tool; \n is a line break
 *     Read `notes.txt`.                          the read tool
 *     Call `glob` with `{"pattern": "*.md"}`.    any tool
 *     Load the `house-style` skill.              the skill tool; that skill is then obeyed too
 *     Delegate ``Run `ls`.`` to a subagent.      the task tool; or "to the `explore` subagent"
 *     Say `All done`.                            adds a line to the final answer; also "Reply with", "Answer"
 *     Ask `Which month?`.                        ends the turn with this line; the user's reply is the next output
 *     Stop.                                      obeys nothing further
 *
 * "and" or "then" joins instructions in one sentence. A sentence may begin with a condition:
 *
 *     If the request mentions `draft`, …         also "Unless …"; case is ignored
 *     If the output contains `error`, …          the last tool's output; also "Unless …"
 *     30% of the time, …                         drawn from the seed, the prompt and the attempt's number
 *     Otherwise, …                               the condition before did not hold
 *
 * In a value, {output} is the last tool's output, {prompt} the prompt, and {skill} the skill's folder.
 * With nothing to say, the answer is "Done." Each further message of the user's is obeyed in its turn.
 */

export interface Action {
  verb: keyof typeof ACTIONS;
  value: string;
  second?: string;
}

export type Condition =
  | { on: "prompt" | "output"; text: string; wanted: boolean }
  | { on: "chance"; probability: number }
  | { on: "otherwise" };

export interface Instruction {
  condition?: Condition;
  actions: Action[];
}

const VALUE = /\s*^[ \t]*```\w*\n([\s\S]*?)\n[ \t]*```|``(.+?)``(?!`)|`([^`\n]+)`|"([^"\n]*)"/gm;
/** While sentences are matched, each value is replaced by its number in these marks. */
const MARK = /⟦(\d+)⟧/g;

const phrase = (source: string) => new RegExp(`^${source.replaceAll(" _", ":? +⟦(\\d+)⟧")}`, "i");

const ACTIONS = {
  stop: phrase("\\s*stop(?: here)?\\.?\\s*$"),
  run: phrase("run _"),
  read: phrase("read _"),
  load: phrase("(?:load|use)(?: the)?(?: skill(?= +⟦)|(?= +⟦\\d+⟧ skill)) _"),
  say: phrase("(?:say|reply|answer)(?: with)? _"),
  ask: phrase("ask _"),
  write: phrase("write _ to _"),
  call: phrase("call(?: the)? _(?: tool)?(?: with _)?"),
  delegate: phrase("delegate _(?: to the _)?"),
};
const TEXT_CONDITION = phrase("(if|unless) the (request|prompt|output) (?:mentions|contains) _, *");
const CHANCE = phrase("(\\d+(?:\\.\\d+)?)% of the time,? *");
const OTHERWISE = phrase("otherwise,? *");

/** `prose` is the sentences that are not instructions. */
export function parseScript(text: string): { instructions: Instruction[]; prose: string } {
  const values: string[] = [];
  const marked = text.replaceAll("\r\n", "\n").replace(VALUE, (_, block, double, single, quoted) => {
    const mark = `⟦${values.push(block ?? double?.trim() ?? single ?? quoted) - 1}⟧`;
    return block === undefined ? mark : ` ${mark}`;
  });
  const lookUp = (index: string | undefined) => values[Number(index)];

  const instructions: Instruction[] = [];
  const prose: string[] = [];
  for (const piece of marked.split(/\n|(?<=[.!?]) +/)) {
    const { condition, rest } = parseCondition(piece.replace(/^[\s>*+-]*(?:\d+\) )?/, ""), lookUp);
    const actions = rest.split(/(?:^|,? )(?:and then|and|then),? /i).flatMap((part) => parseAction(part, lookUp) ?? []);
    if (actions.length > 0) instructions.push({ condition, actions });
    else prose.push(piece.replace(MARK, (mark, index) => lookUp(index) ?? mark));
  }
  return { instructions, prose: prose.join("\n") };
}

type LookUp = (index: string | undefined) => string | undefined;

function parseCondition(sentence: string, lookUp: LookUp): { condition?: Condition; rest: string } {
  const text = TEXT_CONDITION.exec(sentence.toLowerCase());
  if (text) {
    const on = text[2] === "output" ? "output" : "prompt";
    const condition = { on, text: lookUp(text[3]) ?? "", wanted: text[1] === "if" } as const;
    return { condition, rest: sentence.slice(text[0].length) };
  }
  const chance = CHANCE.exec(sentence);
  if (chance) {
    return { condition: { on: "chance", probability: Number(chance[1]) / 100 }, rest: sentence.replace(CHANCE, "") };
  }
  if (OTHERWISE.test(sentence)) return { condition: { on: "otherwise" }, rest: sentence.replace(OTHERWISE, "") };
  return { rest: sentence };
}

function parseAction(clause: string, lookUp: LookUp): Action | undefined {
  for (const verb of Object.keys(ACTIONS) as Action["verb"][]) {
    const match = ACTIONS[verb].exec(clause);
    if (match) return { verb, value: lookUp(match[1]) ?? "", second: lookUp(match[2]) };
  }
  return undefined;
}
